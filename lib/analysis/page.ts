// The page as a whole: all its recordings' findings in one list, and its contexts' load added up.

import type { Recording } from '../model/recording.js'
import { sum } from '../model/statistics.js'
import { findLimit } from './bottleneck.js'
import { abandonedFinding } from './findings/abandoned.js'
import { softwareFinding } from './findings/browser.js'
import { ranked } from './findings/ranking.js'
import { settingOf } from './findings/rules/rule.js'
import type { Finding, Pace, PageReport, Report } from './report-types.js'

/** These are of a thread or of the whole page, and so the same in each context that has them. */
const OF_THREAD: Finding['kind'][] = ['script', 'garbage-collection', 'browser']

export interface Reported {
  recording: Recording
  report: Report
}

export interface PageFinding {
  finding: Finding
  /** The one that has most of it. Null if it is of several together, or of none. */
  source: Reported | null
}

/** In runs: each has the contexts that one page had at one time. */
export function pagesOf<Each extends Reported>(all: Each[]): Each[][] {
  const pages: Each[][] = []
  const contextOf = ({ recording: { facts } }: Reported) =>
    facts?.tookTurns ? undefined : facts?.context
  for (const each of all) {
    const labels = pages.at(-1)?.map(contextOf) ?? [undefined]
    if (!contextOf(each) || !labels[0] || labels.includes(contextOf(each))) pages.push([])
    pages.at(-1)!.push(each)
  }
  return pages
}

export function isAbandoned({ recording }: Reported): boolean {
  return recording.facts?.isAbandoned === true
}

export function pageReport(all: Reported[]): PageReport {
  return { findings: pageFindings(all).map(({ finding }) => finding) }
}

export function pageFindings(all: Reported[]): PageFinding[] {
  const byKey = new Map<string, PageFinding>()
  const add = (finding: Finding, source: Reported | null) => {
    const key = findingKey(finding, source)
    const costOf = ({ ms, bytes }: Finding) => ms ?? bytes ?? 0
    if (!byKey.has(key) || costOf(finding) > costOf(byKey.get(key)!.finding))
      byKey.set(key, { finding, source })
  }
  for (const page of pagesOf(all)) {
    // Nothing else is worth changing in a context that should not be there.
    const abandoned = new Map<string, Reported[]>()
    for (const each of page) {
      const line = JSON.stringify(each.recording.facts?.scene?.contextAt?.[0])
      if (isAbandoned(each)) abandoned.set(line, [...(abandoned.get(line) ?? []), each])
      else for (const finding of each.report.findings) add(finding, each)
    }
    for (const alike of abandoned.values())
      add(
        abandonedFinding(
          alike.map(({ report }) => report),
          settingOf(alike[0].recording),
        ),
        null,
      )
  }
  const found = new Map([...byKey.values()].map((each) => [each.finding, each]))
  const frames = all.reduce((most, { report }) => Math.max(most, report.frames), 0)
  const fallback = all.find(({ recording }) => recording.facts?.isSoftwareFallback)
  return [
    ...(fallback ? [{ finding: softwareFinding(fallback.report.renderer!), source: null }] : []),
    ...ranked([...found.keys()], frames).map((finding) => found.get(finding)!),
  ]
}

/** The same for one thing in each run, and in each context of its thread. */
export function findingKey(finding: Finding, source: Reported | null): string {
  const {
    kind,
    subject,
    when,
    stack: [at],
  } = finding
  const context =
    isOfThread(finding, source) || kind === 'abandoned-context'
      ? null
      : source?.recording.facts?.context
  // One material may be drawn in several passes, and only one run has experiments.
  const name = kind === 'scope' ? finding.message : subject
  return JSON.stringify([context, kind, name, when, at?.file, at?.line])
}

export function isOfThread({ kind, stack }: Finding, source: Reported | null): boolean {
  const growths = source?.recording.facts?.heap?.growths ?? []
  return OF_THREAD.includes(kind) || growths.some((growth) => growth.stack === stack)
}

/** Of contexts that share a GPU. The CPU's time in a frame is that of a whole tick, which they share too. */
export function pagePace(reports: Report[]): Pace | null {
  const paces = reports.flatMap(({ pace }) => (pace && pace.limit !== 'page' ? pace : []))
  const fastest = paces.toSorted((a, b) => a.intervalMs - b.intervalMs)[0]
  if (!fastest) return null
  const busiest = paces.toSorted((a, b) => b.cpuMs - a.cpuMs)[0]
  const gpuMs = sum(paces.map((pace) => (pace.gpuMs * fastest.intervalMs) / pace.intervalMs))
  const load = {
    ...busiest,
    intervalMs: fastest.intervalMs,
    gpuMs: Math.min(gpuMs, Math.max(fastest.intervalMs, fastest.gpuMs)),
  }
  return { ...load, limit: busiest.limit === 'cpu' ? 'cpu' : findLimit(load) }
}
