import { showOverlay } from '../../lib/index.js'
import { Playhead } from '../../lib/ui/overlay/playhead.js'
import { read } from '../../lib/ui/overlay/reading.js'
import { contextState } from '../../lib/core/timers/gl-context.js'
import { createRig } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

function watch(options, prepare = () => {}) {
  const rig = createRig(sim.page, options)
  const playhead = new Playhead(() => rig.profiler)
  prepare(rig)
  rig.profiler.start()
  return {
    ...rig,
    playhead,
    run(count, issue, intervalMs = 20) {
      for (let frame = 0; frame < count; frame++) rig.frame(() => issue(frame), intervalMs)
      rig.page.idle(100)
    },
    reading() {
      const [view, , picked] = playhead.look()
      return read(view, picked)
    },
    graphed: () => playhead.look()[1].map(({ number }) => number),
  }
}

const treeOf = ({ scopes }) =>
  scopes.map(({ path, gpuMs, cpuMs }) => `${path.join('>')} ${gpuMs} ${cpuMs}`)

test('times are means of the last second, in which a missing scope counts as nothing', () => {
  const { run, scope, reading } = watch()
  run(200, (frame) => {
    scope('scene', frame < 149 ? 15 : 4 + (frame % 2) * 2, 1)
    if (frame % 5 === 0) scope('probe', 5)
  })
  expect(treeOf(reading())).toEqual(['frame 6 1', 'frame>scene 5 1', 'frame>probe 1 0'])
  expect(reading()).toMatchObject({ gpu: '6.00 ms', cpu: '1.00 ms', rate: '50 fps', warning: '' })
})

test.each([
  ['GPU-bound', 19, 2, 20],
  ['CPU-bound', 2, 19, 20],
  ['Waiting for the display', 2, 2, 20],
  ['GPU-bound', 1400, 2, 1500],
])('%s: %d ms on the GPU and %d on the CPU, every %d', (headline, gpuMs, cpuMs, intervalMs) => {
  const { run, scope, reading } = watch()
  run(10, () => scope('scene', gpuMs, cpuMs), intervalMs)
  expect(reading().headline).toBe(headline)
})

test('frames that are issued in bursts give a steady rate and verdict', () => {
  const { frame, scope, reading } = watch({ gpu: { countsIdle: true } })
  const readings = new Set()
  for (let number = 0; number < 30; number++) {
    frame(() => scope('scene', 400, 2), number % 3 === 2 ? 1170 : 15)
    if (number > 5) readings.add(`${reading().headline} ${reading().rate}`)
  }
  expect([...readings]).toEqual(['GPU-bound 2.5 fps'])
})

test('no data is said to be so, with what to do', () => {
  const noData = { gpu: 'no data', cpu: 'no data', rate: '', scopes: [] }
  expect(read(null)).toMatchObject({ ...noData, headline: 'Not started' })
  const { scope, page, reading, playhead } = watch()
  scope('outside any frame', 3)
  page.idle(100)
  playhead.pickSlowest(0)
  expect(playhead.held).toBeNull()
  expect(reading()).toMatchObject({ ...noData, warning: expect.stringContaining('beginFrame()') })
})

test('a measured zero is below the resolution, and old times are not passed off as live', () => {
  const { run, page, profiler, reading } = watch()
  run(5, () => {})
  expect(reading().gpu).toBe('<tick ms')
  page.idle(4000)
  expect(reading()).toMatchObject({ headline: 'No new frames', rate: '' })
  profiler.stop()
  expect(reading().headline).toBe('Stopped')
})

test('dropped frames keep their place in the graphs, and count toward no mean', () => {
  const { run, scope, gpu, playhead, reading } = watch()
  run(10, () => scope('scene', 4))
  gpu.lose()
  run(10, () => scope('scene', 4))
  expect(playhead.look()[1].map(({ gpuMs }) => gpuMs)).toEqual([
    ...Array(10).fill(4),
    ...Array(10).fill(NaN),
  ])
  expect(reading()).toMatchObject({
    gpu: '4.00 ms',
    warning: '10 dropped, because the GPU context was lost.',
  })
  run(60, () => scope('scene', 4))
  expect(reading()).toMatchObject({ headline: 'Frames dropped', gpu: 'no data' })
  playhead.pickNumber(12)
  expect(reading()).toMatchObject({ headline: 'Frame 12 dropped', gpu: 'no data', scopes: [] })
})

test.each([
  ['failed its self-check', {}, ({ gpu }) => (contextState(gpu.gl).verdict = 'unreliable'), 10],
  ['more GPU time than passed', { gpu: { distort: (ns) => ns * 3 } }, undefined, 30],
])('a timer that %s gets no verdict, and its times are marked', (why, options, prepare, ms) => {
  const { run, scope, reading } = watch(options, prepare)
  run(30, () => scope('scene', 10))
  expect(reading()).toMatchObject({
    headline: 'Unreliable timer',
    gpu: `${ms}.00? ms`,
    warning: expect.stringContaining(why),
  })
})

test('a pause holds every kept frame, however long the app runs on', () => {
  const { run, scope, playhead, reading, graphed } = watch({ keepFrames: 300, keepSlowest: 1 })
  const spikes = { 7: [18, 1], 200: [3, 17], 390: [16, 1] }
  run(400, (frame) => scope('scene', ...(spikes[frame] ?? [2, 1])))
  expect([graphed()[0], graphed().at(-1)]).toEqual([300, 399])
  playhead.pick(() => Infinity)
  run(2000, () => scope('later', 19))

  const slowest = [0, 1, 2].map((rank) => {
    playhead.pickSlowest(rank)
    expect(graphed()).toContain(playhead.look()[2].number)
    return [reading().headline, treeOf(reading())[1]]
  })
  expect(slowest).toEqual([
    ['Frame 7', 'frame>scene 18 1'],
    ['Frame 200', 'frame>scene 3 17'],
    ['Frame 390', 'frame>scene 16 1'],
  ])
  playhead.pickNumber(310)
  expect([reading().headline, graphed()[0]]).toEqual(['Frame 310', 300])
  playhead.held = null
  expect(treeOf(reading())[1]).toBe('frame>later 19 0')
})

test('a new recording replaces the old one on show', () => {
  const { run, scope, profiler, reading, graphed } = watch()
  run(5, () => scope('old', 1))
  profiler.stop()
  profiler.start()
  run(2, () => scope('new', 2))
  expect([graphed(), treeOf(reading())[1]]).toEqual([[0, 1], 'frame>new 2 0'])
})

test('with no page, showOverlay says what to use instead', () => {
  expect(() => showOverlay(watch().profiler)).toThrow(/needs a page.*onFrame/)
})

test('a rest is no part of the rate', () => {
  const { run, scope, reading, page } = watch()
  run(20, () => scope('scene', 2, 1))
  page.idle(5000)
  run(20, () => scope('scene', 2, 1))
  expect(reading().rate).toBe('50 fps')
})
