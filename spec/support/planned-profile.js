// A saved profile whose every figure is known, for tests of what is shown of it.
import { PNG } from 'pngjs'
import { SCHEMA } from './profiles.js'

const NS = 1e6
export const HOSTILE = '</script><img src=x onerror=alert(1)>&amp;'
export const SHADER = `// ${HOSTILE} \\n "quoted"\nuniform float waves;\nvoid main() {}`
const at = (file, line) => [{ file, line, column: 1, function: 'draw' }]

function image(width) {
  const base64 = PNG.sync.write(new PNG({ width, height: 2 })).toString('base64')
  return { type: 'image/png', base64, width, height: 2 }
}

/**
 * Frames 10 to 69, but for 30, which was dropped. Frame 20 compiles for 90 ms, and frame 50 runs
 * script for 200.
 */
export function plannedProfile({ waterMs = 6, id = 'planned', name = HOSTILE } = {}) {
  const names = ['frame', 'shadows', 'rock', 'canvas', 'sky', 'water', name]
  const stallsMs = { 20: ['compile', 90], 50: ['script', 200] }
  const numbers = Array.from({ length: 60 }, (_, index) => 10 + index).filter((n) => n !== 30)
  const [events, roots] = [{ gpu: [], cpu: [] }, []]
  let startMs = 0
  for (const number of numbers) {
    const [cause, stallMs = 0] = stallsMs[number] ?? []
    for (const track of ['gpu', 'cpu']) {
      let atMs = startMs + (track === 'gpu' ? stallMs : 0)
      const scope = (frame, gpuMs, inside) => {
        events[track].push({ type: 'O', frame, at: Math.round(atMs * NS) })
        if (inside) inside()
        else atMs += track === 'gpu' ? gpuMs : 0.25
        events[track].push({ type: 'C', frame, at: Math.round(atMs * NS) })
      }
      scope(0, 0, () => {
        if (track === 'cpu') atMs += stallMs
        scope(1, 0, () => scope(2, 2))
        scope(3, 0, () => [1, waterMs, 0.5].forEach((ms, index) => scope(4 + index, ms)))
      })
    }
    const stalls = cause && [{ cause, atNs: 0, ns: stallMs * NS, calls: 1 }]
    roots.push({ kind: 'frame', number, dueNs: 0, stalls, draws: [0, 0, 3, 0, 1, 7, 1] })
    startMs += 1000 / 60 + stallMs
  }
  const water = ['frame', 'canvas', 'water']
  const ofFirstTrack = {
    causes: {
      compile: { kind: 'compile', subject: 'Boss', stack: at('boss.js', 41) },
      script: { kind: 'script', subject: 'planRoutes', stack: at('routes.js', 7) },
    },
    scene: {
      canvas: { width: 640, height: 360, pixelRatio: 1 },
      shaders: [{ stages: [{ stage: 'fragment', source: SHADER }] }],
      places: [{ path: water, stack: [...at('ocean.js', 52), ...at('world.js', 9)], shaders: [0] }],
    },
    memory: {
      bytes: 5 * 2 ** 20,
      peakBytes: 5 * 2 ** 20,
      frames: [10, 69],
      totals: [[-1, 5 * 2 ** 20]],
      groups: [
        { kind: 'texture', name: 'terrain.png', count: 1, bytes: 2 ** 22, stack: at('map.js', 3) },
        { kind: 'buffer', name, count: 2, bytes: 2 ** 20, stack: [] },
      ],
    },
    pictures: {
      page: image(16),
      scopes: [
        { path: ['frame', 'canvas'], kind: 'pass', image: image(8) },
        { path: water, kind: 'pixels', image: image(4), caption: name },
      ],
      notes: [],
    },
  }
  const profiles = ['gpu', 'cpu'].map((track) => ({
    type: 'evented',
    name: track.toUpperCase(),
    unit: 'nanoseconds',
    startValue: 0,
    endValue: events[track].at(-1).at,
    events: events[track],
    webglProfiler: {
      ...{ version: 1, recordingId: id, track, timer: 'query', renderer: name, aligned: true },
      ...{ refreshNs: 1e9 / 60, roots },
      ...(track === 'gpu' && ofFirstTrack),
    },
  }))
  return { $schema: SCHEMA, name, shared: { frames: names.map((name) => ({ name })) }, profiles }
}
