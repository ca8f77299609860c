// Times the GL calls in which the main thread waits for the GPU, or for the process that drives it.

import { rowsFor, type CallHook, type CallTable } from '../intercept/calls.js'
import { READ_BACK_CALLS } from '../intercept/gl-call-names.js'
import { knownTurn } from '../intercept/ticks.js'
import type { Turn } from '../intercept/turn.js'
import { BLOCKED_NS } from '../model/counters.js'
import { NS_PER_MS } from '../model/recording.js'
import type { RecorderObserver } from '../recorder/observer.js'
import type { Recorder } from '../recorder/recorder.js'
import type { Session } from '../recorder/session.js'
import type { WorkObserver } from './work.js'

const ROUND_TRIPS = [
  'getError',
  'finish',
  'clientWaitSync',
  'checkFramebufferStatus',
  'getProgramParameter',
  'getShaderParameter',
]
/** Most parameters are answered on the spot. One that takes longer than a clock step was not. */
const LEAST_PARAMETER_WAIT_MS = 0.15

export function blockingCalls(): CallTable<BlockingCalls> {
  const before: CallHook<BlockingCalls>['before'] = (calls, _, name) => calls.begin(name)
  return {
    ...rowsFor<BlockingCalls>([...ROUND_TRIPS, ...READ_BACK_CALLS], {
      before,
      after: (calls) => calls.end(0),
    }),
    getParameter: { before, after: (calls) => calls.end(LEAST_PARAMETER_WAIT_MS) },
  }
}

export class BlockingCalls implements RecorderObserver, WorkObserver {
  readonly #recorder: Recorder
  readonly #clock = performance
  #name = ''
  #startMs = 0
  /** Waits outside any frame, by call, and the turn that they were in. */
  readonly #earlyNs = new Map<string, number>()
  #earlyTurn: Turn | null = null

  constructor(recorder: Recorder) {
    this.#recorder = recorder
    if (recorder.writer) this.afterStart(recorder.session!)
  }

  afterStart({ facts }: Session): void {
    facts.watchBlocking()
  }

  begin(name: string): void {
    this.#name = name
    this.#startMs = this.#clock.now()
  }

  end(leastMs: number): void {
    const { writer } = this.#recorder
    if (!writer) return
    const waitMs = this.#clock.now() - this.#startMs
    if (waitMs <= leastMs) return
    const waitNs = Math.round(waitMs * NS_PER_MS)
    if (writer.depth > 0) return this.#count(this.#name, waitNs)
    const turn = knownTurn()
    if (this.#earlyTurn !== turn) this.#earlyNs.clear()
    this.#earlyTurn = turn
    if (!turn) return
    this.#earlyNs.set(this.#name, (this.#earlyNs.get(this.#name) ?? 0) + waitNs)
  }

  /** An automatic frame opens at its first work, but covers its turn from the start. */
  beforeWork(): void {
    if (this.#earlyNs.size === 0) return
    if (this.#earlyTurn === knownTurn()) {
      // An upload may come first, and a draw begin the frame after it.
      if (!this.#recorder.isInFrame() || !this.#recorder.writer?.depth) return
      for (const [name, waitNs] of this.#earlyNs) this.#count(name, waitNs)
    }
    this.#earlyNs.clear()
  }

  #count(name: string, waitNs: number): void {
    const { marks, facts } = this.#recorder.session!
    marks.count(BLOCKED_NS, waitNs)
    facts.addBlocked(name, waitNs)
  }
}
