// The public shape of `record()`, `why()` and `compare()`. It needs none of puppeteer's types.

import type { Check, DiffReport } from '../../analysis/diff/types.js'
import type { Capture } from '../given-page/types.js'

/** It is given puppeteer's `Page`. A string is the path of a module whose default export is such a function. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- puppeteer's types need Node's.
export type PageAction = string | ((page: any) => unknown)

/** An `AbortSignal`, wherever the types of Node or of the DOM are loaded. */
type Signal = typeof globalThis extends { AbortSignal: { prototype: infer Each } } ? Each : never

export interface PageOptions {
  /** Ends the work and closes the browser. The call then rejects with its reason. */
  signal?: Signal
  /** Is told what is going on, in a few words. */
  onProgress?(text: string): void
  /** Is told each doubt as it comes up, such as that the renderer is software. */
  onWarning?(message: string): void
  /** The Chrome or Chromium to start. Default `CHROME_PATH`, or the first found. */
  browser?: string
  /** Use SwiftShader, even if there is a GPU. */
  software?: boolean
  /** Show the browser. */
  headed?: boolean
  /** Flags for the browser, such as `--use-angle=gl`. */
  browserArg?: string | readonly string[]
  /** Accept any certificate. */
  insecure?: boolean
  /** The longest wait for any one step, in seconds. Default 30. */
  timeout?: number
  /** Frames to skip first. Default 10, or fewer on a slow page. */
  warmup?: number
  /** Serve this folder, which holds the page, instead of the page's own. */
  root?: string
  /** How deep the scopes go. Default `material`. */
  detail?: 'pass' | 'material' | 'draw'
  /** Default `auto`, which takes `sync` where queries are missing or wrong. */
  timer?: 'auto' | 'query' | 'sync'
  /** Such as `390x844@3`. Default `1280x720`. */
  viewport?: string
  /** A selector to wait for before the warm-up. */
  waitFor?: string
  /** Runs before the warm-up. */
  setup?: PageAction
  /** Runs while recording. */
  script?: PageAction
  /** Write the report to this file, as a page. */
  html?: string
  /** Leave out pictures and shader source. */
  redact?: boolean
}

interface RecordingOptions extends PageOptions {
  /** Write the profile to this file. By default nothing is written. */
  output?: string
  /** How many to record. Default 60, or 30 for `why()`, and fewer on a slow page. */
  frames?: number
  /** How long to record. */
  seconds?: number
  /** Record from the first call, with no warm-up. */
  load?: boolean
  /** Whether to sample the page's JavaScript. Default true. */
  sampling?: boolean
  /** Record this many fresh pages. Default 1. */
  runs?: number
  /** Use a browser that is running, by its debugging port or address. */
  connect?: string | number
  /** With `connect`: the page is a part of an open tab's address or title, and is not reloaded. */
  tab?: boolean
  /** A browser profile to use and keep, with its logins. */
  userDataDir?: string
}

export interface RecordOptions extends RecordingOptions {
  /** Whether to look for waste. Default true. */
  fixes?: boolean
}

export interface WhyOptions extends RecordingOptions {
  /** How many scopes to experiment on. Default 5. */
  top?: number
  /** The longest time for those experiments. Default 2.5 to 22, by the frame rate. */
  experimentSeconds?: number
  /** Whether to open the page again where a replay can't try its pixel ratio or antialiasing. Default true. */
  copies?: boolean
}

export interface CompareOptions extends PageOptions {
  /** Write both profiles to this folder. By default nothing is written. */
  output?: string
  /** How long it may take. Default 28, for each moment. */
  seconds?: number
  /** Compare at these seconds of the animation. */
  at?: readonly number[]
  /** Whether both pages get the same clock and random numbers. Default true. */
  sameScene?: boolean
  /** The smallest slowdown that fails, in percent. Default 10. */
  threshold?: number
  /** Smaller changes are ignored, in ms. Default 0.1. */
  floor?: number
  /** What is listed in `failed` if it goes up. Default `gpu` and `cpu`. */
  failOn?: readonly Check[]
  /** Such as `frame>shadows=2.5`, `frame:draws=200` or `memory=64MB`. */
  budget?: string | readonly string[]
  /** Compare even different renderers, or scenes that are blank or still changing. */
  force?: boolean
}

/** What `compare --json` prints. */
export interface CompareResult extends DiffReport {
  version: 1
  live: NonNullable<DiffReport['live']>
}

/** A page is a URL, or an HTML file whose folder is then served on 127.0.0.1. */
export interface Workflows {
  /** If it fails after some frames, the error's `capture` has them. */
  record(page: string, options?: RecordOptions): Promise<Capture>
  /** Records, and then finds by experiment what to change. */
  why(page: string, options?: WhyOptions): Promise<Capture>
  /** A regression is no error: see `verdict`, `failed` and the budgets. */
  compare(base: string, head: string, options?: CompareOptions): Promise<CompareResult>
}
