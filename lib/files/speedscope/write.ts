// Writes recordings as a speedscope file: an evented profile for each timeline, with our key.

import { version } from '../../../package.json'
import { COUNTER_NAMES, FIRST_SPARSE } from '../../model/counters.js'
import type { Job } from '../../model/job.js'
import { rootRows, tracksOf, type Recording, type Root, type Track } from '../../model/recording.js'
import { editableStackOf, placeTree, type PlaceTree } from '../../model/scope-info.js'
import type { Spans } from '../../model/spans.js'
import { JsonItems } from '../json-pieces.js'
import { FORMAT_VERSION, SCHEMA_URL, type FileHeader, type SavedRoot } from './file.js'

export const EXPORTER = `webgl-profiler@${version}`

/** The facts that a recording's second track doesn't repeat. */
const OF_FIRST_TRACK = [
  'failedDraws',
  'scene',
  'causes',
  'memory',
  'why',
  'fixes',
  'traffic',
  'split',
  'pictures',
  'habits',
  'heap',
  'browser',
  'drawCost',
] as const

/** The file, in pieces to be joined. `header` replaces or adds to its top-level keys. */
export function* writeSpeedscope(recordings: Recording[], header?: FileHeader): Job<string[]> {
  const frameIndex = new Map<string, number>()
  const name = recordings.some(({ tracks }) => tracks !== 'cpu') ? 'GPU profile' : 'CPU profile'
  const head = { $schema: SCHEMA_URL, exporter: EXPORTER, name, ...header }
  const pieces = [`${leftOpen(head)},"profiles":[`]
  let separator = ''
  for (const recording of recordings) {
    const { spans, cpuSpans = spans } = recording
    const places = placeTree(recording.facts?.scene)
    for (const track of tracksOf(recording)) {
      pieces.push(separator)
      separator = ','
      yield* writeHead(pieces, recording, track)
      yield* writeEvents(pieces, track === 'cpu' ? cpuSpans : spans, track, places, frameIndex)
    }
  }
  pieces.push('],"shared":{"frames":[')
  const frames = new JsonItems(pieces)
  for (const json of frameIndex.keys()) {
    frames.add(json)
    if (frames.flushIfFull()) yield
  }
  frames.flush()
  pieces.push(']}}')
  return pieces
}

/** An object's JSON without its closing brace, so that more keys can follow. */
function leftOpen(object: object): string {
  return JSON.stringify(object).slice(0, -1)
}

/** A profile up to its events. */
function* writeHead(pieces: string[], recording: Recording, track: Track): Job<void> {
  const { facts, spans, tracks, unit = 'nanoseconds' } = recording
  const isSecondTrack = tracks === 'both' && track === 'cpu'
  const name = isSecondTrack ? recording.name.replace('GPU', 'CPU') : recording.name
  pieces.push(leftOpen({ type: 'evented', name, unit, startValue: 0 }))
  if (!facts) return
  const key = { version: FORMAT_VERSION, track, ...facts }
  if (isSecondTrack) for (const name of OF_FIRST_TRACK) delete key[name]
  pieces.push(`,"webglProfiler":${leftOpen(key)},"roots":[`)
  const roots = new JsonItems(pieces)
  for (const [root, row] of rootRows(recording)) {
    roots.add(
      JSON.stringify(isSecondTrack ? { ...root, stalls: undefined } : withCounts(root, spans, row)),
    )
    roots.flushIfFull()
    yield
  }
  roots.flush()
  pieces.push(']}')
}

function withCounts(root: Root, spans: Spans, row: number): SavedRoot {
  const saved: SavedRoot = { ...root }
  spans.counts.columns.forEach((column, counter) => {
    const counts = column?.subarray(row, row + spans.size[row])
    const isImplied = counter >= FIRST_SPARSE ? (count: number) => count === 0 : Number.isNaN
    if (counts && !counts.every(isImplied)) saved[COUNTER_NAMES[counter]] = Array.from(counts)
  })
  return saved
}

/** The rest of a profile. Adds the JSON of the stack frames that it meets to `frameIndex`. */
function* writeEvents(
  pieces: string[],
  spans: Spans,
  track: Track,
  places: PlaceTree,
  frameIndex: Map<string, number>,
): Job<void> {
  pieces.push(',"events":[')
  const [startNs, endNs] = spans.timeline(track)
  const events = new JsonItems(pieces)
  const open: { row: number; frame: number; node: PlaceTree | undefined }[] = []
  /** By place, or by name for a scope that has none. Saves making JSON for every row. */
  const known = new Map<PlaceTree | string, number>()
  let lastNs = 0
  for (let row = 0; row < spans.length; row++) {
    const name = spans.name[row]
    const node = (open.length > 0 ? open[open.length - 1].node : places)?.children.get(name)
    let frame = known.get(node ?? name)
    if (frame === undefined) {
      const [at] = editableStackOf(node?.place)
      const json = JSON.stringify({ name, file: at?.file, line: at?.line, col: at?.column })
      frame = frameIndex.get(json) ?? frameIndex.size
      frameIndex.set(json, frame)
      known.set(node ?? name, frame)
    }
    events.add(`{"type":"O","frame":${frame},"at":${startNs[row]}}`)
    open.push({ row, frame, node })
    while (open.length > 0) {
      const innermost = open[open.length - 1]
      if (innermost.row + spans.size[innermost.row] > row + 1) break
      lastNs = endNs[innermost.row]
      events.add(`{"type":"C","frame":${innermost.frame},"at":${lastNs}}`)
      open.pop()
    }
    if (events.flushIfFull()) yield
  }
  events.flush()
  pieces.push(`],"endValue":${lastNs}}`)
}
