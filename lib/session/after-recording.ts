// What follows a recording, while its page is open: the check of its draws, its pictures, its split and its waste.

import { findFixes } from './fixes/find-fixes.js'
import type { FrozenPage } from './replay/frozen-page.js'
import { takeDrawCost } from './replay/take-draw-cost.js'
import { takeSplit } from './replay/take-split.js'
import type { Wait } from './why/study-scopes.js'

/** A share of the recording's time. The proofs of a slow page may take all of that, or `mostMs`. */
const WASTE_TIME = { share: 0.25, mostMs: 10_000 }

export interface AfterSteps {
  tracesBrowser: boolean
  checksDraws: boolean
  takesPictures: boolean
  replays: boolean
  isTimerChosen: boolean
  /** Since when the user has been waiting, which decides how long waste is looked for. Null for not at all. */
  wasteSinceMs: number | null
}

export interface Waits {
  /** For work that has a time limit of its own. */
  wait: Wait
  waitForReplay: Wait
  hasFailed(): boolean
  progress(text: string): void
}

/** The recording is whole by now, so it never rejects. */
export async function afterRecording(
  page: FrozenPage,
  steps: AfterSteps,
  waits: Waits,
): Promise<void> {
  const { wait, waitForReplay, hasFailed, progress } = waits
  if (steps.tracesBrowser && !hasFailed()) await wait(page.traceBrowser()).catch(ignore)
  if (steps.checksDraws && !hasFailed()) await wait(page.checkDraws()).catch(ignore)
  if (steps.takesPictures && !hasFailed()) {
    progress('Taking pictures')
    await wait(page.takePictures()).catch(ignore)
  }
  for (const context of steps.replays ? page.contexts : []) {
    if (hasFailed()) return
    progress('Replaying a frame')
    const replaying = takeSplit(context, steps.isTimerChosen).then(() => takeDrawCost(context))
    await waitForReplay(replaying).catch(ignore)
  }
  if (steps.wasteSinceMs === null || hasFailed()) return
  progress('Looking for waste')
  const soFarMs = performance.now() - steps.wasteSinceMs
  const search = {
    limitMs: soFarMs * WASTE_TIME.share,
    mostMs: Math.max(soFarMs, WASTE_TIME.mostMs),
    triesTrades: false,
  }
  await findFixes(page.contexts, search, waitForReplay).catch(ignore)
}

function ignore(): void {}
