// Gives the WebGL recordings of a page that is still open their failed draws.

import type { ExtraFramesOrder } from '../../page/frames/extra-frames.js'
import { AGENT } from '../../page/agent/protocol.js'
import { MAX_FAILED_DRAWS, type DrawCheck, type FailedDraws } from '../../model/failed-draws.js'
import { toStack, type Caller } from '../../model/stack.js'
import { readPageCode } from '../sources/page-code.js'
import type { ProtocolSession } from '../driver.js'
import { patienceMs, type Nudge } from '../extra-frames.js'
import type { Recorded } from '../pictures/take-pictures.js'
import { isQuiet } from '../progress.js'
import { waitAtMost } from '../wait-at-most.js'
import { readLoggedErrors, type LoggedError } from './logged-errors.js'
import { reasonFor, unclaimedDraws } from './reasons.js'

/** Between these, as many as were recorded, to meet a draw that fails only now and then. */
const FRAMES = { fewest: 10, nudged: 2 }
const FRAMES_LIMIT_MS = 5000
const QUICK_ANSWER_MS = 250
/** Of the time that the page has to answer. */
const FRAMES_TIME_SHARE = 1 / 6
const TOO_MANY = `Only the first ${MAX_FAILED_DRAWS} kinds of failed draw are listed.`

interface CheckOptions {
  timeoutMs?: number
  nudge?: Nudge
  /** The page is not at rest, and yet draws only when it is nudged. */
  isHeld?: boolean
}

interface Checked extends Recorded {
  check: DrawCheck
}

/** Call once the contexts have stopped, and their recordings are made. It never rejects. */
export async function checkDraws(recorded: Recorded[], options: CheckOptions): Promise<void> {
  const { timeoutMs = FRAMES_LIMIT_MS / FRAMES_TIME_SHARE, nudge } = options
  const live = recorded.filter(({ context }) => context.status.api === 'webgl' && !context.isGone)
  const limitMs = Math.min(timeoutMs * FRAMES_TIME_SHARE, FRAMES_LIMIT_MS)
  const asking = Promise.all(live.map((each) => waitAtMost(timeoutMs, ask(each, options, limitMs))))
  const done = new AbortController()
  // A context with no errors answers at once, and its page is left at rest.
  const isWaiting =
    nudge &&
    (options.isHeld || live.some(({ context }) => isQuiet(context))) &&
    !(await waitAtMost(QUICK_ANSWER_MS, asking))
  if (isWaiting) void nudge(done.signal).catch(() => {})
  await asking.finally(() => done.abort())
  const bySession = new Map<ProtocolSession, Checked[]>()
  for (const checked of await asking) {
    if (!checked?.check?.errors.length) continue
    const session = checked.context.realm.session()
    bySession.set(session, [...(bySession.get(session) ?? []), checked])
  }
  for (const [session, all] of bySession) {
    const log = (await waitAtMost(limitMs, readLoggedErrors(session))) ?? []
    for (const checked of all) await waitAtMost(timeoutMs, addFailures(checked, all, log))
  }
}

async function ask(
  { recording, context }: Recorded,
  { nudge, isHeld = false }: CheckOptions,
  limitMs: number,
): Promise<Checked> {
  const isNudged = nudge !== undefined && isQuiet(context)
  const order: ExtraFramesOrder = {
    maxFrames: isNudged ? FRAMES.nudged : Math.max(context.stage.recordedFrames, FRAMES.fewest),
    patienceMs: patienceMs(context.status, isHeld || isNudged),
    limitMs,
  }
  const call = `globalThis.${AGENT}?.checkDraws(${context.status.id}, ${JSON.stringify(order)})`
  return { recording, context, check: (await context.realm.evaluate(call)) as DrawCheck }
}

/** `all` are the contexts that share the `log`, and have made any error. */
async function addFailures(checked: Checked, all: Checked[], log: LoggedError[]): Promise<void> {
  const { recording, context, check } = checked
  const failures = all.flatMap((each) => each.check.failures)
  const seen = check.failures.map((failure) => {
    const { path, call, error, count, failedFrames, callers } = failure

    return {
      path: path.length > 0 ? context.paths!.fromPage(path) : null,
      ...{ call, error, reason: reasonFor(failure, failures, log), count, failedFrames, callers },
      frames: Math.max(check.frames, failedFrames),
    }
  })

  // Those that didn't fail again. A message doesn't say which context it is about.
  const firstFrame = recording.roots.find(({ kind }) => kind === 'frame')?.number ?? 0
  const isOwn = ({ error, atMs }: LoggedError) =>
    all.every((each) => each.check.errors.includes(error) === (each === checked)) &&
    (context.frameAt(atMs) ?? -1) >= firstFrame
  const frames = recording.roots.filter(({ kind }) => kind === 'frame').length
  const heard = unclaimedDraws(failures, log.filter(isOwn)).map((group) => {
    const { call, error, reason, callers } = group[0]
    return { path: null, call: call!, error, reason, count: group.length, frames, callers }
  })

  const facts = recording.facts!
  if (check.isCut) facts.notes.push(TOO_MANY)
  const explained = new Set([...log, ...seen].map(({ error }) => error))
  const unexplained = check.errors.filter((error) => !explained.has(error))
  if (unexplained.length > 0) facts.notes.push(unexplainedNote(unexplained, check.frames))
  const found = [...seen, ...heard].slice(0, MAX_FAILED_DRAWS)
  if (found.length === 0) return
  const code = await readPageCode(
    context.realm,
    found.flatMap(({ callers }) => callers),
  )
  const stackOf = (callers: Caller[]) => toStack(callers.map((caller) => code.frameOf(caller)))
  facts.failedDraws = found.map(({ callers, ...rest }): FailedDraws => ({
    ...rest,
    stack: stackOf(callers),
  }))
}

function unexplainedNote(errors: string[], frames: number): string {
  return (
    `A WebGL call failed with ${errors.join(' and ')}, and the browser's console doesn't say which. ` +
    `No draw did so in the ${frames} frames that were checked after the recording.`
  )
}
