// Counts the submissions that WebGPU rejects. It only listens: an error scope around the page's calls
// would take the errors from the page.

import { MAX_REASON_CHARACTERS, type Rejection } from '../../model/failed-draws.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { WorkObserver } from '../scopes/work.js'

const MAX_UNSUBMITTED = 20

type Fault = Pick<Rejection, 'reason' | 'pass'>

/** Where they are noted down. It doesn't refer to the device. */
export interface RejectionLog {
  readonly status: { drawnFrames: number; state: string }
  addRejection(rejection: Omit<Rejection, 'count'>): void
}

export class GpuRejections implements WorkObserver {
  readonly #device: GPUDevice
  readonly #log: RejectionLog
  /** An encoder's fault is reported at its `finish()`, and costs a submission only later. */
  readonly #unsubmitted: Fault[] = []
  /** The frame of the latest work, and of the work whose errors arrive now, some frames late. */
  #workFrame = 0
  #errorFrame = 0
  #isRecording = false

  constructor(device: GPUDevice, log: RejectionLog) {
    this.#device = ownCalls(device)
    this.#log = log
    this.#device.addEventListener('uncapturederror', this.#onError)
  }

  beforeWork(): void {
    const { drawnFrames, state } = this.#log.status
    if (drawnFrames === this.#workFrame) return
    this.#workFrame = drawnFrames
    // Outside a recording, one mark is enough to show where that ended.
    const wasRecording = this.#isRecording
    this.#isRecording = state === 'recording'
    if (!wasRecording && !this.#isRecording) return
    // An empty scope is answered after all earlier errors.
    const afterEarlier = () => (this.#errorFrame = drawnFrames)
    this.#device.pushErrorScope('validation')
    this.#device.popErrorScope().then(afterEarlier, afterEarlier)
  }

  undo(): void {
    this.#device.removeEventListener('uncapturederror', this.#onError)
  }

  #onError = (event: Event): void => {
    const message = String((event as GPUUncapturedErrorEvent).error?.message)
    const unsubmitted = this.#unsubmitted
    if (/While (encoding|finishing) \[(Command|\w+Pass)Encoder/.test(message)) {
      if (unsubmitted.push(faultIn(message)) > MAX_UNSUBMITTED) unsubmitted.shift()
    } else if (/While calling \[Queue.*\]\.Submit/.test(message)) {
      const isExplained = unsubmitted.length > 0 && message.startsWith('[Invalid CommandBuffer')
      for (const fault of isExplained ? unsubmitted.splice(0) : [faultIn(message)])
        this.#log.addRejection({ ...fault, drawnFrames: this.#errorFrame })
    }
  }
}

/** Dawn's messages are a reason, and then a line for each thing that it was doing. */
function faultIn(message: string): Fault {
  const reason = message.split('\n')[0].trim().slice(0, MAX_REASON_CHARACTERS)
  const pass = /\[\w+Pass(?:Encoder|Descriptor)(?: "+(.*?)"+| \(unlabeled\))?\]/.exec(message)
  const pipelineLabel = /Pipeline "(.*?)"\]/.exec(message)?.[1] ?? ''
  return { reason, pass: pass && { label: pass[1] ?? '', pipelineLabel } }
}
