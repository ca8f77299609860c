// Times the GL calls in which the main thread waits for the GPU, or for the process that drives it.

import { rowsFor, type CallHook, type CallTable } from '../hooks/calls.js'
import { READ_BACK_CALLS } from './state/call-names.js'
import type { GlConstants } from './state/constants.js'
import { knownTask } from '../frames/ticks.js'
import type { Task } from '../frames/task.js'
import { BLOCKED_NS } from '../../model/counters.js'
import { NS_PER_MS } from '../../model/recording.js'
import type { LoggedCause } from '../../model/stall-log.js'
import { COMPILES } from '../../model/stalls.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import type { Session } from '../../core/recorder/session.js'
import type { StallRows, WorkObserver } from '../scopes/work.js'
import type { GlCompiles } from './compiles.js'
import { NOTABLE_MS, type StallWriter } from '../stalls/stall-writer.js'

const ROUND_TRIPS = [
  'getError',
  'finish',
  'clientWaitSync',
  'checkFramebufferStatus',
  'getProgramParameter',
  'getShaderParameter',
  'getProgramInfoLog',
  'getShaderInfoLog',
  'getUniform',
]
/** Most parameters are answered on the spot. One that takes longer than a clock step was not. */
const LEAST_PARAMETER_WAIT_MS = 0.15

export function blockingCalls(): CallTable<BlockingCalls> {
  const before: CallHook<BlockingCalls>['before'] = (calls, args, name) =>
    calls.begin(name, args[0])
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
  readonly #stalls: StallWriter
  readonly #compiles: GlCompiles
  readonly #rows: () => StallRows
  readonly #constants: GlConstants
  /** Short waits are put down to the place of the latest long one, or else of the first. */
  readonly #latestCauses = new Map<string, LoggedCause | undefined>()
  #name = ''
  #firstArgument: unknown
  #startMs = 0
  /** Waits outside any frame, by call, and the task that they were in. */
  readonly #earlyNs = new Map<string, number>()
  #earlyTask: Task | null = null

  constructor(
    recorder: Recorder,
    stalls: StallWriter,
    compiles: GlCompiles,
    rows: () => StallRows,
    constants: GlConstants,
  ) {
    this.#stalls = stalls
    this.#compiles = compiles
    this.#rows = rows
    this.#constants = constants
    this.#recorder = recorder
    if (recorder.writer) this.afterStart(recorder.session!)
  }

  afterStart({ facts }: Session): void {
    facts.watchBlocking()
  }

  begin(name: string, firstArgument: unknown): void {
    this.#firstArgument = name === 'getParameter' ? firstArgument : undefined
    this.#name = name
    this.#startMs = this.#clock.now()
  }

  end(leastMs: number): void {
    const { writer } = this.#recorder
    if (!writer) return
    const waitMs = this.#clock.now() - this.#startMs
    if (waitMs <= leastMs) return
    const waitNs = Math.round(waitMs * NS_PER_MS)
    if (!this.#compiles.isTiming) this.#noteStall(waitMs)
    if (writer.depth > 0) return this.#count(this.#name, waitNs)
    const task = knownTask()
    if (this.#earlyTask !== task) this.#earlyNs.clear()
    this.#earlyTask = task
    if (!task) return
    this.#earlyNs.set(this.#name, (this.#earlyNs.get(this.#name) ?? 0) + waitNs)
  }

  /** An automatic frame opens at its first work, but covers its task from the start. */
  beforeWork(): void {
    if (this.#earlyNs.size === 0) return
    if (this.#earlyTask === knownTask()) {
      // An upload may come first, and a draw begin the frame after it.
      if (!this.#recorder.isInFrame() || !this.#recorder.writer?.depth) return
      for (const [name, waitNs] of this.#earlyNs) this.#count(name, waitNs)
    }
    this.#earlyNs.clear()
  }

  #noteStall(waitMs: number): void {
    const call = this.#name
    const isNotable = waitMs >= NOTABLE_MS
    const isCompile = isNotable && this.#compiles.claimWait(call, this.#startMs, waitMs)
    if (isNotable && !READ_BACK_CALLS.includes(call)) {
      // Only now, so that the GPU's work in the meantime stays with what was drawn.
      this.#rows().showPastStall(isCompile ? COMPILES : `blocked in ${call}`, this.#startMs, waitMs)
    }
    if (isCompile) return
    const parameter = this.#firstArgument
    const subject = parameter ? `${call}(${this.#constants.nameOf(Number(parameter))})` : call
    if (isNotable || !this.#latestCauses.has(subject)) {
      this.#latestCauses.set(
        subject,
        this.#stalls.causeHere({ kind: 'blocking-call', subject, call }),
      )
    }
    this.#stalls.add(this.#latestCauses.get(subject), this.#startMs, waitMs)
  }

  #count(name: string, waitNs: number): void {
    const { marks, facts } = this.#recorder.session!
    marks.count(BLOCKED_NS, waitNs)
    facts.addBlocked(name, waitNs)
  }
}
