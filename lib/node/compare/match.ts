// The turns that are measured, in one load of both pages.

import { isLoading } from './await-scenes.js'
import type { Side, Turn } from './side.js'
import type { Pictures } from './pictures.js'
import { PATIENCE_MS, type Rounds } from './rounds.js'
import { ScriptInTurns } from './script-in-turns.js'

/** These find the length of a turn, and are not measured. */
const TRIAL_ROUNDS = 2
const FEWEST_ROUNDS = 8
/** A page may draw one frame out of turn for so many in it, as an input event that was on its way does. */
const STRAYS = { forgiven: 4, share: 0.25 }
/** A fast GPU would leave a moment of `--at` far behind. So it gets 3 s of the animation, in short turns. */
const MOMENT_FRAMES = { all: 180, turn: 12 }

export class Match {
  /** Those that were measured. The nth of one side is paired with the nth of the other. */
  readonly turns: Map<Side, Turn[]>
  /** What the base's clock read as they began and ended. Null if it has its own. */
  seenMs: [from: number, to: number] | null = null
  readonly #sides: [base: Side, head: Side]
  readonly #rounds: Rounds
  readonly #pictures: Pictures
  readonly #isAtMoment: boolean
  /** The pictures are of this load, so only another can confirm them. */
  #hasCompared = false

  /** `isAtMoment`: the pages have jumped to a moment of `--at`, and should stay near it. */
  constructor(rounds: Rounds, pictures: Pictures, isAtMoment: boolean) {
    this.#isAtMoment = isAtMoment
    this.#rounds = rounds
    this.#sides = rounds.sides
    this.#pictures = pictures
    this.turns = new Map(this.#sides.map((side) => [side, []]))
  }

  /** Takes `limitMs` or a moment's frames, and goes on until the script is done, or the pages have loaded all that they asked for. */
  async measure(limitMs: number): Promise<void> {
    const rounds = this.#rounds
    const scripts = this.#sides.flatMap((side) => {
      const { script } = side.recording.options
      return script ? new ScriptInTurns(script, side) : []
    })
    const isScriptRunning = () => scripts.some(({ isRunning }) => isRunning)
    if (scripts.length === 0) await rounds.playUntil(rounds.mostFrames())
    // With a script, the picture that matters is the one that its input leads to.
    if (this.#isAtMoment && scripts.length === 0) await this.#takePicture()
    for (const script of scripts) script.start()
    for (const side of this.#sides) side.strayFrames = 0
    const [startMs, startFrames] = [performance.now(), rounds.fewestFrames()]
    let scriptStartFrames = startFrames
    for (let round = -TRIAL_ROUNDS; ; round++) {
      const elapsedMs = performance.now() - startMs
      const isMomentOver =
        this.#isAtMoment && rounds.fewestFrames() - startFrames >= MOMENT_FRAMES.all
      const isOver =
        (elapsedMs >= limitMs || isMomentOver) && round >= FEWEST_ROUNDS && round % 2 === 0
      // What a page has begun to load since may change its scene, which must then be seen.
      const isBusy = scripts.length > 0 ? isScriptRunning() : this.#sides.some(isLoading)
      if (isOver && !isBusy) break
      this.#checkScriptTime(isScriptRunning(), elapsedMs - limitMs)
      await this.#takePictureIfDue()
      const [roundStartMs, fromMs] = [performance.now(), this.#sides[0].clockMs]
      const turns = await rounds.play(
        rounds.fewestFrames() + rounds.turnFrames,
        scripts.length > 0 ? PATIENCE_MS.scripted : PATIENCE_MS.measuring,
      )
      this.#checkStrays(rounds.fewestFrames() - startFrames)
      if (round < 0) {
        const turnMs = (performance.now() - roundStartMs) / turns.size
        rounds.fitTurns(turnMs, this.#isAtMoment ? MOMENT_FRAMES.turn : undefined)
      } else if (turns.size === 2) this.#keep(turns, fromMs)
      if (!rounds.isResting || isScriptRunning()) continue
      if (scripts.length === 0 || rounds.fewestFrames() === scriptStartFrames) {
        const still = this.#sides.filter(({ frames }) => frames === rounds.fewestFrames())
        // An animation may come to its end, but not on one side alone.
        if (round >= FEWEST_ROUNDS && (still.length === 2 || scripts.length > 0)) break
        throw this.#whyResting(still)
      }
      if (isOver) break
      // It draws on demand, so it is asked again.
      scriptStartFrames = rounds.fewestFrames()
      for (const script of scripts) script.start()
    }
    const awaitedFrame = this.#awaitedFrame()
    if (awaitedFrame !== null) await rounds.playUntil(awaitedFrame)
    await this.#takePicture()
  }

  #keep(turns: Map<Side, Turn>, fromMs: number | null): void {
    for (const [side, turn] of turns) this.turns.get(side)!.push(turn)
    const toMs = this.#sides[0].clockMs
    if (toMs !== null) this.seenMs = [this.seenMs?.[0] ?? fromMs ?? toMs, toMs]
  }

  #awaitedFrame(): number | null {
    return this.#hasCompared ? null : this.#pictures.awaitedFrame
  }

  async #takePictureIfDue(): Promise<void> {
    const frame = this.#awaitedFrame() ?? Infinity
    const framesLeft = frame - this.#rounds.fewestFrames()
    if (framesLeft < 0 || framesLeft >= this.#rounds.turnFrames) return
    await this.#rounds.playUntil(frame)
    await this.#pictures.take(...this.#sides)
  }

  async #takePicture(): Promise<void> {
    const [base, head] = this.#sides
    if (this.#hasCompared || (base.frames !== head.frames && !this.#rounds.isResting)) return
    const earlier = this.#pictures.compared
    await this.#pictures.take(base, head)
    this.#hasCompared = this.#pictures.compared !== earlier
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

  #whyResting(still: Side[]): Error {
    for (const { name, recording } of still) {
      const cause = recording.pageError()
      if (cause) return new Error(`${name}: ${cause.message}`, { cause })
    }
    const who = still.length === 1 ? still[0].name : 'each page'
    return new Error(
      this.#sides[0].recording.options.script
        ? `${who} drew too few frames to compare, even with --script`
        : `${who} has stopped drawing, after ${this.#rounds.fewestFrames()} frames. If it draws only on input, give it some with --script`,
    )
  }
}
