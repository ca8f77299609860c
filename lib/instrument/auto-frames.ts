import type { Patches } from '../recorder/patches.js'
import type { Recorder } from '../recorder/recorder.js'
import { onTickEnd, tickStartMs } from './ticks.js'

/**
 * Makes a frame of each animation tick that has work in it, until the app marks a frame of its own.
 * Returns the function to call before any work.
 */
export function autoFrames(recorder: Recorder, patches: Patches): () => void {
  let isOpen = false
  let isOurCall = false
  let appMarksFrames = false

  function beforeWork(): void {
    if (isOpen || appMarksFrames || Number.isNaN(tickStartMs)) return
    isOurCall = true
    recorder.beginFrame()
    isOurCall = false
    isOpen = true
    if (recorder.writer?.skippedDepth !== 0) return
    // The script that ran before the first GL call belongs to the frame's CPU time.
    const { issuedMs, mask, end } = recorder.session!.marks
    issuedMs[(end - 1) & mask] = Math.max(tickStartMs, issuedMs[(end - 2) & mask])
  }

  function endFrame(): void {
    if (!isOpen) return
    isOpen = false
    recorder.endFrame()
  }

  patches.wrap(recorder, 'beginFrame', (call) => {
    appMarksFrames ||= !isOurCall
    // The app's first frame takes over the one that we had begun for this tick.
    if (isOpen) isOpen = false
    else call()
  })
  patches.wrap(recorder, 'push', (call, args) => (beforeWork(), call(...args)))
  patches.add(onTickEnd(endFrame))
  patches.add(endFrame)
  return beforeWork
}
