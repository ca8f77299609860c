// Each frame's times, boxes and stalls, for the timeline and the flamechart.

import { slowFramesWithCauses } from '../../../analysis/findings/frame-causes.js'
import { stallsInTheWay } from '../../../analysis/findings/frame-times.js'
import { formatNs } from '../../../analysis/findings/rules/rule.js'
import type { Report } from '../../../analysis/report-types.js'
import type { Entry } from '../../../views/report-entries.js'
import { runToEnd } from '../../../model/job.js'
import { restack } from '../../../model/pass-stack.js'
import { NS_PER_MS, rootRows, type Recording, type Root } from '../../../model/recording.js'
import type { Spans } from '../../../model/spans.js'
import { stallTitle } from '../../../model/stalls.js'
import type { CauseKind, Clock, FrameView, RecordingView } from '../view-types.js'
import type { ScopeIndex } from './scope-index.js'
import { withinWords } from '../../../views/findings.js'
import { shown } from './words.js'
import { unitOf, clockOf } from '../../../views/clocks.js'

const MAX_CAUSES = 4
const MAX_STALLS = 40
const LEAST_STALL_NS = 50_000
/** Of a slow frame's time. A cause with less doesn't give the frame its mark. */
const LEAST_CAUSE_SHARE = 0.1

export function framesView(
  report: Report,
  recording: Recording,
  index: ScopeIndex,
): Pick<RecordingView, 'clocks' | 'frames'> {
  const clocks = clocksOf(report)
  if (report.frames + report.outliers === 0 || report.unit) {
    return { clocks: clocks.slice(0, 1), frames: [wholeProfile(index)] }
  }
  const slow = report.slowFrames?.count ? slowFrames(recording) : new Map()
  const stacked = runToEnd(restack(recording))
  const { spans } = stacked
  const frames = [...rootRows(stacked)]
    .filter(([{ kind }]) => kind === 'frame')
    .map(([root, row], order): FrameView => {
      const amountsNs = { gpu: root.addedNs ?? spans.gpuNs(row), cpu: spans.cpuNs(row) }
      return {
        number: root.number ?? order,
        amounts: clocks.map(({ track }) => toMs(amountsNs[track])),
        boxes: boxesOf(spans, row, clocks, index),
        stalls: stallsOf(root, recording),
        slow: slow.get(root.number),
      }
    })
  return { clocks, frames }
}

function clocksOf(report: Report): Clock[] {
  const { tracks, resolutionMs, cpuResolutionMs } = report
  const unit = report.unit ? unitOf(report) : 'ms'
  const label = { GPU: 'GPU', wall: 'GPU, waited for' }[clockOf(report)] ?? 'Profile'
  const gpu: Clock = { track: 'gpu', label, unit, resolutionMs }
  const cpu: Clock = { track: 'cpu', label: 'CPU', unit, resolutionMs: cpuResolutionMs }
  return tracks === 'both' ? [gpu, cpu] : [tracks === 'cpu' ? cpu : gpu]
}

/** More digits would only make the page larger. */
function toMs(ns: number): number {
  return Number((ns / NS_PER_MS).toPrecision(5))
}

function boxesOf(spans: Spans, root: number, clocks: Clock[], index: ScopeIndex): number[] {
  const timelines = clocks.map(({ track }) => spans.timeline(track))
  const boxes: number[] = []
  const add = (row: number, parent: number | null) => {
    const scope = index.child(parent, spans.name[row])
    if (scope === undefined) return
    boxes.push(scope)
    for (const [startNs, endNs] of timelines) {
      boxes.push(toMs(startNs[row] - startNs[root]), toMs(endNs[row] - startNs[row]))
    }
    for (let child = row + 1; child < row + spans.size[row]; child += spans.size[child]) {
      add(child, scope)
    }
  }
  add(root, null)
  return boxes
}

/** Every path once, with its siblings slowest first. */
function wholeProfile(index: ScopeIndex): FrameView {
  const boxes: number[] = []
  const layOut = (siblings: Entry[], start: number): number => {
    for (const entry of siblings.toSorted((a, b) => b.whole.cost - a.whole.cost)) {
      const scope = index.of(entry)
      if (scope !== null) {
        boxes.push(scope, start, entry.whole.cost)
        layOut(entry.children, start)
      }
      start += entry.whole.cost
    }
    return start
  }
  const roots = index.entries.filter(({ parent }) => !parent)
  return { number: null, amounts: [layOut(roots, 0)], boxes }
}

function stallsOf(root: Root, { facts }: Recording): FrameView['stalls'] {
  const causes = facts?.causes
  if (!causes || !root.stalls) return undefined
  return stallsInTheWay(root, causes)
    .filter(({ ns }) => ns >= LEAST_STALL_NS)
    .sort((a, b) => b.ns - a.ns)
    .slice(0, MAX_STALLS)
    .map(({ cause, atNs, ns, calls }) => ({
      kind: causes[cause].kind,
      title: shown(stallTitle(causes[cause]) + (calls > 1 ? `, in ${calls} calls` : '')),
      atMs: toMs(atNs),
      ms: toMs(ns),
    }))
}

/** By number. */
function slowFrames(recording: Recording): Map<number, FrameView['slow']> {
  let earlier: CauseKind = 'unexplained'
  const entries = slowFramesWithCauses(recording).map(
    ({ number, ns, unexplainedNs, within, blamed }) => {
      const parts = blamed.map(({ charge: { kind, subject }, extraNs }) => ({
        kind: kind as CauseKind,
        ns: extraNs,
        title:
          kind === 'machine'
            ? 'a busy machine'
            : kind === 'gpu-spike'
              ? `"${subject}" on the GPU`
              : stallTitle({ kind, subject }),
      }))
      const title = withinWords(within) ?? 'unexplained'
      parts.push({ kind: within ? 'in-scope' : 'unexplained', ns: unexplainedNs, title })
      const notable = parts.filter((part) => part.ns >= ns * LEAST_CAUSE_SHARE)
      notable.sort((a, b) => b.ns - a.ns)
      // The page runs ahead of the GPU, so one stall can hold up the frames after it too.
      const named = notable.find(({ kind }) => kind !== 'unexplained') ?? notable[0]
      const kind = (earlier = named?.kind ?? blamed[0]?.charge.kind ?? earlier)
      const causes = notable
        .slice(0, MAX_CAUSES)
        .map((part) => `${formatNs(part.ns)} ${part.title}`)
      const fallback = blamed.length > 0 ? 'many small things' : 'held up by an earlier frame'
      const slow = {
        ms: toMs(ns),
        kind,
        causes: causes.length > 0 ? causes.map(shown) : [fallback],
      }
      return [number, slow] as const
    },
  )
  return new Map(entries)
}
