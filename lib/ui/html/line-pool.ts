// A page holds each picture and shader twice, in its view and in its speedscope file, and an engine's
// shaders are mostly the same lines. So such lines are kept once, in a pool.

import type { PackedJson } from './view-types.js'

const POOLED = /("(?:source|base64)":"[^"\\]*(?:\\.[^"\\]*)*)/
/** As JSON spells it. */
const LINE_BREAK = '\\n'

export class LinePool {
  readonly #indices = new Map<string, number>()

  pack(json: string): PackedJson {
    return json
      .split(POOLED)
      .map((piece, index) => (index % 2 ? piece.split(LINE_BREAK).map(this.#indexOf) : piece))
  }

  lines(): string[] {
    return [...this.#indices.keys()]
  }

  #indexOf = (line: string): number => {
    if (!this.#indices.has(line)) this.#indices.set(line, this.#indices.size)
    return this.#indices.get(line)!
  }
}

/** The pieces of the JSON that was packed. */
export function unpack(packed: PackedJson, lines: string[]): string[] {
  return packed.map((piece) =>
    typeof piece === 'string' ? piece : piece.map((index) => lines[index]).join(LINE_BREAK),
  )
}
