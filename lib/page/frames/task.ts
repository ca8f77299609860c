// A task is one stretch of the page's script: an animation tick or a task, with whatever it resolves.

import type { FrameSource } from '../../model/recording.js'
import { warnOfOwnError } from '../../core/recorder/warnings.js'
import { endCallback } from './long-scripts.js'

/** A promise of WebGPU's that the page holds. */
export interface GpuWait {
  call: string
  isSettled: boolean
  /** Set if a tick asked for it. */
  tickSource: FrameSource | null
  /** Notified of the task in which the page is about to hear of it. */
  listeners: ((task: Task) => void)[]
}

export class Task {
  /** The promises that it asked for. */
  readonly begunWaits: GpuWait[] = []
  /** The promises whose settling began it. */
  readonly endedWaits: GpuWait[] = []
  /** For an animation tick, since when the page had been waiting for it. */
  dueMs: number | undefined
  #endListeners: (() => void)[] = []

  constructor(
    /** In a tick, that of the callback which is running. */
    public source: FrameSource,
    readonly startMs: number,
    readonly isTick: boolean,
  ) {}

  /** By the clock of its own window. */
  ageMs(): number {
    return performance.now() - this.startMs
  }

  /** Calls `listener` once, as the task ends and before the browser paints or goes idle. */
  atEnd(listener: () => void): void {
    this.#endListeners.push(listener)
  }

  end(): void {
    endCallback()
    for (const listener of this.#endListeners.splice(0)) {
      try {
        listener()
      } catch (error) {
        warnOfOwnError(error)
      }
    }
  }
}
