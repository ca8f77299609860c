// Places in the page's code: as a JavaScript engine tells them, and as a report gives them.

export const MAX_STACK_FRAMES = 8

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
  /** Both count from 1. */
  line: number
  column: number
  isWasm: boolean
  functionName: string | null
}

/** @internal A frame that is fit to be saved. A name that a minifier made is null. */
export interface CodeFrame extends StackFrame {
  isLibrary: boolean
}

/** @internal What is known of a page's code. */
export interface CodeLookup {
  frameOf(caller: Caller): CodeFrame
  /** Where the user wrote this shader's text, if that is certain. */
  findShader(sources: string[]): CodeLine | undefined
  /** Caveats for the report, about the frames that were asked for. */
  notes(): string[]
}

/** @internal With no source maps, and no sight of the scripts. */
export const UNMAPPED_CODE: CodeLookup = {
  frameOf({ script, line, column, functionName }) {
    const file = 'url' in script ? script.url.replace(/^\w+:\/\/[^/]*\/|[?#].*/g, '') : '(eval)'
    return { file, line, column, function: functionName, isLibrary: /node_modules/.test(file) }
  },
  findShader: () => undefined,
  notes: () => [],
}

/** @internal */
export function toStack(frames: CodeFrame[]): Stack {
  const own = frames.filter(({ isLibrary }) => !isLibrary)
  return (own.length > 0 ? own : frames)
    .slice(0, MAX_STACK_FRAMES)
    .map(({ file, line, column, function: name }) => ({ file, line, column, function: name }))
}
