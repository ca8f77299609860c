import type { Marks } from '../../model/marks.js'
import type { Timer, TimerFacts } from './timer.js'

/** Takes no GPU time and makes no GL call. Its recording has scopes, CPU times and counts. */
export class IdleTimer implements Timer {
  readonly facts: TimerFacts
  readonly #marks: Marks
  #runningMark = -1

  constructor(marks: Marks, facts?: Partial<TimerFacts>) {
    this.#marks = marks
    this.facts = { timer: 'none', renderer: '', resolutionNs: null, verdict: null, ...facts }
  }

  cut(mark: number): void {
    this.#runningMark = mark
  }

  finish(): void {
    this.cut(this.#marks.end - 1)
  }

  collect(): number {
    return this.#runningMark
  }

  isWaiting(): boolean {
    return false
  }

  isFull(): boolean {
    return false
  }

  abandon(): void {}
}
