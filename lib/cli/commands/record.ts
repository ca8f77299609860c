import { statSync } from 'node:fs'
import { STANDARD_STREAM } from '../../node/output/check-output.js'
import type { Outcome } from '../../node/record/record.js'
import { prepareRecord, type RecordJob } from '../../node/workflows/record.js'
import type { RecordSettings } from '../../node/workflows/settings.js'
import { NothingCaptured } from '../../session/results.js'
import type { DisplayOptions } from '../display-options.js'
import { complainOfRun, EXIT_INTERRUPTED, exitSoon, untilInterrupted } from '../io/browser-run.js'
import { EXIT_FAILURE, EXIT_FINDING, inform, showProgress } from '../io/console.js'
import { deliverEach, informWritten } from '../io/deliver.js'
import { writeProfile } from '../io/write-output.js'
import { writeReportPage } from '../io/write-page.js'
import { printReports } from './report.js'

const DEFAULT_OUTPUT = 'gpu.speedscope.json'
const OLD_OUTPUT = 'gpu.old.speedscope.json'

export interface Options extends RecordSettings, DisplayOptions {
  view?: boolean
  json?: boolean
}

export async function run(target: string, options: Options): Promise<number> {
  const { output = DEFAULT_OUTPUT } = options
  if (options.view && output === STANDARD_STREAM) throw new Error('--view needs a file, not -o -')
  if (options.json && output === STANDARD_STREAM) throw new Error('--json needs a file, not -o -')
  const oldOutput = options.output === undefined ? OLD_OUTPUT : undefined
  const job = await prepareRecord(target, { ...options, output, oldOutput })
  const {
    outcome: { error, isDelivered },
    wasInterrupted,
  } = await untilInterrupted(async (listener, interrupts) => {
    const outcome = await job.run(listener, interrupts)
    const isDelivered = outcome.runs.length === 0 || (await deliver(job, outcome, options))
    return { error: outcome.error, isDelivered }
  })

  if (error) complainOfRun(error)
  if (error || !isDelivered || wasInterrupted) {
    exitSoon()
    if (!isDelivered) return EXIT_FAILURE
    if (wasInterrupted) return EXIT_INTERRUPTED
    return error instanceof NothingCaptured ? EXIT_FINDING : EXIT_FAILURE
  }
  if (options.view) return (await import('./view.js')).run([output], { open: true })
  exitSoon()
  return 0
}

/** Saves the file, prints its report and writes its page. Returns if all could be done. */
function deliver(job: RecordJob, outcome: Outcome, options: Options): Promise<boolean> {
  const { output = DEFAULT_OUTPUT } = options
  const isFile = output !== STANDARD_STREAM
  const keepsOld =
    options.output === undefined && statSync(output, { throwIfNoEntry: false })?.isFile()
  showProgress('Saving')
  const file = job.fileOf(outcome.runs)
  showProgress('')
  let isSaved = false
  return deliverEach(
    () => {
      writeProfile(output, file, keepsOld ? OLD_OUTPUT : undefined)
      isSaved = true
    },
    () => isFile && printReports(file, options),
    () => {
      if (!isFile || !isSaved) return
      informWritten(`${output}${outcome.error ? ', with what had been captured' : ''}`, [file])
      if (keepsOld) inform(`The one before it is now ${OLD_OUTPUT}.`)
    },
    () => writeReportPage(file, options),
  )
}
