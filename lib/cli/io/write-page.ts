// Writes the page that `--html` asks for.

import { statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { DiffReport } from '../../analysis/diff/types.js'
import { comparisonPage, reportPage } from '../../capture/report-page.js'
import type { SpeedscopeFile } from '../../formats/speedscope/file.js'
import { redact } from '../../formats/speedscope/redact.js'
import { assertWritable } from './browser-run.js'
import { inform } from './console.js'
import { writeOutput } from './write-output.js'

export interface PageOptions {
  html?: string
  redact?: boolean
}

/** Call before any work. `others` are the command's inputs, and its other output. */
export function assertPageWritable({ html }: PageOptions, others: string[]): void {
  if (html === undefined) return
  const taken = others.find(
    (path) => isSameFile(html, path) || isSameFile(html, withoutQuery(path)),
  )
  if (taken !== undefined) throw new Error(`--html ${html} would overwrite ${taken}`)
  assertWritable(html)
}

export function writeReportPage(file: SpeedscopeFile, options: PageOptions): void {
  if (options.html !== undefined) write(options.html, reportPage(redactIfAsked(file, options)))
}

/** `filesOf` is called only if a page is wanted. */
export function writeComparisonPage(
  report: DiffReport,
  filesOf: () => SpeedscopeFile[],
  options: PageOptions,
): void {
  if (options.html === undefined) return
  const [base, head] = filesOf().map((file) => redactIfAsked(file, options))
  write(options.html, comparisonPage(report, base, head))
}

export function redactIfAsked(file: SpeedscopeFile, options: PageOptions): SpeedscopeFile {
  return options.redact ? redact(file) : file
}

function write(path: string, page: string): void {
  writeOutput(path, page)
  inform(`Wrote ${path}.`)
}

function withoutQuery(target: string): string {
  return target.replace(/[?#].*/, '')
}

function isSameFile(...paths: [string, string]): boolean {
  const [first, second] = paths.map((path) => {
    try {
      const { dev, ino } = statSync(path, { bigint: true })
      return `${dev} ${ino}`
    } catch {
      return resolve(path)
    }
  })
  return first === second
}
