import { checkBudget } from '../../analysis/diff/budgets.js'
import { whyNotComparable } from '../../analysis/diff/comparable.js'
import { diffRuns } from '../../analysis/diff/diff.js'
import { runsOf, type Run } from '../../analysis/diff/runs.js'
import type { Budget, BudgetResult, DiffReport } from '../../analysis/diff/types.js'
import { sum } from '../../analysis/statistics.js'
import { formatDiffMarkdown } from '../../formats/diff/markdown.js'
import { formatDiffText } from '../../formats/diff/text.js'
import { readRecordings } from '../../formats/speedscope/read.js'
import type { Recording } from '../../model/recording.js'
import { counted, EXIT_FINDING, paint, print, printJson, warn } from '../io/console.js'
import { STANDARD_STREAM } from '../io/find-inputs.js'
import { loadSources } from '../io/load.js'

const MAX_PATHS_LISTED = 8

interface Options {
  threshold: number
  floor: number
  budget?: Budget[]
  force?: boolean
  json?: boolean
  markdown?: boolean
}

interface Side {
  recordings: Recording[]
  runs: Run[]
  warnings: string[]
}

export async function run(basePath: string, headPath: string, options: Options): Promise<number> {
  if (basePath === STANDARD_STREAM && headPath === STANDARD_STREAM) {
    throw new Error('standard input (-) can be read only once')
  }
  const base = await loadSide('base', basePath)
  const head = await loadSide('head', headPath)
  const obstacles = whyNotComparable(base.recordings, head.recordings)
  if (obstacles.length > 0 && !options.force) {
    throw new Error(`${obstacles.join('; ')}. To compare them anyway, add --force`)
  }
  if (!base.runs.some(({ context }) => head.runs.some((run) => run.context === context))) {
    const list = ({ runs }: Side) =>
      [...new Set(runs.map(({ context }) => context ?? 'a single one'))].join(', ')
    throw new Error(
      `no graphics context is on both sides: base has ${list(base)}; head has ${list(head)}`,
    )
  }

  const settings = { threshold: options.threshold / 100, floorMs: options.floor }
  const report: DiffReport = {
    ...diffRuns(base.runs, head.runs, settings),
    budgets: (options.budget ?? []).flatMap((budget) => checkOrExplain(budget, head.runs)),
    warnings: [...obstacles, ...base.warnings, ...head.warnings],
  }
  report.warnings.forEach(warn)
  if (options.json) printJson({ version: 1, ...report })
  else print(options.markdown ? formatDiffMarkdown(report) : formatDiffText(report, paint))
  const fails = report.verdict === 'slower' || report.budgets.some(({ isBroken }) => isBroken)
  return fails ? EXIT_FINDING : 0
}

async function loadSide(name: string, pattern: string): Promise<Side> {
  const all = (await loadSources([pattern])).flatMap(({ file }) => readRecordings(file))
  const timed = all.filter(({ tracks, unit, sampled }) => tracks !== 'cpu' && !unit && !sampled)
  const side: Side = { recordings: [], runs: [], warnings: [] }
  const seen = new Set<string>()
  let copies = 0
  for (const recording of timed) {
    const runs = runsOf(recording)
    // A copy would pass for a second run that agrees perfectly with the first.
    const times = runs.map(({ scopes }) => [...scopes.values()])
    const fingerprint = JSON.stringify([recording.facts?.recordingId, times])
    if (runs.length === 0) side.warnings.push(`${name}: "${recording.name}" is empty`)
    else if (seen.has(fingerprint)) copies++
    else {
      seen.add(fingerprint)
      side.recordings.push(recording)
      side.runs.push(...runs)
    }
  }
  if (side.runs.length === 0) {
    const why =
      timed.length > 0
        ? 'is an empty capture: it has no scopes'
        : 'holds no GPU times, only CPU tracks, stack samples or counts'
    throw new Error(`${name} (${pattern}) ${why}`)
  }

  const total = (count: (facts: NonNullable<Recording['facts']>) => number) =>
    sum(side.recordings.map(({ facts }) => (facts ? count(facts) : 0)))
  const dropped = total((facts) => sum(Object.values(facts.dropped)))
  const cut = total((facts) => facts.cutScopes)
  if (copies > 0) side.warnings.push(`${name}: left out ${counted(copies, 'duplicate recording')}`)
  if (dropped > 0) side.warnings.push(`${name}: lost ${counted(dropped, 'frame')} to bad timings`)
  if (cut > 0) side.warnings.push(`${name}: lost ${counted(cut, 'scope')} to a size limit`)
  return side
}

/** A budget that matched nothing would pass for ever. */
function checkOrExplain(budget: Budget, head: Run[]): BudgetResult[] {
  const results = checkBudget(budget, head)
  if (results.length > 0) return results
  const paths = new Set(
    head.flatMap(({ scopes }) => [...scopes.values()].map(({ path }) => path.join('>'))),
  )
  const lastName = budget.path.split('>').at(-1)!.trim().toLowerCase()
  const alike = [...paths].filter((path) => path.toLowerCase().endsWith(lastName))
  const listed = (alike.length > 0 ? alike : [...paths]).slice(0, MAX_PATHS_LISTED)
  throw new Error(
    `--budget: head has no scope '${budget.path}'. Its paths include '${listed.join("', '")}'`,
  )
}
