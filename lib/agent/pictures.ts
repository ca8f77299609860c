// Takes pictures on one context, in frames that follow its recording and are no part of it.

import { reasonOf, type Camera, type Subject } from '../instrument/pictures/camera.js'
import { thumbnailOf, type Thumbnail } from '../instrument/pictures/thumbnail.js'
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

export function pictureTaker(camera: Camera, subjects: Subject[]): FrameWatcher<PictureResult> {
  return {
    afterFrame: () => camera.afterFrame(),
    isDone: () => camera.isDone(),
    isPreparing: () => camera.isPreparing?.() ?? false,
    async finish(frames) {
      const shots = await camera.finish()
      const outcomes = subjects.map((subject) => {
        const shot = shots.get(subject) ?? null
        return shot && typeof shot === 'object' ? thumbnailOf(shot).catch(reasonOf) : shot
      })
      return { frames, outcomes: await Promise.all(outcomes) }
    },
  }
}
