import type { Job } from '../model/job.js'
import { rootRows, type Recording, type Track } from '../model/recording.js'
import { JsonItems } from './json-pieces.js'

/** Perfetto replaces a thread id of 0. */
const THREAD_ID = { cpu: 1, gpu: 2 }
const NS_PER_US = 1000

/** Chrome's trace format, with a process for each recording and a thread for each timeline. */
export function* writeChromeTrace(recordings: Recording[]): Job<string[]> {
  const pieces = ['{"traceEvents":[']
  const events = new JsonItems(pieces)
  let arrows = 0
  let pid = 0
  const add = (ph: string, name: string, tid: number, fields: object) =>
    events.add(JSON.stringify({ ph, name, pid, tid, ...fields }))

  for (const recording of recordings) {
    const { spans, facts } = recording
    const tracks: Track[] =
      recording.tracks === 'both' ? ['cpu', 'gpu'] : [recording.tracks === 'cpu' ? 'cpu' : 'gpu']
    pid++
    add('M', 'process_name', 1, { args: { name: recording.name } })
    for (const track of tracks) {
      add('M', 'thread_name', THREAD_ID[track], { args: { name: trackName(recording, track) } })
    }
    for (const [{ kind, number }, root] of rootRows(recording)) {
      for (const track of tracks) {
        const [startNs, endNs] = spans.timeline(track)
        for (let row = root; row < root + spans.size[root]; row++) {
          // Both ends are rounded first, or a child could poke out of its parent.
          const fromNs = Math.round(startNs[row])
          const dur = (Math.round(endNs[row]) - fromNs) / NS_PER_US
          add('X', spans.name[row], THREAD_ID[track], { ts: fromNs / NS_PER_US, dur })
          if (events.flushIfFull()) yield
        }
      }
      if (kind !== 'frame' || tracks.length < 2) continue
      // The number goes on the arrow: in a slice's args it would keep speedscope from summing frames.
      const arrow = { cat: 'frame', id: ++arrows, args: { frame: number } }
      add('s', 'submit', THREAD_ID.cpu, { ...arrow, ts: spans.cpuStartNs[root] / NS_PER_US })
      add('f', 'submit', THREAD_ID.gpu, {
        ...arrow,
        bp: 'e',
        ts: spans.gpuStartNs[root] / NS_PER_US,
      })
    }
    for (const { number, atNs, cause } of facts?.droppedFrames ?? []) {
      add('i', 'dropped frame', THREAD_ID[tracks[0]], {
        s: 'p',
        ts: atNs / NS_PER_US,
        args: { frame: number, cause },
      })
    }
  }
  events.flush()
  pieces.push(']}')
  return pieces
}

function trackName({ tracks, name, facts }: Recording, track: Track): string {
  if (tracks === 'both' && track === 'cpu') return 'CPU'
  if (tracks !== 'both' || facts?.timer === 'sync') return name
  return `GPU (start ${facts?.aligned ? 'estimated' : 'unknown'})`
}
