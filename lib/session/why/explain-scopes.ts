// Looks for fixes in a page's contexts, and then experiments on their slowest scopes and shaders.

import type { Report } from '../../analysis/report-types.js'
import { reportOnSaved } from '../../analysis/report-file.js'
import { ownCost } from '../../analysis/scope-details.js'
import { frameGpuMsOf, frameScriptMsOf } from '../../analysis/why/own-time.js'
import { COMPILES } from '../../model/stalls.js'
import { sum } from '../../model/statistics.js'
import type { Recording } from '../../model/recording.js'
import type { Why } from '../../model/why.js'
import { findFixes, FixSearch } from '../fixes/find-fixes.js'
import { Watch } from '../fixes/watch.js'
import type { Frozen } from '../pictures/take-pictures.js'
import { splitShaders } from '../shaders/split-shaders.js'
import { type Subject, type TimeLimits, type Wait, ScopeStudies, shareOf } from './study-scopes.js'

export const USUAL_STUDIED_SCOPES = 5
/** By default, a page that keeps up at 60 Hz gets a brief look. Any other gets the time of so many frames. */
const TIME = { briefMs: 2500, keepsUpMs: 1000 / 60, frames: 500, mostMs: 22_000 }
/** Beside the scopes' time: usually a share of that, and on a slow page up to `mostMs`. */
const FIXES_TIME = { share: 0.5, leastMs: 2000, mostMs: 120_000 }
/** For the insides of the slowest shaders, which take a compile for each part. */
const SHADERS_TIME = { briefMs: 4000, leastMs: 12_000, share: 0.8, mostMs: 60_000 }
/** For one scope that is asked about, and as much again for its shader. */
const ONE_SCOPE_TIME = { usualMs: 3000, mostMs: 15_000 }
/** One scope's first rounds take about so many replays. A slow page gets their time, if it is within `mostMs`. */
const FIRST_ROUNDS = { replays: 36, mostMs: 120_000 }
/** Of the slowest scope's time. Less would be lost in the noise of the whole frame. */
const LEAST_SHARE = 0.01

interface Candidate<Each> {
  frozen: Each
  report: Report
  subjects: Subject[]
}

/**
 * Gives each recording its `why`, which holds what has been found so far even if this throws. Returns
 * the context with the slowest scope, or nothing if no frame has a draw.
 */
export async function explainScopes<Each extends Frozen>(
  contexts: Each[],
  { top, limitMs }: { top: number; limitMs?: number },
  wait: Wait,
  progress: (text: string) => void,
): Promise<{ slowest: Each; limitMs: number; fault: string | undefined } | undefined> {
  const candidates = chooseScopes(contexts, top)
  if (candidates.length === 0) return undefined
  const limits = {
    usualMs: limitMs ?? usualTimeMs(candidates[0].report),
    mostMs: limitMs ?? TIME.mostMs,
  }
  progress('Looking for fixes')
  const search = {
    limitMs: Math.max(limits.usualMs * FIXES_TIME.share, FIXES_TIME.leastMs),
    mostMs: Math.max(limits.usualMs, FIXES_TIME.mostMs),
    triesTrades: true,
  }
  const searches = await findFixes(contexts, search, wait)
  const subjectCount = sum(candidates.map(({ subjects }) => subjects.length))
  const faults: (string | undefined)[] = []
  for (const { frozen, report, subjects } of candidates) {
    const studies = new ScopeStudies(report, subjects, frozen.frame, wait)
    const share = shareOf(limits, subjects.length / subjectCount)
    const own = limitMs === undefined ? withFirstRounds(share, report) : share
    await studies.run(own, progress).finally(
      () =>
        (frozen.recording.facts!.why = {
          ...studies.result(),
          ...searches.get(frozen)!.pageTrades,
        }),
    )
    faults.push(studies.fault)
  }
  const usualMs = limitMs ?? shadersTimeMs(limits.usualMs)
  const forShaders = { usualMs, mostMs: limitMs ?? SHADERS_TIME.mostMs }
  for (const [at, { frozen }] of candidates.entries())
    if (!faults[at])
      await splitShaders(
        searches.get(frozen)!,
        shareOf(forShaders, 1 / candidates.length),
        progress,
      )
  return { slowest: candidates[0].frozen, limitMs: limits.usualMs, fault: faults[0] }
}

/** A copy of the recording, whose `why` is of this scope alone. Undefined if it has no draws of its own. */
export async function explainScope(
  original: Frozen,
  path: string[],
  wait: Wait,
  progress: (text: string) => void,
): Promise<Recording | undefined> {
  const { recording } = original
  const facts = {
    ...recording.facts!,
    why: undefined as Why | undefined,
    fixes: undefined,
    pictures: undefined,
  }
  const frozen = { ...original, recording: { ...recording, facts } }
  const report = reportOnSaved(frozen.recording)
  const subject = subjectsOf(frozen, report).find(
    ({ scope }) => JSON.stringify(scope.path) === JSON.stringify(path),
  )
  if (!subject) return undefined
  const studies = new ScopeStudies(report, [subject], frozen.frame, wait)
  await studies.run(withFirstRounds(ONE_SCOPE_TIME, report), progress)
  facts.why = studies.result()
  // A search that has not been run tries no cheaper shaders.
  const search = new FixSearch(new Watch(frozen, wait), { limitMs: 0, mostMs: 0 }, () => false)
  if (!studies.fault) await splitShaders(search, ONE_SCOPE_TIME, progress)
  return frozen.recording
}

function usualTimeMs(report: Report): number {
  // The interval of a page that draws on demand says nothing of its frames.
  const frameMs = Math.max(frameGpuMsOf(report), frameScriptMsOf(report))
  return frameMs <= TIME.keepsUpMs ? TIME.briefMs : Math.min(TIME.frames * frameMs, TIME.mostMs)
}

/** Time that ends before the first rounds gives no answer at all. */
function withFirstRounds(limits: TimeLimits, report: Report): TimeLimits {
  const neededMs = FIRST_ROUNDS.replays * frameGpuMsOf(report)
  if (neededMs > FIRST_ROUNDS.mostMs) return limits
  return { ...limits, mostMs: Math.max(limits.mostMs, neededMs) }
}

function shadersTimeMs(scopesMs: number): number {
  const { briefMs, leastMs, share } = SHADERS_TIME
  return scopesMs > TIME.briefMs ? Math.max(scopesMs * share, leastMs) : briefMs
}

/** The contexts that have any of the `top` slowest scopes, the one with the slowest first. */
function chooseScopes<Each extends Frozen>(results: Each[], top: number): Candidate<Each>[] {
  const all = results.flatMap((result) => {
    const report = reportOnSaved(result.recording)
    const candidate: Candidate<Each> = { frozen: result, report, subjects: [] }
    return subjectsOf(result, report).map((subject) => ({ candidate, ...subject }))
  })
  const chosen = all
    .sort((a, b) => ownCost(b.scope) - ownCost(a.scope))
    .slice(0, top)
    .filter(({ scope }, _, [first]) => ownCost(scope) >= ownCost(first.scope) * LEAST_SHARE)
  for (const { candidate, ...subject } of chosen) candidate.subjects.push(subject)
  return [...new Set(chosen.map(({ candidate }) => candidate))]
}

/** The scopes that can be experimented on. */
function subjectsOf({ context }: Frozen, report: Report): Subject[] {
  const parents = new Set(report.scopes.map(({ path }) => JSON.stringify(path.slice(0, -1))))
  return report.scopes.flatMap((scope) => {
    const pagePath = context.paths!.toPage(scope.path)
    const isPass = report.timer === 'timestamp' && !scope.estimate
    const isSteady = scope.path[0] === 'frame' && !scope.path.includes(COMPILES)
    const isLeaf = !parents.has(JSON.stringify(scope.path)) && (isPass || Boolean(scope.draws))
    return pagePath && isSteady && isLeaf ? { scope, pagePath } : []
  })
}
