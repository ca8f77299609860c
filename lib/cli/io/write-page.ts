// Writes the page that `--html` asks for.

import type { DiffReport } from '../../analysis/diff/types.js'
import { comparisonPage, reportPage } from '../../node/report-page.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { redact } from '../../files/speedscope/redact.js'
import type { ComparedImages } from '../../ui/html/view-types.js'
import { checkOutput } from './check-output.js'
import { informWritten } from './deliver.js'
import { writeOutput } from './write-output.js'

export interface PageOptions {
  html?: string
  redact?: boolean
}

/** Call before any work. `others` are the command's inputs, and its other output. */
export function assertPageWritable({ html }: PageOptions, others: (string | undefined)[]): void {
  if (html !== undefined) checkOutput('--html', html, 'report', others)
}

export function writeReportPage(file: SpeedscopeFile, options: PageOptions): void {
  if (options.html === undefined) return
  const shared = redactIfAsked(file, options)
  write(options.html, reportPage(shared), [shared])
}

/** `filesOf` and `imagesOf` are called only if a page is wanted. */
export function writeComparisonPage(
  report: DiffReport,
  filesOf: () => SpeedscopeFile[],
  options: PageOptions,
  imagesOf: () => ComparedImages | null = () => null,
): void {
  if (options.html === undefined) return
  const [base, head] = filesOf().map((file) => redactIfAsked(file, options))
  const images = options.redact ? null : imagesOf()
  write(options.html, comparisonPage(report, base, head, images), [base, head])
}

export function redactIfAsked(file: SpeedscopeFile, options: PageOptions): SpeedscopeFile {
  return options.redact ? redact(file) : file
}

function write(path: string, page: string, files: SpeedscopeFile[]): void {
  writeOutput(path, page)
  informWritten(path, files)
}
