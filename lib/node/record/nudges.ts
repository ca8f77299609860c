// Ways to make a resting page draw one more frame.

import type { Page } from 'puppeteer-core'
import { type Nudge, repeating } from '../../session/extra-frames.js'
import { firstLine } from '../../session/messages.js'
import { runUserScript } from './load-page.js'
import type { PageRecording } from './record-page.js'

/** Most pages that draw on demand do so when they are resized. Only for one that is about to be closed. */
export function resizing(page: Page): Nudge {
  let stepPixels = -2
  return repeating(async () => {
    const viewport = page.viewport()
    stepPixels = -stepPixels
    if (viewport) await page.setViewport({ ...viewport, width: viewport.width + stepPixels })
  })
}

/** What made the page draw while it was recorded will do so again. */
export function scriptAgain({
  page,
  options: { script },
  listener,
}: PageRecording): Nudge | undefined {
  if (!script) return undefined
  const again = repeating(() => runUserScript(script, page, '--script'))
  return (done) =>
    again(done).catch(
      (error) => done.aborted || listener.warn(`when run again, ${firstLine(error)}`),
    )
}
