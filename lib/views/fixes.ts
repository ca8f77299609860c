// What to change, in words: the plan, and the fixes beside it.

import { isFix } from '../analysis/fixes/report-fixes.js'
import type { Finding, Report } from '../analysis/report-types.js'
import { formatAmount } from '../analysis/why/words.js'
import { formatBytes } from '../model/bytes.js'
import { isSoftwareRenderer } from '../model/renderer.js'
import type { PictureChange } from '../model/why.js'
import { findingView } from './findings.js'

const UNTIMED_ORDER = 'A software renderer may show no saving for that, where a GPU would.'

export interface FixWords {
  finding: Finding
  /** What it saves: time, or else bytes. */
  amount: string
  /** What that is of, or its interval. */
  remark: string
  picture: string
  message: string
  advice: string
  places: string[]
}

export interface FixGroup {
  title: string
  fixes: FixWords[]
  remarks: string[]
}

/** The plan comes first. Empty if there is no fix. */
export function fixGroups(report: Report): FixGroup[] {
  const plan = report.why?.plan
  const isInPlan = ({ message }: Finding) => plan?.steps.some((step) => step.message === message)
  const others = report.findings.filter((finding) => isFix(finding) && !isInPlan(finding))
  const wordsOf = (finding: Finding) => fixWords(finding, report)
  const frameMs = report.search?.frameMs
  const timed = others.filter(({ interval }) => interval).length
  const ofFrame = timed > 0 && !plan ? `, in a frame of ${formatAmount(frameMs!)} ms` : ''
  const more =
    timed > 1 && !report.why
      ? ['Savings overlap. `why` measures them together, and tries trades too.']
      : []
  return [
    plan && {
      title: planTitle(plan, frameMs!),
      fixes: plan.steps.map(wordsOf),
      remarks: capWords(report),
    },
    others.length > 0 && {
      title: `What ${plan ? 'else ' : ''}to change${ofFrame}`,
      fixes: others.map(wordsOf),
      remarks: more,
    },
  ].flatMap((group) => group || [])
}

export function pictureWords({ verdict, error }: PictureChange): string {
  if (verdict === 'same') return 'same picture'
  return `${verdict} (${error < 0.001 ? '<0.1' : (error * 100).toFixed(error < 0.1 ? 1 : 0)}%)`
}

type Plan = NonNullable<NonNullable<Report['why']>['plan']>

function planTitle({ steps, saved, picture }: Plan, frameMs: number): string {
  const [after, least, most] = [saved.ms, saved.interval[1], saved.interval[0]].map((ms) =>
    formatAmount(Math.max(frameMs - ms, 0)),
  )
  const subject = steps.length > 1 ? `These ${steps.length} changes take` : 'This change takes'
  const outcome = picture.verdict === 'same' ? 'the same' : pictureWords(picture)
  return `${subject} the frame from ${formatAmount(frameMs)} to ${after} ms (${least} to ${most}), and the picture stays ${outcome}`
}

/** A replay has no script, and waits for no display. */
export function capWords({ why, search, pace }: Report): string[] {
  const afterMs = search!.frameMs! - why!.plan!.saved.ms
  const [cpuMs, refreshMs] = [why!.cpuMs - (pace?.blockedMs ?? 0), pace?.refreshMs ?? 0]
  if (Math.max(cpuMs, refreshMs) <= afterMs) return []
  const gain = Math.max(cpuMs, refreshMs) >= search!.frameMs! ? 'this' : 'the rest'
  const cap =
    cpuMs > refreshMs
      ? `The page's script takes ${formatAmount(cpuMs)} ms a frame`
      : `The display shows a frame every ${formatAmount(refreshMs)} ms`
  return [`${cap}, so ${gain} leaves room and saves power, but adds no frames.`]
}

function fixWords(finding: Finding, { renderer }: Report): FixWords {
  const { kind, ms, bytes, interval, picture } = finding
  const { message, advice, places } = findingView(finding)
  const isUntimedOrder = kind === 'draw-order' && ms === null && isSoftwareRenderer(renderer ?? '')
  const isMemory = kind === 'oversized-texture' || kind === 'unused-resource'
  return {
    finding,
    amount: ms !== null ? `${formatAmount(ms)} ms` : bytes ? formatBytes(bytes) : '',
    remark: interval
      ? interval.map(formatAmount).join(' to ')
      : isMemory
        ? 'of memory'
        : (ms ?? bytes)
          ? 'a frame'
          : '',
    picture: picture ? pictureWords(picture) : 'same picture',
    message,
    advice: isUntimedOrder ? `${advice} ${UNTIMED_ORDER}` : advice,
    places,
  }
}
