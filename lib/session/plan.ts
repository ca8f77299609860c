// What a page session is to record, and how that becomes orders for the page and a warm-up for each context.

import type { Orders } from '../page/agent/protocol.js'
import type { WarmUp } from '../process/stage.js'

/** Code that ran under the debugger takes a few frames to be optimised again. */
export const FRAMES_AFTER_DEBUGGER = 4

export interface Plan {
  /** Each context draws so many before its frames count. With 0, they count from now on. */
  warmupFrames: number
  frameLimit: number | null
  /** The page is still loading its scene, so no warm-up may end. */
  isHeld?: boolean
  /** Every frame is kept in detail, from the first call on. */
  isForLoad?: boolean
  /** Default true. */
  checksDistortion?: boolean
  /** A test may check counts, and draw only once, so frames that the engine search slowed are kept. */
  keepsSearchedFrames?: boolean
}

/** With `recordsWarmUp`, the page records all along, in case it draws nothing after that. */
export function ordersOf(
  plan: Plan | null,
  recordsWarmUp: boolean,
): Pick<Orders, 'isRecording' | 'breakpoints' | 'checksDistortion'> {
  return {
    isRecording: recordsWarmUp || (plan?.warmupFrames === 0 && !plan.isHeld),
    breakpoints: plan?.isForLoad
      ? 'none'
      : plan?.keepsSearchedFrames
        ? 'keep frames'
        : 'drop frames',
    checksDistortion: plan?.checksDistortion ?? true,
  }
}

/** How things stand with one context, after a round. */
export interface Drawn {
  drawnFrames: number
  /** Those of them from before the plan, or from while it was held. */
  heldFrames: number
  isQuiet: boolean
}

export function warmUpEnd(
  { warmupFrames, isHeld, isForLoad }: Plan,
  { drawnFrames, heldFrames, isQuiet }: Drawn,
): Omit<WarmUp, 'frameLimit'> | null {
  if (isForLoad) return { endFrame: 0, recoveryFrames: null }
  if (isHeld) return null
  // A page that draws on demand may give no second chance, so all of its frames count.
  if (isQuiet) return { endFrame: drawnFrames, recoveryFrames: null }
  if (drawnFrames < warmupFrames) return null
  const recoveryFrames = Math.max(Math.min(warmupFrames, FRAMES_AFTER_DEBUGGER), 1)
  return { endFrame: Math.max(heldFrames, warmupFrames), recoveryFrames }
}
