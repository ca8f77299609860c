// A profile with several contexts or runs shows one at a time, which must not hide what the others found.

import { isFix } from '../../../analysis/fixes/report-fixes.js'
import type { Report } from '../../../analysis/report-types.js'
import { sum } from '../../../model/statistics.js'
import { fixGroups } from '../../../views/fixes.js'
import type { FindingView, RecordingView } from '../view-types.js'

const MAX_LINKS = 10

/** Gives each view the findings that it lacks. One that several runs have goes to the first of them. */
export function linkFindings(views: RecordingView[], reports: Report[]): void {
  // In the order of each view's fixes and findings.
  const keys = reports.map((report, index) => {
    const fixes = fixGroups(report).flatMap((group) => group.fixes.map(({ finding }) => finding))
    const all = [...fixes, ...report.findings.filter((finding) => !isFix(finding))]
    return all.map(({ kind, subject }) => JSON.stringify([views[index].context, kind, subject]))
  })
  const seen = new Set<string>()
  const sources = views.flatMap(({ name, fixes, findings }, recording) => {
    const saving = fixes.flatMap((group) =>
      group.fixes.map((fix) => ({ ...fix, when: 'to be saved', frames: [] })),
    )
    const items: FindingView[] = [...saving, ...findings.items]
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
      .filter(
        ({ findings, fixes }) =>
          fixes.length > 0 || findings.items.some(({ kind }) => kind !== 'unexplained'),
      )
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
