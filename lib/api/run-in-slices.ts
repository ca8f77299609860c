import { markOwnWork } from '../core/timers/own-work.js'
import type { Job } from '../model/job.js'

const SLICE_MS = 6

/** Runs a job without blocking the page's rendering or input. `pause` comes between two slices. */
export async function runInSlices<Result>(
  job: Job<Result>,
  sliceMs: number = SLICE_MS,
  pause: () => Promise<void> = nextTask,
): Promise<Result> {
  for (;;) {
    const deadlineMs = performance.now() + sliceMs
    do {
      const step = job.next()
      if (step.done) return step.value
    } while (performance.now() < deadlineMs)
    await pause()
    markOwnWork()
  }
}

/** A message, because a hidden tab would delay a timer by a second. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof MessageChannel === 'undefined') return void setTimeout(resolve)
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = () => resolve(port1.close())
    port2.postMessage(0)
  })
}
