// Which ticks and tasks become frames, with exact times.
import { formatReport, instrument } from '../../lib/index.js'
import { treeOf } from '../support/profiles.js'
import { createRig } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'
import { addWorkCalls } from '../support/sim-record.js'

const ARRAY_BUFFER = 0x8892
const sim = useSimPage()
const endTask = () => new Promise(setImmediate)
let undo

/** Each of `task`, `timer` and `tick` runs its work as the browser would, and then fills the interval. */
function startApp(options) {
  const callbacks = new Map()
  let lastId = 0
  globalThis.requestAnimationFrame = (callback) => (callbacks.set(++lastId, callback), lastId)
  globalThis.cancelAnimationFrame = (id) => callbacks.delete(id)
  const rig = createRig(sim.page, options)
  const draw = addWorkCalls(rig.gpu)
  undo = instrument(rig.profiler)
  rig.profiler.start()
  async function task(work, intervalMs = 33) {
    await endTask()
    const startMs = sim.page.nowMs
    await work()
    await endTask()
    sim.page.idle(startMs + intervalMs - sim.page.nowMs)
  }
  const fire = (work) => {
    const interval = setInterval(work, 1e9)
    clearInterval(interval)
    return interval.callback()
  }
  async function runCallbacks() {
    for (const [id, callback] of [...callbacks]) if (callbacks.delete(id)) await callback()
  }
  return {
    ...rig,
    draw,
    task,
    upload: (ms) => rig.gpu.gl.bufferSubData(ARRAY_BUFFER, ms),
    timer: (work, intervalMs) => task(() => fire(work), intervalMs),
    tick: (work, intervalMs = 16) => (requestAnimationFrame(work), task(runCallbacks, intervalMs)),
    report: () => sim.page.settle(rig.profiler.report()),
    roots: async () => treeOf(await rig.stopAndSave()).filter((line) => !line.startsWith(' ')),
  }
}
afterEach(() => undo())

async function repeat(times, turn) {
  for (let time = 0; time < times; time++) await turn()
}

test.each([
  [2, 5, 'page'],
  [2, 20, 'page'],
  [2, 30, 'gpu'],
  [30, 5, 'cpu'],
])(
  'a 33 ms timer with %d ms of script and %d of GPU is bound by the %s',
  async (cpuMs, gpuMs, limit) => {
    const app = startApp()
    await repeat(8, () => app.timer(() => (sim.page.work(cpuMs), app.draw('a', gpuMs))))
    const report = await app.report()
    expect(report.pace).toMatchObject({ limit, cpuMs, gpuMs, intervalMs: 33, source: 'timer' })
    expect(formatReport(report).includes("The page's own timer sets the pace")).toBe(
      limit === 'page',
    )
  },
)

test('uploads and waits ahead of the first draw are in its frame, and no idle time is', async () => {
  const app = startApp({ gpu: { countsIdle: true } })
  await repeat(3, () =>
    app.timer(() => (app.gpu.gl.getError(3), app.upload(1), app.draw('a', 2)), 100),
  )
  const { pace, scopes } = await app.report()
  expect(pace).toMatchObject({ cpuMs: 3, blockedMs: 3, gpuMs: 3 })
  expect(scopes.map(({ path }) => path.join(' > '))).toEqual([
    'frame',
    'frame > blocked in getError',
    'frame > uploads',
    'frame > canvas',
    'frame > canvas > a',
  ])
})

test('one burst is one frame, across its awaits; a task that only uploads is none', async () => {
  const app = startApp()
  await app.task(() => app.upload(4))
  await app.task(() => repeat(40, () => app.draw('a', 0.25)))
  expect(await app.roots()).toEqual(['outside frames 4', 'frame 10'])
})

test('what is drawn before or beside an animation loop stays outside frames', async () => {
  const app = startApp()
  await app.task(() => app.draw('bake', 9), 2000)
  await repeat(3, () => app.tick(() => app.draw('a', 1)))
  await app.timer(() => app.draw('a', 2))
  await app.task(() => app.draw('a', 3))
  await app.tick(() => app.draw('a', 1))
  expect(await app.roots()).toEqual([
    'outside frames 9',
    ...Array(3).fill('frame 1'),
    'outside frames 2',
    'outside frames 3',
    'frame 1',
  ])
})

test('once the animation loop has stopped, a draw on input is a frame', async () => {
  const app = startApp()
  await repeat(3, () => app.tick(() => app.draw('a', 1)))
  sim.page.idle(1000)
  await app.task(() => app.draw('a', 2))
  expect((await app.roots()).at(-1)).toBe('frame 2')
})

test('beside a timer that draws, neither input nor a tick that only uploads is a frame', async () => {
  const app = startApp()
  await repeat(3, () => app.timer(() => app.draw('a', 1)))
  await app.tick(() => app.upload(2))
  await app.task(() => app.draw('a', 3))
  await app.timer(() => app.draw('a', 1))
  expect((await app.roots()).slice(3)).toEqual(['outside frames 2', 'outside frames 3', 'frame 1'])
})

test("a scope of the app's may span tasks, and is in the frames of a loop", async () => {
  const app = startApp()
  await app.task(() => (app.profiler.pushContext('load'), app.draw('a', 1)))
  await app.task(() => (app.draw('a', 2), app.profiler.popContext('load')), 3000)
  await repeat(5, () => app.timer(() => app.profiler.withContext('scene', () => app.draw('a', 4))))
  expect(await app.roots()).toEqual(['load 3', ...Array(3).fill('scene 4'), 'frame 4', 'frame 4'])
  expect(sim.page.warnings).toEqual([])
})

test("set-up just before the app's own first frame is no part of it", async () => {
  const app = startApp()
  await app.task(() => (app.draw('bake', 9), app.frame(() => app.draw('a', 1))))
  await app.timer(() => app.draw('a', 2))
  expect(await app.roots()).toEqual(['outside frames 9', 'frame 1', 'outside frames 2'])
})

test('a timer keeps its arguments and its `this`, and the undo restores it', async () => {
  const native = setInterval
  startApp()
  const seen = []
  const { callback } = setInterval(function (...args) {
    seen.push(this, ...args)
  }, 1e9)
  callback.call(sim, 1, 2)
  undo()
  expect([seen, setInterval]).toEqual([[sim, 1, 2], native])
})
