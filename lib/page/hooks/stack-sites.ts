// Reads the running stack: from V8's call sites where they can be had, and otherwise from its text.

/** A frame with a position. Built-in functions have none. */
export interface StackSite {
  /** Its script's address or `sourceURL`. Empty if it has neither. */
  url: string
  /** Only for an evaluated script, and only from V8. */
  hash?: string
  line: number
  column: number
  isWasm: boolean
  functionName: string | null
  /** Where its function begins. */
  functionStart?: { line: number; column: number }
}

/** The part of V8's `CallSite` that is used. */
interface CallSite {
  getScriptNameOrSourceURL(): string | null | undefined
  getScriptHash?(): string
  getFunctionName(): string | null
  getMethodName(): string | null
  getTypeName(): string | null
  getLineNumber(): number | null
  getColumnNumber(): number | null
  getEnclosingLineNumber?(): number | null
  getEnclosingColumnNumber?(): number | null
  getPosition(): number
  isToplevel(): boolean
}

/** Zone.js and the like replace the global, but the engine goes on reading its settings from this. */
const NativeError = Error

/**
 * Innermost first, from this function itself. It never throws, and leaves `Error` as it was.
 * Reading a stack takes ten times as long as taking it, so one that is in `known` is not read again.
 */
export function readStack(maxDepth: number, known?: Map<string, StackSite[]>): StackSite[] {
  const undoLimit = setOnError('stackTraceLimit', maxDepth)
  const undoFormat = setOnError('prepareStackTrace', (_: Error, sites: CallSite[]) => sites)
  try {
    // The page's own formatter would be called, and could do anything.
    if (!undoFormat && isFormatterSet()) return []
    const stack: unknown = new NativeError().stack
    if (!Array.isArray(stack)) return typeof stack === 'string' ? parseStack(stack) : []
    const key = known ? stack.map(placeOf).join() : ''
    const sites = known?.get(key) ?? stack.flatMap(fromCallSite)
    known?.set(key, sites)
    return sites
  } catch {
    return []
  } finally {
    undoLimit?.()
    undoFormat?.()
  }
}

const scriptNumbers = /* @__PURE__ */ new Map<string | undefined, number>()

/** In few characters. */
function placeOf(site: CallSite): string {
  const script = site.getScriptNameOrSourceURL() || site.getScriptHash?.()
  if (!scriptNumbers.has(script)) scriptNumbers.set(script, scriptNumbers.size)
  return `${scriptNumbers.get(script)}:${site.getPosition()}`
}

/** Returns the undo, or null if `Error` is frozen. No setter of the page's is run. */
function setOnError(name: string, value: unknown): (() => void) | null {
  const theirs = Object.getOwnPropertyDescriptor(NativeError, name)
  if (
    !Reflect.defineProperty(NativeError, name, theirs ? { value } : { value, configurable: true })
  )
    return null
  return () =>
    theirs
      ? Reflect.defineProperty(NativeError, name, theirs)
      : Reflect.deleteProperty(NativeError, name)
}

function isFormatterSet(): boolean {
  const formatter = Object.getOwnPropertyDescriptor(NativeError, 'prepareStackTrace')
  return Boolean(formatter?.value ?? formatter?.get)
}

/** Whether a script was loaded from there, so that the debugger knows it by that. */
export function isAddress(url: string): boolean {
  return /^(https?|blob|file):/.test(url)
}

function fromCallSite(site: CallSite): StackSite | [] {
  const line = site.getLineNumber()
  const column = site.getColumnNumber()
  if (!line || !column) return []
  const url = site.getScriptNameOrSourceURL() ?? ''
  // A module is all one line. Asking that first spares most frames from being printed.
  const isWasm = line === 1 && String(site).includes('wasm-function[')
  const found: StackSite = { url, line, column, isWasm, functionName: site.getFunctionName() }
  if (isWasm) return found
  // Evaluated scripts have no address, or all have the same one.
  if (!isAddress(url)) found.hash = site.getScriptHash?.()
  const startLine = site.getEnclosingLineNumber?.()
  const startColumn = site.getEnclosingColumnNumber?.()
  if (startLine && startColumn) found.functionStart = { line: startLine, column: startColumn }
  if (found.functionName && !site.isToplevel()) {
    const type = site.getTypeName()
    const isClass = type && !/^(Object|Function|Module|Proxy|Window|\w+GlobalScope)$/.test(type)
    // A callback that is merely kept on an object is not a method of its class.
    if (isClass && site.getMethodName() === found.functionName) {
      found.functionName = `${type}.${found.functionName}`
    }
  }
  return found
}

const V8_LINE = /^\s+at (?:async |new )?(?:(.*?)(?: \[as .*?\])? \((.*)\)|(.*))$/
/** Firefox and Safari. An address may hold an `@` too, but a name holds no colon. */
const OTHER_LINE = /^(?:([^@:]*)@)?(.*)$/
const POSITION = /^(.*):(?:(\d+):(\d+)|wasm-function\[\d+\]:(0x[\da-f]+))$/

/** The text of `error.stack`, as any of the three engines writes it. */
export function parseStack(text: string): StackSite[] {
  const sites: StackSite[] = []
  for (const row of text.split('\n')) {
    const [, name = '', inBrackets, bare] = V8_LINE.exec(row) ?? OTHER_LINE.exec(row) ?? []
    // Firefox goes on with what scheduled the callback, which is no caller.
    if (name.includes('*')) break
    const [, url, line, column, byteOffset] = POSITION.exec(inBrackets ?? bare ?? '') ?? []
    if (url === undefined) continue
    sites.push({
      url: /^eval at | line \d+ > /.test(url) ? 'eval' : url,
      line: byteOffset ? 1 : Number(line),
      column: byteOffset ? Number(byteOffset) + 1 : Number(column),
      isWasm: Boolean(byteOffset),
      functionName: plainName(name),
    })
  }
  return sites
}

/** Firefox writes `outer/inner` for a nested function, and `outer/<` for one with no name. */
function plainName(name: string): string | null {
  const own = name
    .slice(name.lastIndexOf('/') + 1)
    .replace(/^(Object|Module|Window|this)\.|prototype\./g, '')
  return own === '' || /<| code$/.test(own) ? null : own
}
