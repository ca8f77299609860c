// What a run came to: a recording for each context, or the reason why there is none.

import type { ContextStatus, Plan } from '../../page/agent/protocol.js'
import type { ScriptProfile } from '../../files/speedscope/script-track.js'
import type { Recording, RunError } from '../../model/recording.js'
import type { Attachment } from '../../session/attach.js'
import type { CapturedContext } from '../../session/captured-context.js'
import { ENOUGH_FRAMES } from '../../process/first-frames.js'
import { isQuiet, keptFrames } from '../../session/progress.js'
import { describeSceneChange } from '../../process/scene-change.js'
import { countedFrames } from '../../session/stop-rule.js'
import { omissionOf } from './left-out.js'
import { firstLine } from './load-page.js'
import { NothingCaptured } from './options.js'
import type { PageError } from './page-error.js'
import { contextLabels } from './to-file.js'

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
  pageError?: PageError
  /** What is said of frames that stand in by the `loadingPlan`. */
  stillNote?: string
  whyNothingDrew(attachment: Attachment): Error
}

export interface Collected {
  results: ContextResult[]
  /** Names the contexts that could not be recorded. */
  failure: Error | undefined
  whyNone: Error | undefined
}

export function collectResults(attachment: Attachment | undefined, run: RunFacts): Collected {
  const { loadingPlan, pageError, whyNothingDrew } = run
  const contexts = attachment?.contexts ?? []
  const stills = loadingPlan ? stillContexts(contexts, loadingPlan) : []
  const hasAnyFrame = stills.length > 0 || contexts.some(({ status }) => status.recordedFrames > 0)
  const outcomes = contexts.map((context) => {
    const isStill = stills.includes(context)
    // One that only uploaded while recording is no part of the answer.
    if (!isStill && hasAnyFrame && keptFrames(context) === 0) return {}
    try {
      return { result: resultOf(context, isStill, run) }
    } catch (error) {
      return isStill || context.status.recordedFrames > 0 ? { reason: firstLine(error) } : {}
    }
  })
  const labels = contextLabels(contexts, true)
  const omissions = outcomes.flatMap(({ result, reason }, index) => {
    const { status, isGone } = contexts[index]
    return (!result && omissionOf(labels[index], { status, isGone, reason })) || []
  })
  const [failures, notes] = [true, false].map((wanted) =>
    omissions.filter(({ isFailure }) => isFailure === wanted).map(({ sentence }) => sentence),
  )
  const errors: RunError[] = failures.map((message) => ({ message, stack: [] }))
  if (pageError)
    errors.unshift({ message: `T${pageError.message.slice(1)}`, stack: pageError.pageStack })

  const results = outcomes.flatMap(({ result }) => result ?? [])
  for (const { recording } of results) {
    recording.facts!.notes.push(...notes)
    if (errors.length > 0) recording.facts!.errors = errors
  }
  const failed = failures.length > 0 ? `t${failures.join(' ').slice(1)}` : undefined
  const reason = failures.length > 1 ? failed : outcomes.findLast(({ reason }) => reason)?.reason
  return {
    results,
    failure: failed && results.length > 0 ? new Error(failed) : undefined,
    whyNone: reason ? new NothingCaptured(reason) : attachment && whyNothingDrew(attachment),
  }
}

/** Throws, saying why, if it holds nothing valid. Undefined if it was never started. */
function resultOf(
  context: CapturedContext,
  isStill: boolean,
  { refreshNs, loadingPlan, isForLoad, notes: runNotes, stillNote }: RunFacts,
): ContextResult | undefined {
  const recording = context.toRecording(isStill ? loadingPlan : undefined, isForLoad)
  if (!recording) return undefined
  const note = isForLoad ? FROM_FIRST_CALL : isStill ? stillNote : describeSceneChange(recording)
  const notes = [...(note ? [note] : []), ...runNotes, ...recording.facts!.notes]
  const facts = { ...recording.facts!, refreshNs, notes }
  const { status, realmName } = context
  const script = context.scriptOf(recording)
  return { recording: { ...recording, facts }, script, status, realmName, context }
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
