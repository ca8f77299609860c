import { FunctionNames } from './function-names.js'
import { parseScript } from './parse-script.js'
import { LineIndex, type Position } from './script-text.js'

/** A file as the user would open it: a script, a source of a map, a document or a shader. */
export class SourceFile {
  /** Null if it has no text that can be parsed. */
  #reading: { lines: LineIndex; names: FunctionNames } | null | undefined

  constructor(
    readonly name: string,
    readonly text: string | null,
    readonly isLibrary: boolean,
    /** Where the text begins in its file. An inline script's is not at the top. */
    readonly start: Position = { line: 1, column: 1 },
  ) {}

  /** The name of the function around that place. Undefined if the file can't be read for it. */
  functionAt(position: Position): string | null | undefined {
    const reading = this.#read()
    return reading?.names.at(reading.lines.offsetOf(position))
  }

  /** The same for the function that begins there. */
  functionFrom(head: Position): string | null | undefined {
    const reading = this.#read()
    return reading?.names.from(reading.lines.offsetOf(head))
  }

  #read(): { lines: LineIndex; names: FunctionNames } | null {
    if (this.#reading !== undefined) return this.#reading
    const { name, text } = this
    const tree = text === null ? null : parseScript(name, text)
    return (this.#reading = tree && {
      lines: new LineIndex(text!),
      names: new FunctionNames(tree, text!),
    })
  }
}
