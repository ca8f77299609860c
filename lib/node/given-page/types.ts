// The public shape of `webgl-profiler/node`. It needs the types of neither puppeteer nor Playwright.

import type { PageReport, Report } from '../../analysis/report-types.js'
import type { Change, TriedChange } from '../../model/why.js'

/** A `Page` of puppeteer's or Playwright's, in Chrome, Chromium or Edge. */
export interface AttachablePage {
  url(): string
  isClosed(): boolean
  mainFrame(): unknown
}

export interface AttachOptions {
  /** How deep the scopes go. Default `material`. `draw` can double the times. */
  detail?: 'pass' | 'material' | 'draw'
  /** Default `auto`, which runs the self-check, and takes `sync` where queries are missing or wrong. */
  timer?: 'auto' | 'query' | 'sync'
  /** Whether to sample the page's JavaScript. Default true. Without, slow script goes unexplained. */
  sampling?: boolean
  /** Leaves out pictures and shader source, and so makes `stop()` quicker. Default false. */
  redact?: boolean
  /** How long a call waits for a page that doesn't answer. Default 30,000. */
  timeoutMs?: number
}

export interface Capture {
  /** One for each context or device that drew. Never empty. */
  reports: Report[]
  /** All their findings, and those of the page as a whole, ranked together. */
  page: PageReport
  /** Writes .html, .speedscope.json or .trace.json, by the name, whole or not at all. */
  save(path: string): Promise<void>
}

/** One frame of a page that is being held back. */
export interface FrozenFrame {
  /** Replays it with one change. Rejects, saying why, if that can't be made. */
  try(change: Change): Promise<TriedChange>
  /** Runs the experiments of the `why` command on its slowest scopes. */
  why(): Promise<Capture>
  /** Lets the page go on, as if nothing had happened. It may be called again. */
  resume(): Promise<void>
}

export interface PageProfiler {
  /** Every frame that is drawn once this has resolved is recorded. */
  start(): Promise<void>
  /**
   * Rejects if nothing drew, or the page navigated, closed or hung. The error's `capture` then has
   * any frames from before that.
   */
  stop(): Promise<Capture>
  /** Records a few frames, and holds the page at the last. Rejects, saying why, if none comes or it can't be replayed. */
  freeze(): Promise<FrozenFrame>
  /** Leaves the page as it was, and drops a recording that is running. It may be called again. */
  detach(): Promise<void>
}

export type Attach = (page: AttachablePage, options?: AttachOptions) => Promise<PageProfiler>
