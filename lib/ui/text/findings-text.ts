// The part of a report that says which draws fail, which frames were slow and why, and what leaks.

import { isFix } from '../../analysis/fixes/report-fixes.js'
import type { Finding, Report, SlowFrames } from '../../analysis/report-types.js'
import { printable, shortened } from '../../views/terminal-text.js'
import { LINE_CELLS, wrapped, type MeasureText } from './text-table.js'
import { isFromExperiment } from '../../views/why-summary.js'
import {
  UNEXPLAINED_LOADING,
  loadSentence,
  slowFramesSentence,
  findingView,
  unexplainedFrames,
  formatTime,
} from '../../views/findings.js'

const MAX_MESSAGE_CHARACTERS = 400
const AMOUNT_CELLS = 8

interface Item {
  ms: number
  /** By default, its time. */
  amount?: string
  isFailure?: boolean
  paragraphs: string[]
}

/** Each section shows at most so many. */
export function findingsLines(
  { findings, slowFrames, load, frames, outliers }: Report,
  most: number,
  measure: MeasureText,
): string[] {
  const failed = findings.filter(({ kind }) => kind === 'failed-draws')
  const measured = findings.filter(
    (each) => !failed.includes(each) && !isFromExperiment(each) && !isFix(each),
  )
  const itemsOf = (when: Finding['when']) =>
    measured.filter((each) => each.when === when).map(itemOf)
  const sections: [title: string, Item[]][] = []
  if (failed.length > 0)
    sections.push(['The browser rejects these draws, so they only seem cheap.', failed.map(itemOf)])
  if (load) {
    const rest = { ms: load.unexplainedMs, paragraphs: [UNEXPLAINED_LOADING] }
    sections.push([loadSentence(load), [...itemsOf('loading'), rest]])
  }
  if (slowFrames?.count) {
    const title = slowFramesSentence(slowFrames, frames + outliers)
    const items = [...itemsOf('slow frames'), ...unexplained(slowFrames)]
    const remark = itemsOf('every frame').length > 0 ? ' See below.' : ' No one thing stands out.'
    sections.push([items.length > 0 ? title : title + remark, items])
  }
  if (itemsOf('every frame').length > 0)
    sections.push(['The typical frame loses time to this.', itemsOf('every frame')])
  if (itemsOf('growing').length > 0) sections.push(['This looks like a leak.', itemsOf('growing')])

  return sections.flatMap(([title, items], index) => {
    const shown = items.sort((a, b) => b.ms - a.ms).slice(0, most)
    const more = items.length - shown.length
    const size = items[most]?.isFailure
      ? ''
      : more && `, of ${amountOf(items[most]) || 'that'} or less`
    return [
      ...(index > 0 ? [''] : []),
      title,
      ...shown.flatMap((item) => itemLines(item, measure)),
      ...(more > 0 ? [`${' '.repeat(AMOUNT_CELLS)}  and ${more} more${size}`] : []),
    ]
  })
}

function itemOf(finding: Finding): Item {
  const { amount, message, advice, places } = findingView(finding)
  const place = places.length > 0 ? [`at ${places.join(', called from ')}`] : []
  return {
    ms: finding.ms ?? 0,
    amount,
    isFailure: finding.kind === 'failed-draws',
    paragraphs: [shortened(message, MAX_MESSAGE_CHARACTERS), ...place, advice],
  }
}

function unexplained(slowFrames: SlowFrames): Item[] {
  const [first, ...others] = unexplainedFrames(slowFrames)
  if (!first) return []
  const where = `frame ${first.number}${others.length > 0 ? ` and ${others.length} more` : ''}`
  return [{ ms: first.unexplainedMs, paragraphs: [`unexplained (${where})`] }]
}

function amountOf({ ms, amount }: Item): string {
  return amount ?? formatTime(ms)
}

function itemLines(item: Item, measure: MeasureText): string[] {
  return item.paragraphs
    .flatMap((text) =>
      wrapped(printable(text).split(' '), '', LINE_CELLS - AMOUNT_CELLS - 2, measure),
    )
    .map((line, index) => `${(index === 0 ? amountOf(item) : '').padStart(AMOUNT_CELLS)}  ${line}`)
}
