// The public shape of a report, in the library and in `report --json`.

import type { Traffic } from '../model/fixes.js'
import type { ResourceKind } from '../model/memory.js'
import type { Dropped, FrameSource, RunError, TimerKind } from '../model/recording.js'
import type { CanvasSize, Target } from '../model/scope-info.js'
import type { LoopBound, Runs } from '../model/shader-split.js'
import type { CodeLine, Stack } from '../model/stack.js'
import type { StallKind } from '../model/stalls.js'
import type { HeapPool } from '../model/thread.js'
import type { Estimate, Parts, PictureChange, ScopeCause, Why } from '../model/why.js'

/** Statistics over the frames that hold a scope. Null if unknown. */
export type Times = { mean: number; median: number; p95: number; p99: number; max: number } | null

/**
 * Means over all frames but the report's `hitches`, with 0 for a frame that lacks the scope. Outside
 * frames, means over the runs of its outermost scope. Null if unknown.
 */
export interface AverageTimes {
  gpuMs: number | null
  gpuSelfMs: number | null
  cpuMs: number | null
  cpuSelfMs: number | null
}

/** Means for a frame that holds the scope, the children's included. */
export interface WorkCounts {
  /** A multi-draw is one. Null with a WebGPU bundle that is older than the profiler. */
  draws: number | null
  /** Points, lines and triangles, of all instances. Null with an indirect draw. */
  primitives: number | null
  uploadBytes: number
  /** Programs linked, or pipelines made. */
  compiles: number
}

export interface ScopeReport {
  path: string[]
  /** The frames (or, outside frames, the outermost scopes) behind the statistics. */
  samples: number
  /** The share of frames that hold it, 0 to 1. Outside frames, of the runs of its outermost scope. */
  presence: number
  /** Mean for a frame that holds the scope. Null in a sampled profile. */
  calls: number | null
  /** Mean draw calls, the children's included. Null unless draws were counted. */
  draws: number | null
  /** Null unless they were counted. */
  counts: WorkCounts | null
  /** Its times in the average frame. Unlike medians, these add up to the parent's. */
  average: AverageTimes
  gpuMs: Times
  /** GPU time that no child accounts for. */
  gpuSelfMs: Times
  /** WebGPU passes only: the true length, waits included. `gpuMs` is the time that the pass adds. */
  lengthMs?: Times
  cpuMs: Times
  cpuSelfMs: Times
  /** From issuing the scope's first call in a frame to the GPU starting it. Always an estimate. */
  latencyMs: Times
  /** Its part of all the frames' time (with no frames, of the whole), with and without children. */
  share: number | null
  selfShare: number | null
  /** Totals of a profile whose unit is not a time. Its times are null. */
  weight?: { total: number; self: number }
  /** The GPU time was inferred rather than measured. */
  estimate: boolean
  belowResolution: boolean
  /** Seen only in frames kept for being slow, so the statistics describe those. */
  outlierOnly: boolean
  /** Where it is first drawn. */
  stack: Stack | null
  /** Where the app made its mesh, material, pass, filter or layer, or asked a loader for it. */
  madeAt: Stack | null
  /** That loader's file and the node in it, as in `car.glb > Wheel`. */
  loadedFrom: string | null
  /** Where its shader's text is written. Null if it has several shaders. */
  shaderAt: CodeLine | null
  /** What it first drew to. */
  target: Target | null
  /** WebGPU: what the pass drew. */
  materials: string[] | null
  /** Where the app made each of those. */
  materialsAt: (CodeLine | null)[] | null
  /** Of one frozen frame, for a pass and for the scopes that hold passes. Null for any other. */
  traffic: Traffic | null
  /** Null unless `why` experimented on it. */
  why: ScopeWhyReport | null
}

export interface Saving {
  /** Null if the runs can't tell. */
  cause: ScopeCause | null
  /** Of a whole frame that has it, with it left out. Below 0 if the frame is then slower. */
  savedMs: number
  /** Holds the true saving 95 times in 100. */
  interval: [number, number]
}

/** A function, a loop or a statement of a shader. Shares are of the scope's time, 0 to 1, with and without what it calls. */
export interface ShaderFunction {
  /** Such as `march`, or `loop in march`. */
  name: string
  kind: 'function' | 'loop' | 'statement'
  share: number
  selfShare: number
  /** Holds the true `share` 95 times in 100. */
  interval: [number, number]
  /** Its line in your file. Empty for an engine's code. */
  stack: Stack
  /** The same in the text that was compiled. */
  compiledLine: number
  /** Calls or turns, for a pixel that it draws. Null unless they were counted. */
  runs: Runs | null
  /** For a loop: what sets its count. */
  bound: LoopBound | null
}

export interface ShaderReport {
  stage: 'vertex' | 'fragment' | 'compute'
  /** WebGPU: which of the pass's it belongs to. */
  material: string | null
  /** All of it, of the scope's time. */
  share: number
  /** Of an engine's own shader, largest first, each with the setting that controls it. */
  features: { name: string; share: number; advice: string | null }[]
  /** The slowest, largest first, each with the text of its line. */
  statements: (ShaderFunction & { code: string | null })[]
}

export interface ScopeWhyReport extends Saving {
  /** How many pairs of replays are behind `savedMs`. */
  rounds: number
  parts: Parts
  /** Those that it covers, and how many times over. Null if it draws none, as compute work. */
  pixels: number | null
  layers: number | null
  /** WebGPU: the same for each material or pipeline, if the pass has several. */
  materials: (Saving & { name: string })[] | null
  /** Those of its shader, largest first. Both are null unless that was split. */
  functions: ShaderFunction[] | null
  shader: ShaderReport | null
  /** The cause in words. */
  message: string
  /** Null if the saving is too small for a finding. */
  advice: string | null
  /** Set if `savedMs` is far from the scope's own time. */
  disagreement: string | null
}

/** What `why` found of the page as a whole. An experiment that was left out is null. */
export interface WhyReport extends Pick<Why, 'frameMs' | 'cpuMs' | 'isCpuBound' | 'notes'> {
  resolution: NonNullable<Why['resolution']> | null
  antialiasing: NonNullable<Why['antialiasing']> | null
  /** The best fixes, made together. `saved` is of the search's `frameMs`. Null if none saves time. */
  plan: { steps: Finding[]; saved: Estimate; picture: PictureChange } | null
}

/**
 * What limits the frame rate. `blocking calls` take far longer than the GPU's work that they wait
 * for. `display or work` depends on a display rate that is unknown. `unexplained` misses the
 * display, though neither the GPU nor the CPU is busy. With `page` neither is busy, and it is
 * the page's own timer, video or events that ask for frames, not the display.
 */
export type Limit =
  'gpu' | 'cpu' | 'display' | 'blocking calls' | 'display or work' | 'unexplained' | 'page'

/** The verdict, and the figures of the typical frame that it rests on. */
export interface Pace {
  limit: Limit
  gpuMs: number
  cpuMs: number
  /** The part of `cpuMs` in calls that wait for the GPU. Null if they were not watched. */
  blockedMs: number | null
  /** Script between one frame and the next, as far as it was seen. It is no part of `cpuMs`. */
  betweenMs: number
  /** The call that waited longest in all. */
  blockedIn: string | null
  /** The time that passed for each frame finished. An estimate if there is an `undisturbed`. */
  intervalMs: number
  /** The display's period. */
  refreshMs: number | null
  /** What ran most of the frames. Absent if the app marked them itself. */
  source?: FrameSource
}

export interface Finding {
  kind:
    | StallKind
    | 'gpu-spike'
    | 'leak'
    | 'failed-draws'
    | 'unbatched'
    | 'abandoned-context'
    | 'browser'
    | 'scope'
    | 'resolution'
    | 'antialiasing'
    | 'unused-pass'
    | 'unchanged-pass'
    | 'hidden-draws'
    | 'draw-order'
    | 'back-faces'
    | 'idle-redraw'
    | 'oversized-texture'
    | 'unused-resource'
    | 'target-size'
    | 'shader-function'
    | 'loop-count'
  /** The material, resource, call or function. */
  subject: string
  message: string
  advice: string
  when: 'slow frames' | 'every frame' | 'some frames' | 'loading' | 'growing'
  /** Its cost in the worst frame that has it; in the median one, if all have; in all, while loading. Or the saving. */
  ms: number | null
  /** Where `ms` is a measured saving: holds the true one 95 times in 100. */
  interval?: Estimate['interval']
  /** What it uploads in that time, what a leak grew by, or the memory that a fix frees. */
  bytes: number | null
  /** Those that have it, worst first, at most 20. Empty for loading, and for all frames alike. */
  frames: number[]
  /** How many entries at the start of `stack` are lines of a shader. The rest made or drew its material. */
  shaderLines?: number
  /** For slow frames: how many have it. */
  frameCount?: number
  stack: Stack
  /** What the change does to the canvas. Null unless it was tried on a frozen frame. */
  picture: PictureChange | null
}

/** Those of all a page's recordings, and of the page as a whole. */
export interface PageReport {
  /** Costliest first. One that several contexts or runs have is given once. */
  findings: Finding[]
}

/** Main-thread time in an average frame and the gap before it. */
export interface ScriptTime {
  /** A function of yours, or a job of the engine's, with any event that runs it. */
  name: string
  ms: number
  stack: Stack
}

export interface SlowFrames {
  count: number
  /** Those of them in which unrelated work slowed down together, as it does on a busy machine. */
  machineCount: number
  /** From when the median frame was due until it was done. */
  usualMs: number
  /** The slowest, worst first, at most 20. `unexplainedMs` is the part of `ms - usualMs` that no cause was found for. */
  worst: { number: number; ms: number; unexplainedMs: number; within?: Within }[]
}

/** What the page asked for. Drivers add to it. */
export interface MemoryReport {
  /** Live at the end. */
  bytes: number
  /** Since the profiler attached. */
  peakBytes: number
  /** Whatever was made before the profiler attached is missing. */
  isPartial: boolean
  /** Groups of alike ones, live at the end, largest first. `bytes` is a group's total. */
  resources: {
    kind: Exclude<ResourceKind, 'program'>
    name: string
    count: number
    bytes: number
    stack: Stack
  }[]
  /** The same, as the context was first lost. */
  atContextLoss: Pick<MemoryReport, 'bytes' | 'resources'> | null
  /** JavaScript's objects, their array buffers and WebAssembly's memory, at the end. Null unless script was sampled. */
  heapBytes: Record<HeapPool, number> | null
}

export interface Report {
  name: string
  /** Frames behind the statistics. */
  frames: number
  /** Older frames kept for being slow. They count toward `max` only. */
  outliers: number
  /** The few of `frames` that took over twice as long as the rest, and so are in no `average`. */
  hitches: number
  /** `unknown` is another exporter's profile: its one timeline is given as `gpuMs`, whatever it timed. */
  tracks: 'both' | 'gpu' | 'cpu' | 'unknown'
  /** Set if the profile counts something other than time. */
  unit: string | null
  renderer: string | null
  canvas: CanvasSize | null
  timer: TimerKind | null
  /** Where the scopes' GPU times come from. The frames' totals are always the timer's. */
  split: 'timer' | 'replay'
  /** What the timer self-check found, if it was run. */
  verdict: 'reliable' | 'unreliable' | null
  /** The same for the sync timer, if it made this recording. */
  syncVerdict: 'reliable' | 'unreliable' | null
  resolutionMs: number | null
  cpuResolutionMs: number | null
  dropped: Dropped | null
  warmupFrames: number
  /** Scopes that a limit kept out. Above 0, the recording was cut. */
  cutScopes: number
  /** Between the starts of frames, or between their finishes if they were issued in bursts. */
  frameIntervalMs: Times
  /** What limits the frame rate, if it is one of these three. `pace` has the other cases. */
  bound: 'gpu' | 'cpu' | 'display' | null
  pace: Pace | null
  /** GPU time of frames with all their scopes, over that of frames timed as one piece. Null if
   * there were none, or too few to distinguish a high figure from noise. */
  distortion: number | null
  /** Those frames, if scopes add over 15% on the GPU or the CPU, so that their split is rough. */
  undisturbed: {
    frames: number
    gpuMs: number
    cpuMs: number
    blockedMs: number
  } | null
  /** The driver reported more GPU time than passed. */
  overCounts: boolean
  /** How far the latencies may be out: the median of each root's bound. */
  latencyUncertaintyMs: number | null
  /** WebGPU only: the sum of a frame's passes less their union. */
  overlapMs?: Times
  /** WebGPU only: work that ran and has no time. */
  unmeasured?: { passes: number; copies: number }
  /** Null if there are too few frames to tell, or nothing looked for them. */
  slowFrames: SlowFrames | null
  /** From the navigation until the first frame was done. Only `record --load` measures it. */
  load: { firstFrameMs: number; unexplainedMs: number } | null
  /** By the time that each takes from all frames, and then the leaks. */
  findings: Finding[]
  /** Largest first. Null unless script was sampled. */
  script: ScriptTime[] | null
  memory: MemoryReport | null
  /** What the findings of waste rest on: the frames that were looked at, and the time of one's replay. Null if none was sought. */
  search: { frames: number; frameMs: number | null; notes: string[] } | null
  /** Null unless `why` made the recording. */
  why: WhyReport | null
  /** What the page threw, and its contexts that could not be recorded. */
  errors: RunError[]
  notes: string[]
  /** Parents before children, in the order of execution. */
  scopes: ScopeReport[]
}

export interface FrameReport {
  number: number
  gpuMs: number
  cpuMs: number
  scopes: {
    path: string[]
    calls: number
    gpuMs: number
    gpuSelfMs: number
    cpuMs: number
    latencyMs: number | null
  }[]
}

/** The scope whose own time holds most of a slow frame's `unexplainedMs`. */
export interface Within {
  name: string
  track: 'gpu' | 'cpu'
}
