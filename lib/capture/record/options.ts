import type { Page } from 'puppeteer-core'
import type { AgentSettings } from '../../agent/protocol.js'
import type { BrowserChoice } from '../launch.js'

export type PageScript = (page: Page) => Promise<unknown>

export interface RecordOptions
  extends BrowserChoice, Pick<AgentSettings, 'detail' | 'timer' | 'frames'> {
  url: string
  seconds: number | null
  warmup: number
  runs: number
  viewport: { width: number; height: number; deviceScaleFactor: number } | null
  waitFor?: string
  setup?: PageScript
  script?: PageScript
  connect?: string
  /** The longest wait for any one step. */
  timeoutMs: number
}

/** How a recording tells its user what is going on. */
export interface Listener {
  progress(text: string): void
  warn(message: string): void
}

/** The page worked, but gave nothing to measure. */
export class NothingCaptured extends Error {}
