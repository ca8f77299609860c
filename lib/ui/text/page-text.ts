// Writes all the recordings of a file. A page's contexts get one verdict and one list of findings.

import { isAbandoned, pageFindings, pagesOf, type Reported } from '../../analysis/page.js'
import { machineSentence } from '../../views/findings.js'
import { busiestFirst, contextOf, contextWords, pageVerdict } from '../../views/page.js'
import { printable } from '../../views/terminal-text.js'
import { rankedLines } from './findings-text.js'
import {
  briefLines,
  MOST_SHOWN,
  paragraphs,
  reportLines,
  type FormatOptions,
} from './report-text.js'
import { summaryLines } from './summary-text.js'
import type { Terminal } from './text-table.js'

const MAX_DETAILED_CONTEXTS = 3
const MAX_LISTED_CONTEXTS = 12

export interface PageOptions extends FormatOptions {
  brief?: boolean
}

/** A paragraph at a time, as a report can be long. */
export function* pagesLines(
  all: Reported[],
  options: PageOptions,
  terminal: Terminal,
): Generator<string[]> {
  const ofNone = pageFindings(all).flatMap(({ finding, source }) =>
    !source && finding.kind === 'browser' ? finding : [],
  )
  if (ofNone.length > 0)
    yield ['Change this first.', ...rankedLines(ofNone, Infinity, terminal.measure)]
  for (const contexts of pagesOf(all)) {
    const [{ report }] = contexts
    if (contexts.length > 1) yield* contextsLines(contexts, options, terminal)
    else yield options.brief ? briefLines(report, terminal) : reportLines(report, options, terminal)
  }
}

function* contextsLines(
  unsorted: Reported[],
  options: PageOptions,
  terminal: Terminal,
): Generator<string[]> {
  const { all, brief } = options
  const contexts = busiestFirst(unsorted)
  const found = pageFindings(contexts).filter(
    ({ finding, source }) => source || finding.kind !== 'browser',
  )
  const tags = new Map(found.map((each) => [each.finding, contextOf(each)]))
  const most = all ? Infinity : brief ? MOST_SHOWN.brief : MOST_SHOWN.usual
  const rows = contexts.slice(0, all ? Infinity : MAX_LISTED_CONTEXTS).map(contextWords)
  const amountCells = Math.max(...rows.map(({ amount }) => amount.length))
  const verdict = pageVerdict(contexts)
  const reports = contexts.map(({ report }) => report)
  // Without its name, which leads.
  const warnings = reports.flatMap((report) =>
    summaryLines({ ...report, pace: null, undisturbed: null }, terminal.highlight).slice(1),
  )
  yield paragraphs([
    [
      `The page has ${contexts.length} contexts`,
      ...(brief ? new Set(warnings) : []),
      ...(verdict ? [`Verdict   ${verdict}`] : []),
    ],
    found.length > 0
      ? [
          'Findings, costliest first',
          ...rankedLines([...tags.keys()], most, terminal.measure, (finding) => tags.get(finding)!),
        ]
      : [],
    [
      'GPU time in the average frame',
      ...rows.map(({ label, amount, facts }) =>
        printable(`  ${amount.padStart(amountCells)}  ${label}: ${facts}`),
      ),
      ...(contexts.length > rows.length ? [`  and ${contexts.length - rows.length} more`] : []),
    ],
  ])
  const detailed = all
    ? contexts
    : contexts.filter((each) => !isAbandoned(each)).slice(0, brief ? 0 : MAX_DETAILED_CONTEXTS)
  for (const { report } of unsorted.filter((each) => detailed.includes(each)))
    yield reportLines(report, options, terminal, true)
  const left = contexts.length - detailed.length
  if (left > 0 && !brief)
    yield [
      `Left out: the scopes of ${left} context${left > 1 ? 's' : ''}; ${terminal.allOption} shows them.`,
    ]
  const machine = machineSentence(reports)
  if (machine) yield [machine]
}
