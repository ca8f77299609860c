// `compare`: two live pages take turns, and are then judged as `diff` judges saved runs.

import type { DiffReport } from '../../analysis/diff/types.js'
import { type Compared, prepareCompare } from '../../node/workflows/compare.js'
import type { CompareSettings } from '../../node/workflows/settings.js'
import { complainOfRun, EXIT_INTERRUPTED, exitSoon, untilInterrupted } from '../io/browser-run.js'
import { EXIT_FAILURE, showProgress } from '../io/console.js'
import { deliverEach, informWritten } from '../io/deliver.js'
import { writeProfile } from '../io/write-output.js'
import { writeComparisonPage } from '../io/write-page.js'
import { printComparison, type PrintOptions } from '../print-comparison.js'

type Options = CompareSettings & PrintOptions

export async function run(base: string, head: string, options: Options): Promise<number> {
  const job = await prepareCompare({ base, head }, options, 0)
  const { outcome: status, wasInterrupted } = await untilInterrupted(
    async (listener, interrupts) => {
      const { compared, error } = await job.run(listener, interrupts)
      if (error) complainOfRun(error)
      const status = compared ? await deliver(compared, job.paths, options) : EXIT_FAILURE
      return error ? EXIT_FAILURE : status
    },
  ).finally(exitSoon)
  return wasInterrupted ? EXIT_INTERRUPTED : status
}

/** Saves the files, prints the result and writes its page. Returns the exit status. */
async function deliver(compared: Compared, paths: string[], options: Options): Promise<number> {
  showProgress('')
  let report: DiffReport | undefined
  let status = EXIT_FAILURE
  const isDelivered = await deliverEach(
    () => {
      for (const [index, file] of (paths.length > 0 ? compared.files() : []).entries()) {
        writeProfile(paths[index], file)
        informWritten(paths[index], [file])
      }
    },
    async () => {
      report = compared.report()
      status = await printComparison(report, options)
    },
    () => report && writeComparisonPage(report, compared.files, options, compared.images),
  )
  return isDelivered ? status : EXIT_FAILURE
}
