// Takes pictures on one context, in frames that follow its recording and are no part of it.

import { reasonOf, type Readback, type Subject } from '../pictures/readback.js'
import { thumbnailOf, type Thumbnail } from '../pictures/thumbnail.js'
import type { ExtraFramesOrder, FrameWatcher } from './extra-frames.js'

export interface PictureOrder extends ExtraFramesOrder {
  subjects: Subject[]
  /** The engine draws upside down into all but the canvas. */
  isOffscreenFlipped: boolean
}

export interface PictureResult {
  frames: number
  /** For each subject: its picture, why it has none, or null if it wasn't drawn. */
  outcomes: (Thumbnail | string | null)[]
}

export function pictureTaker(readback: Readback, subjects: Subject[]): FrameWatcher<PictureResult> {
  return {
    afterFrame: () => readback.afterFrame(),
    isDone: () => readback.isDone(),
    isPreparing: () => readback.isPreparing?.() ?? false,
    async finish(frames) {
      const targetImages = await readback.finish()
      const outcomes = subjects.map((subject) => {
        const targetImage = targetImages.get(subject) ?? null
        return targetImage && typeof targetImage === 'object'
          ? thumbnailOf(targetImage).catch(reasonOf)
          : targetImage
      })
      return { frames, outcomes: await Promise.all(outcomes) }
    },
  }
}
