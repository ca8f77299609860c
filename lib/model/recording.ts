// What a recording is. Measuring makes one, and every report and file is made from one.

import type { FailedDraws } from './failed-draws.js'
import type { Fixes, PassTraffic } from './fixes.js'
import type { Memory } from './memory.js'
import type { Pictures } from './pictures.js'
import type { ScopeInfo } from './scope-info.js'
import type { Spans } from './spans.js'
import type { DrawCost, ReplaySplit } from './split.js'
import type { Stack } from './stack.js'
import type { Cause, Stall } from './stalls.js'
import type { BrowserWork, Habit, Heap } from './thread.js'
import type { Why } from './why.js'

export const NS_PER_MS = 1e6

/** The root of automatic scopes that are in no frame. */
export const OUTSIDE_FRAMES = 'outside frames'

/** With `none`, the recording has only a CPU track. */
export type TimerKind = 'query' | 'sync' | 'timestamp' | 'none'
export type Track = 'gpu' | 'cpu'

/** Trees (frames, or outermost scopes outside frames) left out because their timing was bad. */
export interface Dropped {
  disjoint: number
  contextLost: number
  overflow: number
  invalid: number
}

export interface DroppedFrame {
  number: number
  /** When the frame began, on the CPU's timeline. */
  atNs: number
  cause: keyof Dropped
}

export interface Root {
  kind: 'frame' | 'scope' | 'profile'
  /** Counts `beginFrame()` calls from 0, warm-up and dropped frames included. */
  number?: number
  /** Kept only for being slow, so it counts toward `max` and no other statistic. */
  outlier?: true
  /** How far the root's true start on the GPU may be from where it is drawn. */
  uncertaintyNs?: number
  /** Since when the page had been waiting to draw it, from its start: 0 or less. Absent if it was drawn on demand. */
  dueNs?: number
  /** On the first frame of a recording that began with the page: from the navigation to its start. */
  loadNs?: number
  /** Those in it, and since the frame before. */
  stalls?: Stall[]
  /** The page was still loading its scene, so a delay here is no stutter. */
  isLoading?: true
  /** By samples, over the same time as its stalls: in calls of WebGL's or WebGPU's, and in the browser's own work. */
  callsNs?: number
  browserNs?: number
  /** Under `compare`: the timers, messages and events since the frame before. */
  betweenNs?: number
  /** WebGPU, once stacked: the time that its passes add. */
  addedNs?: number
  /** WebGPU, once stacked: the union of its passes. */
  busyNs?: number
  /** WebGPU, once stacked: each childless scope's true start, counted from the root's, and length. */
  passNs?: number[]
  /** WebGPU, if its tracks differ in order: for each scope of the CPU's, its place on the GPU's. */
  gpuPlaces?: number[]
}

/** An extra frame that `record` timed to find the distortion. It is no root, and in no statistic. */
export interface WholeFrame {
  number: number
  gpuNs: number
  cpuNs: number
  blockedNs: number
}

/** What ran the code that drew an automatic frame. `task` is an input event, the load, or unknown. */
export type FrameSource = 'animation' | 'xr' | 'video' | 'timer' | 'message' | 'await' | 'task'

export const MAX_WHOLE_FRAMES = 500

/** An error that the page threw, or a context of it that could not be recorded. */
export interface RunError {
  message: string
  /** Where the page threw it. Empty if that is unknown, or it was not thrown. */
  stack: Stack
}

/** How a recording was made. The saved file carries these fields under the same names. */
export interface RecordingFacts {
  recordingId: string
  timer: TimerKind
  renderer: string
  resolutionNs: number | null
  cpuResolutionNs: number | null
  /** Whether the GPU timeline fits the CPU's clock. If not, latency is unknown. */
  aligned: boolean
  verdict: 'reliable' | 'unreliable' | null
  /** The self-check's verdict on the sync timer, in a recording that it made. */
  syncVerdict?: 'reliable' | 'unreliable'
  dropped: Dropped
  /** The most recent dropped frames. */
  droppedFrames: DroppedFrame[]
  warmupFrames: number
  /** Scopes that a size or depth limit kept out. Above 0, the recording was cut. */
  cutScopes: number
  /** WebGPU: work that ran and has no time. */
  unmeasured?: { passes: number; copies: number }
  /** Which of a page's contexts this is, where `record` found several. */
  context?: string
  /** The display's period, where `record` could measure it. */
  refreshNs?: number
  /** Those that were timed as one piece. */
  wholeFrames?: WholeFrame[]
  /** Those that took turns with them, with all their scopes. Without these, the roots took the turns. */
  splitFrames?: WholeFrame[]
  /** How long each call waited for the GPU, in all. Absent if such calls were not watched. */
  blockedNsByCall?: Record<string, number>
  /** How many automatic frames each `FrameSource` gave. Absent if there were none. */
  framesBySource?: Record<string, number>
  /** Frames numbered below this were drawn before the page's loop began. They are laid out as scopes. */
  strayFrames?: number
  /** Where automatic scopes are drawn. Only the first track of a saved recording has it. */
  scene?: ScopeInfo
  /** Of the roots' stalls. Absent if those were not watched. Only the first track of a saved recording has it. */
  causes?: Record<string, Cause>
  /** The thread was sampled, and all of its script is among the stalls. */
  isSampled?: true
  /** Only the first track of a saved recording has these four. */
  habits?: Habit[]
  heap?: Heap
  browser?: BrowserWork
  drawCost?: DrawCost
  /** Its canvas was taken off the page, and it went on drawing. */
  isAbandoned?: true
  /** The browser draws in software, though nobody asked it to. */
  isSoftwareFallback?: true
  /** Draws, primitives, upload bytes and compiles were all counted. */
  hasCounts?: true
  /** Only the first track of a saved recording has it. */
  memory?: Memory
  /** The results of `why`. Only the first track of a saved recording has it. */
  why?: Why
  /** Only the first track of a saved recording has these two. */
  fixes?: Fixes
  traffic?: PassTraffic[]
  /** Reports share out each frame by it. Only the first track of a saved recording has it. */
  split?: ReplaySplit
  /** Only the first track of a saved recording has them. */
  pictures?: Pictures
  /** Absent if none was found. Only the first track of a saved recording has them. */
  failedDraws?: FailedDraws[]
  /** Under `compare`, the page was held back between its turns, so the times between frames mean nothing. */
  tookTurns?: true
  /** Those that gave names. */
  engines?: string[]
  /** Set if an engine was found only while recording. Earlier frames have the same work under other names. */
  firstNamedFrame?: number
  /** What went wrong on the page as a whole. Absent if nothing did. */
  errors?: RunError[]
  /** Caveats in words, for the reader of a report. */
  notes: string[]
}

/** @internal */
export interface Recording {
  name: string
  /** Null for a profile from another exporter, or one that the viewer saved again. */
  facts: RecordingFacts | null
  /** The timelines that hold values. A profile of unknown origin uses the GPU columns. */
  tracks: 'both' | Track | 'unknown'
  /** Its scopes stand for passes that can overlap, with true times in the roots: see pass-stack.ts. */
  overlaps: boolean
  /** What the columns count, where it is not nanoseconds. */
  unit?: string
  /** Built from stack samples, so its scopes are runs of samples rather than calls. */
  sampled?: true
  /** Its GPU track has been shared out by `facts.split`, and is no longer what the timer read. */
  isResplit?: true
  spans: Spans
  /** The same scopes in the order of the CPU track, where that is not the order of `spans`. */
  cpuSpans?: Spans
  /** One for each tree in `spans`, in order. */
  roots: Root[]
}

/** Whether any conclusion may be drawn from its GPU times. */
export function hasUsableGpuTimes({ timer, verdict }: RecordingFacts): boolean {
  return timer !== 'none' && !(timer === 'query' && verdict === 'unreliable')
}

export function noDrops(): Dropped {
  return { disjoint: 0, contextLost: 0, overflow: 0, invalid: 0 }
}

/** @internal The columns that hold values, the GPU's first. */
export function tracksOf({ tracks }: Recording): Track[] {
  if (tracks === 'both') return ['gpu', 'cpu']
  return [tracks === 'cpu' ? 'cpu' : 'gpu']
}

/** @internal Each root with its row in `spans`. */
export function* rootRows({ roots, spans }: Recording): Generator<[Root, number]> {
  let row = 0
  for (const root of roots) {
    yield [root, row]
    row += spans.size[row]
  }
}
