// A finding, and the frames that it is about, in words.

import type { Report } from '../analysis/report-types.js'
import { formatNs } from '../analysis/findings/rules/rule.js'
import type { Finding, SlowFrames } from '../analysis/report-types.js'
import { formatBytes } from '../model/bytes.js'
import { NS_PER_MS } from '../model/recording.js'
import { formatCodeLine } from './scope-info-text.js'

const MAX_PLACES = 2
const LEAST_UNEXPLAINED = { ms: 15, share: 0.25 }
export const UNEXPLAINED_LOADING = "unexplained: the network, the browser's own work, and waiting"

export interface FindingWords {
  /** Its time, or what stands in place of one. Empty if nothing does. */
  amount: string
  message: string
  advice: string
  /** The line that it is about, and the one that led to that. */
  places: string[]
  /** What stands between the two. */
  placeLink: string
}

export function findingView(finding: Finding): FindingWords {
  const { kind, ms, bytes, message, advice, stack, shaderLines } = finding
  const untimed = kind === 'failed-draws' ? 'failed' : bytes ? `+${formatBytes(bytes)}` : ''
  const lines = shaderLines ? [stack[0], ...stack.slice(shaderLines)] : stack
  const places = [...new Set(lines.map(formatCodeLine))].slice(0, MAX_PLACES)
  const placeLink = shaderLines ? 'in a shader used at' : 'called from'
  return { amount: ms === null ? untimed : formatTime(ms), message, advice, places, placeLink }
}

export function loadSentence({ firstFrameMs }: NonNullable<Report['load']>): string {
  return `The first frame was done ${formatTime(firstFrameMs)} after the navigation.`
}

export function slowFramesSentence({ count, worst, usualMs }: SlowFrames, frames: number): string {
  return (
    `${count} of ${frames} frames ${count > 1 ? 'were slow; the worst' : 'was slow; it'} ` +
    `took ${formatTime(worst[0].ms)}, where ${formatTime(usualMs)} is usual.`
  )
}

/** Null if the machine slowed no frame. */
export function machineSentence(reports: Report[]): string | null {
  const count = Math.max(...reports.map(({ slowFrames }) => slowFrames?.machineCount ?? 0))
  if (!count) return null
  return `In ${count} slow frame${count > 1 ? 's' : ''}, unrelated draws slowed down alike. That is the machine, and not the page: close other programs, and record again.`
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

/** With its unit, which fits its size. */
export function formatTime(ms: number): string {
  return formatNs(ms * NS_PER_MS)
}

/** For time that no cause was found for. Null if it lies in no scope. */
export function withinWords(within: SlowFrames['worst'][number]['within']): string | null {
  return within ? `time inside "${within.name}", on the ${within.track.toUpperCase()}` : null
}
