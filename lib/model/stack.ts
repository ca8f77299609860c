// Places in the page's code: as a JavaScript engine tells them, and as a report gives them.

import { EVALUATED, fileName, isLibraryAddress } from './code-files.js'
import type { WrittenLines } from './shader-split.js'

export const MAX_STACK_FRAMES = 8
/** People don't write calls this far along a line. */
const MINIFIED_COLUMN = 300

export interface CodeLine {
  file: string
  /** Both count from 1. */
  line: number
  column: number
}

export interface StackFrame extends CodeLine {
  function: string | null
}

/** Innermost first, at most 8, through source maps where they can be had. Library frames are left out if others remain. */
export type Stack = StackFrame[]

/** @internal A frame as the JavaScript engine gives it. Its address may hold secrets. */
export interface Caller {
  /** Its script's address, or the hash of one that was evaluated. */
  script: { url: string } | { scriptHash: string }
  /** What an evaluated script calls itself. */
  sourceUrl?: string
  /** Both count from 1. In WebAssembly, the column is the byte's number. */
  line: number
  column: number
  isWasm: boolean
  /** `Water.draw` for a method, where the engine tells its class. */
  functionName: string | null
  /** Where its function begins. */
  functionStart?: { line: number; column: number }
  /** A sample tells only that, and not the line that was running. */
  isFunctionHead?: true
}

/** @internal Code that is known only by its text, as the browser runs it. */
export interface Snippet {
  text: string
  /** The text is a regular expression. */
  isPattern?: true
  /** It begins a function. */
  isFunctionHead?: true
}

/** @internal A frame that is fit to be saved. A name that a minifier made is null. */
export interface CodeFrame extends StackFrame {
  isLibrary: boolean
  /** In a bundle with no map, where an engine's lines can't be told from the app's. */
  isInBundle?: boolean
  isWasm?: boolean
}

/** @internal What is known of a page's code. */
export interface CodeLookup {
  /** With `isUnnoted`, it adds nothing to `notes`. */
  frameOf(caller: Caller, isUnnoted?: boolean): CodeFrame
  /** Where the user wrote this shader's text, if that is certain. `all` are the stages of each of the page's. */
  findShader(sources: string[], all?: string[][]): CodeLine | undefined
  /** Which lines of that compiled text the user wrote, and where. */
  findShaderLines(source: string): WrittenLines[]
  /** Undefined unless the app's scripts have it just once. */
  findSnippet(snippet: Snippet): CodeFrame | undefined
  /** The class or component that the app's source makes there, if that says anything. */
  makingAt(line: CodeLine): string | undefined
  /** Caveats for the report, about the frames that were asked for. */
  notes(): string[]
}

/** @internal With no source maps, and no sight of the scripts. */
export const UNMAPPED_CODE: CodeLookup = {
  frameOf(caller) {
    const { line, column, isWasm } = caller
    const address = addressOf(caller)
    const name = writtenName(caller, column > MINIFIED_COLUMN)
    const isLibrary = isLibraryAddress(address)
    return { file: fileName(address), line, column, function: name, isLibrary, isWasm }
  },
  findShader: () => undefined,
  findShaderLines: () => [],
  findSnippet: () => undefined,
  makingAt: () => undefined,
  notes: () => [],
}

/** @internal Empty for an evaluated script that gave itself no name. */
export function addressOf({ script, sourceUrl }: Caller): string {
  return 'url' in script ? script.url : (sourceUrl ?? '')
}

/** @internal As much of the engine's name for a function as a person wrote. Minifiers spare methods. */
export function writtenName({ functionName, isWasm }: Caller, isMinified: boolean): string | null {
  if (
    !functionName ||
    /^(eval|anonymous|\$?(func)?\d+|wasm-function\[\d+\]|js-to-wasm.*)$|[/<]|__WEBPACK/.test(
      functionName,
    )
  )
    return null
  if (isWasm) return functionName.replace(/^\$/, '')
  const isMade = (part: string) =>
    part.length <= 2 || (isMinified && part.length === 3 && !/^(run|add|map|end|pop)$/.test(part))
  const [name, owner] = functionName.split('.').reverse()
  if (isMade(name)) return null
  // Bundlers put an underscore before a class that refers to itself.
  return owner && !isMade(owner) ? `${owner.replace(/^_(?=[A-Z])/, '')}.${name}` : name
}

/** @internal */
export function toStack(frames: CodeFrame[]): Stack {
  const own = frames.filter(({ isLibrary }) => !isLibrary)
  // Libraries such as regl generate the code that draws.
  const written = own.filter(({ file }) => file !== EVALUATED)
  return ([written, own].find(({ length }) => length > 0) ?? frames)
    .slice(0, MAX_STACK_FRAMES)
    .map(({ file, line, column, function: name }) => ({ file, line, column, function: name }))
}
