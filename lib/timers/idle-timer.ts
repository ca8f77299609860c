import type { Marks } from '../model/marks.js'
import type { Timer, TimerFacts } from './timer.js'

/** Times nothing and makes no GL call, for a recorder that runs only to know which scope is open. */
export class IdleTimer implements Timer {
  readonly facts: TimerFacts = { timer: 'sync', renderer: '', resolutionNs: null, verdict: null }
  readonly #marks: Marks
  #runningMark = -1

  constructor(marks: Marks) {
    this.#marks = marks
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
