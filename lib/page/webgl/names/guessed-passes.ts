// An unnamed target's pass is known only at its first draw, but a clear has opened its scope by then.

import type { Surface } from '../state/surfaces.js'
import type { Marks } from '../../../model/marks.js'

const MAX_GUESSES = 1000

/** The scopes of this frame that were opened under a guessed name. */
export class GuessedPasses {
  #guesses: { surface: Surface; marks: Marks; mark: number }[] = []

  add(surface: Surface, marks: Marks, mark: number): void {
    if (this.#guesses.push({ surface, marks, mark }) > MAX_GUESSES) this.#guesses.shift()
  }

  /** Gives those of `surface` their true name. Returns whether there were any. */
  settle(surface: Surface, name: string): boolean {
    const count = this.#guesses.length
    if (count === 0) return false
    for (const guess of this.#guesses)
      if (guess.surface === surface) guess.marks.rename(guess.mark, name)
    this.#guesses = this.#guesses.filter((guess) => guess.surface !== surface)
    return this.#guesses.length < count
  }

  clear(): void {
    this.#guesses.length = 0
  }
}
