// The clock and the random numbers that `compare` gives a page. It runs a bundle, as the agent does.
import { createContext, runInContext } from 'node:vm'
import { buildSync } from 'esbuild'
import { ROOT } from '../support/cli.js'

const [{ text: bundle }] = buildSync({
  stdin: {
    contents: `import { PageClock } from './lib/page/lockstep/page-clock.ts'
      import { PageRandom } from './lib/page/lockstep/page-random.ts'
      import { wrapTasks } from './lib/page/frames/task-sources.ts'
      globalThis.clock = new PageClock(1e12, () => false)
      globalThis.dice = new PageRandom()
      wrapTasks()`,
    resolveDir: ROOT,
  },
  inject: [`${ROOT}/lib/page/agent/browser-globals.ts`],
  bundle: true,
  write: false,
}).outputFiles

/** Gives a function that runs a task. In the page, `work(ms)` takes that long. */
function openPage() {
  const context = createContext()
  const run = async (script) => {
    const result = runInContext(script, context)
    await new Promise(setImmediate)
    return result
  }
  runInContext(
    `var realMs = 500, ticks = [], timers = []
    var work = (ms) => (realMs += ms)
    var Performance = class { now() { return realMs } }, performance = new Performance()
    var requestAnimationFrame = (callback) => ticks.push(callback)
    var setTimeout = (callback) => timers.push(callback), setInterval = setTimeout
    var clearTimeout = () => {}, clearInterval = clearTimeout
    var tick = (tickMs = work(90)) => ticks.splice(0).map((callback) => callback(tickMs));
    ${bundle}`,
    context,
  )
  return run
}

test('every clock moves by a sixtieth of a second for each tick, however long it takes', async () => {
  const run = openPage()
  await run(
    'var read = (ms) => (work(7), (times = [ms, performance.now(), Date.now() - 1e12, new Date() - 1e12]))',
  )
  for (let tick = 0; tick < 3; tick++)
    await run('requestAnimationFrame(read); requestAnimationFrame(read); tick()')
  expect([...(await run('times'))]).toEqual([50, 50, 50, 50])
})

test('a skip moves every clock ahead, and it steps on from there', async () => {
  const run = openPage()
  await run(
    'var read = (ms) => (times = [ms, performance.now(), Date.now() - 1e12]); clock.skip(30000)',
  )
  for (let tick = 0; tick < 3; tick++) await run('requestAnimationFrame(read); tick()')
  expect([...(await run('times')), await run('clock.timeMs()')]).toEqual(Array(4).fill(30050))
})

test('dates are still dates', async () => {
  const checks = `class Later extends Date {}
    [new Date(5).getTime() === 5, new Later() instanceof Later, new Date().constructor === Date, typeof Date() === 'string'].join()`
  expect(await openPage()(checks)).toBe('true,true,true,true')
})

test('many stamps while loading do not start it, and a loop that waits for it does', async () => {
  const run = openPage()
  expect(
    await run('for (let made = 0; made < 300; made++) Date.now(), work(2); performance.now()'),
  ).toBe(0)
  await run('clock.step()')
  const spin =
    '{ const from = realMs, end = performance.now() + 80; while (performance.now() < end) work(0.01); realMs - from }'
  expect(await run(spin)).toBeCloseTo(80.3, 0)
})

test('a timer that polls it sees time pass', async () => {
  const run = openPage()
  await run(
    'var isDone = false, poll = () => (isDone = performance.now() > 300) || setTimeout(poll); poll()',
  )
  for (let polls = 0; polls < 40; polls++)
    await run('work(100); timers.splice(0).forEach((timer) => timer())')
  expect(await run('isDone')).toBe(true)
})

test("more numbers for one line change no other line's, nor any frame's", async () => {
  const numbers = (ids) =>
    openPage()(
      `for (let id = 0; id < ${ids}; id++) Math.random()
      const placed = [0, 1].map(() => Math.random())
      dice.afterFrame()
      JSON.stringify([...placed, Math.random()])`,
    ).then(JSON.parse)
  const few = await numbers(1)
  expect(await numbers(9)).toEqual(few)
  expect(new Set(few.filter((number) => number > 0 && number < 1)).size).toBe(3)
})
