// What the report page is given. Its words and figures are made beforehand, by the code that makes the
// terminal's, so the two can't disagree. Every string is text, and never markup.

import type { Finding } from '../../analysis/report-types.js'
import type { ResourceKind } from '../../model/memory.js'
import type { ChangePictures, Image, ScopePicture } from '../../model/pictures.js'
import type { Shader } from '../../model/scope-info.js'
import type { ShaderSplit } from '../../model/shader-split.js'
import type { ScriptRow } from '../../views/script-rows.js'
import type { ShaderRow } from '../../views/shader-split.js'

export type Tone = 'good' | 'bad' | 'doubt' | 'plain'
export type CauseKind = Finding['kind'] | 'unexplained' | 'in-scope' | 'machine'

export interface PageView {
  title: string
  /** With a comparison, the base's and the head's. */
  profiles: ProfileView[]
  comparison: ComparisonView | null
}

export interface ProfileView {
  /** What its speedscope file is saved as. */
  fileName: string
  recordings: RecordingView[]
  /** The index of the one that it opens on. */
  firstRecording: number
}

export interface RecordingView {
  name: string
  /** Which of a page's graphics contexts. Null if it has one. */
  context: string | null
  isAbandoned: boolean
  summary: SummaryView
  picture: Image | null
  /** Or else its findings come first. */
  leadsWithFix: boolean
  fixes: FixGroupView[]
  findings: FindingsView
  script: ScriptRow[]
  effects: EffectView[]
  slowest: { title: string; items: SlowView[] }
  experiments: ExperimentsView | null
  /** Such as GPU and CPU. Frames and their boxes have a figure for each. */
  clocks: Clock[]
  /** With no frames, there is one with no number, which is the sum of the whole profile. */
  frames: FrameView[]
  columns: Column[]
  /** Parents before children. Everything else names a scope by its index here. */
  scopes: ScopeView[]
  /** Those that have a pass's picture, in the order that they end in. */
  passes: number[]
  shaders: Shader[]
  memory: MemoryView | null
  about: [label: string, text: string][]
  notes: string[]
}

export interface SummaryView {
  warnings: string[]
  headline: string
  tone: Tone
  sentences: string[]
  figures: { label: string; value: string; hint?: string; tone?: Tone | Clock['track'] }[]
}

export interface FixGroupView {
  title: string
  remarks: string[]
  fixes: FixView[]
}

export interface FixView extends Pick<
  FindingView,
  'kind' | 'amount' | 'message' | 'places' | 'scope'
> {
  remark: string
  advice: string
  picture: string
  pictures: ChangePictures | null
}

/** A pass, or those of one effect. `scope` is the slowest of them. */
export interface EffectView {
  name: string
  amount: string
  share: number
  traffic: string | null
  scope: number | null
}

export interface FindingsView {
  /** What was looked for, and how it went. */
  lead: string[]
  items: FindingView[]
}

export interface FindingView {
  kind: CauseKind
  amount: string
  when: string
  message: string
  advice: string | null
  places: string[]
  placeLink?: string
  frames: number[]
  scope: number | null
  /** Set if it is another recording's, by index. */
  elsewhere?: { recording: number; name: string }
}

export interface SlowView {
  scope: number
  amount: string
  share: number
  details: string[]
}

export interface Saving {
  label: string
  ms: number
  interval: [number, number]
  words: string
  scope: number | null
}

export interface ExperimentsView {
  lead: string[]
  savings: Saving[]
  remarks: string[]
}

export interface Clock {
  track: 'gpu' | 'cpu'
  label: string
  unit: string
  /** Shorter times can't be distinguished from 0. */
  resolutionMs: number | null
}

export interface FrameView {
  number: number | null
  /** By clock. */
  amounts: number[]
  /** For each box: its scope, and for each clock, its start in the frame and its length. */
  boxes: number[]
  /** On the CPU's clock. Those before the frame start below 0. */
  stalls?: { kind: CauseKind; title: string; atMs: number; ms: number }[]
  slow?: { ms: number; kind: CauseKind; causes: string[] }
}

export interface Column {
  title: string
  hint: string
  /** A narrow screen has room for it. */
  isMain: boolean
}

export interface ScopeView {
  name: string
  parent: number | null
  /** In a recording with frames. Its figures are not for a frame, so it ranks below those that are. */
  isOutsideFrames: boolean
  /** A pass or a material, as against a scope that the page's code opened. */
  isAutomatic: boolean
  /** What the filter looks in beside its path: its materials, and the lines that draw it. */
  keywords: string
  /** By column. A null value sorts last. */
  cells: [value: number | null, text: string][]
  /** Of the frame or the profile, with and without its children. */
  share: number
  ownShare: number
  /** In degrees. The scopes of one pass are alike. */
  hue: number
  facts: [label: string, lines: string[]][]
  /** The first row has the titles. */
  times: string[][]
  /** Indices into the recording's. */
  shaders: number[]
  pictures: Omit<ScopePicture, 'path'>[]
  why: { sentences: string[]; savings: Saving[] } | null
  split: SplitView | null
}

/** Where the time goes inside a scope's shader. */
export interface SplitView extends Pick<ShaderSplit, 'stage' | 'source' | 'written'> {
  title: string
  /** `start` and `share` are of the scope. `line` is of the compiled text. */
  boxes: { name: string; words: string; row: number; start: number; share: number; line: number }[]
  rows: ShaderRow[]
  heat: { line: number; share: number; ownShare: number; words: string }[]
  slowestLine: number
}

export interface MemoryView {
  sentences: string[]
  bytes: number
  resources: { kind: ResourceKind; name: string; count: number; bytes: number; place: string }[]
}

/** The canvases in the frame that `compare` checked. */
export interface ComparedImages {
  base: Image
  head: Image
  /** Null if the canvases differ in size. */
  difference: Image | null
}

export interface ComparisonView {
  summary: SummaryView
  /** What `compare` found of the picture. Null under `diff`. */
  picture: {
    headline: string
    detail: string
    /** What was measured of the animation. */
    seen: string[]
    tone: Tone
    images: ComparedImages | null
  } | null
  /** As a fraction. */
  threshold: number
  totals: ChangeView[]
  scopes: ChangeView[]
  /** Those that didn't change, or are too small to tell. */
  folded: { title: string; scopes: ChangeView[] }
  /** Changed counts and memory. */
  amounts: { title: string; items: string[] }[]
  notes: string[]
}

export interface ChangeView {
  label: string
  baseMs: number | null
  headMs: number | null
  /** Fractions. Null where a percentage would mean nothing. */
  change: number | null
  interval: [number, number] | null
  /** Base, head, change, interval and verdict. */
  cells: string[]
  tone: Tone
  place: string
  /** Where the head's profile has it. */
  inHead: { recording: number; scope: number } | null
}

/** JSON in pieces. A list stands for so many lines of the shared pool. */
export type PackedJson = (string | number[])[]
