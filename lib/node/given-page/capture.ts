// What `stop()` gives. Like all other views, its reports are made from the one file that is saved.

import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { pageReport } from '../../analysis/page.js'
import { reportOnSaved } from '../../analysis/report-file.js'
import { writeTraceWithPasses } from '../../files/pass-lanes.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { readRecordings } from '../../files/speedscope/read.js'
import { runToEnd } from '../../model/job.js'
import { replaceFile } from '../output/replace-file.js'
import { reportPage } from '../report-page.js'
import type { Capture } from './types.js'

const WRITERS: Record<string, (file: SpeedscopeFile) => string[]> = {
  '.html': (file) => [reportPage(file)],
  '.speedscope.json': (file) => [JSON.stringify(file)],
  '.trace.json': (file) => runToEnd(writeTraceWithPasses(readRecordings(file))),
}

export function captureOf(file: SpeedscopeFile): Capture {
  const all = readRecordings(file).map((recording) => ({
    recording,
    report: reportOnSaved(recording),
  }))
  return {
    reports: all.map(({ report }) => report),
    page: pageReport(all),
    save: async (path) => save(file, path),
  }
}

function save(file: SpeedscopeFile, path: string): void {
  const endings = Object.keys(WRITERS)
  const ending = typeof path === 'string' && endings.find((each) => path.endsWith(each))
  if (!ending) {
    throw new TypeError(`save(): the name must end in ${endings.join(' or ')}, and ${path} doesn't`)
  }
  const pieces = WRITERS[ending](file)
  try {
    mkdirSync(dirname(path), { recursive: true })
    replaceFile(path, pieces)
  } catch (error) {
    throw new Error(`save(): can't write ${path}: ${(error as Error).message}`, { cause: error })
  }
}
