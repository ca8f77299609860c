import type { Fault } from '../model/faults.js'
import type { Session } from './session.js'

/** Each poll wakes the main thread, so polling faster would cost more than the scopes do. */
const POLL_MS = 30
/** A busy page can starve its timers, so a new frame also collects once this much has passed. */
const OVERDUE_MS = 60
/** A longer wait means that the page was paused, which says nothing about the GPU. */
const MAX_COUNTED_WAIT_MS = 1000

/** Collects results on a timer, as hidden tabs and workers may have no animation frames. */
export class Collector {
  /** Sessions with results still to come, oldest first. */
  #sessions: Session[] = []
  #interval: ReturnType<typeof setInterval> | undefined
  #lastMs = 0
  #isCollecting = false
  readonly #clock = performance

  add(session: Session): void {
    this.#sessions.push(session)
    if (this.#interval !== undefined) return
    this.#lastMs = this.#clock.now()
    this.#interval = setInterval(() => this.#collect(), POLL_MS)
  }

  collectIfOverdue(): void {
    if (this.#clock.now() - this.#lastMs > OVERDUE_MS) this.#collect()
  }

  /** Takes what has arrived and drops the rest. Every session must have been stopped. */
  settle(fault: Fault): void {
    for (const session of this.#sessions) {
      session.timer.collect()
      session.timer.abandon(fault)
    }
    this.#collect()
  }

  #collect(): void {
    // A frame listener may call back into the profiler.
    if (this.#isCollecting) return
    this.#isCollecting = true
    const nowMs = this.#clock.now()
    const elapsedMs = Math.min(Math.max(nowMs - this.#lastMs, POLL_MS), MAX_COUNTED_WAIT_MS)
    this.#lastMs = nowMs
    const sessions = this.#sessions
    try {
      // A later session waits for the earlier ones, so that frames are delivered in order.
      while (sessions.length > 0) {
        sessions[0].collect(elapsedMs)
        if (!sessions[0].isDrained()) return
        sessions.shift()
      }
      clearInterval(this.#interval)
      this.#interval = undefined
    } finally {
      this.#isCollecting = false
    }
  }
}
