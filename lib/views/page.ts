// A page with several contexts, in words.

import {
  isAbandoned,
  isOfThread,
  pagePace,
  type PageFinding,
  type Reported,
} from '../analysis/page.js'
import { formatBytes } from '../model/bytes.js'
import { bottleneckHeadline } from './bottleneck.js'
import { formatMs } from './numbers.js'
import { formatCanvas } from './scope-info-text.js'

/** Null if none of them has a verdict. */
export function pageVerdict(contexts: Reported[]): string | null {
  const pace = pagePace(contexts.map(({ report }) => report))
  if (!pace) return null
  const [gpu, cpu, interval] = [pace.gpuMs, pace.cpuMs + pace.betweenMs, pace.intervalMs].map(
    (ms) => formatMs(ms),
  )
  return `${bottleneckHeadline(pace)}: GPU ${gpu} ms and CPU ${cpu} ms in a frame every ${interval} ms, for all ${contexts.length} contexts`
}

/** Those on the page come first, and among them the busiest. */
export function busiestFirst<Each extends Reported>(contexts: Each[]): Each[] {
  return contexts.toSorted(
    (a, b) =>
      Number(isAbandoned(a)) - Number(isAbandoned(b)) ||
      gpuMsOf(b) * b.report.frames - gpuMsOf(a) * a.report.frames,
  )
}

export function contextWords(each: Reported): { label: string; amount: string; facts: string } {
  const { canvas, memory, frames } = each.report
  const facts = [
    `${frames} frames`,
    canvas && formatCanvas(canvas),
    memory && formatBytes(memory.bytes),
    isAbandoned(each) && 'off the page',
  ]
  return {
    label: each.recording.facts!.context!,
    amount: `${formatMs(gpuMsOf(each))} ms`,
    facts: facts.filter(Boolean).join(', '),
  }
}

/** Null if it is of no one context. */
export function contextOf({ finding, source }: PageFinding): string | null {
  return (!isOfThread(finding, source) && source?.recording.facts?.context) || null
}

function gpuMsOf({ report: { scopes } }: Reported): number {
  return scopes.find(({ path }) => path.length === 1 && path[0] === 'frame')?.average.gpuMs ?? 0
}
