// `compare`, from two pages' names to what was found, for every face of the profiler.

import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { isTraffic } from '../../analysis/diff/amount-budgets.js'
import { worstPicture } from '../../analysis/diff/moments.js'
import { isSettled } from '../../analysis/diff/settled.js'
import type { DiffReport } from '../../analysis/diff/types.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { toFile } from '../../session/to-file.js'
import type { ComparedImages } from '../../ui/html/view-types.js'
import { compare, type CompareOptions, type Comparison } from '../compare/compare.js'
import { comparedImages } from '../compare/compared-images.js'
import { liveReport } from '../compare/live-report.js'
import type { Load, Sides } from '../compare/load-both.js'
import { namedLoads, pairedRuns } from '../compare/moment-runs.js'
import { checkOutput, STANDARD_STREAM } from '../output/check-output.js'
import { assertPageWritable, redactIfAsked } from '../output/page-output.js'
import { systemReason } from '../output/system-error.js'
import type { Interrupts, Listener } from '../record/options.js'
import { type LocatedPage, locatePage } from './locate-page.js'
import { SECONDS_PER_MOMENT } from './option-values.js'
import { type CompareSettings, inputsOf, runOptionsOf } from './settings.js'

const SIDES = ['base', 'head'] as const

/** Each part is worked out when it is asked for. */
export interface Compared {
  /** Throws for what would pass only because its scenes were not whole. */
  report(): DiffReport
  files(): [base: SpeedscopeFile, head: SpeedscopeFile]
  /** Those that the picture's verdict is about. */
  images(): ComparedImages | null
}

export interface CompareJob {
  /** Where the two profiles are to go. Empty with no `output`. */
  paths: string[]
  /** It must be called, once, as the pages may already be served. What came before an error is whole. */
  run(listener: Listener, interrupts: Interrupts): Promise<{ compared?: Compared; error?: Error }>
}

/** Throws for all that can be known to fail without a browser. Its seconds count from `startMs`, on the process's clock. */
export async function prepareCompare(
  targets: Sides<string>,
  settings: CompareSettings,
  startMs: number,
): Promise<CompareJob> {
  const { output, root, failOn, at } = settings
  if (at && !settings.sameScene)
    throw new Error("--at moves the pages' clocks, so it can't be used with --no-same-scene")
  const inputs = inputsOf([targets.base, targets.head], settings)
  const paths = output === undefined ? [] : prepareFolder(output, inputs)
  assertPageWritable(settings, [...inputs, ...paths])
  const forRun = await runOptionsOf(settings)
  const base = await locatePage(targets.base, settings.baseRoot ?? root)
  const head = await locatePage(targets.head, root).catch((error) => {
    base.close?.()
    throw error
  })
  const options: CompareOptions = {
    ...settings,
    ...forRun,
    urls: { base: base.url, head: head.url },
    countsTraffic: settings.budget?.some(({ amount }) => amount && isTraffic(amount.count)),
    keepsPictures: (output ?? settings.html) !== undefined && !settings.redact,
    endMs: startMs + (settings.seconds ?? SECONDS_PER_MOMENT * (at?.length ?? 1)) * 1000,
  }
  const limits = { threshold: settings.threshold / 100, floorMs: settings.floor }
  const isEnough = (loads: Load[]) => isSettled(...pairedRuns({ name: '', loads }), limits, failOn)
  return {
    paths,
    async run(listener, interrupts) {
      const comparison = await compare(options, isEnough, listener, interrupts).finally(() => {
        for (const page of [base, head]) page.close?.()
      })
      const { moments, error } = comparison
      if (moments.length === 0) return { error }
      return { compared: comparedOf(comparison, { base, head }, settings), error }
    },
  }
}

function comparedOf(
  comparison: Comparison,
  pages: Sides<LocatedPage>,
  settings: CompareSettings,
): Compared {
  const { moments } = comparison
  const fileOf = (side: keyof typeof pages) => {
    const named = namedLoads(moments)
    const runs = named.flatMap(({ loads }) => loads.map((load) => load[side]))
    const names = named.flatMap(({ name, loads }) => loads.map(() => name))
    return redactIfAsked(toFile({ runs, moments: names }, pages[side].title), settings)
  }
  return {
    report: () => liveReport(comparison, settings),
    files: () => [fileOf('base'), fileOf('head')],
    images() {
      const worst = moments[worstPicture(moments.map(({ pictures }) => pictures.result))]
      const { compared } = worst.pictures
      return compared && !settings.redact ? comparedImages(compared.base, compared.head) : null
    },
  }
}

/** Returns the paths of the two files. */
function prepareFolder(folder: string, inputs: (string | undefined)[]): string[] {
  if (folder === STANDARD_STREAM) throw new Error('-o needs a folder, for the two files')
  try {
    mkdirSync(folder, { recursive: true })
  } catch (error) {
    throw new Error(`can't make the folder ${folder}: ${systemReason(error)}`, { cause: error })
  }
  const [base, head] = SIDES.map((side) => join(folder, `${side}.speedscope.json`))
  checkOutput('-o', base, 'profile', inputs)
  checkOutput('-o', head, 'profile', [...inputs, base])
  return [base, head]
}
