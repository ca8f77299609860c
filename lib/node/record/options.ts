import type { Page } from 'puppeteer-core'
import type { AgentSettings } from '../../page/agent/protocol.js'
import type { FrozenPage } from '../../session/replay/frozen-page.js'
import type { ContextResult } from '../../session/results.js'
import type { BrowserChoice } from '../browser/launch.js'
import type { Guard } from './guard.js'

export const USUAL_WARMUP_FRAMES = 10

export type PageScript = (page: Page) => Promise<unknown>

export interface Viewport {
  width: number
  height: number
  deviceScaleFactor: number
}

/** A page whose recording is made, for as long as it is kept open. */
export interface KeptPage {
  frozen: FrozenPage<ContextResult>
  guard: Guard
  /** Runs the experiments of `why`. */
  experiment(): Promise<void>
}

export interface RecordOptions extends BrowserChoice, Pick<AgentSettings, 'detail' | 'timer'> {
  url: string
  /** For a file that the page's server lacks: the folder above that has it. */
  rootFor?(url: string): string | undefined
  frames: number | null
  seconds: number | null
  /** `frames` was not asked for, and a slow page may give fewer. */
  areFramesUsual?: boolean
  /**
   * The least number of frames to skip. With 0, the page is not given time to settle either. Default
   * `USUAL_WARMUP_FRAMES`, or fewer on a slow page.
   */
  warmup?: number
  /** Record from the first call. */
  load?: boolean
  /** Whether to sample the page's JavaScript. Default true. */
  sampling?: boolean
  /** Whether a few more frames are drawn, to see how much the scopes distort the times. Default true. */
  checksDistortion?: boolean
  runs: number
  viewport: Viewport | null
  waitFor?: string
  setup?: PageScript
  script?: PageScript
  connect?: string
  /** Accept any certificate. */
  insecure?: boolean
  /** Take no pictures after the last run. */
  redact?: boolean
  /** Whether to look for waste, and count each pass's pixels and bytes, after the last run. Default true. */
  fixes?: boolean
  /** Experiment on so many scopes after the last run, for so long if that is given. */
  why?: { top: number; limitMs?: number; opensCopies: boolean }
  /** With `why`: is given the page in place of the experiments, and keeps it open until it is done. */
  keep?(page: KeptPage): Promise<void>
  /** The page may save no file. */
  deniesDownloads?: boolean
  /** It is one side of a comparison, which is of no use until its scene has loaded. */
  isCompared?: boolean
  /** Under `compare`, a frame is frozen at the end, for its shaded pixels and moved bytes. */
  countsTraffic?: boolean
  /** The longest wait for any one step. */
  timeoutMs: number
}

/** How a recording tells its user what is going on. */
export interface Listener {
  progress(text: string): void
  warn(message: string): void
}

export interface Interrupts {
  /** Ends the recording, though the frames that are still on the GPU are waited for. */
  stop: AbortSignal
  /** Ends that wait too. */
  hurry: AbortSignal
}
