import { functionNameAt } from './function-names.js'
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
    this.#reading ??= { lines: new LineIndex(this.text), code: scanText(this.text).code }
    const { lines, code } = this.#reading
    const offset = lines.offsetOf(position)
    const startOffset = functionStart ? lines.offsetOf(functionStart) : NaN
    const name = offset < code.length ? functionNameAt(code, offset, startOffset) : null
    this.#names.set(key, name)
    return name
  }
}
