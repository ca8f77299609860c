// What a run's options ask for after its recording.

import type { AgentSettings } from '../../page/agent/protocol.js'
import type { Nudge } from '../../session/extra-frames.js'
import { afterRecording } from '../../session/after-recording.js'
import { FrozenPage } from '../../session/replay/frozen-page.js'
import type { ContextResult } from '../../session/results.js'
import { experiment } from '../why/why.js'
import { type Guard, HUNG } from './guard.js'
import { scriptAgain } from './nudges.js'
import type { PageRecording } from './record-page.js'

/** A screenshot waits behind the frames that are on the GPU, so a slow page gets so many more. */
const SLOW_FRAMES = 8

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
    const steps = {
      tracesBrowser: isLast && options.sampling !== false,
      checksDraws: isLast,
      takesPictures: isLast && !options.redact,
      replays: !options.isCompared,
      isTimerChosen: options.timer !== 'auto',
      wasteSinceMs: isLast && !asksWhy && options.fixes !== false ? recording.startMs : null,
    }
    try {
      await afterRecording(page, steps, {
        wait: (work) => guard.wait(work),
        waitForReplay: (work) => guard.wait(work, HUNG),
        hasFailed: () => guard.hasFailed(),
        progress: (text) => listener.progress(text),
      })
      if (!asksWhy) return
      const kept = {
        frozen: page,
        guard,
        experiment: () => experiment(recording, settings, page, guard),
      }
      await (options.keep ? guard.wait(options.keep(kept)) : kept.experiment())
    } finally {
      await page.thaw()
    }
  }
}
