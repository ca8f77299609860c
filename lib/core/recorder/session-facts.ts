import type { RecordingFacts } from '../../model/recording.js'
import type { ScopeInfo } from '../../model/scope-info.js'
import { clockStepNs } from '../timers/clock-step.js'
import type { TimerFacts } from '../timers/timer.js'
import type { ClockAligner } from './clock-aligner.js'
import type { Omissions } from './omissions.js'

/** How a recording is being made. It doesn't refer to the context, and so can outlive it. */
export class SessionFacts {
  /** What the automatic frames have found. */
  sources: Pick<RecordingFacts, 'framesBySource' | 'strayFrames'> = {}
  /** Set by whatever knows where the scopes are drawn. */
  readScopeInfo: (() => ScopeInfo) | undefined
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
      scene: this.readScopeInfo?.(),
      notes: [...omissions.notes],
    }
  }
}
