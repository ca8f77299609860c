// What the steps of one run share, and how each of them follows the page from round to round.

import type { Page } from 'puppeteer-core'
import type { Plan } from '../../agent/protocol.js'
import type { Attachment } from '../attach.js'
import type { Goal, Situation } from '../stop-rule.js'
import { HUNG, type Guard } from './guard.js'
import type { Listener, RecordOptions } from './options.js'
import type { PageWatch } from './page-watch.js'
import type { PageSettling } from './settle-page.js'

export interface Run {
  page: Page
  options: RecordOptions
  listener: Listener
  guard: Guard
  attachment: Attachment
  watch: PageWatch
  settling: PageSettling
}

export function goalOf({ frames, seconds, script, timeoutMs }: RecordOptions): Goal {
  return { frames, seconds, hasScript: script !== undefined, timeoutMs }
}

export function planOf({ frames: frameLimit, load }: RecordOptions, warmupFrames: number): Plan {
  return load ? { warmupFrames: 0, frameLimit, isForLoad: true } : { warmupFrames, frameLimit }
}

export function whyStarved({ timeoutMs }: RecordOptions): string {
  return `no new frame has come for ${timeoutMs / 1000} s (see --timeout). Is the tab hidden?`
}

/** Returns a function that waits for the next round, and says how things stand after it. */
export function observe(
  { attachment, guard, watch }: Run,
  countProgress: () => number,
): (isScriptRunning: boolean) => Promise<Situation> {
  const startMs = performance.now()
  let progress = countProgress()
  let progressMs = startMs
  /** Rest during the script doesn't use up the patience that follows it. */
  let excusedMs = attachment.idleMs
  return async (isScriptRunning) => {
    await guard.wait(attachment.nextRound(), HUNG)
    const nowMs = performance.now()
    if (isScriptRunning || countProgress() !== progress) progressMs = nowMs
    progress = countProgress()
    excusedMs = isScriptRunning ? attachment.idleMs : Math.min(excusedMs, attachment.idleMs)
    const hasFailedStart = attachment.contexts.some(({ status }) => status.startFailure)
    return {
      contexts: attachment.contexts.filter(({ status }) => !status.startFailure),
      elapsedMs: nowMs - startMs,
      sinceProgressMs: nowMs - progressMs,
      idleMs: attachment.idleMs - excusedMs,
      isScriptRunning,
      isStill: false,
      hasPageError: watch.error !== undefined,
      wasRefused: attachment.wasRefused || hasFailedStart,
    }
  }
}
