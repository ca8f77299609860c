// `report`: the table, or its figures as JSON, for each recording in the inputs.

import stringWidth from 'string-width'
import { pathCharactersOf, type PathNode } from '../../analysis/call-tree.js'
import { reportOnSaved } from '../../analysis/report-file.js'
import type { Report } from '../../analysis/report-types.js'
import { findScopes, ownCost, type MatchReport } from '../../analysis/scope-details.js'
import { OutputLimit } from '../../files/output-limit.js'
import { pageReport, type Reported } from '../../analysis/page.js'
import { pagesLines } from '../../ui/text/page-text.js'
import { scopeLines } from '../../ui/text/scope-text.js'
import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { readRecordings } from '../../files/speedscope/read.js'
import { briefJson } from '../../views/brief.js'
import { MAX_SHOWN_CHARACTERS, shortened } from '../../views/terminal-text.js'
import type { DisplayOptions } from '../display-options.js'
import { complain, EXIT_FAILURE, EXIT_FINDING, paint } from '../io/console.js'
import { deliverEach } from '../io/deliver.js'
import { loadAsOne } from '../io/load.js'
import { printLargeJson } from '../io/print-json.js'
import { streamToStdout } from '../io/stdout.js'
import { assertPageWritable, redactIfAsked } from '../../node/output/page-output.js'
import { writeReportPage } from '../io/write-page.js'
import type { Terminal } from '../../ui/text/text-table.js'

/** What each level of a path adds to its names: indentation, quotes and separators. */
const CHARACTERS_PER_LEVEL = { tree: 2, flat: 3, json: 16 }
const MAX_NAMES_SUGGESTED = 8

interface Options extends DisplayOptions {
  json?: boolean
}

interface Result extends Reported {
  /** With `--scope`, what is printed in its place. */
  match?: MatchReport
}

export async function run(patterns: string[], options: Options): Promise<number> {
  assertPageWritable(options, patterns)
  const file = redactIfAsked((await loadAsOne(patterns)).file, options)
  // First, as a reader that closes the pipe ends the process.
  const isWritten = await deliverEach(() => writeReportPage(file, options))
  const status = await printReports(file, options)
  return isWritten ? status : EXIT_FAILURE
}

/** Prints the tables or their JSON, and returns the exit status. Throws if `scope` matches nothing. */
export async function printReports(file: SpeedscopeFile, options: Options): Promise<number> {
  const results = resultsOf(file, options)
  const reports = results.map(({ report, match }) => match ?? report)
  if (options.json && options.brief) await streamToStdout([`${briefJson(results)}\n`])
  else if (options.json)
    await printLargeJson({ version: 1, recordings: reports, page: pageReport(results) })
  else await streamToStdout(textOf(results, options))
  return statusOf(reports)
}

function resultsOf(file: SpeedscopeFile, options: Options): Result[] {
  const recordings = readRecordings(file)
  const limit = new OutputLimit('list fewer levels with --depth, or open it with the view command')
  limit.allowFor(recordings)
  const onPath = (node: PathNode) => limit.addPath(printedCharacters(node, options))
  const all = recordings.map((recording) => ({
    recording,
    report: reportOnSaved(recording, options.depth, onPath),
  }))
  const reports = all.map(({ report }) => report)
  const { scope: text } = options
  if (text === undefined || reports.every(({ scopes }) => scopes.length === 0)) return all

  const found = all
    .map((each) => ({ ...each, match: findScopes(each.report, each.recording.facts?.scene, text) }))
    .filter(({ match }) => match.matches > 0)
  if (found.length === 0) throw noMatch(text, reports)
  for (const { shaders } of found.flatMap(({ match }) => match.scopes)) {
    for (const { source } of shaders?.flatMap(({ stages }) => stages) ?? []) {
      limit.addCharacters(source.length)
    }
  }
  return found
}

function noMatch(text: string, reports: Report[]): Error {
  const slowestFirst = reports
    .flatMap(({ scopes }) => scopes)
    .sort((a, b) => ownCost(b) - ownCost(a))
  const names = [...new Set(slowestFirst.map(({ path }) => path.at(-1)!))]
    .slice(0, MAX_NAMES_SUGGESTED)
    .map((name) => `'${shortened(name, 80)}'`)
  return new Error(`--scope: no scope matches '${text}'. The slowest are ${names.join(', ')}`)
}

function printedCharacters(node: PathNode, { json, flat, scope }: Options): number {
  if (json) return pathCharactersOf(node) + node.depth * CHARACTERS_PER_LEVEL.json
  if (flat || scope) return pathCharactersOf(node) + node.depth * CHARACTERS_PER_LEVEL.flat
  return Math.min(node.name.length, MAX_SHOWN_CHARACTERS) + node.depth * CHARACTERS_PER_LEVEL.tree
}

const TERMINAL: Terminal = {
  measure: stringWidth,
  allOption: '--all',
  highlight: (warning) => paint(warning, 'red'),
}

function* textOf(results: Result[], options: Options): Generator<string> {
  const parts = results[0]?.match
    ? results.map(({ report, match }) => scopeLines(match!, report, TERMINAL))
    : pagesLines(results, options, TERMINAL)
  let gap = ''
  for (const lines of parts) {
    yield gap
    for (const line of lines) yield `${line}\n`
    gap = '\n'
  }
}

function statusOf(reports: Report[]): number {
  if (reports.some(({ scopes }) => scopes.length > 0)) return 0
  complain('nothing was captured: the file has no scopes')
  return EXIT_FINDING
}
