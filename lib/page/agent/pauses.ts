// Stops the page for a moment, so that the debugger can offer the `this` of every function on the
// stack. That finds an engine at its first draw, which may be its only one. A stopped page loses
// input, so it is done only while the orders say that there is none.

import type { Recorder } from '../../core/recorder/recorder.js'
import { PAUSE_SCOPE } from '../../model/drawn-frames.js'

/** Each takes about 10 ms, and a page may make new contexts for ever. */
const MAX_PAUSES = 48

/** Those of one frame or worker. */
export class Pauses {
  isPaused = false
  readonly timesMs: [from: number, to: number][] = []
  readonly #isAllowed: () => boolean
  readonly #recorders: () => Recorder[]
  #count = 0
  #wasAnswered = false

  constructor(isAllowed: () => boolean, recorders: () => Recorder[]) {
    this.#isAllowed = isAllowed
    this.#recorders = recorders
  }

  arePossible(): boolean {
    return this.#count < MAX_PAUSES && this.#isAllowed()
  }

  /** Returns whether a debugger was there to take it. */
  pause(): boolean {
    this.#count++
    const closers = this.#recorders().map(openPauseScope)
    this.#wasAnswered = false
    this.isPaused = true
    const startMs = performance.now()
    // eslint-disable-next-line no-debugger
    debugger
    this.timesMs.push([startMs, performance.now()])
    this.isPaused = false
    for (const close of closers) close()
    return this.#wasAnswered
  }

  /** For the debugger. Returns false if the page has stopped at a `debugger` statement of its own. */
  answer(): boolean {
    this.#wasAnswered = true
    return this.isPaused
  }
}

/** The pause gets a scope of its own on both timelines, which is cut out later. Returns its closer. */
function openPauseScope({ writer, session }: Recorder): () => void {
  if (!writer) return () => {}
  const { autoScopes } = session!
  autoScopes.show([PAUSE_SCOPE], 0)
  return () => {
    if (autoScopes.lastWorkMs >= 0) autoScopes.noteWork(performance.now())
    autoScopes.close()
  }
}
