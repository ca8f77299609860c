import { reportOnSaved } from '../../analysis/report-file.js'
import { formatReport } from '../../formats/report-text.js'
import type { SpeedscopeFile } from '../../formats/speedscope/file.js'
import { readRecordings } from '../../formats/speedscope/read.js'
import { complain, EXIT_FINDING, paint, print, printJson } from '../io/console.js'
import { loadAsOne } from '../io/load.js'

interface Options {
  json?: boolean
  depth?: number
  flat?: boolean
}

export async function run(patterns: string[], options: Options): Promise<number> {
  return printReports((await loadAsOne(patterns)).file, options)
}

export function printReports(file: SpeedscopeFile, { json, depth, flat }: Options): number {
  const recordings = readRecordings(file).map((recording) => reportOnSaved(recording, depth))
  if (json) printJson({ version: 1, recordings })
  else {
    const text = recordings.map((report) => formatReport(report, { flat })).join('\n\n')
    print(text.replace(/^WARNING .*/gm, (line) => paint(line, 'red')))
  }
  if (recordings.some(({ scopes }) => scopes.length > 0)) return 0
  complain('nothing was captured: the file has no scopes')
  return EXIT_FINDING
}
