// All that was gathered of one context. Nothing in it has been picked, worded or judged: made-up rows
// go by their ids, and stacks are as the JavaScript engine gave them.

import type { Snapshot } from '../core/recorder/snapshot.js'
import type { CheckFrame, FrameCounts, FrameEnd } from '../model/drawn-frames.js'
import type { Rejection } from '../model/failed-draws.js'
import type { MemoryLog } from '../model/memory-tally.js'
import type { ScopeLogEntry } from '../model/scope-log.js'
import type { FrameEntry } from '../model/stall-log.js'
import type { LongScript } from '../page/frames/long-scripts.js'
import type { ThreadLog } from '../model/thread.js'
import type { HeapSamples } from './heap.js'
import type { Samples } from './script/samples.js'
import type { WarmUp } from './stage.js'

export interface RawCapture {
  /** The times and counts of its frames, with the recorder's account of them. */
  snapshot: Snapshot
  scopeLog: ScopeLogEntry[]
  /** Each frame's stalls. */
  frameEntries: FrameEntry[]
  memory: MemoryLog
  /** Those that gave it names. */
  engines: string[]
  /** In the page, where script can't be sampled. */
  longScripts?: LongScript[]
  /** Absent from what a page recorded of itself. */
  session?: SessionCapture
}

/** What a page session adds, which has the agent and the debugger. */
export interface SessionCapture {
  counts: FrameCounts & { isSearching: boolean }
  warmUp: WarmUp
  frameEnds: FrameEnd[]
  checkFrames: CheckFrame[]
  rejections: Rejection[]
  /** The history was full, and has let go of its oldest frames. */
  wasCut: boolean
  /** Engines that draw on it, and lack what their adapters hook. */
  unhookedEngines: string[]
  /** Engines that are loaded beside it, where none was found on any context. */
  unfoundEngines: string[]
  /** How many frames it had drawn when the debugger last slowed WebAssembly beside it. */
  framesWithSlowWasm: number
  /** When the debugger stopped the page, on the page's clock. */
  pausesMs: [from: number, to: number][]
  samples?: Samples
  heap?: HeapSamples
  thread?: ThreadLog
  /** The frame in which the user's script was done. */
  actionsEndNumber?: number
}
