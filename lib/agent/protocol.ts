import type { Detail } from '../instrument/instrumentation.js'

/** The global under which the agent waits in each frame and worker. */
export const AGENT = '__webglProfilerAgent'

export interface AgentSettings {
  detail: Detail
  timer: 'query' | 'sync' | 'auto'
  /** Each context stops by itself after this many frames. */
  frames: number | null
  /** What the self-check found, and on which renderer. */
  checked: {
    renderer: string
    verdict: 'reliable' | 'unreliable'
    resolutionNs: number | null
  } | null
}

export interface ContextStatus {
  /** Counts the contexts of one frame or worker. */
  index: number
  api: 'webgl' | 'webgpu'
  /** The canvas's id, or the device's label. */
  label: string
  /** Frames with GPU work, or bursts of it on a page that has no frames. Starts afresh at `start`. */
  progress: number
  state: 'warming' | 'recording' | 'finished'
  /** The median time between the latest frames, or null if there are too few. */
  intervalMs: number | null
}

export interface AgentStatus {
  contexts: ContextStatus[]
  /** The page asked for a context, and the browser gave it none. */
  wasRefused: boolean
}

export interface Agent {
  status(): AgentStatus
  /** Looks among `objects` for the engine of a context. Returns its name. */
  findEngine(index: number, objects: object[]): string | null
  start(index: number): void
  /** The speedscope file of what has been measured so far, if anything. Never waits. */
  checkpoint(index: number): string | null
  /** Stops, and waits for the last results. Rejects, saying why, if there are none. */
  finish(index: number): Promise<string>
}
