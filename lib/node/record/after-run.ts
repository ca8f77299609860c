import type { Page } from 'puppeteer-core'
import { checkDraws } from '../../session/failed-draws/check-draws.js'
import type { Guard } from './guard.js'
import type { PageRecording } from './record-page.js'
import {
  takePictures,
  type PictureOptions,
  type Recorded,
} from '../../session/pictures/take-pictures.js'

/** A screenshot waits behind the frames that are on the GPU, so a slow page gets so many more. */
const SLOW_FRAMES = 8

/** For `PageRecording.run`: checks the draws, and takes the pictures. The recording is whole by then, so nothing that happens now fails it. */
export function picturesAfter(
  recording: PageRecording,
  options: Pick<PictureOptions, 'isDriven' | 'nudge'> = {},
): (results: Recorded[], guard: Guard) => Promise<void> {
  return async (results, guard) => {
    const frameMs = Math.max(0, ...results.map(({ context }) => context.status.intervalMs ?? 0))
    const timeoutMs = recording.options.timeoutMs + SLOW_FRAMES * frameMs
    // First, as the console doesn't distinguish the errors of our own calls from the page's.
    await guard.wait(checkDraws(results, { ...options, timeoutMs })).catch(() => {})
    if (recording.options.redact) return
    recording.listener.progress('Taking pictures')
    const realms = recording.session!.realms()
    await guard.wait(takePictures(results, realms, { ...options, timeoutMs })).catch(() => {})
  }
}

/** Most pages that draw on demand do so when they are resized. Only for one that is about to be closed. */
export function resizing(page: Page): () => Promise<void> {
  let stepPixels = -2
  return async () => {
    const viewport = page.viewport()
    stepPixels = -stepPixels
    if (viewport) await page.setViewport({ ...viewport, width: viewport.width + stepPixels })
  }
}
