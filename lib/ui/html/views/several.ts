// A profile with several contexts or runs shows one at a time, which must not hide what the others found.

import { isFix } from '../../../analysis/fixes/report-fixes.js'
import { findingKey, pageFindings, pagesOf, type Reported } from '../../../analysis/page.js'
import { sum } from '../../../model/statistics.js'
import { pageVerdict } from '../../../views/page.js'
import type { FindingView, RecordingView } from '../view-types.js'
import { unlinkedFinding } from './findings.js'
import { shown } from './words.js'

const OF_NO_CONTEXT = ['unexplained', 'in-scope', 'abandoned-context', 'browser']

/** Gives each view the page's verdict, and the page's whole list of findings in place of its own. */
export function addPage(views: RecordingView[], all: Reported[]): void {
  const found = pageFindings(all)
  for (const contexts of pagesOf(all).filter(({ length }) => length > 1)) {
    const verdict = pageVerdict(contexts)
    for (const each of verdict ? contexts : [])
      views[all.indexOf(each)].summary.sentences.push(`The page as a whole. ${verdict}.`)
  }
  views.forEach(({ findings }, index) => {
    const own = all[index].report.findings
    // The view's items begin with these, in this order.
    const listed = own.filter((finding) => !isFix(finding))
    const placeByKey = new Map(listed.map((finding, at) => [findingKey(finding, all[index]), at]))
    const ownKeys = new Set(own.map((finding) => findingKey(finding, all[index])))
    const used = new Set<number | undefined>()
    const items = found.flatMap(({ finding, source }): FindingView | [] => {
      const key = findingKey(finding, source)
      used.add(placeByKey.get(key))
      if (!source) return unlinkedFinding(finding)
      if (ownKeys.has(key)) return findings.items[placeByKey.get(key) ?? -1] ?? []
      const elsewhere = { recording: all.indexOf(source), name: shown(source.report.name) }
      return { ...unlinkedFinding(finding), elsewhere }
    })
    findings.items = [...items, ...findings.items.filter((_, at) => !used.has(at))]
  })
}

/** The one with the most time in all, preferring a context with findings, and the run with pictures. */
export function firstRecording(views: RecordingView[]): number {
  const withFindings = new Set(
    views
      .filter(
        ({ findings, fixes }) =>
          fixes.length > 0 ||
          findings.items.some(({ kind, elsewhere }) => !elsewhere && !OF_NO_CONTEXT.includes(kind)),
      )
      .map(({ context }) => context),
  )
  const ranked = views.map(({ context, picture, frames, clocks, isAbandoned }, index) => ({
    index,
    isShown: Number(!isAbandoned),
    hasFindings: Number(withFindings.has(context)),
    hasPicture: Number(picture !== null),
    ms: clocks[0].unit === 'ms' ? sum(frames.map(({ amounts }) => amounts[0])) : -1,
  }))
  ranked.sort(
    (a, b) =>
      b.isShown - a.isShown ||
      b.hasFindings - a.hasFindings ||
      b.hasPicture - a.hasPicture ||
      b.ms - a.ms,
  )
  return ranked[0]?.index ?? 0
}
