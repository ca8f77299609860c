import { version } from '../../../package.json'
import type { Job } from '../../model/job.js'
import { rootRows, type Recording, type Track } from '../../model/recording.js'
import { JsonItems } from '../json-pieces.js'
import { FORMAT_VERSION, SCHEMA_URL, type SavedRoot } from './file.js'

export const EXPORTER = `webgl-profiler@${version}`

/** A recording as a speedscope file, in pieces to be joined. */
export function* writeSpeedscope(recording: Recording): Job<string[]> {
  const frameIndex = new Map<string, number>()
  const pieces = [
    `{"$schema":"${SCHEMA_URL}","exporter":"${EXPORTER}","name":"GPU profile","profiles":[`,
  ]
  yield* writeProfile(pieces, recording, 'gpu', frameIndex)
  pieces.push(',')
  yield* writeProfile(pieces, recording, 'cpu', frameIndex)
  pieces.push('],"shared":{"frames":[')
  const frames = new JsonItems(pieces)
  for (const name of frameIndex.keys()) {
    frames.add(JSON.stringify({ name }))
    if (frames.flushIfFull()) yield
  }
  frames.flush()
  pieces.push(']}}')
  return pieces
}

function* writeProfile(
  pieces: string[],
  recording: Recording,
  track: Track,
  frameIndex: Map<string, number>,
): Job<void> {
  const { spans } = recording
  const head = JSON.stringify({
    type: 'evented',
    name: recording.name.replace('GPU', track.toUpperCase()),
    unit: 'nanoseconds',
    startValue: 0,
    webglProfiler: { version: FORMAT_VERSION, track, ...recording.facts },
  })
  pieces.push(`${head.slice(0, -2)},"roots":[`)
  const roots = new JsonItems(pieces)
  for (const [root, row] of rootRows(recording)) {
    const draws = track === 'gpu' && spans.draws?.subarray(row, row + spans.size[row])
    const saved: SavedRoot = draws ? { ...root, draws: Array.from(draws) } : root
    roots.add(JSON.stringify(saved))
    roots.flushIfFull()
    yield
  }
  roots.flush()

  pieces.push(']},"events":[')
  const [startNs, endNs] = spans.timeline(track)
  const events = new JsonItems(pieces)
  const openRows: number[] = []
  let lastNs = 0
  for (let row = 0; row < spans.length; row++) {
    const name = spans.name[row]
    if (!frameIndex.has(name)) frameIndex.set(name, frameIndex.size)
    events.add(`{"type":"O","frame":${frameIndex.get(name)},"at":${startNs[row]}}`)
    openRows.push(row)
    for (let top = row; top + spans.size[top] === row + 1; top = openRows[openRows.length - 1]) {
      lastNs = endNs[top]
      events.add(`{"type":"C","frame":${frameIndex.get(spans.name[top])},"at":${lastNs}}`)
      openRows.pop()
      if (openRows.length === 0) break
    }
    if (events.flushIfFull()) yield
  }
  events.flush()
  pieces.push(`],"endValue":${lastNs}}`)
}
