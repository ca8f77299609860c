// Prints what `diff` or `compare` found.

import stringWidth from 'string-width'
import { hasFailed } from '../analysis/diff/checks.js'
import type { DiffReport } from '../analysis/diff/types.js'
import { formatDiffMarkdown } from '../ui/text/diff/markdown.js'
import { formatDiffText } from '../ui/text/diff/text.js'
import { EXIT_FINDING, paint, print, warn } from './io/console.js'
import { printLargeJson } from './io/print-json.js'

export interface PrintOptions {
  all?: boolean
  json?: boolean
  markdown?: boolean
}

/** Returns the exit status. */
export async function printComparison(
  report: DiffReport,
  { json, markdown, all }: PrintOptions,
): Promise<number> {
  report.warnings.forEach(warn)
  if (json) await printLargeJson({ version: 1, ...report })
  else if (markdown) print(formatDiffMarkdown(report))
  else print(formatDiffText(report, paint, stringWidth, all))
  return hasFailed(report) ? EXIT_FINDING : 0
}
