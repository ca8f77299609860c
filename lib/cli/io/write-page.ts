// Writes the page that `--html` asks for.

import type { DiffReport } from '../../analysis/diff/types.js'
import { comparisonPage, reportPage } from '../../node/report-page.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import type { ComparedImages } from '../../ui/html/view-types.js'
import { type PageOutput, redactIfAsked } from '../../node/output/page-output.js'
import { informWritten } from './deliver.js'
import { writeOutput } from './write-output.js'

export function writeReportPage(file: SpeedscopeFile, options: PageOutput): void {
  if (options.html === undefined) return
  const shared = redactIfAsked(file, options)
  write(options.html, reportPage(shared), [shared])
}

/** `filesOf` and `imagesOf` are called only if a page is wanted. */
export function writeComparisonPage(
  report: DiffReport,
  filesOf: () => SpeedscopeFile[],
  options: PageOutput,
  imagesOf: () => ComparedImages | null = () => null,
): void {
  if (options.html === undefined) return
  const [base, head] = filesOf().map((file) => redactIfAsked(file, options))
  const images = options.redact ? null : imagesOf()
  write(options.html, comparisonPage(report, base, head, images), [base, head])
}

function write(path: string, page: string, files: SpeedscopeFile[]): void {
  writeOutput(path, page)
  informWritten(path, files)
}
