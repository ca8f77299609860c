import { Settling } from '../../lib/session/settling.js'

const LIMITS = { filesMs: 10_000, othersMs: 10_000, requestMs: 30_000, jobMs: 150_000 }

/** Plays what `act(page, nowMs)` does in each round, until the page first counts as settled. */
function settle(act, { roundMs = 100, frameMs = 16 } = {}) {
  const settling = new Settling(LIMITS)
  const page = {
    compiles: 0,
    jobs: new Map(),
    ask(path, nowMs, { type = 'fetch', status = 200, headers } = {}) {
      const request = { url: new URL(path, 'http://app.test').href, type }
      settling.noteRequest(request, nowMs)
      if (headers) settling.noteResponse(request, status, headers, nowMs)
      return (endMs) => settling.noteEnd(request, endMs)
    },
    startWorker: (nowMs) => settling.noteWorker(nowMs),
    get: (path, nowMs, options) => page.ask(path, nowMs, options)(nowMs),
  }
  const round = (nowMs) => {
    const frames = frameMs ? 1 + Math.floor(nowMs / frameMs) : 0
    settling.noteRound({ frames, restMs: 0, compiles: page.compiles, jobs: page.jobs }, nowMs)
  }
  round(0)
  for (let nowMs = 0; ; nowMs += roundMs) {
    act(page, nowMs)
    round(nowMs)
    if (settling.busyWith()) continue
    // As long as a recording might take.
    const atMs = nowMs
    while (nowMs < atMs + 2000) (act(page, (nowMs += roundMs)), round(nowMs))
    return { atMs, unfinished: settling.unfinished(nowMs), givenUp: [...settling.givenUp] }
  }
}
const settledAtMs = (...args) => settle(...args).atMs
const working = (ending, untilMs) => (page, nowMs) =>
  nowMs < untilMs ? page.jobs.set('task', { cause: 'worker', ending }) : page.jobs.clear()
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
  ['asked a worker, which takes 40 s', 40_600, working('sure', 40_000)],
  ['has a worker that never returns', 10_100, working('likely', Infinity)],
  ['has a thread that is blocked', 4100, working('unlikely', Infinity)],
  [
    'reports to a server, with new figures each time',
    800,
    every(200, (page, ms) => page.get(`/log?fps=${ms}`, ms, { status: 204, headers: {} })),
  ],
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

test('so is one that the server is slow to begin', () => {
  let end
  const act = (page, nowMs) => {
    end ??= page.ask('/city.glb', 0)
    if (nowMs === 20_000) end(nowMs)
    // That wait has not used up the time for what follows it.
    if (nowMs === 20_300) page.compiles++
  }
  expect(settle(act)).toEqual({ atMs: 20_900, unfinished: null, givenUp: [] })
})

test('what has arrived must have been drawn, however slow the frames are', () => {
  const act = atStart((page) => page.get('/model.glb', 0))
  expect(settledAtMs(act, { frameMs: 8000 })).toBe(16_000)
})

test('a slow page that compiles in a few of its frames is not taken to compile for ever', () => {
  const act = every(6000, (page, ms) => ms <= 18_000 && page.compiles++)
  expect(settle(act, { frameMs: 4000 })).toEqual({ atMs: 24_000, unfinished: null, givenUp: [] })
})

test.each([
  ['files', 'loads tiles for ever', every(300, (page, ms) => page.get(`/tiles/${ms}.png`, ms))],
  ['files', 'never gets its model', atStart((page) => page.ask('/city.glb', 0))],
  ['worker', 'never gets its answer', working('sure', Infinity)],
  [null, 'compiles for ever', (page) => page.compiles++],
  [null, 'has a worker that never returns', working('likely', Infinity)],
  [null, 'holds a long poll', atStart((page) => page.ask('/wait', 0))],
  [
    null,
    'got its last tile just after the time was up',
    every(300, (page, ms) => ms < 11_000 && page.get(`/tiles/${ms}.png`, ms)),
  ],
])('what is unfinished is %s on a page that %s', (cause, _, act) => {
  expect(settle(act).unfinished).toBe(cause)
})

test('scripts count only once the page draws', () => {
  const act = atStart((page) => page.get('/chunk.js', 0, { type: 'script' }))
  expect([settledAtMs(act, { frameMs: null }), settledAtMs(act)]).toEqual([0, 600])
})

test('a page that is held up is not taken for a calm one', () => {
  const act = atStart((page) => page.get('/model.glb', 0))
  expect(settledAtMs(act, { roundMs: 2000 })).toBe(6000)
})
