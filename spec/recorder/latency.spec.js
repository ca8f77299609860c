import { scopesOf } from '../support/profiles.js'
import { createRig, keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

/** Records frames of [GPU ms, CPU ms] scopes. Returns the latencies as measured and as they were. */
async function latencies(gpuOptions, frames, plan, intervalMs = 16, between = () => {}) {
  const rig = createRig(sim.page, { gpu: gpuOptions })
  const { profiler, gpu, page } = rig
  const measured = []
  const truth = []
  profiler.onFrame(({ scopes }) =>
    measured.push(...scopes.slice(1).map(({ latencyMs }) => latencyMs)),
  )
  profiler.start()
  for (let frame = 0; frame < frames; frame++) {
    between(gpu)
    rig.frame(() => {
      plan(frame).forEach(([gpuMs, cpuMs], index) => {
        profiler.pushContext(`scope ${index}`)
        truth.push(gpu.draw(gpuMs) - page.nowMs)
        page.work(cpuMs)
        profiler.popContext()
      })
    }, intervalMs)
  }
  profiler.stop()
  const report = await page.settle(profiler.report())
  const worstErrorMs = measured.reduce(
    (worst, ms, index) => Math.max(worst, Math.abs(ms - truth[index])),
    0,
  )
  expect(measured).toHaveLength(truth.length)
  return { measured, worstErrorMs, report, rig }
}

describe.each([true, false])('on a driver that counts idle time: %s', (countsIdle) => {
  test('a scope waits for the draw before it', async () => {
    const { measured, report } = await latencies({ countsIdle }, 3, () => [
      [10, 1],
      [2, 1],
    ])
    expect(measured).toEqual([0, 9, 0, 9, 0, 9])
    expect(report.scopes[2].latencyMs.median).toBe(9)
  })

  test('a backlog carries over from frame to frame, and drains', async () => {
    const { measured } = await latencies({ countsIdle }, 6, (frame) => [[frame < 3 ? 26 : 1, 1]])
    expect(measured).toEqual([0, 10, 20, 30, 15, 0])
  })

  test('work between frames delays the next one, and is billed to none', async () => {
    const { measured, report } = await latencies(
      { countsIdle },
      3,
      () => [[2, 1]],
      16,
      (gpu) => gpu.draw(7),
    )
    // Without idle time there is no telling when in the gap the work ran, so only the bound holds.
    expect(measured).toEqual(countsIdle ? [7, 7, 7] : [7, 0, 0])
    expect(report.latencyUncertaintyMs).toBeGreaterThanOrEqual(7)
    expect(report.scopes[0].gpuMs.max).toBe(2)
  })

  test.each([1.0001, 0.9999])(
    'an hour on a GPU clock that runs at %p brings no drift',
    async (rate) => {
      const distort = (ns) => Math.round(ns * rate)
      const { worstErrorMs, rig } = await latencies(
        { countsIdle, distort },
        72_000,
        () => [
          [20, 1],
          [5, 1],
        ],
        50,
      )
      expect(worstErrorMs).toBeLessThan(0.01)
      const file = await rig.save()
      expect(keyOf(file).aligned).toBe(true)
      expect((scopesOf(file, 0).at(-1).start - scopesOf(file, 1).at(-1).start) / 1e6).toBeCloseTo(
        19,
        1,
      )
    },
  )
})

test('a GPU that is busy for an hour on a fast clock stays within the wait for its results', async () => {
  const gpu = { distort: (ns) => Math.round(ns * 1.0001), resultDelayMs: 5 }
  const { worstErrorMs, report } = await latencies(
    gpu,
    72_000,
    (frame) => [[frame ? 50 : 80, 1]],
    50,
  )
  expect(report.overCounts).toBe(false)
  expect(worstErrorMs).toBeLessThan(16)
})

test('a stall that the driver hides moves the frame whole, and the uncertainty covers the error', async () => {
  const { worstErrorMs, report } = await latencies(
    { resultDelayMs: 0 },
    5,
    () => [
      [1, 30],
      [2, 0],
    ],
    50,
  )
  expect(report.scopes.map(({ gpuMs }) => gpuMs.median)).toEqual([3, 1, 2])
  expect(worstErrorMs).toBe(29)
  expect(report.latencyUncertaintyMs).toBeGreaterThanOrEqual(29)
})

test('a driver that over-counts keeps its widths, and has no latency or verdict', async () => {
  const { report, rig } = await latencies({ distort: (ns) => ns * 2.5 }, 60, () => [[12, 1]])
  expect(report).toMatchObject({ overCounts: true, bound: null, latencyUncertaintyMs: null })
  expect(report.scopes[1]).toMatchObject({ gpuMs: { median: 30 }, latencyMs: null })
  expect(keyOf(await rig.save()).aligned).toBe(false)
})

test('without frames, a long pause that the driver hides makes latency unknown', async () => {
  const rig = createRig(sim.page)
  rig.profiler.start()
  rig.scope('early', 1)
  rig.page.idle(5000)
  rig.scope('late', 1)
  expect(keyOf(await rig.stopAndSave()).aligned).toBe(false)
  expect((await rig.profiler.report()).overCounts).toBe(false)
})
