// Keeps what a command prints in proportion to what it read. A file states a name once, and a
// sampled profile states a scope in two bytes, so a small file can describe an enormous report.

import type { Recording } from '../model/recording.js'
import { InputError } from './input-error.js'
import { formatWhole } from '../views/numbers.js'

/** What any input may have. */
const FREE = { paths: 250_000, characters: 100_000_000 }
/** Each scope that we record may be a path of its own, at the deepest level that is listed. */
const PER_EVENTED_SCOPE = { paths: 1, characters: 8000 }
const PER_SAMPLED_SCOPE = { paths: 0, characters: 50 }

/** Throws as soon as the output is known to be too large, which is before it is made. */
export class OutputLimit {
  readonly #allowed = { ...FREE }
  readonly #used = { paths: 0, characters: 0 }
  readonly #advice: string

  /** `advice` ends the message, and says what to do instead. */
  constructor(advice: string) {
    this.#advice = advice
  }

  /** Raises the limits by what this much input earns. */
  allowFor(recordings: Recording[]): void {
    for (const { spans, sampled } of recordings) {
      const { paths, characters } = sampled ? PER_SAMPLED_SCOPE : PER_EVENTED_SCOPE
      this.#allowed.paths += spans.length * paths
      this.#allowed.characters += spans.length * characters
    }
  }

  /** Counts one more distinct path, which takes this many characters to print. */
  addPath(characters: number): void {
    this.#used.paths++
    if (this.#used.paths > this.#allowed.paths) {
      this.#refuse(`there are over ${formatWhole(this.#allowed.paths)} different scope paths`)
    }
    this.addCharacters(characters)
  }

  addCharacters(characters: number): void {
    this.#used.characters += characters
    if (this.#used.characters > this.#allowed.characters) {
      this.#refuse(
        `the scope names would fill over ${formatWhole(this.#allowed.characters)} characters`,
      )
    }
  }

  #refuse(excess: string): never {
    throw new InputError(`${excess}, the limit for an input of this size; ${this.#advice}`)
  }
}
