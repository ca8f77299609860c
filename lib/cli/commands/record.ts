import { recordTab } from '../../capture/open-tab/record-tab.js'
import { NothingCaptured, type RecordOptions } from '../../capture/record/options.js'
import { record } from '../../capture/record/record.js'
import { toFile } from '../../capture/record/to-file.js'
import { withoutSecrets } from '../../capture/shareable-name.js'
import type { SpeedscopeFile } from '../../formats/speedscope/file.js'
import type { DisplayOptions } from '../display-options.js'
import {
  assertWritable,
  complainOfRun,
  EXIT_INTERRUPTED,
  exitSoon,
  loadScript,
  untilInterrupted,
} from '../io/browser-run.js'
import { complain, EXIT_FAILURE, EXIT_FINDING, inform } from '../io/console.js'
import { STANDARD_STREAM } from '../io/find-inputs.js'
import { locatePage, type LocatedPage } from '../io/locate-page.js'
import { writeProfile } from '../io/write-output.js'
import { assertPageWritable, redactIfAsked, writeReportPage } from '../io/write-page.js'
import { assertFitForTab, listTabsOf } from '../tab-options.js'
import { printReports } from './report.js'

const DEFAULT_FRAMES = 60

export interface Options
  extends
    DisplayOptions,
    Omit<
      RecordOptions,
      'url' | 'frames' | 'seconds' | 'viewport' | 'setup' | 'script' | 'timeoutMs'
    > {
  output: string
  root?: string
  tab?: boolean
  frames?: number
  seconds?: number
  viewport?: RecordOptions['viewport']
  setup?: string
  script?: string
  timeout: number
  view?: boolean
  json?: boolean
}

export async function run(target: string, options: Options): Promise<number> {
  const { output, seconds = null } = options
  if (options.view && output === STANDARD_STREAM) throw new Error('--view needs a file, not -o -')
  if (options.json && output === STANDARD_STREAM) throw new Error('--json needs a file, not -o -')
  if (options.tab) assertFitForTab(options)
  assertWritable(output)
  assertPageWritable(options, [target, output])
  const setup = await loadScript(options.setup, '--setup')
  const script = await loadScript(options.script, '--script')
  const { url, title, close }: LocatedPage = options.tab
    ? { url: target, title: '' }
    : await locatePage(target, options.root)
  const frames = options.frames ?? (seconds !== null || script ? null : DEFAULT_FRAMES)
  const settings = {
    ...options,
    url,
    frames,
    seconds,
    setup,
    script,
    viewport: options.viewport ?? null,
    timeoutMs: options.timeout * 1000,
  }
  const { outcome, wasInterrupted } = await untilInterrupted((listener, interrupts) =>
    options.tab
      ? recordTab(settings, listener, interrupts)
      : record(settings, listener, interrupts).then((outcome) => ({ ...outcome, title })),
  ).finally(close)

  const { runs, error } = outcome
  const file =
    runs.length > 0 && redactIfAsked(toFile(outcome, withoutSecrets(outcome.title)), options)
  const isDelivered = !file || (await deliver(file, options, error !== undefined))
  if (error) complainOfRun(error)
  if (error) listTabsOf(error)
  if (error || !isDelivered) {
    exitSoon()
    if (!isDelivered) return EXIT_FAILURE
    if (wasInterrupted) return EXIT_INTERRUPTED
    return error instanceof NothingCaptured ? EXIT_FINDING : EXIT_FAILURE
  }
  if (options.view) return (await import('./view.js')).run([output], { open: true })
  exitSoon()
  return 0
}

/** Saves the file, prints its report and writes its page, each whether or not the others can be. Returns if all were. */
async function deliver(
  file: SpeedscopeFile,
  options: Options,
  isPartial: boolean,
): Promise<boolean> {
  const { output } = options
  const attempt = async (step: () => unknown): Promise<string | null> => {
    try {
      await step()
      return null
    } catch (error) {
      return (error as Error).message
    }
  }
  const whyUnsaved = await attempt(() => writeProfile(output, file))
  const whyUnprinted =
    output === STANDARD_STREAM ? null : await attempt(() => printReports(file, options))
  if (!whyUnsaved && output !== STANDARD_STREAM) {
    inform(`Wrote ${output}${isPartial ? ', with what had been captured' : ''}.`)
  }
  const whyNoPage = await attempt(() => writeReportPage(file, options))
  const problems = [whyUnsaved, whyUnprinted, whyNoPage].filter((problem) => problem !== null)
  for (const problem of problems) complain(problem)
  return problems.length === 0
}
