import { existsSync, accessSync, constants, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { pathToFileURL, fileURLToPath } from 'node:url'
import {
  NothingCaptured,
  type PageScript,
  type RecordOptions,
} from '../../capture/record/options.js'
import { record, type Outcome } from '../../capture/record/record.js'
import { toFile } from '../../capture/record/to-file.js'
import { serveFolder } from '../../capture/serve-folder.js'
import { complain, EXIT_FAILURE, EXIT_FINDING, inform, showProgress, warn } from '../io/console.js'
import { STANDARD_STREAM } from '../io/find-inputs.js'
import { systemReason } from '../io/system-error.js'
import { writeProfile } from '../io/write-output.js'
import { printReports } from './report.js'

const DEFAULT_FRAMES = 60
const EXIT_INTERRUPTED = 130
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

interface Options extends Omit<
  RecordOptions,
  'url' | 'frames' | 'seconds' | 'viewport' | 'setup' | 'script' | 'timeoutMs'
> {
  output: string
  frames?: number
  seconds?: number
  viewport?: RecordOptions['viewport']
  setup?: string
  script?: string
  timeout: number
  view?: boolean
}

export async function run(target: string, options: Options): Promise<number> {
  const { output, seconds = null } = options
  assertWritable(output)
  const setup = await loadScript(options.setup, '--setup')
  const script = await loadScript(options.script, '--script')
  const { url, close } = await locate(target)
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
  if (runs.length > 0) {
    const file = toFile(outcome, target, options.detail === 'draw')
    writeProfile(output, file)
    if (output !== STANDARD_STREAM) {
      printReports(file, {})
      inform(`Wrote ${output}${error ? ', with what had been captured' : ''}.`)
    }
  }
  if (error) {
    complain(error.message)
    // A user's module may still be waiting on something, and would keep the process alive.
    setTimeout(() => process.stdout.write('', () => process.exit())).unref()
    return wasInterrupted
      ? EXIT_INTERRUPTED
      : error instanceof NothingCaptured
        ? EXIT_FINDING
        : EXIT_FAILURE
  }
  return options.view ? (await import('./view.js')).run([output], { open: true }) : 0
}

async function untilInterrupted(
  options: RecordOptions,
): Promise<{ outcome: Outcome; wasInterrupted: boolean }> {
  const interrupt = new AbortController()
  let wasInterrupted = false
  const onSignal = () => {
    // Puppeteer kills its browser as the process exits.
    if (wasInterrupted) process.exit(EXIT_INTERRUPTED)
    wasInterrupted = true
    interrupt.abort(new Error('interrupted'))
  }
  // A user's module may leave a promise unawaited. Node would exit on it, with nothing saved.
  const onStray = (error: Error) =>
    interrupt.abort(new Error(`an error was not handled: ${error?.message ?? error}`))
  for (const signal of SIGNALS) process.on(signal, onSignal)
  process.on('uncaughtException', onStray)
  try {
    const outcome = await record(options, { progress: showProgress, warn }, interrupt.signal)
    return { outcome, wasInterrupted }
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

async function locate(target: string): Promise<{ url: string; close?: () => void }> {
  if (/^https?:\/\//i.test(target)) return { url: target }
  const [, name, query = ''] = existsSync(target)
    ? [target, target]
    : /^([^?#]*)(.*)$/s.exec(target)!
  let path = resolve(name.startsWith('file:') ? fileURLToPath(name) : name)
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) path = join(path, 'index.html')
  if (existsSync(path)) {
    const { origin, close } = await serveFolder(dirname(path))
    return { url: `${origin}/${encodeURIComponent(basename(path))}${query}`, close }
  }
  if (/^[\w.-]+:\d+(\/|$)/.test(target)) return { url: `http://${target}` }
  throw new Error(
    `${path}: no such file. To record a site, give its address with http:// or https://`,
  )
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
