// What follows a run's recording: the check of its draws, its pictures, its split, its waste, and any experiments.

import type { AgentSettings } from '../../page/agent/protocol.js'
import type { Nudge } from '../../session/extra-frames.js'
import { findFixes } from '../../session/fixes/find-fixes.js'
import { FrozenPage } from '../../session/replay/frozen-page.js'
import { takeDrawCost } from '../../session/replay/take-draw-cost.js'
import { takeSplit } from '../../session/replay/take-split.js'
import type { ContextResult } from '../../session/results.js'
import { experiment } from '../why/why.js'
import { type Guard, HUNG } from './guard.js'
import { scriptAgain } from './nudges.js'
import type { PageRecording } from './record-page.js'

/** A screenshot waits behind the frames that are on the GPU, so a slow page gets so many more. */
const SLOW_FRAMES = 8
/** A share of the run's time so far. The proofs of a slow page may take all of that, or `mostMs`. */
const WASTE_TIME = { share: 0.25, mostMs: 10_000 }

/** For `PageRecording.run`. The recording is whole by then, so only the experiments can fail it. */
export function afterRun(
  recording: PageRecording,
  settings: AgentSettings,
  { isLast = true, nudge }: { isLast?: boolean; nudge?: Nudge } = {},
): (results: ContextResult[], guard: Guard) => Promise<void> {
  return async (results, guard) => {
    const { options, listener } = recording
    const frameMs = Math.max(0, ...results.map(({ context }) => context.status.intervalMs ?? 0))
    const timeoutMs = options.timeoutMs + SLOW_FRAMES * frameMs
    const asksWhy = isLast && options.why
    const page = new FrozenPage(results, recording.session!, {
      timeoutMs,
      isExperiment: Boolean(asksWhy),
      nudge: (asksWhy && scriptAgain(recording)) || nudge,
    })
    const attempt = (work: Promise<void>) => guard.wait(work).catch(() => {})
    try {
      if (isLast && options.sampling !== false) await attempt(page.traceBrowser())
      if (isLast) await attempt(page.checkDraws())
      if (isLast && !options.redact && !guard.hasFailed()) {
        listener.progress('Taking pictures')
        await attempt(page.takePictures())
      }
      for (const context of options.isCompared ? [] : page.contexts) {
        listener.progress('Replaying a frame')
        if (guard.hasFailed()) break
        const replaying = takeSplit(context, options.timer !== 'auto').then(() =>
          takeDrawCost(context),
        )
        await guard.wait(replaying, HUNG).catch(() => {})
      }
      if (asksWhy) await experiment(recording, settings, page, guard)
      else if (isLast && options.fixes !== false && !guard.hasFailed()) {
        listener.progress('Looking for waste')
        const runMs = performance.now() - recording.startMs
        const search = {
          limitMs: runMs * WASTE_TIME.share,
          mostMs: Math.max(runMs, WASTE_TIME.mostMs),
          triesTrades: false,
        }
        await findFixes(page.contexts, search, (work) => guard.wait(work, HUNG)).catch(() => {})
      }
    } finally {
      await page.thaw()
    }
  }
}
