// What is said of a context that drew, and has no recording. Pure.

import { NothingKept } from '../core/recorder/snapshot.js'
import type { ContextStatus } from '../page/agent/protocol.js'
import { type Stage, ENOUGH_FRAMES } from '../process/stage.js'
import { asSentence, firstLine } from './messages.js'

export interface LeftOut {
  status: Pick<ContextStatus, 'drawnFrames' | 'startFailure' | 'loss'>
  stage: Pick<Stage, 'recordedFrames'>
  isGone: boolean
  /** Why the frames that it recorded gave no recording. */
  error?: Error
}

export interface Omission {
  /** The result lacks something that the page was showing. Otherwise there was nothing to record. */
  isFailure: boolean
  sentence: string
}

/** Null for one that the page threw away, such as a library's probe or a login page's canvas. */
export function omissionOf(
  label: string,
  { status, stage, isGone, error }: LeftOut,
): Omission | null {
  const { drawnFrames, startFailure, loss } = status
  if (loss && drawnFrames <= 1) return null
  const missedFrames = startFailure ? drawnFrames : stage.recordedFrames
  const wasLetGo = (isGone || loss === 'not shown') && missedFrames < ENOUGH_FRAMES
  if (wasLetGo && isGone) return null
  if (loss === 'released') {
    return { isFailure: false, sentence: `The ${label} is left out: the page released it.` }
  }
  const cause = loss ? 'Its GPU context was lost.' : (startFailure ?? (error && causeOf(error)))
  if (!cause) {
    return {
      isFailure: false,
      sentence: `The ${label} is left out: it drew no frame while it was being recorded.`,
    }
  }
  return { isFailure: !wasLetGo, sentence: `The ${label} could not be recorded. ${cause}` }
}

function causeOf(error: Error): string {
  return error instanceof NothingKept ? asSentence(error.reason) : firstLine(error)
}
