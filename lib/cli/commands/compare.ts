// `compare`: two live pages take turns, and are then judged as `diff` judges saved runs.

import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { isTraffic } from '../../analysis/diff/amount-budgets.js'
import { worstPicture } from '../../analysis/diff/moments.js'
import { isSettled } from '../../analysis/diff/settled.js'
import type { DiffReport } from '../../analysis/diff/types.js'
import { compare, type CompareOptions, type Comparison } from '../../node/compare/compare.js'
import { comparedImages } from '../../node/compare/compared-images.js'
import type { Load, Sides } from '../../node/compare/load-both.js'
import { namedLoads, pairedRuns } from '../../node/compare/moment-runs.js'
import { toFile } from '../../session/to-file.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import type { ComparedImages } from '../../ui/html/view-types.js'
import { SECONDS_PER_MOMENT } from '../at-option.js'
import { printComparison, type ComparisonOptions } from '../comparison.js'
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
import { liveReport } from '../live-report.js'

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
  seconds?: number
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
  const { output, root, failOn, at } = options
  if (at && !options.sameScene)
    throw new Error("--at moves the pages' clocks, so it can't be used with --no-same-scene")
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
    countsTraffic: options.budget?.some(({ amount }) => amount && isTraffic(amount.count)),
    keepsPictures: (output ?? options.html) !== undefined && !options.redact,
    endMs: (options.seconds ?? SECONDS_PER_MOMENT * (at?.length ?? 1)) * 1000,
  }

  const limits = { threshold: options.threshold / 100, floorMs: options.floor }
  const isEnough = (loads: Load[]) => isSettled(...pairedRuns({ name: '', loads }), limits, failOn)
  try {
    const { outcome: status, wasInterrupted } = await untilInterrupted(
      async (listener, interrupts) => {
        const comparison = await compare(settings, isEnough, listener, interrupts)
        if (comparison.error) complainOfRun(comparison.error)
        if (comparison.moments.length === 0) return EXIT_FAILURE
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
      report = liveReport(comparison, options)
      status = await printComparison(report, options)
    },
    () => report && writeComparisonPage(report, files, options, () => imagesOf(comparison)),
  )
  return isDelivered && !comparison.error ? status : EXIT_FAILURE
}

/** Those that the picture's verdict is about. */
function imagesOf({ moments }: Comparison): ComparedImages | null {
  const { compared } =
    moments[worstPicture(moments.map(({ pictures }) => pictures.result))].pictures
  return compared && comparedImages(compared.base, compared.head)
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

function filesOf(comparison: Comparison, pages: Sides<LocatedPage>): SpeedscopeFile[] {
  const named = namedLoads(comparison.moments)
  const moments = named.flatMap(({ name, loads }) => loads.map(() => name))
  return SIDES.map((side) => {
    const runs = named.flatMap(({ loads }) => loads.map((load) => load[side]))
    return toFile({ runs, moments }, pages[side].title)
  })
}

function save(files: SpeedscopeFile[], folder: string): void {
  SIDES.forEach((side, index) => {
    writeProfile(pathOf(folder, side), files[index])
    informWritten(pathOf(folder, side), [files[index]])
  })
}
