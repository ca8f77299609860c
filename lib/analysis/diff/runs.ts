// Boils a recording down to what `diff` compares: a few figures for each scope of each run.

import { createHash } from 'node:crypto'
import type { CountName } from '../../model/counters.js'
import type { PassTraffic } from '../../model/fixes.js'
import { runToEnd } from '../../model/job.js'
import type { Memory } from '../../model/memory.js'
import { unstack } from '../../model/pass-stack.js'
import { isEstimate } from '../../model/pass-times.js'
import { NS_PER_MS, rootRows, type Recording, type Root } from '../../model/recording.js'
import {
  placeAt,
  placeTree,
  type CanvasSize,
  type Place,
  type PlaceTree,
  type ScopeInfo,
} from '../../model/scope-info.js'
import { mean, median } from '../../model/statistics.js'
import { CallTree, MAX_REPORT_DEPTH, type OnPath, type PathNode } from '../call-tree.js'
import { blockedNs } from '../pace.js'
import { reportPlace, type PlaceReport } from '../place-report.js'
import { countNamesOf, countsOfRun, type ScopeCounts } from './run-counts.js'
import { variance } from './sample.js'

/** A longer key is replaced by its digest: maps hold it whole, and compare long keys slowly. */
const MAX_KEY_CHARACTERS = 200
const BLOCKS = 4
/** The relative error assumed of a time with too few samples to show its own. */
const UNKNOWN_ERROR = 0.2

/** Thousands of scopes may share one long shader. */
const shaderHashes = new WeakMap<object, string>()

export type RunStatistic = 'faster half' | 'mean'

/** What one run says of one time. */
export interface Times {
  /** In the average frame, counting 0 for frames without it. A scope's is without its children. */
  selfMs: Record<RunStatistic, number>
  /** Under `compare`: the same in each of the page's turns. */
  turnsMs?: number[]
  samples: number
  /** Samples for each frame. */
  rate: number
  /** How far `selfMs` wanders within the run, as a relative standard error. */
  error: number
}

export interface ScopeTimes extends Times {
  path: string[]
  /** With its children, over the frames that hold it, as `report --scope` prints it. */
  medianMs: number
  /** The profiler opened it, and not the app. */
  isAutomatic?: boolean
  /** Of the text of the shaders that it draws with. */
  shaderHash?: string
  /** Its own path, where `path` is that of the other side's scope that it was matched with. */
  editedFrom?: string[]
  /** Of a scope with no children. A parent's is that of a child's draw. */
  place?: PlaceReport
}

/** One launch of the app, which is the unit of evidence: its frames all share its speed. */
export interface Run {
  context: string | null
  resolutionMs: number
  /** By `pathKey`, parents first. */
  scopes: Map<string, ScopeTimes>
  /** Of its frames. Absent without those or a CPU track, and its parts if waits for the GPU were not watched. */
  cpu?: { whole: Times; working?: Times; waiting?: Times }
  canvas?: CanvasSize | null
  /** Those that it counted, and for which scopes. */
  countNames: CountName[]
  counts: ScopeCounts[]
  memory?: Memory
  traffic?: PassTraffic[]
}

export function pathKey(path: string[]): string {
  const key = JSON.stringify(path)
  return key.length > MAX_KEY_CHARACTERS ? createHash('sha256').update(key).digest('base64') : key
}

/** A recording is one run, or several if they were joined end to end. Empty runs are left out. */
export function runsOf(saved: Recording, { onPath }: { onPath?: OnPath } = {}): Run[] {
  const recording = runToEnd(unstack(saved))
  const parts: [Root, number][][] = [[]]
  let lastNumber = -1
  for (const [root, row] of rootRows(recording)) {
    if (root.number !== undefined && root.number <= lastNumber) parts.push([])
    lastNumber = root.number ?? lastNumber
    if (!root.outlier) parts.at(-1)!.push([root, row])
  }
  const places = placeTree(recording.facts?.scene)
  return parts
    .map((roots) => readRun(recording, roots, places, onPath))
    .filter(({ scopes }) => scopes.size > 0)
}

/** `recording` must be unstacked. */
export function readRun(
  recording: Recording,
  roots: [Root, number][],
  places: PlaceTree = placeTree(recording.facts?.scene),
  onPath?: OnPath,
): Run {
  const { spans, facts } = recording
  const tree = new CallTree(MAX_REPORT_DEPTH, onPath)
  for (const [{ kind }, row] of roots) runToEnd(tree.addRoot(spans, row, kind))

  const scopes = timesByPath(recording, roots, tree.top, ({ firstChild, path }) => {
    const place = placeAt(places, path)
    if (!facts?.scene || firstChild) return { isAutomatic: place !== undefined }
    return {
      isAutomatic: place !== undefined,
      place: reportPlace(place, facts.scene),
      shaderHash: shaderHashOf(place, facts.scene),
    }
  })
  return {
    context: facts?.context ?? null,
    resolutionMs: (facts?.resolutionNs ?? 0) / NS_PER_MS,
    scopes,
    cpu: cpuOf(recording, roots),
    canvas: facts?.scene?.canvas,
    countNames: countNamesOf(recording),
    counts: countsOfRun(recording, roots),
    memory: facts?.memory,
    traffic: facts?.traffic,
  }
}

function timesByPath(
  recording: Recording,
  roots: [Root, number][],
  top: PathNode,
  whereIs: (node: PathNode) => Partial<ScopeTimes>,
): Map<string, ScopeTimes> {
  const frames = roots.filter(([{ kind }]) => kind === 'frame').length
  // A `profile` root's own time may be idle time, so its children are the outermost scopes.
  const outerDepth = roots.some(([{ kind }]) => kind === 'profile') ? 2 : 1
  const scopes = new Map<string, ScopeTimes>()
  let outerSamples = 0
  for (const node of top.descendants()) {
    const { path, gpuNs, gpuSelfNs } = node
    if (path.length < outerDepth) continue
    // A WebGPU copy's estimate is a gap between passes, which may be idle time too.
    if (recording.overlaps && isEstimate(path.at(-1)!)) continue
    const samples = gpuNs.length
    if (path.length === outerDepth) outerSamples = samples
    const rate = samples / (frames || outerSamples)
    scopes.set(pathKey(path), {
      path,
      ...timesOf(gpuSelfNs, rate),
      medianMs: median(gpuNs) / NS_PER_MS,
      ...whereIs(node),
    })
  }
  return scopes
}

function shaderHashOf(place: Place | undefined, { shaders }: ScopeInfo): string | undefined {
  if (place?.shaders?.length !== 1) return undefined
  const shader = shaders[place.shaders[0]]
  if (shader.isCut) return undefined
  if (!shaderHashes.has(shader)) {
    shaderHashes.set(
      shader,
      createHash('sha256')
        .update(JSON.stringify(shader.stages, ['stage', 'source']))
        .digest('base64'),
    )
  }
  return shaderHashes.get(shader)
}

/** For each frame among `roots`. Under `compare`, it has the script that ran since the one before. */
export function cpuTimesNs(
  { spans }: Recording,
  roots: [Root, number][],
): Record<keyof NonNullable<Run['cpu']>, number[]> {
  const frames = roots.filter(([{ kind }]) => kind === 'frame')
  const whole = frames.map(([{ betweenNs = 0 }, row]) => spans.cpuNs(row) + betweenNs)
  const waiting = frames.map(([, row]) => blockedNs(spans, row))
  return { whole, waiting, working: whole.map((ns, frame) => Math.max(ns - waiting[frame], 0)) }
}

function cpuOf(recording: Recording, roots: [Root, number][]): Run['cpu'] {
  if (recording.tracks !== 'both') return undefined
  const { whole, working, waiting } = cpuTimesNs(recording, roots)
  if (whole.length === 0) return undefined
  if (!recording.facts?.blockedNsByCall) return { whole: timesOf(whole) }
  return { whole: timesOf(whole), working: timesOf(working), waiting: timesOf(waiting) }
}

function timesOf(valuesNs: number[], rate: number = 1): Times {
  return {
    selfMs: {
      'faster half': (fasterHalf(valuesNs) * rate) / NS_PER_MS,
      mean: (mean(valuesNs) * rate) / NS_PER_MS,
    },
    samples: valuesNs.length,
    rate,
    error: errorWithin(valuesNs),
  }
}

/** Other work on the machine only ever adds time, so the faster frames are the cleaner ones. */
function fasterHalf(values: number[]): number {
  return mean([...values].sort((a, b) => a - b).slice(0, Math.ceil(values.length / 2)))
}

/** From long blocks of frames, because neighbouring frames are alike. */
function errorWithin(values: number[]): number {
  if (values.length < BLOCKS) return UNKNOWN_ERROR
  const edge = (block: number) => Math.round((block * values.length) / BLOCKS)
  const blocks = Array.from({ length: BLOCKS }, (_, block) =>
    fasterHalf(values.slice(edge(block), edge(block + 1))),
  )
  return Math.sqrt(variance(blocks) / BLOCKS) / mean(blocks) || 0
}
