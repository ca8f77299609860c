// Gets the browser's screenshot of the viewport, within a limit.

import type { ProtocolSession } from '../driver.js'
import { sleep } from '../wait-at-most.js'

/** It doubles each time, so that a slow GPU is asked for few. */
const ASK_AGAIN_MS = 2000

/** The browser neither gave a screenshot nor refused one. */
export class ScreenshotUnanswered extends Error {
  constructor(limitMs: number) {
    super(`the browser gave no screenshot within ${limitMs / 1000} s (see --timeout)`)
  }
}

/** A PNG in base64. Now and then Chromium never answers for a sound page, so it is asked again. */
export async function capturePng(session: ProtocolSession, limitMs: number): Promise<string> {
  const requests: Promise<{ data: string }>[] = []
  const over = new AbortController()
  try {
    for (let leftMs = limitMs, waitMs = ASK_AGAIN_MS; leftMs > 0; leftMs -= waitMs, waitMs *= 2) {
      requests.push(session.send('Page.captureScreenshot', { optimizeForSpeed: true }))
      const answer = await Promise.race([...requests, sleep(Math.min(waitMs, leftMs), over.signal)])
      if (answer) return answer.data
    }
    throw new ScreenshotUnanswered(limitMs)
  } finally {
    over.abort()
  }
}
