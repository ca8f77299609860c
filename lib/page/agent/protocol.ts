// What passes between the agent in a frame or worker, and the program that put it there.

import type { Detail } from '../scopes/work.js'
import type { Caller } from '../../model/stack.js'
import type { DrawCheck, Rejection } from '../../model/failed-draws.js'
import type { MemoryLog } from '../../model/memory-tally.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import type { FrameEntry } from '../../model/stall-log.js'
import type { ThreadLog } from '../../model/thread.js'
import type { TreeBatch } from '../../model/tree-batch.js'
import type { Snapshot } from '../../core/recorder/snapshot.js'
import type { CanvasViewer } from './canvas-view.js'
import type { Pending } from './pending-work.js'
import type { ExtraFramesOrder } from '../frames/extra-frames.js'
import type { Turns } from './turns.js'
import type { FrameRange, FrameCounts, FrameEnd, CheckFrame } from '../../model/drawn-frames.js'
import type { EngineStatus } from '../discover/engine-hooks.js'
import type { FreezeOrder, Answer } from '../../model/edits.js'
import type { Question } from '../replay/freezer.js'

/** The global under which the agent waits. */
export const AGENT = '__webglProfilerAgent'

export interface AgentSettings {
  /** What holds in a new frame or worker until it is first asked, by when it may have drawn. */
  firstOrders?: Partial<Orders>
  /** Set only by `why`, for a copy of a page. */
  isAntialiasingOff?: boolean
  /** Set only by `compare`. With an `epochMs`, the page's clock starts at that date, and it and its random numbers are ours. */
  turns?: { epochMs: number | null }
  /** Set for a page that we load, so that its warm-up can wait for what the page is waiting for. */
  watchesLoading?: boolean
  /** The agent takes itself out once it has not been asked for so long. By default it stays. */
  leaseSeconds?: number
  /** Lets whoever left it behind know it again. */
  owner?: string
  detail: Detail
  timer: 'query' | 'sync' | 'auto'
  /** What the self-check found, and on which renderer. */
  checked: {
    renderer: string
    verdict: 'reliable' | 'unreliable' | null
    syncVerdict?: 'reliable' | 'unreliable'
    resolutionNs: number | null
  } | null
}

/** All that is wanted at this moment, so that orders can be repeated or missed. */
export interface Orders {
  /** Each context starts to record between two frames. Which of them are reported is settled outside. */
  isRecording: boolean
  /** Lifting it makes each context ready for another recording. */
  isStopping: boolean
  /** A few more frames may follow the recorded ones, to check the distortion. */
  checksDistortion: boolean
  /** Each frame is logged, in case the page draws no more for a replay, but for those of the contexts that loop. */
  keepsLastFrame: { loopingIds: number[] } | null
  /** The debugger will take a pause, and the page has no input to lose by it. */
  mayPause: boolean
  /** What becomes of a frame that the debugger's breakpoints have slowed. With `none`, there are none. */
  breakpoints: 'drop frames' | 'keep frames' | 'none'
  /** By context: the frames that are wanted, once they are known. It stops after the last. */
  wanted: Record<number, FrameRange>
  /** By context: the attempt of each engine search that the debugger is listening for. */
  listenedAttempts: Record<number, number>
}

export const NO_ORDERS: Orders = {
  isRecording: false,
  isStopping: false,
  checksDistortion: true,
  keepsLastFrame: null,
  mayPause: false,
  breakpoints: 'drop frames',
  wanted: {},
  listenedAttempts: {},
}

export interface ContextStatus extends FrameCounts, EngineStatus {
  /** Counts the contexts of one frame or worker. */
  id: number
  api: 'webgl' | 'webgpu'
  /** The canvas's id, or the device's label. */
  label: string
  /** The page's scripts may have run before the agent came. */
  isLate?: true
  /** WebGL: its canvas has several samples for each pixel. */
  isAntialiased?: boolean
  /** It is `stopping` while the distortion is checked, and its last results are on their way. */
  state: 'idle' | 'recording' | 'stopping' | 'finished'
  /** The median time between the latest frames, or null if there are too few. */
  intervalMs: number | null
  /** The functions that may lead to its engines. Null while there is no search. */
  search: { attempt: number; callers: Caller[] } | null
  /** Programs and pipelines that were made after its first frame. */
  lateCompiles: number
  /** It has cleared or blitted, as any WebGPU pass may. */
  hasCleared: boolean
  /** Why it couldn't be recorded. */
  startFailure: string | null
  /** Set if it was lost by the end of its recording. `released` is a loss that the page asked for, of a context that it had done with. */
  loss: 'released' | 'shown' | 'not shown' | null
  /** How many it has drawn since its canvas was taken off the page. */
  framesOffPage: number
  /** The page let go of it. */
  isCollected: boolean
}

export interface ContextUpdate {
  status: ContextStatus
  /** Only when they have changed. */
  account?: Pick<Snapshot, 'facts' | 'faults'>
  frameEnds?: FrameEnd[]
  /** WebGPU: the submissions that failed validation. */
  rejections?: Rejection[]
  /** Trees that have not been sent before. */
  trees?: TreeBatch
  checkFrames?: CheckFrame[]
  frameEntries?: FrameEntry[]
  /** Its steps follow those of the last. */
  memory?: MemoryLog
  /** The next part of its scene's log. */
  scopeLogEntries?: ScopeLogEntry[]
}

export interface AgentUpdate {
  /** Differs for each document that a frame loads. */
  agentId: string
  /** Those that have drawn. */
  contexts: ContextUpdate[]
  createdContexts: number
  /** Its `performance.timeOrigin`. */
  originMs: number
  /** When the debugger stopped it, from and to, on its clock. */
  pausesMs: [number, number][]
  /** The engines that are known to be loaded. */
  markedEngines: string[]
  /** The page asked for a context, and the browser gave it none. */
  wasRefused: boolean
  /** The page asked for an animation frame, and has had none since the last update. */
  isStalled: boolean
  /** How many more updates the trees that are waiting will take, at most. */
  backlog: number
  /** Only if the settings ask for it. */
  pending?: Pending
  thread?: ThreadLog
}

/** What a frame or worker says after its turn. */
export interface TurnResult {
  /** Since it was loaded. */
  frames: number
  /** What its clock read in the latest of them. Null if the clock is its own. */
  clockMs: number | null
  /** Those drawn between the last turn and this one. */
  strayFrames: number
  /** It had asked for an animation frame, and the browser gave it none in this turn. */
  wasStarved: boolean
  /** The lines that called `Math.random()` while it loaded. */
  randomCallers: number
  /** By context: the number of its first frame in this turn, and of the one after its last. */
  ranges: Record<number, [from: number, to: number]>
}

export interface Agent {
  owner: string | undefined
  /** Returns an `AgentUpdate` as JSON, which the browser passes on far faster than an object. Null while paused. */
  exchange(orders: Orders): string | null
  /** For the debugger. Hooks `candidate` if it is the engine of one of our contexts. */
  offerEngine(candidate: unknown): void
  /** For the debugger, once the page has stopped. Returns whether the agent stopped it. */
  answerPause(): boolean
  /** Begins to record and to log frames, ahead of the orders that say so. */
  keepLastFrames(): void
  /** Whoever has asked about a frame is still there. Without it, the page is soon let go. */
  renew(): void
  /** Lets the page go on after `askFrame`. */
  thaw(contextId: number): void
  /** Puts a question to a frozen frame. Undefined if that context has gone, or is still being recorded. */
  askFrame(
    contextId: number,
    order: FreezeOrder,
    question: Question,
    detail?: unknown,
  ): Promise<Answer<unknown>> | undefined
  /** The same, and also if none of its WebGL calls has failed. */
  checkDraws(contextId: number, order: ExtraFramesOrder): Promise<DrawCheck> | undefined
  /** Of use only in a frame. */
  canvases: CanvasViewer
  /** Undefined unless the settings ask for them. */
  turns: Turns | undefined
  /** Takes out every wrapper, and frees what was made on the page's contexts. */
  uninstall(): void
}
