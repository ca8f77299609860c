// What a run came to: a recording for each context, or the reason why there is none.

import type { ContextStatus } from '../page/agent/protocol.js'
import type { WeightedStacks } from '../files/speedscope/viewer-tracks.js'
import type { Recording, RunError } from '../model/recording.js'
import type { PageSession } from './page-session.js'
import type { CapturedContext } from './captured-context.js'
import { hasRested, isQuiet, keptFrames } from './progress.js'
import { describeSceneChange } from '../process/scene-change.js'
import { countedFrames } from './stop-rule.js'
import { omissionOf } from './left-out.js'
import { cleanName } from '../model/addresses.js'
import { type LoadingFrames, ENOUGH_FRAMES } from '../process/stage.js'
import { firstLine } from './messages.js'

export interface ContextResult {
  recording: Recording
  script?: WeightedStacks
  status: ContextStatus
  realmName: string
  context: CapturedContext
}

/** The page worked, but gave nothing to measure. */
export class NothingCaptured extends Error {}

const FROM_FIRST_CALL =
  'Recorded from the first call: these are loading frames, which include compiling shaders and first uploads.'

const LOGGED_FRAMES = 'These frames were being logged for replay, which adds to their times.'

/** A canvas that is off the page is abandoned if it has drawn so many frames there, and has not come to rest. */
const ABANDONED_FRAMES = 5
const ABANDONED_REST_MS = 50

/** What is known of a run beside its contexts. */
export interface RunFacts {
  refreshNs: number | undefined
  /** Given if the frames of the warm-up may stand in for those that never followed it. */
  loading: LoadingFrames | undefined
  isForLoad: boolean
  /** Frames were logged until each context was seen to loop. */
  keptLastFrames?: boolean
  notes: string[]
  pageError?: RunError
  /** What is said of frames that stand in by the `loading`. */
  stillNote?: string
  /** How to get the lines of a page that had loaded already. */
  linesRemedy?: string
  whyNothingDrew(session: PageSession): Error
}

export interface Collected {
  results: ContextResult[]
  /** Names the contexts that could not be recorded. */
  failure: Error | undefined
  whyNone: Error | undefined
}

export function collectResults(session: PageSession | undefined, run: RunFacts): Collected {
  const { loading, pageError, whyNothingDrew } = run
  const contexts = session?.contexts ?? []
  const stills = loading ? stillContexts(contexts, loading) : []
  const hasAnyFrame = stills.length > 0 || contexts.some(({ stage }) => stage.recordedFrames > 0)
  const outcomes = contexts.map((context) => {
    const isStill = stills.includes(context)
    // One that only uploaded while recording is no part of the answer.
    if (!isStill && hasAnyFrame && keptFrames(context) === 0) return {}
    try {
      return { result: resultOf(context, isStill, run) }
    } catch (error) {
      return isStill || context.stage.recordedFrames > 0 ? { error: error as Error } : {}
    }
  })
  const labels = contextLabels(contexts, true)
  const omissions = outcomes.flatMap(({ result, error }, index) => {
    const { status, stage, isGone } = contexts[index]
    return (!result && omissionOf(labels[index], { status, stage, isGone, error })) || []
  })
  const [failures, notes] = [true, false].map((wanted) =>
    omissions.filter(({ isFailure }) => isFailure === wanted).map(({ sentence }) => sentence),
  )
  const errors: RunError[] = failures.map((message) => ({ message, stack: [] }))
  if (pageError) errors.unshift(pageError)

  const results = outcomes.flatMap(({ result }) => result ?? [])
  for (const { recording } of results) {
    recording.facts!.notes.push(...notes)
    if (errors.length > 0) recording.facts!.errors = errors
  }
  const failed = failures.length > 0 ? `t${failures.join(' ').slice(1)}` : undefined
  const lastError = outcomes.findLast(({ error }) => error)?.error
  const reason = failures.length > 1 ? failed : lastError && firstLine(lastError)
  return {
    results,
    failure: failed && results.length > 0 ? new Error(failed) : undefined,
    whyNone: reason ? new NothingCaptured(reason) : session && whyNothingDrew(session),
  }
}

/** Throws, saying why, if it holds nothing valid. Undefined if it was never started. */
function resultOf(
  context: CapturedContext,
  isStill: boolean,
  {
    refreshNs,
    loading,
    isForLoad,
    notes: runNotes,
    stillNote,
    keptLastFrames,
    linesRemedy,
  }: RunFacts,
): ContextResult | undefined {
  const recording = context.toRecording({
    loading: isStill ? loading : undefined,
    isFromLoad: isForLoad,
  })
  if (!recording) return undefined
  const note = isForLoad ? FROM_FIRST_CALL : isStill ? stillNote : describeSceneChange(recording)
  const wasLogged = keptLastFrames && (isStill || !context.isLooping())
  const notes = [
    ...(note ? [note] : []),
    ...(wasLogged ? [LOGGED_FRAMES] : []),
    ...(context.status.isLate && context.status.engines.length > 0 ? [cameLate(linesRemedy)] : []),
    ...runNotes,
    ...recording.facts!.notes,
  ]
  const facts = { ...recording.facts!, refreshNs, notes }
  const { status, realmName } = context
  if (
    status.framesOffPage >= ABANDONED_FRAMES &&
    !status.loss &&
    !hasRested(context, ABANDONED_REST_MS)
  )
    facts.isAbandoned = true
  const script = context.scriptOf(recording)
  return { recording: { ...recording, facts }, script, status, realmName, context }
}

function cameLate(remedy: string = 'Reload it while attached'): string {
  return `The page had loaded before the profiler came. ${remedy}, to see which of your lines made each thing.`
}

/** Those whose loading frames are to be reported, as the page drew too few others. */
function stillContexts(
  contexts: CapturedContext[],
  { frameLimit }: LoadingFrames,
): CapturedContext[] {
  if (countedFrames(contexts) >= Math.min(frameLimit ?? Infinity, ENOUGH_FRAMES)) return []
  const stopped = contexts.filter((context) => context.stage.loadingFrames > 0 && isQuiet(context))
  const live = stopped.filter(({ isGone }) => !isGone)
  // Never those of an earlier document, such as a login page.
  return live.length > 0 ? live : stopped.filter(({ status }) => status.isCollected)
}

/** Why the latest context that couldn't be recorded couldn't. */
export function whyNotStarted(contexts: CapturedContext[]): string | undefined {
  return contexts.findLast(({ status }) => status.startFailure)?.status.startFailure ?? undefined
}

/** A line for each iframe or worker that went away in the middle of its recording. */
export function removedRealms({ contexts }: PageSession): string[] {
  return contexts
    .filter(({ isGone, realmName, status, stage }) => {
      return (
        isGone && realmName && !status.isCollected && status.state === 'recording' && stage.isWarm
      )
    })
    .map(({ realmName, stage }) => {
      return `the ${realmName} was removed or reloaded after ${stage.recordedFrames} recorded frames`
    })
}

/** What distinguishes each context of a page from the others, the same in every run. */
export function contextLabels(
  contexts: Pick<ContextResult, 'realmName' | 'status'>[],
  namesLoneOne: boolean = false,
): string[] {
  if (contexts.length === 1 && !namesLoneOne) return ['']
  const labels = contexts.map(({ realmName, status: { api, label, id } }) =>
    `${realmName} ${api === 'webgl' ? 'canvas' : 'device'} ${label ? `#${cleanName(label)}` : id + 1}`.trim(),
  )
  return labels.map((label, index) => {
    const earlier = labels.slice(0, index).filter((other) => other === label).length
    return earlier > 0 ? `${label}, ${earlier + 1}` : label
  })
}
