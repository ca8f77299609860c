import { skippedLoadingFrames } from '../../lib/capture/progress.js'
import { Settling } from '../../lib/capture/settling.js'

/** Plays what `act(page, nowMs)` does in each round, and returns when the page first counts as settled. */
function settledAtMs(act, { roundMs = 100, hasDrawn = true } = {}) {
  const settling = new Settling()
  const page = {
    compiles: 0,
    ask(path, nowMs, { type = 'fetch', headers } = {}) {
      const request = { url: new URL(path, 'http://app.test').href, type }
      settling.noteRequest(request, nowMs)
      if (headers) settling.noteResponse(request, headers, nowMs)
      return (endMs) => settling.noteEnd(request, endMs)
    },
    startWorker: (nowMs) => settling.noteWorker(nowMs),
    get: (path, nowMs, options) => page.ask(path, nowMs, options)(nowMs),
  }
  settling.noteRound(hasDrawn, 0, 0)
  for (let nowMs = 0; nowMs < 60_000; nowMs += roundMs) {
    act(page, nowMs)
    settling.noteRound(hasDrawn, page.compiles, nowMs)
    if (!settling.busyWith()) return nowMs
  }
  return Infinity
}
const atStart = (act) => (page, nowMs) => nowMs === 0 && act(page)
const every = (periodMs, act) => (page, nowMs) => nowMs % periodMs === 0 && act(page, nowMs)

test.each([
  ['asks for nothing', 0, () => {}],
  ['starts a worker', 600, atStart((page) => page.startWorker(0))],
  ['fetches one file', 600, atStart((page) => page.get('/model.glb', 0))],
  ['loads parts for 4 s', 4600, every(200, (page, ms) => ms <= 4000 && page.get(`/a?n=${ms}`, ms))],
  ['polls', 800, every(200, (page, ms) => page.get('/status', ms))],
  ['polls past the cache', 800, every(200, (page, ms) => page.get(`/s?t=${1.7e12 + ms}`, ms))],
  ['listens to events', 0, atStart((page) => page.ask('/feed', 0, { type: 'eventsource' }))],
  ['plays a video', 0, atStart((page) => page.ask('/film.mp4', 0, { type: 'media' }))],
  ['reads a blob', 0, atStart((page) => page.ask('blob:http://app.test/1', 0))],
  [
    'fetches a stream of events',
    600,
    atStart((page) => page.ask('/feed', 0, { headers: { 'content-type': 'text/event-stream' } })),
  ],
  ['holds a long poll', 4100, atStart((page) => page.ask('/wait', 0))],
  [
    'leaves a small body unread',
    1100,
    atStart((page) => page.ask('/a', 0, { headers: { 'content-length': '100' } })),
  ],
  ['loads tiles for ever', Infinity, every(300, (page, ms) => page.get(`/tiles/${ms}.png`, ms))],
  ['compiles for 1 s', 1600, (page, ms) => ms <= 1000 && page.compiles++],
])('a page that %s has settled after %d ms', (_, expectedMs, act) => {
  expect(settledAtMs(act)).toBe(expectedMs)
})

test('a large file is waited for until it has come', () => {
  let end
  const act = (page, nowMs) => {
    end ??= page.ask('/city.glb', 0, { headers: { 'content-length': '9000000' } })
    if (nowMs === 8000) end(nowMs)
  }
  expect(settledAtMs(act)).toBe(8600)
})

test('scripts count only once the page draws', () => {
  const act = atStart((page) => page.get('/chunk.js', 0, { type: 'script' }))
  expect([settledAtMs(act, { hasDrawn: false }), settledAtMs(act)]).toEqual([0, 600])
})

test('a page that is held up is not taken for a calm one', () => {
  const act = atStart((page) => page.get('/model.glb', 0))
  expect(settledAtMs(act, { roundMs: 2000 })).toBe(6000)
})

test.each([
  [1, 60, 0],
  [14, 60, 0],
  [15, 60, 10],
  [200, 60, 140],
  [200, null, 10],
  [3, 2, 1],
])('of %d loading frames, with a limit of %s, %d are left out', (frames, frameLimit, skipped) => {
  expect(skippedLoadingFrames(frames, { warmupFrames: 10, frameLimit })).toBe(skipped)
})
