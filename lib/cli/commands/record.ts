import { existsSync, accessSync, constants, statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import {
  NothingCaptured,
  type PageScript,
  type RecordOptions,
} from '../../capture/record/options.js'
import { record, type Outcome } from '../../capture/record/record.js'
import { toFile } from '../../capture/record/to-file.js'
import { withoutSecrets } from '../../capture/shareable-name.js'
import type { SpeedscopeFile } from '../../formats/speedscope/file.js'
import type { DisplayOptions } from '../display-options.js'
import { complain, EXIT_FAILURE, EXIT_FINDING, inform, showProgress, warn } from '../io/console.js'
import { STANDARD_STREAM } from '../io/find-inputs.js'
import { locatePage } from '../io/locate-page.js'
import { systemReason } from '../io/system-error.js'
import { writeProfile } from '../io/write-output.js'
import { printReports } from './report.js'

const DEFAULT_FRAMES = 60
const EXIT_INTERRUPTED = 130
const SAME_SIGNAL_MS = 200
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

export interface Options
  extends
    DisplayOptions,
    Omit<
      RecordOptions,
      'url' | 'frames' | 'seconds' | 'viewport' | 'setup' | 'script' | 'timeoutMs'
    > {
  output: string
  root?: string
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
  assertWritable(output)
  const setup = await loadScript(options.setup, '--setup')
  const script = await loadScript(options.script, '--script')
  const { url, title, close } = await locatePage(target, options.root)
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
  const { outcome, wasInterrupted } = await untilInterrupted(settings).finally(close)

  const { runs, error } = outcome
  const file = runs.length > 0 && toFile(outcome, withoutSecrets(title))
  const isDelivered = !file || (await deliver(file, options, error !== undefined))
  if (error) complain(withoutSecrets(error.message))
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

/** Saves the file and prints its report, each whether or not the other can be. Returns if both were. */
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
  for (const problem of [whyUnsaved, whyUnprinted]) if (problem) complain(problem)
  return !whyUnsaved && !whyUnprinted
}

/** A user's module or a silent connection may hold a handle that would keep the process alive. */
function exitSoon(): void {
  setTimeout(() => process.stdout.write('', () => process.exit())).unref()
}

async function untilInterrupted(
  options: RecordOptions,
): Promise<{ outcome: Outcome; wasInterrupted: boolean }> {
  const stop = new AbortController()
  const hurry = new AbortController()
  let wasInterrupted = false
  let signalledMs = -Infinity
  const onSignal = () => {
    // A wrapper such as npx passes Ctrl-C on, so that it arrives twice at once.
    if (performance.now() - signalledMs < SAME_SIGNAL_MS) return
    signalledMs = performance.now()
    // Puppeteer kills its browser as the process exits.
    if (hurry.signal.aborted) process.exit(EXIT_INTERRUPTED)
    const controller = wasInterrupted ? hurry : stop
    controller.abort(new Error('interrupted'))
    wasInterrupted = true
  }
  // A user's module may leave a promise unawaited. Node would exit on it, with nothing saved.
  const onStray = (error: Error) =>
    stop.abort(new Error(`an error was not handled: ${error?.message ?? error}`))
  const listener = {
    progress: (text: string) => showProgress(withoutSecrets(text)),
    warn: (message: string) => warn(withoutSecrets(message)),
  }
  for (const signal of SIGNALS) process.on(signal, onSignal)
  process.on('uncaughtException', onStray)
  try {
    const outcome = await record(options, listener, { stop: stop.signal, hurry: hurry.signal })
    return { outcome, wasInterrupted }
  } catch (error) {
    return { outcome: { runs: [], error: error as Error }, wasInterrupted }
  } finally {
    showProgress('')
    process.off('uncaughtException', onStray)
    for (const signal of SIGNALS) process.off(signal, onSignal)
  }
}

/** Better to hear of it now than after a long recording. */
function assertWritable(output: string): void {
  if (output === STANDARD_STREAM) return
  try {
    accessSync(dirname(resolve(output)), constants.W_OK)
  } catch (error) {
    throw new Error(`can't write ${output}: ${systemReason(error)}`, { cause: error })
  }
  if (statSync(output, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`can't write ${output}: it is a folder`)
}

async function loadScript(
  path: string | undefined,
  option: string,
): Promise<PageScript | undefined> {
  if (path === undefined) return undefined
  if (!existsSync(path)) throw new Error(`${option} ${path}: no such file`)
  const loaded = await import(pathToFileURL(resolve(path)).href).catch((error: Error) => {
    throw new Error(`${option} ${path}: ${error.message}`, { cause: error })
  })
  if (typeof loaded.default === 'function') return loaded.default
  throw new Error(`${option} ${path}: its default export must be a function that takes the page`)
}
