// Gives a recording its split from replays, where its timer can't be trusted with that.

import type { Report } from '../../analysis/report-types.js'
import { BROWSER_ROW } from '../../analysis/findings/browser.js'
import { reportOnSaved } from '../../analysis/report-file.js'
import { ownCost } from '../../analysis/scope-details.js'
import { isInEveryFrame } from '../../analysis/why/own-time.js'
import { COUNTED_WAIT } from '../../analysis/thresholds.js'
import { UNALTERED } from '../../model/edits.js'
import { MAX_SPLIT_SCOPES } from '../../model/split.js'
import { sum } from '../../model/statistics.js'
import type { Frozen } from '../pictures/take-pictures.js'
import { measureSplit, timeCalmly } from './measure-split.js'
import { NoReplay, faultOf, type RemoteFrame } from './remote-frame.js'

const COUNTED_WAITS = 'the timer also ran while the GPU waited for the main thread'
const CHECK_MS = 150

/** `isTimerChosen` says that the user asked for this kind of timer. It never rejects for a fault of the page's. */
export async function takeSplit(
  { recording, context, frame }: Frozen,
  isTimerChosen: boolean,
): Promise<void> {
  const report = reportOnSaved(recording)
  const busyShare = await findBusyShare(report, frame)
  const reason = busyShare ? COUNTED_WAITS : whyNotTimer(report, isTimerChosen)
  if (!reason) return
  const facts = recording.facts!
  const usual = report.scopes.filter((scope) => scope.draws && isInEveryFrame(scope))
  const guesses = new Map(
    report.scopes.map((scope) => [JSON.stringify(scope.path), ownCost(scope)]),
  )
  try {
    const parts = await frame.freeze(
      usual.flatMap(({ path }) =>
        path.length > 1 && context.paths!.toPage(path) ? [context.paths!.toPage(path)!] : [],
      ),
    )
    if (parts.length > MAX_SPLIT_SCOPES)
      throw new NoReplay(`the frame has over ${MAX_SPLIT_SCOPES} scopes`)
    const paths = parts.map(({ path }) => context.paths!.fromPage(path))
    const groups = parts.map(({ key }, at) => ({
      keys: [key],
      guess: guesses.get(JSON.stringify(paths[at])) ?? 0,
    }))
    const { groupsMs, restMs } = await measureSplit(frame, groups)
    const msByPath = new Map<string, number>()
    paths.forEach((path, at) =>
      msByPath.set(JSON.stringify(path), (msByPath.get(JSON.stringify(path)) ?? 0) + groupsMs[at]),
    )
    facts.split = {
      reason,
      restMs,
      ...(busyShare && { busyShare }),
      scopes: [...msByPath].map(([key, ms]) => ({ path: JSON.parse(key), ms })),
    }
  } catch (error) {
    facts.notes.push(
      `The scopes' GPU times are the timer's, though ${reason}. Replays couldn't split the frame, as ${faultOf(error)}.`,
    )
  }
}

/** The part of the timer's time that a replay needs, which runs no script. Undefined unless script explains the rest. */
export async function findBusyShare(
  { pace, timer, scopes, script }: Report,
  frame: Pick<RemoteFrame, 'freeze' | 'time'>,
): Promise<number | undefined> {
  if (!pace || timer !== 'query') return undefined
  const { gpuMs, intervalMs } = pace
  // The last commands are sent only after the browser's own layout and painting.
  const browserMs = script?.find(({ name }) => name === BROWSER_ROW)?.ms ?? 0
  const workMs = pace.cpuMs - (pace.blockedMs ?? 0) + browserMs
  if (gpuMs < intervalMs * COUNTED_WAIT.intervalShare || workMs < gpuMs * COUNTED_WAIT.share)
    return undefined
  try {
    const parts = await frame.freeze()
    const usualDraws =
      scopes.find(({ path }) => path.length === 1 && path[0] === 'frame')?.draws ?? 0
    // The frozen frame may be a lesser one.
    if (
      sum(parts.map(({ draws, heldOut }) => (heldOut ? 0 : draws))) <
      usualDraws * COUNTED_WAIT.drawShare
    )
      return undefined
    const [replayMs] = await timeCalmly(frame, [UNALTERED], CHECK_MS)
    const waitMs = gpuMs - replayMs
    const isExplained =
      waitMs >= gpuMs * COUNTED_WAIT.share && waitMs <= workMs * COUNTED_WAIT.slack
    return isExplained ? Math.max(replayMs / gpuMs, Number.EPSILON) : undefined
  } catch (error) {
    return void faultOf(error)
  }
}

/** Null if the timer's split will do. WebGPU's timestamps change no pass. */
export function whyNotTimer(report: Report, isTimerChosen: boolean): string | null {
  const { timer, verdict, syncVerdict, undisturbed, overCounts, frames } = report
  if (timer === 'timestamp' || frames === 0) return null
  if (timer === 'query' ? verdict === 'unreliable' : syncVerdict === 'unreliable')
    return 'the timer failed its self-check'
  if (timer === 'sync' && !isTimerChosen)
    return 'timer queries are missing or wrong in this browser'
  if (overCounts) return 'the timer read more time than passed'
  return undisturbed ? 'timing each scope slowed the frame' : null
}
