// Gives a recording its split from replays, where its timer can't be trusted with that.

import type { Report } from '../../analysis/report-types.js'
import { reportOnSaved } from '../../analysis/report-file.js'
import { ownCost } from '../../analysis/scope-details.js'
import { isInEveryFrame } from '../../analysis/why/own-time.js'
import { MAX_SPLIT_SCOPES } from '../../model/split.js'
import type { Frozen } from '../pictures/take-pictures.js'
import { measureSplit } from './measure-split.js'
import { NoReplay, faultOf } from './remote-frame.js'

/** `isTimerChosen` says that the user asked for this kind of timer. It never rejects for a fault of the page's. */
export async function takeSplit(
  { recording, context, frame }: Frozen,
  isTimerChosen: boolean,
): Promise<void> {
  const report = reportOnSaved(recording)
  const reason = whyNotTimer(report, isTimerChosen)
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
      scopes: [...msByPath].map(([key, ms]) => ({ path: JSON.parse(key), ms })),
    }
  } catch (error) {
    facts.notes.push(
      `The scopes' GPU times are the timer's, though ${reason}. Replays couldn't split the frame, as ${faultOf(error)}.`,
    )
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
