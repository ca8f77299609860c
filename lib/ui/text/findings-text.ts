// The part of a report that says which draws fail, which frames were slow and why, and what leaks.

import { isFix } from '../../analysis/fixes/report-fixes.js'
import type { Finding, Report, SlowFrames } from '../../analysis/report-types.js'
import { pictureWords } from '../../views/fixes.js'
import { printable, shortened } from '../../views/terminal-text.js'
import { LINE_CELLS, wrapped, type MeasureText } from './text-table.js'
import { isFromExperiment } from '../../views/why-summary.js'
import {
  UNEXPLAINED_LOADING,
  loadSentence,
  slowFramesSentence,
  findingView,
  unexplainedFrames,
  withinWords,
  formatTime,
} from '../../views/findings.js'

const MAX_MESSAGE_CHARACTERS = 400
const AMOUNT_CELLS = 8

interface Item {
  ms: number
  /** By default, its time. */
  amount?: string
  paragraphs: string[]
}

/** Each section shows at most so many. They go by their first findings, and slow frames that nothing explains come last. */
export function findingsLines(report: Report, most: number, measure: MeasureText): string[] {
  const { findings, slowFrames, load, frames, outliers } = report
  const measured = findings.filter((each) => !isFromExperiment(each) && !isFix(each))
  const sectionOf = ({ kind, when }: Finding) => (kind === 'failed-draws' ? kind : when)
  const itemsOf = (section: string) =>
    measured.filter((each) => sectionOf(each) === section).map(itemOf)
  const slow = [...itemsOf('slow frames'), ...(slowFrames ? unexplained(slowFrames) : [])]
  const rest = load ? [{ ms: load.unexplainedMs, paragraphs: [UNEXPLAINED_LOADING] }] : []
  const sections: Record<string, [title: string | null, Item[]]> = {
    'failed-draws': [
      'The browser rejects these draws, so they only seem cheap.',
      itemsOf('failed-draws'),
    ],
    loading: [
      load ? loadSentence(load) : 'While the page loaded, this held it up.',
      [...itemsOf('loading'), ...rest],
    ],
    'slow frames': [
      slow.length > 0 ? slowFramesSentence(slowFrames!, frames + outliers) : null,
      slow,
    ],
    'every frame': ['The typical frame loses time to this.', itemsOf('every frame')],
    growing: ['This looks like a leak.', itemsOf('growing')],
  }
  const order = new Set([...(load ? ['loading'] : []), ...measured.map(sectionOf), 'slow frames'])
  return [...order]
    .flatMap((name) => {
      const [title, items] = sections[name] ?? []
      return title ? ['', title, ...listLines(items, most, measure)] : []
    })
    .slice(1)
}

/** Any findings, as they are ranked. `tagOf` gives what is to be said ahead of one. */
export function rankedLines(
  findings: Finding[],
  most: number,
  measure: MeasureText,
  tagOf: (finding: Finding) => string | null = () => null,
): string[] {
  const items = findings.map((finding) => {
    const {
      paragraphs: [message, ...others],
      ...item
    } = itemOf(finding)
    const [tag, picture] = [tagOf(finding), finding.picture && pictureWords(finding.picture)]
    return {
      ...item,
      paragraphs: [
        `${tag ? `${tag}: ` : ''}${finding.when === 'loading' ? 'while loading, ' : ''}${message}${picture ? ` (${picture})` : ''}`,
        ...others,
      ],
    }
  })
  return listLines(items, most, measure)
}

function listLines(items: Item[], most: number, measure: MeasureText): string[] {
  const more = items.length - most
  return [
    ...items.slice(0, most).flatMap((item) => itemLines(item, measure)),
    ...(more > 0 ? [`${' '.repeat(AMOUNT_CELLS)}  and ${more} more`] : []),
  ]
}

function itemOf(finding: Finding): Item {
  const { amount, message, advice, places, placeLink } = findingView(finding)
  const place = places.length > 0 ? [`at ${places.join(`, ${placeLink} `)}`] : []
  return {
    ms: finding.ms ?? 0,
    amount,
    paragraphs: [shortened(message, MAX_MESSAGE_CHARACTERS), ...place, advice],
  }
}

function unexplained(slowFrames: SlowFrames): Item[] {
  const [first, ...others] = unexplainedFrames(slowFrames)
  if (!first) return []
  const where = `frame ${first.number}${others.length > 0 ? ` and ${others.length} more` : ''}`
  return [
    {
      ms: first.unexplainedMs,
      paragraphs: [`${withinWords(first.within) ?? 'unexplained'} (${where})`],
    },
  ]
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
