// WebGPU's calls return at once, and their work in the GPU's process holds up later frames. So after
// one that may have much of it, the time until that process next answers is taken.

import { NS_PER_MS } from '../../model/recording.js'
import type { LoggedCause } from '../../model/stall-log.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { CauseParts, StallWriter } from '../stalls/stall-writer.js'

/** A cause that is replaced as more is learnt. */
export interface Box {
  cause: LoggedCause | undefined
}

export class GpuDelays {
  readonly #device: GPUDevice
  readonly #queue: GPUQueue
  readonly #stalls: StallWriter
  #lastAnswerMs = 0

  constructor(device: GPUDevice, stalls: StallWriter) {
    this.#device = ownCalls(device)
    this.#queue = ownCalls(device.queue)
    this.#stalls = stalls
  }

  /** Until the process has read the calls so far. */
  timeCalls(box: Box): void {
    // With nothing in it, this scope can take no error of the page's.
    this.#device.pushErrorScope('validation')
    this.#time([box], this.#device.popErrorScope())
  }

  /** Until the queue has done its work so far. */
  timeQueue(boxes: Box[]): void {
    this.#time(boxes, this.#queue.onSubmittedWorkDone())
  }

  revise(box: Box, parts: Partial<CauseParts>): void {
    box.cause &&= this.#stalls.revise({ ...box.cause, ...parts })
  }

  /** Each answer is billed from the one before, so that no time counts twice. */
  #time(boxes: Box[], answer: Promise<unknown>): void {
    const askedMs = performance.now()
    const onAnswer = () => {
      const sinceMs = Math.max(askedMs, this.#lastAnswerMs)
      this.#lastAnswerMs = performance.now()
      const ns = Math.round(((this.#lastAnswerMs - sinceMs) * NS_PER_MS) / boxes.length)
      for (const box of boxes)
        this.revise(box, { backgroundNs: (box.cause?.backgroundNs ?? 0) + ns })
    }
    // It fails only if the device is lost.
    answer.then(onAnswer, () => {})
  }
}
