// What the steps of one run share, and how each of them follows the page from round to round.

import type { Page } from 'puppeteer-core'
import type { PageSession } from '../../session/page-session.js'
import type { Goal, Situation } from '../../session/stop-rule.js'
import { HUNG, TOO_SLOW, type Guard } from './guard.js'
import type { Listener, RecordOptions } from './options.js'
import type { PageWatch } from './page-watch.js'
import type { PageSettling } from './settle-page.js'
import type { Plan } from '../../session/plan.js'

export interface Run {
  page: Page
  options: RecordOptions
  listener: Listener
  guard: Guard
  session: PageSession
  watch: PageWatch
  settling: PageSettling
}

export function goalOf({ frames, seconds, script, timeoutMs }: RecordOptions): Goal {
  return { frames, seconds, hasScript: script !== undefined, timeoutMs }
}

export function planOf(options: RecordOptions, warmupFrames: number): Plan {
  const { frames: frameLimit, load, checksDistortion } = options
  if (load) return { warmupFrames: 0, frameLimit, isForLoad: true, checksDistortion: false }
  return { warmupFrames, frameLimit, checksDistortion }
}

export async function whyStarved({ page, options, guard }: Run): Promise<string> {
  const seconds = options.timeoutMs / 1000
  if (await guard.wait(page.evaluate('document.hidden'), HUNG)) {
    return `the tab is hidden, and has drawn no frame for ${seconds} s. Bring it to the front`
  }
  return (await guard.pace?.isGpuBusy())
    ? TOO_SLOW
    : `no new frame has come for ${seconds} s (see --timeout)`
}

/** Returns a function that waits for the next round, and says how things stand after it. */
export function observe(
  { session, guard, watch }: Run,
  countProgress: () => number,
): (isScriptRunning: boolean, isLoading?: boolean) => Promise<Situation> {
  const startMs = performance.now()
  let progress = countProgress()
  let progressMs = startMs
  /** Until then, a page that has used up its timeout is taken to be at work on a slow frame. */
  let graceEndMs = 0
  /** Rest during the script doesn't use up the patience that follows it. */
  let excusedMs = session.idleMs
  return async (isScriptRunning, isLoading) => {
    await guard.wait(session.nextRound(), HUNG)
    const nowMs = performance.now()
    if (isScriptRunning || isLoading || countProgress() !== progress) progressMs = nowMs
    progress = countProgress()
    if (nowMs > Math.max(progressMs + guard.timeoutMs, graceEndMs) && guard.pace) {
      graceEndMs = nowMs + (await guard.wait(guard.pace.extraMs(progressMs, false)))
    }
    excusedMs = isScriptRunning ? session.idleMs : Math.min(excusedMs, session.idleMs)
    const hasFailedStart = session.contexts.some(({ status }) => status.startFailure)
    return {
      contexts: session.contexts.filter(({ status }) => !status.startFailure),
      elapsedMs: nowMs - startMs,
      sinceProgressMs: nowMs < graceEndMs ? 0 : nowMs - progressMs,
      idleMs: session.idleMs - excusedMs,
      isScriptRunning,
      isStill: false,
      hasPageError: watch.error !== undefined,
      wasRefused: session.wasRefused || hasFailedStart || watch.lacksScript,
    }
  }
}
