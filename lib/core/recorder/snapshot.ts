import type { Fault } from '../../model/faults.js'
import type { KeptTrees } from '../../model/history.js'
import { ROWS_PER_STEP, type Job } from '../../model/job.js'
import { NOT_A_FRAME } from '../../model/marks.js'
import {
  OUTSIDE_FRAMES,
  type Recording,
  type RecordingFacts,
  type Root,
} from '../../model/recording.js'
import { Spans } from '../../model/spans.js'
import type { TimerFacts } from '../timers/timer.js'
import { CLOCK_TOLERANCE_NS } from './clock-aligner.js'

/**
 * A session at one moment. It is cheap to take, and stays as it is while recording goes on.
 * @internal
 */
export interface Snapshot extends KeptTrees {
  hasFrames: boolean
  /** GPU time from the last tree to `stop()`, and when that was called. NaN if unknown. */
  tailNs: number
  stopNs: number
  faults: Fault[]
  facts: RecordingFacts & TimerFacts
}

export class NothingKept extends Error {
  constructor(readonly reason: string) {
    super(`Nothing to export: ${reason}.`)
  }
}

/**
 * Lays a snapshot out as it is saved, though WebGPU's needs `assembleWithPasses` to finish that.
 * Throws, saying why, if it holds nothing valid.
 */
export function* assemble(snapshot: Snapshot): Job<Recording> {
  const { overlaps = false, ...facts } = snapshot.facts
  const layOut = snapshot.hasFrames || overlaps ? layOutTrees : layOutProfiles
  const { spans, roots } = yield* layOut(snapshot, facts)
  if (roots.length === 0) throw new NothingKept(whyEmpty(snapshot))
  if (!facts.aligned) for (const root of roots) delete root.uncertaintyNs
  if (facts.timer === 'none') return { name: 'CPU', facts, tracks: 'cpu', overlaps, spans, roots }
  const name = facts.timer === 'sync' ? 'GPU (serialized wall-clock times)' : 'GPU'
  return { name, facts, tracks: 'both', overlaps, spans, roots }
}

type Layout = Pick<Recording, 'spans' | 'roots'>

/** With frames, each tree is a root, and the time between them stays blank. */
function* layOutTrees(snapshot: Snapshot, facts: RecordingFacts): Job<Layout> {
  const spans = new Spans(snapshot.rows)
  const roots: Root[] = []
  // Frames dropped before the first kept one get room for their markers, unless they have aged out.
  const firstDropNs = Math.min(...facts.droppedFrames.map(({ atNs }) => atNs))
  let originNs: number | undefined
  let gpuEndNs = 0
  let yieldRow = ROWS_PER_STEP
  for (const { block, tree, row, outlier } of snapshot.trees()) {
    const source = block.spans
    originNs ??= snapshot.isWhole
      ? Math.min(source.cpuStartNs[row], firstDropNs)
      : source.cpuStartNs[row]
    const gpuShiftNs = snapshot.facts.overlaps
      ? -originNs
      : Math.max(-originNs, gpuEndNs - source.gpuStartNs[row])
    const root = spans.appendTree(source, row, gpuShiftNs, -originNs)
    gpuEndNs = spans.gpuEndNs[root]
    const number = block.frameNumber[tree]
    const isFrame = number >= (facts.strayFrames ?? 0)
    if (!isFrame && number !== NOT_A_FRAME) spans.name[root] = OUTSIDE_FRAMES
    roots.push({
      kind: isFrame ? 'frame' : 'scope',
      ...(number !== NOT_A_FRAME && { number }),
      ...(outlier && { outlier }),
      uncertaintyNs: Math.round(block.uncertaintyNs[tree]),
    })
    if (spans.length >= yieldRow) {
      yieldRow = spans.length + ROWS_PER_STEP
      yield
    }
  }
  facts.droppedFrames = facts.droppedFrames
    .map((frame) => ({ ...frame, atNs: frame.atNs - (originNs ?? 0) }))
    .filter((frame) => frame.atNs >= 0)
    .sort((a, b) => a.number - b.number)
  return { spans, roots }
}

/** Without frames, each unbroken run of trees and the gaps between them is one `profile` root. */
function* layOutProfiles(snapshot: Snapshot, facts: RecordingFacts): Job<Layout> {
  let breaks = 0
  let visited = 0
  for (const { block, tree } of snapshot.trees()) {
    if (Number.isNaN(block.gapNs[tree])) breaks++
    if (++visited % ROWS_PER_STEP === 0) yield
  }
  const spans = new Spans(snapshot.rows + breaks + 1)
  const roots: Root[] = []
  let root = -1
  // While a run is open, its GPU times count from its own start, which lies between these bounds.
  let earliestNs = 0
  let latestNs = Infinity
  let previousEndNs = 0

  const openRun = (cpuStartNs: number): void => {
    root = spans.length++
    spans.name[root] = 'profile'
    earliestNs = spans.cpuStartNs[root] = spans.cpuEndNs[root] = cpuStartNs
    latestNs = Infinity
  }
  const closeRun = (): void => {
    if (root < 0) return
    const startNs = Math.max(earliestNs, previousEndNs)
    if (startNs > latestNs + CLOCK_TOLERANCE_NS) facts.aligned = false
    spans.size[root] = spans.length - root
    for (let row = root; row < spans.length; row++) {
      spans.gpuStartNs[row] += startNs
      spans.gpuEndNs[row] += startNs
    }
    previousEndNs = spans.gpuEndNs[root]
    const leadNs = startNs - spans.cpuStartNs[root]
    const slackNs = latestNs < Infinity ? latestNs - startNs : 0
    roots.push({ kind: 'profile', uncertaintyNs: Math.round(Math.max(leadNs, slackNs)) })
  }

  for (const { block, tree, row } of snapshot.trees()) {
    const source = block.spans
    const gapNs = block.gapNs[tree]
    if (Number.isNaN(gapNs)) {
      closeRun()
      openRun(source.cpuStartNs[row])
    } else {
      if (root < 0) openRun(0)
      spans.gpuEndNs[root] += gapNs
    }
    const impliedStartNs = source.gpuStartNs[row] - spans.gpuEndNs[root]
    earliestNs = Math.max(earliestNs, impliedStartNs)
    latestNs = Math.min(latestNs, impliedStartNs + block.uncertaintyNs[tree])
    const copy = spans.appendTree(source, row, -impliedStartNs, 0)
    spans.gpuEndNs[root] = spans.gpuEndNs[copy]
    spans.cpuEndNs[root] = spans.cpuEndNs[copy]
    if (++visited % ROWS_PER_STEP === 0) yield
  }
  if (!Number.isNaN(snapshot.tailNs)) {
    if (root < 0) openRun(0)
    spans.gpuEndNs[root] += snapshot.tailNs
    spans.cpuEndNs[root] = snapshot.stopNs
  }
  closeRun()

  return { spans, roots }
}

function whyEmpty({ faults, facts }: Snapshot): string {
  if (faults.length > 0) {
    return `every timing was dropped, because ${faults.map(({ reason }) => reason).join(', and ')}`
  }
  if (facts.warmupFrames > 0) return `all ${facts.warmupFrames} frames so far were warm-up`
  return 'no frame or scope has ended yet'
}
