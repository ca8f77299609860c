// What `--brief --json` prints of a report: the verdict and what to change.

import { isAbandoned, pageFindings, type Reported } from '../analysis/page.js'
import type { Finding, Report } from '../analysis/report-types.js'
import type { Stack } from '../model/stack.js'
import { formatCodeLine } from './scope-info-text.js'
import { entriesOf } from './report-entries.js'
import { slowestScopes } from './slowest-scopes.js'
import { shortened } from './terminal-text.js'

/** Of the JSON of all the reports, without indentation. */
const MAX_BYTES = 4000
const MAX_TEXT_CHARACTERS = 240
const MAX_SLOWEST = 3
const MAX_OF_PAGE = 2

/** It drops the last findings until all fits. `omitted` counts those, and any whole reports. */
export function briefJson(all: Reported[]): string {
  const kept = all.filter((each) => !isAbandoned(each) || all.length === 1)
  const recordings = kept.map(({ report }) => briefOf(report))
  const ofPage = pageFindings(all).flatMap(({ finding, source }) =>
    source ? [] : briefFinding(finding),
  )
  const page = { findings: ofPage.slice(0, MAX_OF_PAGE) }
  const omitted = {
    findings: ofPage.length - page.findings.length,
    recordings: all.length - kept.length,
  }
  for (;;) {
    const json = JSON.stringify({ version: 1, page, recordings, omitted }, rounded)
    if (new TextEncoder().encode(json).length <= MAX_BYTES) return json
    const longest = recordings.reduce((a, b) => (b.findings.length >= a.findings.length ? b : a))
    if (longest.findings.length > 1 || (recordings.length === 1 && longest.findings.length > 0)) {
      longest.findings.pop()
      omitted.findings++
    } else {
      recordings.pop()
      omitted.recordings++
    }
  }
}

function briefOf(report: Report) {
  const { name, bound, pace, why, search, errors, script } = report
  const plan = why?.plan
  const isInPlan = (finding: Finding) => plan?.steps.includes(finding) ?? false
  const findings = [...(plan?.steps ?? []), ...report.findings.filter((each) => !isInPlan(each))]
  const slowest = slowestScopes(report, entriesOf(report)).slice(0, MAX_SLOWEST)
  return {
    name: short(name),
    bound,
    gpuMs: pace?.gpuMs ?? null,
    cpuMs: pace?.cpuMs ?? null,
    intervalMs: pace?.intervalMs ?? null,
    error: errors[0] ? short(errors[0].message) : null,
    plan: plan
      ? {
          steps: plan.steps.length,
          frameMs: search!.frameMs,
          saved: plan.saved,
          picture: plan.picture,
        }
      : null,
    findings: findings.map(briefFinding),
    script:
      pace?.limit === 'cpu'
        ? (script
            ?.slice(0, MAX_SLOWEST)
            .map(({ name, ms, stack }) => ({ name: short(name), ms, at: lineOf(stack) })) ?? null)
        : null,
    slowest: slowest.map(({ entry, share, places: [place] }) => ({
      path: short(entry.scope.path.join(' > ')),
      share,
      place: place ? short(place) : null,
    })),
  }
}

function briefFinding({ kind, message, advice, ms, bytes, stack, picture }: Finding) {
  return {
    kind,
    message: short(message),
    advice: short(advice),
    ms,
    bytes,
    at: lineOf(stack),
    picture: picture?.verdict ?? null,
  }
}

function lineOf([frame]: Stack): string | null {
  return frame ? short(formatCodeLine(frame)) : null
}

function short(text: string): string {
  return shortened(text, MAX_TEXT_CHARACTERS)
}

function rounded(_: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isInteger(value)
    ? Number(value.toPrecision(3))
    : value
}
