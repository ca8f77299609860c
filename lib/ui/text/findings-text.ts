// The part of a report that says which draws fail, which frames were slow and why, and what leaks.

import { formatNs } from '../../analysis/findings/rules/rule.js'
import type { Finding, Report, SlowFrames } from '../../analysis/report-types.js'
import { formatBytes } from '../../model/bytes.js'
import { NS_PER_MS } from '../../model/recording.js'
import { formatCodeLine } from '../../views/scope-info-text.js'
import { printable, shortened } from '../../views/terminal-text.js'
import { LINE_CELLS, wrapped, type MeasureText } from './text-table.js'
import { isFromExperiment } from './why-text.js'

const MAX_SHOWN = 6
const MAX_MESSAGE_CHARACTERS = 400
const LEAST_UNEXPLAINED = { ms: 15, share: 0.25 }
const AMOUNT_CELLS = 8
const FAILED = 'failed'

export const UNEXPLAINED_LOADING = "unexplained: the network, the browser's own work, and waiting"

interface Item {
  ms: number
  /** In place of its time. */
  amount?: string
  paragraphs: string[]
}

/** With `all`, no finding is left out. */
export function findingsLines(
  { findings, slowFrames, load, frames, outliers }: Report,
  all: boolean,
  measure: MeasureText,
): string[] {
  const failed = findings.filter(({ kind }) => kind === 'failed-draws')
  const measured = findings.filter((each) => !failed.includes(each) && !isFromExperiment(each))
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
    const shown = items.sort((a, b) => b.ms - a.ms).slice(0, all ? Infinity : MAX_SHOWN)
    const more = items.length - shown.length
    const size =
      items[MAX_SHOWN]?.amount === FAILED
        ? ''
        : more && `, of ${amountOf(items[MAX_SHOWN]) || 'that'} or less`
    return [
      ...(index > 0 ? [''] : []),
      title,
      ...shown.flatMap((item) => itemLines(item, measure)),
      ...(more > 0 ? [`${' '.repeat(AMOUNT_CELLS)}  and ${more} more${size}`] : []),
    ]
  })
}

export function loadSentence({ firstFrameMs }: NonNullable<Report['load']>): string {
  return `The first frame was done ${time(firstFrameMs)} after the navigation.`
}

export function slowFramesSentence({ count, worst, usualMs }: SlowFrames, frames: number): string {
  return (
    `${count} of ${frames} frames ${count > 1 ? 'were slow; the worst' : 'was slow; it'} ` +
    `took ${time(worst[0].ms)}, where ${time(usualMs)} is usual.`
  )
}

/** The slow frames with enough time that nothing explains to be worth a word, most first. */
export function unexplainedFrames({ worst, usualMs }: SlowFrames): SlowFrames['worst'] {
  return worst
    .filter(
      ({ ms, unexplainedMs }) =>
        unexplainedMs >= Math.max(LEAST_UNEXPLAINED.ms, (ms - usualMs) * LEAST_UNEXPLAINED.share),
    )
    .sort((a, b) => b.unexplainedMs - a.unexplainedMs)
}

/** What stands in place of a finding's time, where it has none. */
export function untimedAmount({ kind, bytes }: Pick<Finding, 'kind' | 'bytes'>): string {
  return kind === 'failed-draws' ? FAILED : bytes ? `+${formatBytes(bytes)}` : ''
}

function itemOf({ kind, ms, bytes, message, advice, stack }: Finding): Item {
  const [line, caller] = [...new Set(stack.map(formatCodeLine))]
  const place = line ? [`at ${line}${caller ? `, called from ${caller}` : ''}`] : []
  const amount = ms !== null ? undefined : untimedAmount({ kind, bytes })
  return {
    ms: ms ?? 0,
    amount,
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
  return amount ?? time(ms)
}

function itemLines(item: Item, measure: MeasureText): string[] {
  return item.paragraphs
    .flatMap((text) =>
      wrapped(printable(text).split(' '), '', LINE_CELLS - AMOUNT_CELLS - 2, measure),
    )
    .map((line, index) => `${(index === 0 ? amountOf(item) : '').padStart(AMOUNT_CELLS)}  ${line}`)
}

function time(ms: number): string {
  return formatNs(ms * NS_PER_MS)
}
