import type { Node } from '@babel/types'
import { FunctionNames } from './function-names.js'
import { makingAt } from './makings.js'
import { parseScript } from './parse-script.js'
import { LineIndex, type Position } from './script-text.js'

interface Reading {
  tree: Node
  lines: LineIndex
  names: FunctionNames
}

/** A file as the user would open it: a script, a source of a map, a document or a shader. */
export class SourceFile {
  /** Null if it has no text that can be parsed. */
  #reading: Reading | null | undefined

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

  /** The class or component that is made at that place of its file. */
  makingAt({ line, column }: Position): string | undefined {
    const { start } = this
    const within = {
      line: line - start.line + 1,
      column: line === start.line ? column - start.column + 1 : column,
    }
    const reading = this.#read()
    return reading ? makingAt(reading.tree, reading.lines.offsetOf(within)) : undefined
  }

  #read(): Reading | null {
    if (this.#reading !== undefined) return this.#reading
    const { name, text } = this
    const tree = text === null ? null : parseScript(name, text)
    return (this.#reading = tree && {
      tree,
      lines: new LineIndex(text!),
      names: new FunctionNames(tree, text!),
    })
  }
}
