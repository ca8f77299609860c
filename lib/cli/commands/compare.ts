// `compare`: two live pages take turns, and are then judged as `diff` judges saved runs.

import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { byContext } from '../../analysis/diff/contexts.js'
import { hasFailed } from '../../analysis/diff/checks.js'
import { inPairs } from '../../analysis/diff/in-pairs.js'
import type { Run } from '../../analysis/diff/runs.js'
import { isSettled } from '../../analysis/diff/settled.js'
import { runOfTurns } from '../../analysis/diff/turns.js'
import type { DiffReport } from '../../analysis/diff/types.js'
import { compare, type CompareOptions, type Comparison } from '../../node/compare/compare.js'
import type { SideName } from '../../node/compare/side.js'
import type { Load, Sides } from '../../node/compare/load-both.js'
import { toFile } from '../../node/record/to-file.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { cleanText } from '../../model/addresses.js'
import { sum } from '../../model/statistics.js'
import { compareSides, printComparison, type ComparisonOptions } from '../comparison.js'
import {
  complainOfRun,
  EXIT_INTERRUPTED,
  exitSoon,
  loadScript,
  untilInterrupted,
} from '../io/browser-run.js'
import { checkOutput } from '../io/check-output.js'
import { EXIT_FAILURE, showProgress } from '../io/console.js'
import { deliverEach, informWritten } from '../io/deliver.js'
import { locatePage, pageFileOf, type LocatedPage } from '../io/locate-page.js'
import { systemReason } from '../io/system-error.js'
import { writeProfile } from '../io/write-output.js'
import { assertPageWritable, redactIfAsked, writeComparisonPage } from '../io/write-page.js'
import { contextLabels } from '../../session/results.js'

const SIDES = ['base', 'head'] as const

interface Options
  extends
    ComparisonOptions,
    Omit<
      CompareOptions,
      'urls' | 'endMs' | 'keepsPictures' | 'viewport' | 'setup' | 'script' | 'timeoutMs'
    > {
  output?: string
  root?: string
  seconds: number
  viewport?: CompareOptions['viewport']
  setup?: string
  script?: string
  timeout: number
}

export async function run(
  baseTarget: string,
  headTarget: string,
  options: Options,
): Promise<number> {
  const { output, root, failOn } = options
  const inputs = [pageFileOf(baseTarget), pageFileOf(headTarget), options.setup, options.script]
  const profiles = output === undefined ? [] : prepareFolder(output, inputs)
  assertPageWritable(options, [...inputs, ...profiles])
  const setup = await loadScript(options.setup, '--setup')
  const script = await loadScript(options.script, '--script')
  const base = await locatePage(baseTarget, root)
  const head = await locatePage(headTarget, root).catch((error) => {
    base.close?.()
    throw error
  })
  const settings: CompareOptions = {
    ...options,
    urls: { base: base.url, head: head.url },
    setup,
    script,
    viewport: options.viewport ?? null,
    timeoutMs: options.timeout * 1000,
    keepsPictures: (output ?? options.html) !== undefined && !options.redact,
    endMs: options.seconds * 1000,
  }

  const limits = { threshold: options.threshold / 100, floorMs: options.floor }
  const isEnough = (loads: Load[]) => isSettled(...pairedRuns(loads), limits, failOn)
  try {
    const { outcome: status, wasInterrupted } = await untilInterrupted(
      async (listener, interrupts) => {
        const comparison = await compare(settings, isEnough, listener, interrupts)
        if (comparison.error) complainOfRun(comparison.error)
        if (comparison.loads.length === 0) return EXIT_FAILURE
        return deliver(comparison, { base, head }, options)
      },
    )
    return wasInterrupted ? EXIT_INTERRUPTED : status
  } finally {
    for (const page of [base, head]) page.close?.()
    exitSoon()
  }
}

/** Saves the files, prints the result and writes its page. Returns the exit status. */
async function deliver(
  comparison: Comparison,
  pages: Sides<LocatedPage>,
  options: Options,
): Promise<number> {
  showProgress('')
  const files = () => filesOf(comparison, pages).map((file) => redactIfAsked(file, options))
  let report: DiffReport | undefined
  let status = EXIT_FAILURE
  const isDelivered = await deliverEach(
    () => options.output !== undefined && save(files(), options.output),
    async () => {
      report = reportOn(comparison, options)
      status = await printComparison(report, options)
    },
    () => report && writeComparisonPage(report, files, options),
  )
  return isDelivered && !comparison.error ? status : EXIT_FAILURE
}

/** If either page has several contexts, a lone one is named too, so that it finds its like. */
function labelsOf(load: Load, side: SideName): string[] {
  return contextLabels(load[side], load.base.length + load.head.length > 2)
}

function runsOf(load: Load, side: SideName): Run[] {
  const labels = labelsOf(load, side)
  return load[side].flatMap(({ recording, turns }, index) => {
    const run = runOfTurns(recording, turns)
    return run ? { ...run, context: labels[index] || null } : []
  })
}

/** A context that both sides have counts only in the loads that have it on both. */
function pairedRuns(loads: Load[]): [base: Run[], head: Run[]] {
  const pairs = loads.flatMap((load) => [
    ...byContext([runsOf(load, 'base'), runsOf(load, 'head')], ({ context }) => context),
  ])
  const isWhole = (sides: Run[][]) => sides.every(({ length }) => length > 0)
  const shared = new Set(pairs.flatMap(([context, sides]) => (isWhole(sides) ? [context] : [])))
  const kept = pairs.filter(([context, sides]) => isWhole(sides) || !shared.has(context))
  return [kept.flatMap(([, [base]]) => base), kept.flatMap(([, [, head]]) => head)]
}

/** Throws for what would pass only because its scenes were not whole. */
function reportOn({ loads, picture, warnings, flaws }: Comparison, options: Options): DiffReport {
  const runs = pairedRuns(loads)
  const [base, head] = SIDES.map((name, index) => {
    if (runs[index].length === 0) throw new Error(`${name} drew no whole frame in its turns`)
    const facts = loads.flatMap((load) => {
      const labels = labelsOf(load, name)
      return load[name].map(({ recording }, each) => ({
        ...recording.facts!,
        context: labels[each] || undefined,
      }))
    })
    return {
      facts,
      runs: runs[index],
      warnings: [
        ...uncompared(loads, name, runs[index]),
        ...(name === 'head' ? [...flaws, ...warnings] : []),
      ].map(cleanText),
    }
  })
  const framesByContext = [...byContext(runs, ({ context }) => context).values()].map((sides) =>
    Math.min(...sides.map((side) => sum(side.map(({ cpu }) => cpu!.whole.samples)))),
  )
  const live = { loads: loads.length, frames: Math.max(...framesByContext), picture }
  const report = { ...compareSides(base, head, options, inPairs()), live }
  if (flaws.length === 0 || hasFailed(report) || options.force) return report
  throw new Error(`${flaws.join('; ')}. To compare them anyway, add --force`)
}

/** A line for each context that was recorded, and has no part in the result. */
function uncompared(loads: Load[], side: SideName, runs: Run[]): string[] {
  return [...new Set(loads.flatMap((load) => labelsOf(load, side)))]
    .filter((label) => label && !runs.some(({ context }) => context === label))
    .map((label) => `${side}: the ${label} drew no whole frame in its turns, and is not compared`)
}

function pathOf(folder: string, side: string): string {
  return join(folder, `${side}.speedscope.json`)
}

/** Returns the paths of the two files. */
function prepareFolder(folder: string, inputs: (string | undefined)[]): string[] {
  if (folder === '-') throw new Error('-o needs a folder, for the two files')
  try {
    mkdirSync(folder, { recursive: true })
  } catch (error) {
    throw new Error(`can't make the folder ${folder}: ${systemReason(error)}`, { cause: error })
  }
  const [base, head] = SIDES.map((side) => pathOf(folder, side))
  checkOutput('-o', base, 'profile', inputs)
  checkOutput('-o', head, 'profile', [...inputs, base])
  return [base, head]
}

function filesOf({ loads }: Comparison, pages: Sides<LocatedPage>): SpeedscopeFile[] {
  return SIDES.map((side) => toFile({ runs: loads.map((load) => load[side]) }, pages[side].title))
}

function save(files: SpeedscopeFile[], folder: string): void {
  SIDES.forEach((side, index) => {
    writeProfile(pathOf(folder, side), files[index])
    informWritten(pathOf(folder, side), [files[index]])
  })
}
