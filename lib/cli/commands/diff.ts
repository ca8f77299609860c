// `diff`: which scopes got slower between two sets of saved runs.

import { createHash } from 'node:crypto'
import stringWidth from 'string-width'
import { pathCharactersOf, type PathNode } from '../../analysis/call-tree.js'
import { checkAmountBudget } from '../../analysis/diff/amount-budgets.js'
import { diffCounts, diffMemory } from '../../analysis/diff/amounts.js'
import { checkBudget } from '../../analysis/diff/budgets.js'
import { failedChecks, hasFailed, refuseBlindChecks } from '../../analysis/diff/checks.js'
import { whyNotComparable } from '../../analysis/diff/comparable.js'
import { diffRuns } from '../../analysis/diff/diff.js'
import { locate, underFormerNames } from '../../analysis/diff/naming.js'
import { runsOf, type Run } from '../../analysis/diff/runs.js'
import type { AmountBudget, Budget, Check, DiffReport } from '../../analysis/diff/types.js'
import { formatDiffMarkdown } from '../../formats/diff/markdown.js'
import { formatDiffText } from '../../formats/diff/text.js'
import { OutputLimit } from '../../formats/output-limit.js'
import { readRecordings } from '../../formats/speedscope/read.js'
import type { Recording, RecordingFacts } from '../../model/recording.js'
import { sum } from '../../model/statistics.js'
import type { GivenBudget } from '../budget-option.js'
import { counted, EXIT_FINDING, paint, print, warn } from '../io/console.js'
import { STANDARD_STREAM } from '../io/find-inputs.js'
import { loadEach } from '../io/load.js'
import { printLargeJson } from '../io/print-json.js'

const MAX_PATHS_LISTED = 8
/** What each level of a path adds to its names, in the JSON. */
const CHARACTERS_PER_LEVEL = 12

interface Options {
  threshold: number
  floor: number
  failOn: Check[]
  budget?: GivenBudget[]
  force?: boolean
  json?: boolean
  markdown?: boolean
}

interface Side {
  /** One for each recording that is compared. Null if it has none. */
  facts: (RecordingFacts | null)[]
  runs: Run[]
  warnings: string[]
}

export async function run(basePath: string, headPath: string, options: Options): Promise<number> {
  if (basePath === STANDARD_STREAM && headPath === STANDARD_STREAM) {
    throw new Error('standard input (-) can be read only once')
  }
  const limit = new OutputLimit('record them with shorter names, or fewer levels')
  const base = await loadSide('base', basePath, limit)
  const head = await loadSide('head', headPath, limit)
  const obstacles = whyNotComparable(base.facts, head.facts)
  const { failOn } = options
  const [timeBudgets, amountBudgets] = sortBudgets(options.budget ?? [], head.runs)
  // Counts and memory are the same on any renderer.
  const checksTimes = failOn.includes('gpu') || timeBudgets.length > 0
  if (obstacles.length > 0 && checksTimes && !options.force) {
    throw new Error(`${obstacles.join('; ')}. To compare them anyway, add --force`)
  }
  const headContexts = new Set(head.runs.map(({ context }) => context))
  if (!base.runs.some(({ context }) => headContexts.has(context))) {
    const list = ({ runs }: Side) =>
      [...new Set(runs.map(({ context }) => context ?? 'a single one'))].join(', ')
    throw new Error(
      `no graphics context is on both sides: base has ${list(base)}; head has ${list(head)}`,
    )
  }

  refuseBlindChecks(failOn, { base: base.runs, head: head.runs })

  const settings = { threshold: options.threshold / 100, floorMs: options.floor }
  const runs = underFormerNames(base.runs, head.runs) ?? [base.runs, head.runs]
  const diff = diffRuns(...runs, settings)
  const counts = diffCounts(base.runs, head.runs, settings.threshold)
  const memory = diffMemory(base.runs, head.runs, settings.threshold)
  const checksMemory =
    failOn.includes('memory') ||
    amountBudgets.some(({ count }) => count === 'memory') ||
    memory.some(({ verdict }) => verdict !== 'same')
  const report: DiffReport = {
    ...diff,
    scopes: locate(diff.scopes, ...runs),
    budgets: timeBudgets.flatMap((budget) => checkOrExplain(checkBudget, budget, head.runs)),
    counts,
    memory,
    amountBudgets: amountBudgets.flatMap((budget) =>
      checkOrExplain(checkAmountBudget, budget, head.runs),
    ),
    checks: failOn,
    failed: failedChecks(failOn, { ...diff, counts, memory }),
    warnings: [
      ...obstacles,
      ...base.warnings,
      ...head.warnings,
      ...(checksMemory ? partialWarnings({ base, head }) : []),
    ],
  }
  report.warnings.forEach(warn)
  if (options.json) await printLargeJson({ version: 1, ...report })
  else
    print(
      options.markdown ? formatDiffMarkdown(report) : formatDiffText(report, paint, stringWidth),
    )
  return hasFailed(report) ? EXIT_FINDING : 0
}

/** Keeps only the figures of each file, so that a side may be larger than memory. */
async function loadSide(name: string, pattern: string, limit: OutputLimit): Promise<Side> {
  const side: Side = { facts: [], runs: [], warnings: [] }
  const seen = new Set<string>()
  let copies = 0
  let hasTimes = false
  for await (const { file } of loadEach([pattern])) {
    const timed = readRecordings(file).filter(
      ({ tracks, unit, sampled }) => tracks !== 'cpu' && !unit && !sampled,
    )
    hasTimes ||= timed.length > 0
    limit.allowFor(timed)
    for (const recording of timed) {
      const contextCharacters = recording.facts?.context?.length ?? 0
      const onPath = (node: PathNode) =>
        limit.addPath(
          contextCharacters + pathCharactersOf(node) + node.depth * CHARACTERS_PER_LEVEL,
        )
      const runs = runsOf(recording, { onPath })
      const fingerprint = fingerprintOf(recording, runs)
      if (runs.length === 0) side.warnings.push(`${name}: "${recording.name}" is empty`)
      else if (seen.has(fingerprint)) copies++
      else {
        seen.add(fingerprint)
        side.facts.push(recording.facts)
        for (const run of runs) side.runs.push(run)
      }
    }
  }
  if (side.runs.length === 0) {
    const why = hasTimes
      ? 'is an empty capture: it has no scopes'
      : 'holds no GPU times, only CPU tracks, stack samples or counts'
    throw new Error(`${name} (${pattern}) ${why}`)
  }

  const total = (count: (facts: RecordingFacts) => number) =>
    sum(side.facts.map((facts) => (facts ? count(facts) : 0)))
  const dropped = total((facts) => sum(Object.values(facts.dropped)))
  const cut = total((facts) => facts.cutScopes)
  if (copies > 0) side.warnings.push(`${name}: left out ${counted(copies, 'duplicate recording')}`)
  if (dropped > 0) side.warnings.push(`${name}: lost ${counted(dropped, 'frame')} to bad timings`)
  if (cut > 0) side.warnings.push(`${name}: lost ${counted(cut, 'scope')} to a size limit`)
  return side
}

/** Tells a copy, which would pass for a second run that agrees perfectly with the first. */
function fingerprintOf({ facts }: Recording, runs: Run[]): string {
  const hash = createHash('sha256').update(facts?.recordingId ?? '')
  for (const { scopes } of runs) {
    for (const times of scopes.values()) hash.update(JSON.stringify({ ...times, place: undefined }))
  }
  return hash.digest('base64')
}

function partialWarnings(sides: Record<string, Side>): string[] {
  return Object.entries(sides)
    .filter(([, { runs }]) => runs.some(({ memory }) => memory?.isPartial))
    .map(
      ([name]) =>
        `${name}: its memory is partial, as the profiler attached late. It may really use more`,
    )
}

/** One that reads both ways is a time only if a scope has that very name. */
function sortBudgets(given: GivenBudget[], head: Run[]): [Budget[], AmountBudget[]] {
  const isTime = ({ time, amount }: GivenBudget) =>
    !amount || (time && checkBudget(time, head).length > 0)
  return [
    given.filter(isTime).map(({ time }) => time!),
    given.filter((each) => !isTime(each)).map(({ amount }) => amount!),
  ]
}

/** A budget that matched nothing would pass for ever. */
function checkOrExplain<Given extends Budget | AmountBudget, Result>(
  check: (budget: Given, head: Run[]) => Result[],
  budget: Given,
  head: Run[],
): Result[] {
  const results = check(budget, head)
  if (results.length > 0) return results
  const paths = new Set(
    head.flatMap(({ scopes }) => [...scopes.values()].map(({ path }) => path.join('>'))),
  )
  const lastName = budget.path!.split('>').at(-1)!.trim().toLowerCase()
  const alike = [...paths].filter((path) => path.toLowerCase().endsWith(lastName))
  const listed = (alike.length > 0 ? alike : [...paths]).slice(0, MAX_PATHS_LISTED)
  throw new Error(
    `--budget: head has no scope '${budget.path}'. Its paths include '${listed.join("', '")}'`,
  )
}
