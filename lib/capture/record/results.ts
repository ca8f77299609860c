// What a run came to: a recording for each context, or the reason why there is none.

import type { ContextStatus, Plan } from '../../agent/protocol.js'
import type { ScriptProfile } from '../../formats/speedscope/script-track.js'
import type { Recording } from '../../model/recording.js'
import type { Attachment } from '../attach.js'
import type { CapturedContext } from '../captured-context.js'
import { ENOUGH_FRAMES, isQuiet, keptFrames } from '../progress.js'
import { describeSceneChange } from '../scene-change.js'
import { countedFrames } from '../stop-rule.js'
import { firstLine } from './load-page.js'
import { NothingCaptured } from './options.js'

export interface ContextResult {
  recording: Recording
  script?: ScriptProfile
  status: ContextStatus
  realmName: string
  context: CapturedContext
}

const FROM_FIRST_CALL =
  'Recorded from the first call: these are loading frames, which include compiling shaders and first uploads.'

/** What is known of a run beside its contexts. */
export interface RunFacts {
  refreshNs: number | undefined
  /** Given if the frames of the warm-up may stand in for those that never followed it. */
  loadingPlan: Plan | undefined
  isForLoad: boolean
  notes: string[]
  /** What is said of frames that stand in by the `loadingPlan`. */
  stillNote?: string
  whyNothingDrew(attachment: Attachment): Error
}

export function collectResults(
  attachment: Attachment | undefined,
  { refreshNs, loadingPlan, isForLoad, notes: runNotes, stillNote, whyNothingDrew }: RunFacts,
): {
  results: ContextResult[]
  whyNone: Error | undefined
} {
  const results: ContextResult[] = []
  let reason: string | undefined
  const contexts = attachment?.contexts ?? []
  const stills = loadingPlan ? stillContexts(contexts, loadingPlan) : []
  const hasAnyFrame = stills.length > 0 || contexts.some(({ status }) => status.recordedFrames > 0)
  for (const context of contexts) {
    const { status, realmName } = context
    const isStill = stills.includes(context)
    // One that only uploaded while recording is no part of the answer.
    if (!isStill && hasAnyFrame && keptFrames(context) === 0) continue
    try {
      const recording = context.toRecording(isStill ? loadingPlan : undefined, isForLoad)
      if (!recording) continue
      const note = isForLoad
        ? FROM_FIRST_CALL
        : isStill
          ? stillNote
          : describeSceneChange(recording)
      const notes = [...(note ? [note] : []), ...runNotes, ...recording.facts!.notes]
      const facts = { ...recording.facts!, refreshNs, notes }
      const script = context.scriptOf(recording)
      results.push({ recording: { ...recording, facts }, script, status, realmName, context })
    } catch (error) {
      if (isStill || status.recordedFrames > 0) reason = firstLine(error)
    }
  }
  const whyNone = reason ? new NothingCaptured(reason) : attachment && whyNothingDrew(attachment)
  return { results, whyNone }
}

/** Those whose loading frames are to be reported, as the page drew too few others. */
function stillContexts(contexts: CapturedContext[], { frameLimit }: Plan): CapturedContext[] {
  if (countedFrames(contexts) >= Math.min(frameLimit ?? Infinity, ENOUGH_FRAMES)) return []
  const stopped = contexts.filter((context) => context.status.loadingFrames > 0 && isQuiet(context))
  const live = stopped.filter(({ isGone }) => !isGone)
  // Never those of an earlier document, such as a login page.
  return live.length > 0 ? live : stopped.filter(({ status }) => status.isCollected)
}

/** Why the latest context that couldn't be recorded couldn't. */
export function whyNotStarted(contexts: CapturedContext[]): string | undefined {
  return contexts.findLast(({ status }) => status.startFailure)?.status.startFailure ?? undefined
}

/** A line for each iframe or worker that went away in the middle of its recording. */
export function removedRealms({ contexts }: Attachment): string[] {
  return contexts
    .filter(({ isGone, realmName, status }) => {
      return isGone && realmName && !status.isCollected && status.state === 'recording'
    })
    .map(({ realmName, status }) => {
      return `the ${realmName} was removed or reloaded after ${status.recordedFrames} recorded frames`
    })
}
