import { functionNameAt, functionNameFrom } from './function-names.js'
import { LineIndex, scanText, type Position } from './script-text.js'

/** A file as the user would open it: a script, a source of a map, a document or a shader. */
export class SourceFile {
  #reading: { lines: LineIndex; code: string } | undefined
  readonly #names = new Map<string, string | null>()

  constructor(
    readonly name: string,
    readonly text: string | null,
    readonly isLibrary: boolean,
    /** Where the text begins in its file. An inline script's is not at the top. */
    readonly start: Position = { line: 1, column: 1 },
  ) {}

  /** Undefined if there is no text to tell it by. */
  functionAt(position: Position, functionStart: Position | undefined): string | null | undefined {
    if (this.text === null) return undefined
    const key = `${position.line}:${position.column}`
    if (this.#names.has(key)) return this.#names.get(key)
    const { lines, code } = this.#read(this.text)
    const offset = lines.offsetOf(position)
    const startOffset = functionStart ? lines.offsetOf(functionStart) : NaN
    const name = offset < code.length ? functionNameAt(code, offset, startOffset) : null
    this.#names.set(key, name)
    return name
  }

  /** The same for the function that begins there. */
  functionFrom(head: Position): string | null | undefined {
    if (this.text === null) return undefined
    const { lines, code } = this.#read(this.text)
    return functionNameFrom(code, lines.offsetOf(head))
  }

  #read(text: string): { lines: LineIndex; code: string } {
    return (this.#reading ??= { lines: new LineIndex(text), code: scanText(text).code })
  }
}
