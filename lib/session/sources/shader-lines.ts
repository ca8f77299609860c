// Finds which lines of a compiled shader are which of the user's, among all that an engine puts around them.

import type { WrittenLines } from '../../model/shader-split.js'
import { sum } from '../../model/statistics.js'
import { HOLE } from './script-strings.js'
import { hasGlob, normalLines } from './shader-pattern.js'
import type { ShaderText } from './shader-texts.js'

/** A shorter line could be anybody's. */
const LEAST_ANCHOR_CHARACTERS = 10
/** A text is in the shader if so much of it is. */
const LEAST_MATCH = { characters: 50, share: 0.5 }
const MAX_RUNS = 500

/** Those that aren't blank. */
interface Lines {
  texts: string[]
  numbers: number[]
  /** The index of each line that occurs once. */
  unique: Map<string, number | null>
}

export class ShaderLines {
  readonly #written: (Lines & { file: string })[]

  constructor(texts: ShaderText[]) {
    this.#written = texts.map(({ text, place, lines }) => ({
      ...linesOf(text, (at) => lines[at]),
      file: place.file,
    }))
  }

  /** Where texts have lines in common, the one with more in the shader has them. Equals can't be distinguished. */
  find(source: string): WrittenLines[] {
    if (this.#written.length === 0) return []
    const compiled = linesOf(source, (at) => at + 1)
    const matches = this.#written.flatMap((written) => {
      const pairs = aligned(written, compiled)
      const characters = sum([...pairs.values()].map((at) => written.texts[at].length))
      const all = pairs.size > 0 ? written.texts.join('').length : 0
      const isIn = characters >= Math.max(LEAST_MATCH.characters, all * LEAST_MATCH.share)
      return isIn ? { written, pairs, score: characters - (all - characters) / all } : []
    })
    const owners = new Map<number, { file?: string; line: number; score: number }>()
    for (const { written, pairs, score } of matches.sort((a, b) => b.score - a.score)) {
      for (const [at, own] of pairs) {
        const other = owners.get(compiled.numbers[at])
        if (other?.score === score) other.file = undefined
        if (!other)
          owners.set(compiled.numbers[at], {
            file: written.file,
            line: written.numbers[own],
            score,
          })
      }
    }
    const runs: WrittenLines[] = []
    for (const [from, { file, line }] of [...owners].sort(([a], [b]) => a - b)) {
      const last = runs.at(-1)
      if (last && last.file === file && last.line - last.from === line - from)
        last.count = from - last.from + 1
      else if (file) runs.push({ from, count: 1, file, line })
    }
    return runs.slice(0, MAX_RUNS)
  }
}

function linesOf(text: string, numberOf: (at: number) => number): Lines {
  const lines: Lines = { texts: [], numbers: [], unique: new Map() }
  normalLines(text).forEach((line, at) => {
    if (line === '') return
    lines.unique.set(line, lines.unique.has(line) ? null : lines.texts.length)
    lines.texts.push(line)
    lines.numbers.push(numberOf(at))
  })
  return lines
}

/** From compiled lines to written ones. Each pair that is unique on both sides is followed up and down. */
function aligned(written: Lines, compiled: Lines): Map<number, number> {
  const pairs = new Map<number, number>()
  const isSame = (own: string | undefined, theirs: string | undefined) =>
    own !== undefined &&
    theirs !== undefined &&
    (own === theirs || (own.includes(HOLE) && own !== HOLE && hasGlob(theirs, own.split(HOLE))))
  for (const [line, own] of written.unique) {
    const at = compiled.unique.get(line)
    if (
      own === null ||
      typeof at !== 'number' ||
      line.length < LEAST_ANCHOR_CHARACTERS ||
      pairs.has(at)
    )
      continue
    for (const step of [1, -1])
      for (
        let by = step > 0 ? 0 : -1;
        !pairs.has(at + by) && isSame(written.texts[own + by], compiled.texts[at + by]);
        by += step
      )
        pairs.set(at + by, own + by)
  }
  return pairs
}
