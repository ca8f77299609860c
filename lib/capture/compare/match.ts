// One load of both pages: keeps them at the same frame from their first on, and once both are warm,
// lets them take the turns that are measured.

import type { Contestant, Turn } from './contestant.js'
import type { Pictures } from './pictures.js'
import { ScriptInTurns } from './script-in-turns.js'

/** How long a turn waits for its frames. */
const PATIENCE_MS = { warming: 300, scripted: 300, measuring: 1500 }
/** A short turn cancels more noise. A longer one has more frames, which keep a fast GPU busy. */
const TURN_MS = 20
const MAX_TURN_FRAMES = 64
/** These find the length of a turn, and are not measured. */
const TRIAL_ROUNDS = 2
const FEWEST_ROUNDS = 8
/** A page may draw one frame out of turn for so many in it, as an input event that was on its way does. */
const STRAYS = { forgiven: 4, share: 0.25 }

export class Match {
  /** Those that were measured. The nth of one side is paired with the nth of the other. */
  readonly turns: Map<Contestant, Turn[]>
  readonly #sides: [base: Contestant, head: Contestant]
  readonly #pictures: Pictures
  /** It is reversed after each round, which makes ABBA. */
  readonly #order: Contestant[]
  #turnFrames = 1
  /** Some page drew nothing in its latest turn. */
  #isResting = false

  constructor(
    sides: [base: Contestant, head: Contestant],
    isHeadFirst: boolean,
    pictures: Pictures,
  ) {
    this.#sides = sides
    this.#pictures = pictures
    this.#order = isHeadFirst ? sides.toReversed() : [...sides]
    this.turns = new Map(sides.map((side) => [side, []]))
  }

  async warmUp(isWarm: () => boolean): Promise<void> {
    while (!isWarm()) await this.#playRound(this.#fewestFrames() + 1, PATIENCE_MS.warming)
  }

  /** Takes at least `limitMs`, and until the script is done. */
  async measure(limitMs: number): Promise<void> {
    const scripts = this.#sides.flatMap((side) => {
      const { script } = side.recording.options
      return script ? new ScriptInTurns(script, side) : []
    })
    const isScriptRunning = () => scripts.some(({ isRunning }) => isRunning)
    const lead = Math.max(...this.#sides.map(({ frames }) => frames))
    if (scripts.length === 0) await this.#playUntil(lead)
    for (const script of scripts) script.start()
    for (const side of this.#sides) side.strayFrames = 0
    const [startMs, startFrames] = [performance.now(), this.#fewestFrames()]
    let scriptStartFrames = startFrames
    for (let round = -TRIAL_ROUNDS; ; round++) {
      const elapsedMs = performance.now() - startMs
      const isOver = elapsedMs >= limitMs && round >= FEWEST_ROUNDS && round % 2 === 0
      if (isOver && !isScriptRunning()) break
      this.#checkScriptTime(isScriptRunning(), elapsedMs - limitMs)
      await this.#takePictureIfDue()
      const roundStartMs = performance.now()
      const turns = await this.#playRound(
        this.#fewestFrames() + this.#turnFrames,
        scripts.length > 0 ? PATIENCE_MS.scripted : PATIENCE_MS.measuring,
      )
      this.#checkStrays(this.#fewestFrames() - startFrames)
      if (round < 0) this.#fitTurns((performance.now() - roundStartMs) / turns.size)
      else if (turns.size === 2) for (const [side, turn] of turns) this.turns.get(side)!.push(turn)
      if (!this.#isResting || isScriptRunning()) continue
      if (scripts.length === 0 || this.#fewestFrames() === scriptStartFrames) {
        const still = this.#sides.filter(({ frames }) => frames === this.#fewestFrames())
        // An animation may come to its end, but not on one side alone.
        if (round >= FEWEST_ROUNDS && (still.length === 2 || scripts.length > 0)) break
        throw this.#whyResting(still)
      }
      if (isOver) break
      // It draws on demand, so it is asked again.
      scriptStartFrames = this.#fewestFrames()
      for (const script of scripts) script.start()
    }
    await this.#takeLastPicture()
  }

  #fewestFrames(): number {
    return Math.min(...this.#sides.map(({ frames }) => frames))
  }

  /** Each page draws up to that frame. One that is ahead waits, unless the other has stopped drawing. */
  async #playRound(frame: number, patienceMs: number): Promise<Map<Contestant, Turn>> {
    const turns = new Map<Contestant, Turn>()
    const leastFrames = this.#isResting ? 1 : 0
    this.#isResting = false
    for (const side of this.#order) {
      const before = side.frames
      const frames = Math.max(frame - before, leastFrames)
      if (frames === 0) continue
      turns.set(side, await side.takeTurn(frames, patienceMs))
      this.#isResting ||= side.frames === before
    }
    this.#order.reverse()
    return turns
  }

  async #playUntil(frame: number): Promise<void> {
    this.#isResting = false
    while (this.#fewestFrames() < frame && !this.#isResting) {
      const next = Math.min(this.#fewestFrames() + this.#turnFrames, frame)
      await this.#playRound(next, PATIENCE_MS.measuring)
    }
  }

  #fitTurns(turnMs: number): void {
    const frames = Math.round((this.#turnFrames * TURN_MS) / turnMs)
    this.#turnFrames = Math.min(Math.max(frames, 1), MAX_TURN_FRAMES)
  }

  async #takePictureIfDue(): Promise<void> {
    const frame = this.#pictures.awaitedFrame ?? Infinity
    const framesLeft = frame - this.#fewestFrames()
    if (framesLeft < 0 || framesLeft >= this.#turnFrames) return
    await this.#playUntil(frame)
    await this.#pictures.take(...this.#sides)
  }

  async #takeLastPicture(): Promise<void> {
    const [base, head] = this.#sides
    const { awaitedFrame } = this.#pictures
    if (awaitedFrame !== null) await this.#playUntil(awaitedFrame)
    if (base.frames === head.frames || this.#isResting) await this.#pictures.take(base, head)
  }

  #checkScriptTime(isRunning: boolean, overtimeMs: number): void {
    // Each page has only half of the time.
    const { timeoutMs } = this.#sides[0].recording.options
    if (!isRunning || overtimeMs < 2 * timeoutMs) return
    throw new Error(
      `the --script module didn't finish within ${timeoutMs / 1000} s (see --timeout)`,
    )
  }

  #checkStrays(frames: number): void {
    const unruly = this.#sides.find(
      ({ strayFrames }) => strayFrames > STRAYS.forgiven + frames * STRAYS.share,
    )
    if (!unruly) return
    throw new Error(
      `${unruly.name} can't be made to take turns: it goes on drawing while its animation frames, timers, ` +
        'messages and WebGPU promises are held back. Record each page by itself, and use diff',
    )
  }

  #whyResting(still: Contestant[]): Error {
    for (const { name, recording } of still) {
      if (recording.pageError()) return new Error(`${name}: ${recording.pageError()!.message}`)
    }
    const who = still.length === 1 ? still[0].name : 'each page'
    return new Error(
      this.#sides[0].recording.options.script
        ? `${who} drew too few frames to compare, even with --script`
        : `${who} has stopped drawing, after ${this.#fewestFrames()} frames. If it draws only on input, give it some with --script`,
    )
  }
}
