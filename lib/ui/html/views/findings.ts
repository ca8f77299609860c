// A recording's findings, slowest first, and what its experiments would save.

import { quotedPath } from '../../../analysis/findings/failed-draws.js'
import { isFix } from '../../../analysis/fixes/report-fixes.js'
import type { Finding, Report } from '../../../analysis/report-types.js'
import { formatEstimate } from '../../../analysis/why/words.js'
import { summarizeWhy } from '../../../views/why-summary.js'
import type { Estimate } from '../../../model/why.js'
import type { ExperimentsView, FindingsView, FindingView, Saving } from '../view-types.js'
import type { ScopeIndex } from './scope-index.js'
import { capitalized, shown } from './words.js'
import {
  unexplainedFrames,
  withinWords,
  UNEXPLAINED_LOADING,
  loadSentence,
  slowFramesSentence,
  findingView,
  formatTime,
} from '../../../views/findings.js'

/** What a finding's amount is of. */
const WHEN: Record<Finding['when'], string> = {
  'slow frames': 'in a slow frame',
  'every frame': 'in every frame',
  'some frames': 'in some frames',
  loading: 'while loading',
  growing: 'and growing',
}

export function findingsView(report: Report, index: ScopeIndex): FindingsView {
  const { findings, slowFrames, load, frames, outliers } = report
  const [worst, ...others] = slowFrames ? unexplainedFrames(slowFrames) : []
  const items = findings.flatMap((finding) => (isFix(finding) ? [] : linkedFinding(finding, index)))
  if (load) items.push(unexplained(load.unexplainedMs, UNEXPLAINED_LOADING, 'loading', []))
  if (worst) {
    const numbers = [worst, ...others].map(({ number }) => number)
    const within = withinWords(worst.within)
    const words = shown(within ?? 'time that nothing measured explains')
    const item = unexplained(worst.unexplainedMs, words, 'slow frames', numbers)
    items.push(within ? { ...item, kind: 'in-scope' } : item)
  }
  const lead = [
    load && loadSentence(load),
    slowFrames?.count && slowFramesSentence(slowFrames, frames + outliers),
    slowFrames?.count === 0 &&
      `None of the ${frames + outliers} frames was much slower than usual.`,
  ]
  return {
    lead: lead.filter((sentence) => typeof sentence === 'string'),
    items,
  }
}

export function unlinkedFinding(finding: Finding): FindingView {
  const { amount, message, advice, places, placeLink } = findingView(finding)
  return {
    kind: finding.kind,
    amount,
    when: isFix(finding) ? 'to be saved' : WHEN[finding.when],
    message: shown(capitalized(message)),
    advice: shown(advice),
    places: places.map(shown),
    placeLink,
    frames: [],
    scope: null,
  }
}

function linkedFinding(finding: Finding, index: ScopeIndex): FindingView {
  const { kind, subject, ms, frames, message } = finding
  const scope = index.entries.findIndex(
    ({ scope: { why, path } }) =>
      path.at(-1) === subject &&
      (kind === 'scope'
        ? why?.savedMs === ms
        : kind === 'failed-draws' && message.includes(quotedPath(path))),
  )
  return { ...unlinkedFinding(finding), frames, scope: scope < 0 ? null : scope }
}

function unexplained(
  ms: number,
  words: string,
  when: Finding['when'],
  frames: number[],
): FindingView {
  const [amount, message] = [formatTime(ms), capitalized(words)]
  return {
    kind: 'unexplained',
    amount,
    when: WHEN[when],
    message,
    advice: null,
    places: [],
    frames,
    scope: null,
  }
}

export function experimentsView(report: Report, index: ScopeIndex): ExperimentsView | null {
  if (!report.why) return null
  const { lead, heading, items, remarks } = summarizeWhy(report, report.why)
  return {
    lead: items.length > 0 ? [...lead, `${heading}.`] : [],
    savings: items.map(({ change, saved, scope }) =>
      savingView(change, saved, scope ? index.at(scope.path) : null),
    ),
    remarks: remarks.map(shown),
  }
}

export function savingView(label: string, saved: Estimate, scope: number | null = null): Saving {
  const [low, high] = saved.interval
  const words = formatEstimate(saved) + (low <= 0 && high >= 0 ? ', within the noise' : '')
  return { label: shown(capitalized(label)), ...saved, words, scope }
}
