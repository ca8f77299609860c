import { statSync } from 'node:fs'
import { recordTab } from '../../node/open-tab/record-tab.js'
import { type RecordOptions } from '../../node/record/options.js'
import { record, type Outcome } from '../../node/record/record.js'
import { toFile } from '../../session/to-file.js'
import type { DisplayOptions } from '../display-options.js'
import {
  complainOfRun,
  EXIT_INTERRUPTED,
  exitSoon,
  loadScript,
  untilInterrupted,
} from '../io/browser-run.js'
import { checkOutput } from '../io/check-output.js'
import { EXIT_FAILURE, EXIT_FINDING, inform, showProgress } from '../io/console.js'
import { deliverEach, informWritten } from '../io/deliver.js'
import { STANDARD_STREAM } from '../io/find-inputs.js'
import { locatePage, pageFileOf, type LocatedPage } from '../io/locate-page.js'
import { writeProfile } from '../io/write-output.js'
import { assertPageWritable, redactIfAsked, writeReportPage } from '../io/write-page.js'
import { assertFitForTab, listTabsOf } from '../tab-options.js'
import { printReports } from './report.js'
import { NothingCaptured } from '../../session/results.js'

const USUAL_FRAMES = 60

const DEFAULT_OUTPUT = 'gpu.speedscope.json'
const OLD_OUTPUT = 'gpu.old.speedscope.json'

export interface Options
  extends
    DisplayOptions,
    Omit<
      RecordOptions,
      'url' | 'frames' | 'seconds' | 'viewport' | 'setup' | 'script' | 'timeoutMs'
    > {
  output?: string
  root?: string
  tab?: boolean
  frames?: number
  /** For when nothing else says how long to record. */
  usualFrames?: number
  seconds?: number
  viewport?: RecordOptions['viewport']
  setup?: string
  script?: string
  timeout: number
  view?: boolean
  json?: boolean
}

export async function run(target: string, options: Options): Promise<number> {
  const { output = DEFAULT_OUTPUT, seconds = null, usualFrames = USUAL_FRAMES } = options
  if (options.view && output === STANDARD_STREAM) throw new Error('--view needs a file, not -o -')
  if (options.json && output === STANDARD_STREAM) throw new Error('--json needs a file, not -o -')
  if (options.tab) assertFitForTab(options)
  const inputs = [options.tab ? undefined : pageFileOf(target), options.setup, options.script]
  checkOutput('-o', output, 'profile', inputs)
  const oldPath = options.output === undefined ? OLD_OUTPUT : undefined
  if (oldPath) checkOutput('keeping the last profile as', oldPath, 'profile', inputs)
  assertPageWritable(options, [...inputs, output, oldPath])
  const setup = await loadScript(options.setup, '--setup')
  const script = await loadScript(options.script, '--script')
  const { url, title, close }: LocatedPage = options.tab
    ? { url: target, title: '' }
    : await locatePage(target, options.root)
  const frames = options.frames ?? (seconds !== null || script ? null : usualFrames)
  const settings = {
    ...options,
    url,
    frames,
    areFramesUsual: options.frames === undefined,
    seconds,
    setup,
    script,
    viewport: options.viewport ?? null,
    timeoutMs: options.timeout * 1000,
  }
  const {
    outcome: { error, isDelivered },
    wasInterrupted,
  } = await untilInterrupted(async (listener, interrupts) => {
    const recording = options.tab
      ? recordTab(settings, listener, interrupts)
      : record(settings, listener, interrupts).then((outcome) => ({ ...outcome, title }))
    const outcome = await recording.finally(close)
    const isDelivered = outcome.runs.length === 0 || (await deliver(outcome, options))
    return { error: outcome.error, isDelivered }
  })

  if (error) complainOfRun(error)
  if (error) listTabsOf(error)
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
function deliver(outcome: Outcome & { title: string }, options: Options): Promise<boolean> {
  const { output = DEFAULT_OUTPUT } = options
  const isFile = output !== STANDARD_STREAM
  const keepsOld =
    options.output === undefined && statSync(output, { throwIfNoEntry: false })?.isFile()
  showProgress('Saving')
  const file = redactIfAsked(toFile(outcome, outcome.title), options)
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
