import { ownCallback } from '../timers/own-work.js'
import type { Fault } from '../../model/faults.js'
import type { Session } from './session.js'

/** Each poll wakes the main thread, so polling faster would cost more than the scopes do. */
const POLL_MS = 30
const MAX_POLL_MS = 250
/** A busy page can starve its timers, so a new frame also collects once this much has passed. */
const OVERDUE_MS = 60
/** A longer wait means that the page was paused, which says nothing about the GPU. */
const MAX_COUNTED_WAIT_MS = 1000
/** Polls in a row with nothing to wait for, after which polling stops. */
const IDLE_POLLS = 3

/**
 * Collects results on a timer, as hidden tabs and workers may have no animation frames. The timer
 * stops while nothing is being drawn, or it would keep a context alive that the page has let go of.
 */
export class Collector {
  /** Sessions with results still to come, oldest first. */
  #sessions: Session[] = []
  #interval: ReturnType<typeof setInterval> | undefined
  #lastMs = 0
  #lastFrameMs = 0
  #idlePolls = 0
  #isCollecting = false
  readonly #clock = performance

  add(session: Session): void {
    this.#sessions.push(session)
    this.#resumePolling()
  }

  /**
   * Collects in the task that has just drawn a frame, and puts the timer off until after the next
   * one is due. Waking the thread to poll costs several times what the polling does.
   */
  collectAfterFrame(): void {
    if (this.#interval === undefined) return
    const sinceMs = this.#clock.now() - this.#lastFrameMs
    this.#lastFrameMs += sinceMs
    if (this.#lastFrameMs - this.#lastMs < POLL_MS) return
    this.#pollEvery(Math.min(POLL_MS + 2 * sinceMs, MAX_POLL_MS))
    this.#collect()
  }

  collectIfOverdue(): void {
    if (this.#interval === undefined) return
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

  #resumePolling(): void {
    this.#idlePolls = 0
    if (this.#interval !== undefined) return
    this.#lastMs = this.#clock.now()
    this.#pollEvery(POLL_MS)
  }

  #pollEvery(periodMs: number): void {
    this.#stopPolling()
    this.#interval = setInterval(
      ownCallback(() => this.#collect()),
      periodMs,
    )
  }

  #stopPolling(): void {
    if (this.#interval !== undefined) clearInterval(this.#interval)
    this.#interval = undefined
  }

  #sleepIfIdle(session: Session): void {
    this.#idlePolls = session.isIdle() ? this.#idlePolls + 1 : 0
    if (this.#idlePolls < IDLE_POLLS) return
    this.#stopPolling()
    session.writer.onNextUse(() => {
      // A disturbance that was flagged meanwhile must not be blamed on the work that follows.
      session.timer.collect()
      this.#resumePolling()
    })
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
        if (!sessions[0].isDrained()) return this.#sleepIfIdle(sessions[0])
        sessions.shift()
      }
      this.#stopPolling()
    } finally {
      this.#isCollecting = false
    }
  }
}
