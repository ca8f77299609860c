// Times the tasks that run between frames, for `compare`, which doesn't sample.

import type { ThreadLog } from '../../model/thread.js'

const MAX_SPANS = 5000

/** Nothing tells of a task's end, so a message to ourselves stands for it. Make it before `TaskGate`. */
export class TaskSpans {
  readonly #channel = new MessageChannel()
  readonly #spans: ThreadLog['tasks'] = []
  #startMs: number | undefined

  constructor() {
    this.#channel.port1.onmessage = () => {
      if (this.#spans.length < MAX_SPANS) this.#spans.push([this.#startMs!, performance.now()])
      this.#startMs = undefined
    }
  }

  /** Call as a task of the page's begins. Those that follow one another closely make one span. */
  begin = (): void => {
    if (this.#startMs !== undefined) return
    this.#startMs = performance.now()
    this.#channel.port2.postMessage(null)
  }

  take(): ThreadLog['tasks'] {
    return this.#spans.splice(0)
  }
}
