import { CallTree } from '../analysis/call-tree.js'
import {
  blockedNs,
  canPlaceFrames,
  finishNs,
  mainSource,
  mostBlockingCall,
} from '../analysis/pace.js'
import type { WorkCounts } from '../analysis/report-types.js'
import { sum } from '../analysis/statistics.js'
import type { TreeRef } from '../model/block.js'
import { COMPILE_COUNT, DRAWS, PRIMITIVES, UPLOAD_BYTES } from '../model/counters.js'
import type { History } from '../model/history.js'
import { NOT_A_FRAME } from '../model/marks.js'
import {
  NS_PER_MS,
  type FrameSource,
  type Recording,
  type RecordingFacts,
} from '../model/recording.js'
import { CleanNames } from '../model/shareable.js'
import type { FrameEntry, StallLog } from '../model/stall-log.js'
import { median } from '../model/statistics.js'
import { clockStepNs } from '../core/timers/clock-step.js'
import { internalsOf } from './internals.js'
import { assembleRecording } from './outputs.js'
import type { Profiler } from './profiler.js'
import { runInSlices } from './run-in-slices.js'

const NO_TIMES = { gpuMs: NaN, cpuMs: NaN, blockedMs: NaN, intervalMs: NaN }

/** @internal A frame that was dropped has no `tree`. A time that is unknown is NaN. */
export interface LiveFrame {
  number: number
  /** On the clock of `performance.now()`. */
  startMs: number
  /** When its work was done, as far as that is known. */
  finishMs: number
  gpuMs: number
  cpuMs: number
  blockedMs: number
  /** Since the start of the frame before it. */
  intervalMs: number
  /** In a view that is held: how much later than usual it began, or the stalls in the gap before it. */
  leadMs?: number
  tree?: TreeRef
}

/** @internal */
export interface LiveScope {
  path: string[]
  hasChildren: boolean
  gpuMs: number
  cpuMs: number
  gpuSelfMs: number
  cpuSelfMs: number
  counts: WorkCounts
}

/** @internal A recording as a display sees it. */
export interface LiveView extends Pick<
  RecordingFacts,
  'timer' | 'verdict' | 'syncVerdict' | 'aligned'
> {
  /** Oldest first. */
  frames: LiveFrame[]
  isRunning: boolean
  /** Whether the app marks frames at all. */
  hasFrames: boolean
  renderer: string
  dropped: number
  /** Why, in words. */
  dropReasons: string[]
  isLost: boolean
  /** The call that has waited longest for the GPU. */
  blockedIn: string | null
  source?: FrameSource
  resolutionMs: number
  cpuResolutionMs: number
  /** Only in a view that is held, of a profiler that watches stalls. */
  stallLog: StallLog | undefined
  /** Live now. Undefined unless the profiler watches it. */
  memory?: { bytes: number; isPartial: boolean }
  /** The names of a path in the frames' rows, where those that are made up are ids. */
  pathOf(ids: string[]): string[]
  /** What Save writes. Rejects, saying why, if there is nothing valid. */
  record(): Promise<Recording>
}

/**
 * The newest `count` frames, to be used at once; or with no count, every kept frame, held for as
 * long as the view is. Null before the first `start()`.
 */
export function readLiveView(profiler: Profiler, count?: number): LiveView | null {
  const { recorder, outputs, backend } = internalsOf(profiler, 'showOverlay()')
  const { session, writer } = recorder
  if (!session) return null
  const { history, omissions, timer } = session
  const { originMs, hasFrames } = session.writer
  const toClockMs = (ns: number) => originMs + ns / NS_PER_MS

  const facts = session.facts.read()
  const isPlaced = canPlaceFrames(facts)
  const frames: LiveFrame[] = []
  const trees = !hasFrames ? [] : count ? recentFrames(history, count) : history.snapshot().trees()
  for (const tree of trees) {
    const { spans, frameNumber } = tree.block
    if (frameNumber[tree.tree] === NOT_A_FRAME) continue
    frames.push({
      number: frameNumber[tree.tree],
      startMs: toClockMs(spans.cpuStartNs[tree.row]),
      finishMs: toClockMs(finishNs(spans, tree.row, isPlaced)),
      blockedMs: blockedNs(spans, tree.row) / NS_PER_MS,
      intervalMs: NaN,
      gpuMs: facts.timer === 'none' ? NaN : spans.gpuNs(tree.row) / NS_PER_MS,
      cpuMs: spans.cpuNs(tree.row) / NS_PER_MS,
      tree,
    })
  }
  for (const { number, atNs } of omissions.droppedFrames.slice(-(count ?? Infinity))) {
    const startMs = toClockMs(atNs)
    frames.push({ number, startMs, finishMs: startMs, ...NO_TIMES })
  }
  frames.sort((a, b) => a.number - b.number)
  frames.forEach((frame, index) => {
    const before = frames[index - 1]
    if (before?.number === frame.number - 1) frame.intervalMs = frame.startMs - before.startMs
  })

  // A held view saves the frames that it shows, however long ago they aged out.
  const held = count ? null : session.snapshot()
  const { instruments } = outputs
  const heldLog = held ? instruments?.logOf(session) : undefined
  const cpuMs = () => new Map(frames.map((frame) => [frame.number, frame.cpuMs || 0]))
  const stallLog =
    heldLog && instruments!.stallsOf(heldLog, facts.timer === 'sync' ? cpuMs() : undefined)
  const entries = new Map(stallLog?.entries.map((entry) => [entry.frame, entry]))
  const waitMsOf = ({ startMs, dueMs }: FrameEntry) => startMs - (dueMs ?? NaN)
  const usualWaitMs = median([...entries.values()].map(waitMsOf).filter((ms) => ms >= 0))
  for (const frame of frames) {
    const entry = entries.get(frame.number)
    if (!entry) continue
    const before = entry.stalls.filter(({ startMs }) => startMs < frame.startMs - 1)
    frame.leadMs = Math.max(sum(before.map(({ ms }) => ms)), waitMsOf(entry) - usualWaitMs || 0)
  }
  return {
    ...timer.facts,
    frames: frames.slice(-(count ?? Infinity)),
    aligned: facts.aligned,
    renderer: facts.renderer,
    blockedIn: mostBlockingCall(facts),
    source: mainSource(facts),
    isRunning: writer !== null,
    hasFrames,
    dropped: sum(Object.values(omissions.dropped)),
    dropReasons: [...omissions.faults].map(({ reason }) => reason),
    isLost: backend.isLost(),
    resolutionMs: (timer.facts.resolutionNs ?? 0) / NS_PER_MS,
    cpuResolutionMs: (clockStepNs() ?? 0) / NS_PER_MS,
    stallLog,
    memory: instruments?.memory,
    pathOf: (ids) => instruments?.pathOf(ids) ?? ids,
    async record() {
      const snapshot = await (held ?? session.snapshot())
      const log = heldLog ?? instruments?.logOf(session)
      return runInSlices(assembleRecording(outputs, snapshot, log))
    },
  }
}

/** Each path's mean over those of `frames` that were kept. A frame without it counts as 0. */
export function meanScopes(
  frames: LiveFrame[],
  view: Pick<LiveView, 'pathOf'> | null,
): LiveScope[] {
  const kept = frames.filter(({ tree }) => tree)
  const calls = new CallTree()
  for (const { tree } of kept) calls.add(tree!.block.spans, tree!.row, false)
  const meanMs = (timesNs: number[]) => sum(timesNs) / NS_PER_MS / kept.length
  const meanGpuMs = Number.isNaN(kept[0]?.gpuMs) ? () => NaN : meanMs
  const meanCount = (total: number) => (Number.isNaN(total) ? null : total / kept.length)
  const nodes = calls.top.descendants()
  const names = new CleanNames()
  const paths = nodes.map(({ path }) => view?.pathOf(path) ?? path)
  names.settle(paths.map((path) => path.at(-1)!))
  return nodes.map(({ gpuNs, cpuNs, gpuSelfNs, cpuSelfNs, counts, firstChild }, index) => ({
    path: paths[index].map((name) => names.of(name)),
    hasChildren: firstChild !== undefined,
    gpuMs: meanGpuMs(gpuNs),
    cpuMs: meanMs(cpuNs),
    gpuSelfMs: meanGpuMs(gpuSelfNs),
    cpuSelfMs: meanMs(cpuSelfNs),
    counts: {
      draws: meanCount(counts[DRAWS]),
      primitives: meanCount(counts[PRIMITIVES]),
      uploadBytes: counts[UPLOAD_BYTES] / kept.length,
      compiles: counts[COMPILE_COUNT] / kept.length,
    },
  }))
}

/** At least the newest `count`. A snapshot would pin every block, and walk all of them. */
function recentFrames({ blocks }: History, count: number): TreeRef[] {
  const frames: TreeRef[] = []
  for (let index = blocks.length - 1; index >= 0 && frames.length < count; index--) {
    const block = blocks[index]
    for (let tree = block.firstTree, row = block.firstRow; tree < block.trees; tree++) {
      if (block.frameNumber[tree] !== NOT_A_FRAME) frames.push({ block, tree, row, outlier: false })
      row += block.spans.size[row]
    }
  }
  return frames
}
