// A profile with several contexts or runs shows one at a time, which must not hide what the others found.

import type { Report } from '../../../analysis/report-types.js'
import { sum } from '../../../model/statistics.js'
import type { RecordingView } from '../view-types.js'

const MAX_LINKS = 10

/** Gives each view the findings that it lacks. One that several runs have goes to the first of them. */
export function linkFindings(views: RecordingView[], reports: Report[]): void {
  const keys = reports.map(({ findings }, index) =>
    findings.map(({ kind, subject }) => JSON.stringify([views[index].context, kind, subject])),
  )
  const seen = new Set<string>()
  const sources = views.flatMap(({ name, findings: { items } }, recording) => {
    // A view has its report's findings first, in their order.
    const fresh = keys[recording].flatMap((key, at) =>
      seen.has(key) ? [] : { key, item: items[at] },
    )
    for (const { key } of fresh) seen.add(key)
    return fresh.length > 0 ? { recording, name, fresh } : []
  })
  views.forEach(({ findings: { elsewhere } }, index) => {
    const own = new Set(keys[index])
    for (const { recording, name, fresh } of sources) {
      const items = fresh.flatMap(({ key, item }) => (own.has(key) ? [] : item))
      const lead = items.find(({ kind }) => kind === 'leak') ?? items[0]
      if (lead && elsewhere.push({ recording, name, count: items.length, lead }) >= MAX_LINKS) break
    }
  })
}

/** The one with the most time in all, preferring a context with findings, and the run with pictures. */
export function firstRecording(views: RecordingView[]): number {
  const withFindings = new Set(
    views
      .filter(({ findings }) => findings.items.some(({ kind }) => kind !== 'unexplained'))
      .map(({ context }) => context),
  )
  const ranked = views.map(({ context, picture, frames, clocks }, index) => ({
    index,
    hasFindings: Number(withFindings.has(context)),
    hasPicture: Number(picture !== null),
    ms: clocks[0].unit === 'ms' ? sum(frames.map(({ amounts }) => amounts[0])) : -1,
  }))
  ranked.sort((a, b) => b.hasFindings - a.hasFindings || b.hasPicture - a.hasPicture || b.ms - a.ms)
  return ranked[0]?.index ?? 0
}
