// What `why` does after its recording: picks the slowest scopes, and experiments on them and on the page.

import type { AgentSettings } from '../../page/agent/protocol.js'
import { reportOnSaved } from '../../analysis/report-file.js'
import type { Report } from '../../analysis/report-types.js'
import { ownCost } from '../../analysis/scope-details.js'
import { COMPILES } from '../../model/stalls.js'
import { sum } from '../../model/statistics.js'
import { picturesAfter } from '../record/after-run.js'
import type { Guard } from '../record/guard.js'
import type { PageRecording, PageResult } from '../record/record-page.js'
import type { ContextResult } from '../../session/results.js'
import { PageCopies } from './page-copies.js'
import { RemoteExperiments } from './remote-experiments.js'
import { keepRunningScript } from './repeat-script.js'
import { studyPage } from './study-page.js'
import { ScopeStudies, timeOfFrames, type Subject } from './study-scopes.js'

/** By default the scopes get the time of so many frames, within these bounds. */
const SCOPES_TIME = { frames: 500, leastMs: 8000, mostMs: 60_000 }
/** Of the scopes' time, for the page as a whole. */
const PAGE_TIME_SHARE = 0.4
/** Of the slowest scope's time. Less would be lost in the noise of the whole frame. */
const LEAST_SHARE = 0.01

interface Candidate {
  result: ContextResult
  report: Report
  subjects: Subject[]
}

export function recordAndExperiment(
  recording: PageRecording,
  settings: AgentSettings,
): Promise<PageResult> {
  return recording.run({ ...settings, experiments: {} }, (results, guard) =>
    experiment(recording, settings, results, guard),
  )
}

/** Gives each recording its `why`, which holds what has been found so far even if this throws. */
async function experiment(
  recorded: PageRecording,
  settings: AgentSettings,
  results: ContextResult[],
  guard: Guard,
): Promise<void> {
  const { options, listener } = recorded
  const candidates = chooseScopes(results, options.why!.top)
  const [slowest] = candidates
  if (!slowest) {
    await picturesAfter(recorded)(results, guard)
    return listener.warn('there is nothing to experiment on: no frame has a draw')
  }
  const limitMs = options.why!.limitMs ?? timeOfFrames(slowest.report, SCOPES_TIME)
  const subjectCount = sum(candidates.map(({ subjects }) => subjects.length))

  const stopScript = keepRunningScript(recorded)
  let hasStopped = false
  try {
    await picturesAfter(recorded, { isDriven: options.script !== undefined })(results, guard)
    for (const { result, report, subjects } of candidates) {
      const studies = new ScopeStudies(report, subjects)
      const remote = new RemoteExperiments(result.context, guard)
      await studies
        .run(remote, (limitMs * subjects.length) / subjectCount, listener.progress)
        .finally(() => (result.recording.facts!.why = studies.result()))
      hasStopped ||= result === slowest.result && studies.hasStopped()
    }
  } finally {
    stopScript()
  }
  if (hasStopped || !options.why!.opensCopies) return

  const { result } = slowest
  const copies = new PageCopies(recorded, settings, result, guard)
  const { notes, ...savings } = await studyPage(
    result,
    copies,
    limitMs * PAGE_TIME_SHARE,
    listener.progress,
  ).finally(() => copies.close())
  const why = result.recording.facts!.why!
  Object.assign(why, savings, { notes: [...why.notes, ...notes] })
}

/** The contexts that have any of the `top` slowest scopes, the one with the slowest first. */
function chooseScopes(results: ContextResult[], top: number): Candidate[] {
  const all = results.flatMap((result) => {
    const report = reportOnSaved(result.recording)
    const candidate: Candidate = { result, report, subjects: [] }
    const parents = new Set(report.scopes.map(({ path }) => JSON.stringify(path.slice(0, -1))))
    return report.scopes.flatMap((scope) => {
      const key = JSON.stringify(scope.path)
      const pagePath = result.context.paths!.toPage(scope.path)
      const isPass = report.timer === 'timestamp' && !scope.estimate
      const isSteady = scope.path[0] === 'frame' && !scope.path.includes(COMPILES)
      const isLeaf = !parents.has(key) && (isPass || Boolean(scope.draws))
      return pagePath && isSteady && isLeaf ? { candidate, scope, pagePath } : []
    })
  })
  const chosen = all
    .sort((a, b) => ownCost(b.scope) - ownCost(a.scope))
    .slice(0, top)
    .filter(({ scope }, _, [first]) => ownCost(scope) >= ownCost(first.scope) * LEAST_SHARE)
  for (const { candidate, ...subject } of chosen) candidate.subjects.push(subject)
  return [...new Set(chosen.map(({ candidate }) => candidate))]
}
