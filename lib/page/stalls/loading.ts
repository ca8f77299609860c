// Whether a frame is part of the page's loading, in which a delay is no stutter.

import type { LoggedStall } from '../../model/stall-log.js'

/** Loading is over after so many frames in a row that drew nothing for the first time. */
const CALM_FRAMES = 30
/** It begins again if something new is drawn so soon after a download, early in the page's life. */
const AFTER_DOWNLOAD_MS = 1000
const LONGEST_LOADING_MS = 20_000

export class Loading {
  #calmFrames = 0
  #isOver = false

  /** Call for each frame. What follows the user's first input is never loading. */
  afterFrame(stalls: LoggedStall[], nowMs: number): boolean {
    this.#isOver ||=
      nowMs > LONGEST_LOADING_MS || globalThis.navigator?.userActivation?.hasBeenActive !== false
    if (this.#isOver) return false
    const isNew = stalls.some(({ isFirstDraw }) => isFirstDraw)
    if (isNew && (this.#calmFrames < CALM_FRAMES || hasJustDownloaded(nowMs))) this.#calmFrames = 0
    return this.#calmFrames++ < CALM_FRAMES
  }
}

function hasJustDownloaded(nowMs: number): boolean {
  return (globalThis.performance.getEntriesByType('resource') as PerformanceResourceTiming[]).some(
    ({ responseEnd, initiatorType }) =>
      /^(fetch|xmlhttprequest)$/.test(initiatorType) && responseEnd > nowMs - AFTER_DOWNLOAD_MS,
  )
}
