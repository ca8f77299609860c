// Places in a source text, and whether a person wrote it.

/** Between offsets, and lines and columns that count from 1. */
export class LineIndex {
  readonly #starts = [0]

  constructor(text: string) {
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) {
      this.#starts.push(at + 1)
    }
  }

  /** NaN if there is no such line. */
  offsetOf({ line, column }: Position): number {
    return this.#starts[line - 1] + column - 1
  }

  positionOf(offset: number): Position {
    let index = 0
    for (let step = 2 ** 30; step >= 1; step /= 2)
      if (this.#starts[index + step] <= offset) index += step
    return { line: index + 1, column: offset - this.#starts[index] + 1 }
  }
}

export interface Position {
  line: number
  column: number
}

/** Most of its code is on lines that nobody would write. Long strings, such as data, don't count. */
export function isMinified(text: string): boolean {
  const longLines = text.split('\n').filter((line) => line.length > 250)
  const dense = longLines.filter((line) => /[;}](?:var|let|const|function|return|if)\b/.test(line))
  return dense.reduce((sum, line) => sum + line.length, 0) > text.length / 5
}
