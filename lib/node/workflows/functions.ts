// `record()`, `why()` and `compare()`: the commands, for a program. They print nothing, and write only what is asked for.

import { existsSync } from 'node:fs'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { cleanMessage } from '../../model/addresses.js'
import { withOptionNames } from '../../views/option-names.js'
import { stackLines } from '../../views/scope-info-text.js'
import { captureOf } from '../given-page/capture.js'
import type { Capture } from '../given-page/types.js'
import { TabNotChosen } from '../open-tab/find-tab.js'
import { profileText, writeFile } from '../output/write-file.js'
import type { Interrupts, Listener } from '../record/options.js'
import { pageErrorIn } from '../record/page-error.js'
import { comparisonPage, reportPage } from '../report-page.js'
import { prepareCompare } from './compare.js'
import { checkOptions, OPTION_NAMES } from './options.js'
import { prepareRecord, withExperiments } from './record.js'
import type { RecordSettings } from './settings.js'
import type { CompareResult, PageOptions, Workflows } from './types.js'

type Hooks = Pick<PageOptions, 'signal' | 'onProgress' | 'onWarning'>

export const record: Workflows['record'] = (page, options) =>
  asCall('record', [page], options, () => capture(page, checkOptions('record', options)))

export const why: Workflows['why'] = (page, options) =>
  asCall('why', [page], options, () => capture(page, withExperiments(checkOptions('why', options))))

export const compare: Workflows['compare'] = (base, head, options) =>
  asCall('compare', [base, head], options, async () => {
    const settings = checkOptions('compare', options)
    const job = await prepareCompare({ base, head }, settings, performance.now())
    const { compared, error } = await runWith(settings, job.run)
    if (!compared) throw error
    const files = (settings.output ?? settings.html) ? compared.files() : undefined
    job.paths.forEach((path, side) => writeFile(path, [profileText(files![side])]))
    if (error) throw error
    const report = compared.report()
    if (settings.html)
      writeFile(settings.html, [comparisonPage(report, ...files!, compared.images())])
    return JSON.parse(JSON.stringify({ version: 1, ...report })) as CompareResult
  })

async function capture(page: string, settings: RecordSettings & Hooks): Promise<Capture> {
  const job = await prepareRecord(page, settings)
  const { runs, error } = await runWith(settings, job.run)
  if (runs.length === 0) throw error
  const file = job.fileOf(runs)
  const capture = captureOf(file)
  try {
    save(file, settings)
    if (error) throw error
    return capture
  } catch (thrown) {
    throw Object.assign(thrown as Error, { capture })
  }
}

function save(file: SpeedscopeFile, { output, html }: RecordSettings): void {
  if (output) writeFile(output, [profileText(file)])
  if (html) writeFile(html, [reportPage(file)])
}

/** Rejects with the signal's reason once the browser has gone, or with what a listener threw. */
async function runWith<Outcome>(
  { signal, onProgress, onWarning }: Hooks,
  run: (listener: Listener, interrupts: Interrupts) => Promise<Outcome>,
): Promise<Outcome> {
  const over = new AbortController()
  const end = (cause: unknown) => over.abort(new Error('it was aborted', { cause }))
  const onAbort = () => end(signal!.reason)
  const telling = (listener?: (text: string) => void) => (text: string) => {
    try {
      listener?.(forProgram(text))
    } catch (error) {
      end(error)
    }
  }
  if (signal?.aborted) onAbort()
  signal?.addEventListener('abort', onAbort)
  const outcome = await run(
    { progress: telling(onProgress), warn: telling(onWarning) },
    { stop: over.signal, hurry: over.signal },
  ).finally(() => signal?.removeEventListener('abort', onAbort))
  if (over.signal.aborted) throw over.signal.reason.cause
  return outcome
}

/** Its errors begin with its name, and speak of options, not of flags. */
async function asCall<Result>(
  name: string,
  pages: unknown[],
  options: Hooks | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  if (pages.some((page) => typeof page !== 'string' || page === ''))
    throw new TypeError(
      `${name}() needs ${pages.length > 1 ? 'two pages, each' : 'a page,'} as a URL or a file's path. For a page of puppeteer's or Playwright's, use attach()`,
    )
  try {
    if (options?.signal?.aborted) throw options.signal.reason
    return await work()
  } catch (error) {
    if (options?.signal?.aborted) throw options.signal.reason
    const { message = String(error), capture } = Object(error)
    const lines =
      error instanceof TabNotChosen
        ? error.tabLines.map((line) => `  ${line}`)
        : stackLines(pageErrorIn(error)?.pageStack ?? [])
    const text = [`${name}(): ${message}`, ...lines].map(forProgram).join('\n')
    const Kind = error instanceof TypeError ? TypeError : Error
    throw Object.assign(new Kind(text), capture && { capture })
  }
}

/** It may end up in a log, so addresses lose their secrets. */
function forProgram(text: string): string {
  return withOptionNames(cleanMessage(text, existsSync), OPTION_NAMES)
}
