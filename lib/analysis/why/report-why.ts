// Adds what the experiments of `why` found to a report: to its scopes, and as findings.

import { MAX_STACK_FRAMES, type Stack } from '../../model/stack.js'
import type { Fix } from '../../model/fixes.js'
import type { Recording } from '../../model/recording.js'
import type { Estimate, ScopeWhy, Why } from '../../model/why.js'
import { ranked } from '../findings/ranking.js'
import { type Setting, settingOf } from '../findings/rules/rule.js'
import { lowerRatioAdvice, NO_SAMPLES } from '../fixes/advice.js'
import type { Finding, Report, ScopeReport } from '../report-types.js'
import { SAVING_AGREEMENT, SAVING_WORTH_FINDING } from '../thresholds.js'
import { frameGpuMsOf, isInEveryFrame, ownMsOf } from './own-time.js'
import { leadOf, reportShader } from './report-shader.js'
import { adviceFor, causeWords, formatAmount, formatEstimate, scopeWords } from './words.js'

/** Two shares of the frame are alike if they differ by no more than this much of the larger. */
const LIKE_SHARES = 0.2
const FRAMES_DIFFER = "The machine's speed changed, or the timer is off for the whole frame."

export const PAGE_TRADES = [
  { kind: 'resolution', subject: 'pixel ratio' },
  { kind: 'antialiasing', subject: 'antialiasing' },
] as const

export function withWhy(report: Report, recording: Recording): Report {
  const why = recording.facts?.why
  if (!why) return report
  const setting = settingOf(recording)
  const byPath = new Map(why.scopes.map((each) => [JSON.stringify(each.path), each]))
  const findings = pageFindings(why, recording.facts!.fixes?.items ?? [], setting)
  const scopes = report.scopes.map((scope) => {
    const found = byPath.get(JSON.stringify(scope.path))
    if (!found) return scope
    const share = `only in ${Math.max(Math.round(scope.presence * 100), 1)}% of frames; `
    const lead = found.shader && leadOf(found.shader)
    const message =
      (isInEveryFrame(scope) ? '' : share) +
      causeWords(found, scope, setting) +
      (lead ? `; ${lead.words}` : '')
    const isOfShader = [null, 'shader', found.shader?.stage === 'vertex' && 'geometry'].includes(
      found.cause,
    )
    const advice = [!(lead && isOfShader) && adviceFor(found, scope, setting), lead?.advice]
      .filter(Boolean)
      .join(' ')
    const shaderAt =
      found.cause === 'shader' && scope.shaderAt ? [{ ...scope.shaderAt, function: null }] : []
    if (isWorthFinding(found.saved, why)) {
      const subject = scope.path.at(-1)!
      const hasNamesake = why.scopes.some((each) => each !== found && each.path.at(-1) === subject)
      const stack = slowestMaterialAt(found, scope) ?? scope.madeAt ?? scope.stack ?? []
      const inShader = (lead?.stack.length ? lead.stack : shaderAt).slice(0, MAX_STACK_FRAMES / 2)
      findings.push({
        ...savingFinding({ kind: 'scope', subject }, found.saved, advice),
        when: isInEveryFrame(scope) ? 'every frame' : 'some frames',
        message: `leaving out "${hasNamesake ? scopeWords(scope) : subject}" would save ${formatEstimate(found.saved)}; ${message}`,
        stack: [...inShader, ...stack].slice(0, MAX_STACK_FRAMES),
        ...(inShader.length > 0 && { shaderLines: inShader.length }),
      })
    }
    return { ...scope, why: reportScope(found, scope, { message, advice }, report, why) }
  })
  const { frameMs, cpuMs, isCpuBound, resolution = null, antialiasing = null, notes } = why
  return {
    ...report,
    why: { frameMs, cpuMs, isCpuBound, resolution, antialiasing, plan: null, notes },
    findings: ranked([...report.findings, ...findings], report.frames),
    scopes,
  }
}

/** In a WebGPU pass, that of the material whose saving is most of the pass's. */
function slowestMaterialAt({ saved, materials }: ScopeWhy, scope: ScopeReport): Stack | undefined {
  const slowest = materials?.find((material) => material.saved.interval[0] > saved.ms / 2)
  const line = slowest && scope.materialsAt?.[scope.materials!.indexOf(slowest.name)]
  return line ? [{ ...line, function: null }] : undefined
}

function reportScope(
  found: ScopeWhy,
  scope: ScopeReport,
  { message, advice }: { message: string; advice: string },
  report: Report,
  why: Why,
): ScopeReport['why'] {
  const { cause, saved, parts, rounds, coverage, materials } = found
  return {
    cause,
    savedMs: saved.ms,
    interval: saved.interval,
    rounds,
    parts,
    pixels: coverage?.pixels ?? null,
    layers: coverage?.layers ?? null,
    materials:
      materials?.map(({ name, cause, saved: { ms, interval } }) => ({
        name,
        cause,
        savedMs: ms,
        interval,
      })) ?? null,
    ...reportShader(found.shader),
    message,
    advice: isWorthFinding(saved, why) ? advice : null,
    // With a split by replay, it has no time of the timer's to disagree with.
    disagreement:
      report.split === 'replay'
        ? null
        : disagreementWords(saved, ownMsOf(scope), frameGpuMsOf(report), why),
  }
}

/** `timedFrameMs` is the whole frame's time by the timer. */
function disagreementWords(saved: Estimate, ownMs: number, timedFrameMs: number, why: Why) {
  const [low, high] = saved.interval
  const agrees = (ms: number) => {
    const slackMs = ms * SAVING_AGREEMENT.share + why.frameMs * SAVING_AGREEMENT.frameShare
    return ms >= low - slackMs && ms <= high + slackMs
  }
  if (agrees(ownMs)) return null
  const timed = `The timer gave it ${formatAmount(ownMs)} ms`
  // Many timers run on while the GPU waits for commands, which it never does in a replay.
  const unexplainedMs = timedFrameMs - why.frameMs
  if (ownMs > high && unexplainedMs > timedFrameMs * LIKE_SHARES && why.cpuMs > unexplainedMs / 2)
    return `${timed}, which includes waiting for the page's script.`
  const [timedShare, savedShare] = [ownMs / timedFrameMs, saved.ms / why.frameMs]
  const ofFrame = `${timed} of ${formatAmount(timedFrameMs)}`
  const shareGap = Math.abs(timedShare - savedShare)
  if (shareGap <= Math.max(timedShare, savedShare) * LIKE_SHARES) {
    return `${ofFrame}, a like share. ${FRAMES_DIFFER}`
  }
  // The frames differ so much that the times say more, and the shares less, or the reverse.
  if (ownMs < low ? timedShare > savedShare : timedShare < savedShare) {
    const [timedPercent, savedPercent] = [timedShare, savedShare].map((it) => Math.round(it * 100))
    return `${ofFrame}, which is ${timedPercent}%, and the saving is ${savedPercent}% of its frame. ${FRAMES_DIFFER}`
  }
  return ownMs < low
    ? `${timed}. Without it, later draws do less too, or the timer misses some of its work.`
    : `${timed}. Without it, later draws do more, as when it hid them, or the timer overstates it.`
}

/** But for those that are among the fixes. */
function pageFindings(why: Why, fixes: Fix[], setting: Setting): Finding[] {
  const { resolution, antialiasing } = why
  const isFinding = (tried: Why['antialiasing']) =>
    tried &&
    isWorthFinding(tried.saved, why) &&
    !fixes.some(({ saved }) => saved?.ms === tried.saved.ms)
  const findings: Finding[] = []
  if (isFinding(resolution)) {
    const { from, to, saved, picture = null } = resolution!
    findings.push({
      ...savingFinding(PAGE_TRADES[0], saved, lowerRatioAdvice(to, setting)),
      message: `pixel ratio ${to} instead of ${from} would save ${formatEstimate(saved)}`,
      picture,
    })
  }
  if (isFinding(antialiasing)) {
    const { saved, picture = null } = antialiasing!
    findings.push({
      ...savingFinding(PAGE_TRADES[1], saved, NO_SAMPLES),
      message: `no antialiasing would save ${formatEstimate(saved)}`,
      picture,
    })
  }
  return findings
}

function savingFinding(
  { kind, subject }: Pick<Finding, 'kind' | 'subject'>,
  saved: Estimate,
  advice: string,
) {
  const when = 'every frame' as const
  return {
    kind,
    subject,
    advice,
    when,
    ...saved,
    bytes: null,
    frames: [],
    stack: [],
    picture: null,
  }
}

function isWorthFinding({ ms, interval: [low] }: Estimate, { frameMs }: Why): boolean {
  return low > 0 && ms >= frameMs * SAVING_WORTH_FINDING.share
}
