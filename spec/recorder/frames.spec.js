import { internals } from '../../lib/api/internals.js'
import { treeOf } from '../support/profiles.js'
import { createRig, drops, keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
function started(options) {
  const rig = createRig(sim.page, options)
  rig.profiler.start()
  return rig
}
const numbersOf = (file) => keyOf(file).roots.map(({ number }) => number)

test('each frame has its own GPU and CPU time, and idle time goes to neither', async () => {
  const rig = started({ gpu: { countsIdle: true, resultDelayMs: 200 } })
  rig.scope('loading', 3)
  rig.page.idle(50)
  for (const gpuMs of [4, 9]) rig.frame(() => rig.scope('pass', gpuMs, 1), 80)
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['loading 3', 'frame 4', '  pass 4', 'frame 9', '  pass 9'])
  expect(treeOf(file, 1)).toEqual(['loading 0', 'frame 1', '  pass 1', 'frame 1', '  pass 1'])
  expect(keyOf(file).roots).toMatchObject([
    { kind: 'scope' },
    { kind: 'frame', number: 0 },
    { kind: 'frame', number: 1 },
  ])
})

test('a missing pop is closed at endFrame(), and named once', async () => {
  const rig = started()
  for (let frame = 0; frame < 2; frame++)
    rig.frame(() => (rig.profiler.pushContext('leaky'), rig.gpu.draw(1)))
  expect(treeOf(await rig.stopAndSave())).toEqual(['frame 1', '  leaky 1', 'frame 1', '  leaky 1'])
  expect(sim.page.warnings).toEqual([expect.stringMatching(/endFrame.*"leaky"/)])
})

test('a scope around beginFrame() is closed there, and its pop is ignored', async () => {
  const rig = started()
  rig.profiler.pushContext('loop')
  rig.frame(() => rig.gpu.draw(1))
  rig.profiler.popContext('loop')
  expect(treeOf(await rig.stopAndSave())).toEqual(['loop 0', 'frame 1'])
})

test('unpaired frame calls throw, but a loop that missed one endFrame() recovers', async () => {
  const rig = started()
  expect(() => rig.profiler.endFrame()).toThrow('Call beginFrame() first')
  rig.profiler.beginFrame()
  expect(() => rig.profiler.beginFrame()).toThrow('Call endFrame() first')
  rig.frame(() => rig.gpu.draw(2))
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['frame 2'])
  expect(keyOf(file).dropped).toEqual(drops({ invalid: 1 }))
})

test('start() and stop() work inside a frame', async () => {
  const rig = createRig(sim.page)
  rig.frame(() => rig.profiler.start())
  rig.frame(() => rig.gpu.draw(1))
  rig.frame(() => (rig.gpu.draw(2), rig.profiler.stop()))
  expect(treeOf(await rig.save())).toEqual(['frame 1', 'frame 2'])
})

test('a scope above the level issues no query, nor does anything inside it', async () => {
  const rig = started({ level: 1 })
  const { profiler, gpu } = rig
  rig.frame(() => {
    profiler.pushContext('pass', 1)
    const begins = gpu.begins
    profiler.pushContext('object', 3)
    rig.scope('level 0 inside', 2)
    expect(() => profiler.popContext('pass')).toThrow('"object"')
    profiler.popContext('object')
    expect(gpu.begins).toBe(begins)
    profiler.popContext('pass')
  })
  expect(treeOf(await rig.stopAndSave())).toEqual(['frame 2', '  pass 2'])
})

test('warm-up frames are left out and counted', async () => {
  const rig = started({ warmupFrames: 2 })
  for (const gpuMs of [90, 50]) rig.frame(() => rig.scope('pass', gpuMs), 100)
  await expect(rig.profiler.report()).rejects.toThrow('all 2 frames so far were warm-up')
  rig.frame(() => rig.scope('pass', 1))
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['frame 1', '  pass 1'])
  expect(keyOf(file)).toMatchObject({ warmupFrames: 2, roots: [{ number: 2 }] })
})

describe('onFrame', () => {
  test('delivers each kept frame once and in order, across a restart and past a listener that throws', async () => {
    const rig = started()
    const { profiler } = rig
    const seen = []
    profiler.onFrame(() => {
      throw new Error('from the app')
    })
    const undo = profiler.onFrame(({ number, gpuMs }) => seen.push([number, gpuMs]))
    for (const gpuMs of [1, 2]) rig.frame(() => rig.gpu.draw(gpuMs), 0)
    profiler.stop()
    profiler.start()
    rig.frame(() => rig.gpu.draw(3), 100)
    undo()
    rig.frame(() => rig.gpu.draw(4))
    expect(treeOf(await rig.stopAndSave())).toEqual(['frame 3', 'frame 4'])
    expect(seen).toEqual([
      [0, 1],
      [1, 2],
      [0, 3],
    ])
    expect(sim.page.warnings).toEqual([expect.stringContaining('from the app')])
  })

  test('gives rows in which calls with one path add up', () => {
    const rig = started()
    const listener = jest.fn()
    rig.profiler.onFrame(listener)
    rig.frame(() => (rig.gpu.draw(1), rig.scope('blur', 2, 0.5), rig.scope('blur', 3)), 100)
    expect(listener.mock.calls).toEqual([
      [
        {
          number: 0,
          gpuMs: 6,
          cpuMs: 0.5,
          scopes: [
            { path: ['frame'], calls: 1, gpuMs: 6, gpuSelfMs: 1, cpuMs: 0.5, latencyMs: 0 },
            { path: ['frame', 'blur'], calls: 2, gpuMs: 5, gpuSelfMs: 5, cpuMs: 0.5, latencyMs: 1 },
          ],
        },
      ],
    ])
  })

  test.each(['stop', 'dispose'])('a listener may call %s()', async (method) => {
    const rig = started()
    rig.profiler.onFrame(() => rig.profiler.isProfilerRunning() && rig.profiler[method]())
    for (let frame = 0; frame < 10; frame++) rig.frame(() => rig.scope('pass', 1))
    expect(numbersOf(await rig.save())[0]).toBe(0)
    expect(rig.page.intervals.size).toBe(0)
  })
})

describe('the flight recorder', () => {
  test('keeps recent frames, and old stutters on either timeline', async () => {
    const rig = started({ keepFrames: 3, keepSlowest: 2 })
    for (let frame = 0; frame < 5000; frame++) {
      rig.frame(() => rig.scope('pass', { 10: 30, 20: 80 }[frame] ?? 1, frame === 3000 ? 60 : 0.5))
    }
    const file = await rig.stopAndSave()
    expect(keyOf(file).roots.map(({ number, outlier }) => [number, outlier])).toEqual([
      [20, true],
      [3000, true],
      [4997, undefined],
      [4998, undefined],
      [4999, undefined],
    ])
    expect(treeOf(file)[0]).toBe('frame 80')
    expect(treeOf(file, 1)[2]).toBe('frame 60')
  })

  test('an export is not disturbed by frames that age out while it is written', async () => {
    const rig = started({ keepFrames: 50, keepSlowest: 0 })
    const frames = (count, gpuMs) => {
      for (let frame = 0; frame < count; frame++) rig.frame(() => rig.scope('pass', gpuMs))
    }
    frames(100, 1)
    const exporting = rig.profiler.exportSpeedscopeProfile()
    frames(10_000, 2)
    const file = await rig.save(exporting)
    expect(numbersOf(file)).toEqual(Array.from({ length: 50 }, (_, index) => 50 + index))
    expect(new Set(treeOf(file))).toEqual(new Set(['frame 1', '  pass 1']))
  })

  test('without frames, stops at a million scopes and says so', async () => {
    const rig = started()
    for (let scope = 0; scope < 1_000_500; scope++) {
      rig.scope('a', 0.001)
      if (scope % 5000 === 0) rig.page.idle(50)
    }
    rig.profiler.stop()
    rig.page.idle(100)
    const report = await rig.profiler.report()
    expect(report).toMatchObject({
      cutScopes: 500,
      notes: [expect.stringContaining('cut at 1,000,000')],
    })
    expect(report.scopes.map(({ samples, gpuMs }) => [samples, gpuMs.max])).toEqual([
      [1, 1000],
      [1_000_000, 0.001],
    ])
    expect(sim.page.warnings).toHaveLength(1)
  })
})

test('a stop that an observer makes, as another is under way, ends the recording once', async () => {
  const rig = started()
  rig.frame(() => rig.scope('pass', 4))
  const { recorder } = internals.get(rig.profiler)
  const forget = recorder.observe({ beforeStop: () => (forget(), recorder.stop()) })
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['frame 4', '  pass 4'])
  expect(numbersOf(file)).toEqual([0])
})
