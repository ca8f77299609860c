import type { RunningTotals } from '../../model/drawn-frames.js'
import type { RecordingFacts } from '../../model/recording.js'
import { clockStepNs } from '../timers/clock-step.js'
import type { TimerFacts } from '../timers/timer.js'
import type { ClockAligner } from './clock-aligner.js'
import type { Omissions } from './omissions.js'

/** How a recording is being made. It doesn't refer to the context, and so can outlive it. */
export class SessionFacts {
  /** What the automatic frames have found. */
  sources: Pick<RecordingFacts, 'framesBySource' | 'strayFrames'> = {}
  readonly #id = Math.random().toString(36).slice(2) + Date.now().toString(36)
  readonly #timer: TimerFacts
  readonly #omissions: Omissions
  readonly #aligner: ClockAligner
  #blockedNsByCall: Record<string, number> | undefined

  constructor(timer: TimerFacts, omissions: Omissions, aligner: ClockAligner) {
    this.#timer = timer
    this.#omissions = omissions
    this.#aligner = aligner
  }

  isAligned(): boolean {
    return this.#aligner.fits && this.#timer.timer !== 'sync' && this.#timer.timer !== 'none'
  }

  /** From now on, no wait counted means that there was none. */
  watchBlocking(): void {
    this.#blockedNsByCall ??= {}
  }

  addBlocked(call: string, ns: number): void {
    this.#blockedNsByCall![call] = (this.#blockedNsByCall![call] ?? 0) + ns
  }

  /** A copy of those that grow with each frame. */
  totals(): RunningTotals {
    const { unmeasured } = this.#timer
    return {
      blockedNsByCall: this.#blockedNsByCall && { ...this.#blockedNsByCall },
      framesBySource: this.sources.framesBySource,
      unmeasured: unmeasured && { ...unmeasured },
      cutScopes: this.#omissions.cutScopes,
    }
  }

  /** A copy of the facts as they stand. */
  read(): RecordingFacts & TimerFacts {
    const omissions = this.#omissions
    return {
      recordingId: this.#id,
      ...this.#timer,
      cpuResolutionNs: clockStepNs(),
      aligned: this.isAligned(),
      dropped: { ...omissions.dropped },
      droppedFrames: [...omissions.droppedFrames],
      warmupFrames: omissions.warmupFrames,
      cutScopes: omissions.cutScopes,
      ...(this.#blockedNsByCall && { blockedNsByCall: { ...this.#blockedNsByCall } }),
      ...this.sources,

      notes: [...omissions.notes],
    }
  }
}
