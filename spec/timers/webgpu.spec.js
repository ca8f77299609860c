import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { formatReport, WebGPUProfiler } from '../../lib/index.js'
import { medians, startDeviceRig } from '../support/device-rig.js'
import { treeOf } from '../support/profiles.js'
import { drops, keyOf } from '../support/rig.js'
import { SimDevice } from '../support/sim-device.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

const started = (options) => startDeviceRig(sim.page, options)

test("passes are named, and nest in debug groups and the user's scopes", async () => {
  const rig = started()
  rig.frameOf((pass, encoder) => {
    rig.profiler.withContext('mine', () => {
      encoder.pushDebugGroup('group')
      pass('a', 1)
      pass('a', 2)
      encoder.popDebugGroup()
    })
    pass('', 4, { colorAttachments: [{ view: { label: 'target' } }] })
    const compute = encoder.beginComputePass({ ms: 8 })
    compute.setPipeline({ label: 'particles' })
    compute.end()
    encoder.beginComputePass().end()
  })
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual([
    'frame 15',
    '  mine 3',
    '    group 3',
    '      a 1',
    '      a 2',
    '  target 4',
    '  particles 8',
    '  compute pass 0',
  ])
  expect(keyOf(file)).toMatchObject({
    timer: 'timestamp',
    renderer: 'Simulated device',
    aligned: true,
  })
  expect(
    (await rig.profiler.report()).scopes.find(({ path }) => path[1] === 'particles').latencyMs
      .median,
  ).toBe(7)
})

test('overlapping passes: the frame is their union, and each keeps its true time', async () => {
  const rig = started()
  const listener = jest.fn()
  rig.profiler.onFrame(listener)
  rig.frameOf(
    (pass) => (pass('a', 10), pass('b', 6, { overlapMs: 4 }), pass('inside', 1, { overlapMs: 3 })),
  )
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['frame 12', '  a 10', '  inside 0', '  b 2'])
  expect(keyOf(file).roots[0]).toMatchObject({
    busyNs: 12e6,
    passNs: [0, 10e6, 9e6, 1e6, 6e6, 6e6],
  })
  const report = await rig.profiler.report()
  expect(medians(report)).toEqual({ frame: 12, a: 10, b: 2, inside: 0 })
  expect(medians(report, 'lengthMs')).toEqual({ a: 10, b: 6, inside: 1 })
  expect(formatReport(report)).toContain('Passes overlap by 5.00 ms')
  expect(listener.mock.calls[0][0].gpuMs).toBe(12)
  expect(reportOnSaved(readRecordings(normalize(file, () => {}))[0])).toEqual(report)
  const lanes = JSON.parse(await rig.profiler.exportChromeTrace()).traceEvents.filter(
    ({ ph, tid }) => ph === 'X' && tid > 2,
  )
  expect(lanes.map(({ name, tid, ts, dur }) => [name, tid, ts, dur])).toEqual([
    ['a', 3, 0, 10_000],
    ['b', 4, 6000, 6000],
    ['inside', 5, 9000, 1000],
  ])
})

test('encoders may be open together, submitted in any order or a frame late, or never', async () => {
  const rig = started()
  const encoders = []
  rig.frame(() => {
    encoders.push(...[0, 1, 2, 3].map(() => rig.device.createCommandEncoder()))
    const passes = ['second', 'first', 'late', 'never'].map((label, index) =>
      encoders[index].beginRenderPass({ label, ms: 2 ** index }),
    )
    for (const pass of passes) pass.end()
    rig.submit(encoders[1])
    rig.submit(encoders[0])
  })
  rig.frame(() => rig.submit(encoders[2]))
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['frame 7', '  first 2', '  second 1', '  late 4', 'frame 0'])
  expect(keyOf(file).dropped).toEqual(drops())
  rig.profiler.dispose()
  rig.submit(encoders[3])
  expect(rig.gpu.errors).toEqual([])
})

test('a copy between two passes is an estimate, and any other is unmeasured', async () => {
  const rig = started()
  rig.frame(() => {
    rig.run((pass, encoder) => {
      encoder.clearBuffer(1)
      pass('a', 2)
      rig.profiler.withContext(
        'move',
        () => (encoder.copyTextureToTexture(3), encoder.clearBuffer(1)),
      )
      pass('b', 2)
      encoder.clearBuffer(0)
      pass('overlapping', 2, { overlapMs: 1 })
      rig.profiler.withContext('only a last copy', () => encoder.clearBuffer(1))
    })
    rig.device.queue.copyExternalImageToTexture()
  })
  await rig.stopAndSave()
  const report = await rig.profiler.report()
  expect(medians(report)).toEqual({
    frame: 5,
    a: 2,
    move: 4,
    'copyTextureToTexture + clearBuffer (estimate)': 4,
    b: 2,
    overlapping: 1,
  })
  expect(report.scopes.map(({ estimate }) => estimate)).toEqual([
    false,
    false,
    true,
    true,
    false,
    false,
  ])
  expect(report.unmeasured).toEqual({ passes: 0, copies: 4 })
  expect(formatReport(report)).toMatch(
    /move \(estimate\).*both depend on the copied resource.*4 copies/s,
  )
})

test("the app's own timestamps reach it, and measure the pass if they can", async () => {
  const rig = started()
  const querySet = rig.device.createQuerySet({ count: 3 })
  const both = {
    timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 },
  }
  const half = { timestampWrites: { querySet, endOfPassWriteIndex: 2 } }
  rig.frameOf(
    (pass) => (pass('a', 1, both), pass('b', 2, both), pass('half', 4, half), pass('ours', 8)),
  )
  rig.frameOf((pass) => pass('half', 4, half))
  const file = await rig.stopAndSave()
  expect(querySet.values[1] - querySet.values[0]).toBe(2_000_000n)
  expect(treeOf(file)).toEqual(['frame 11', '  a 1', '  b 2', '  ours 8'])
  expect(keyOf(file)).toMatchObject({
    unmeasured: { passes: 2, copies: 0 },
    dropped: drops({ invalid: 1 }),
  })
})

test('the step of rounded timestamps is found, and shorter passes say so', async () => {
  const rig = started({ gpu: { stepNs: 65_536 } })
  for (let frame = 0; frame < 9; frame++)
    rig.frameOf((pass) => (pass('long', 3), pass('short', 0.02)))
  await rig.stopAndSave()
  const report = await rig.profiler.report()
  expect(report.resolutionMs).toBe(0.065536)
  expect(report.scopes.map(({ belowResolution }) => belowResolution)).toEqual([false, false, true])
  expect(formatReport(report)).toMatch(/short +1 +1 +<0\.066/)
})

test.each([
  ['zero', () => [0n, 0n]],
  ['backward', ([begin, end]) => [end, begin]],
  ['endless', ([begin]) => [begin, begin * 2n]],
])('a %s pair drops its frame', async (_, corrupt) => {
  const rig = started()
  for (const more of [{}, { corrupt }, {}])
    rig.frameOf((pass) => (pass('a', 1, more), pass('b', 2)))
  const file = await rig.stopAndSave()
  expect(keyOf(file)).toMatchObject({
    dropped: drops({ invalid: 1 }),
    roots: [{ number: 0 }, { number: 2 }],
  })
})

test('a submission that fails is not given the times of an earlier one', async () => {
  const rig = started()
  rig.frameOf((pass) => Array.from({ length: 2048 }, () => pass('fills the ring', 0.001)))
  rig.frameOf((pass, encoder) => (pass('never ran', 1), (encoder.finish().isInvalid = true)))
  expect(keyOf(await rig.stopAndSave())).toMatchObject({
    dropped: drops({ invalid: 1 }),
    roots: [{ number: 0 }],
  })
})

test('too many passes at once are dropped as overflow; in several submissions they all fit', async () => {
  const rig = started()
  const passes = (count) => (pass) => Array.from({ length: count }, () => pass('a', 0.001))
  rig.frameOf(passes(2049))
  rig.frame(() => [0, 1, 2].forEach(() => rig.run(passes(2000))))
  const file = await rig.stopAndSave()
  expect(keyOf(file)).toMatchObject({ dropped: drops({ overflow: 1 }), roots: [{ busyNs: 6e6 }] })
})

test('a silent device holds a bounded number of buffers, and a lost one keeps what was finished', async () => {
  const rig = started()
  rig.frameOf((pass) => pass('kept', 1))
  rig.gpu.isSilent = true
  for (let frame = 0; frame < 100; frame++) rig.frameOf((pass) => pass('lost', 1))
  expect(rig.gpu.objects.size).toBe(35)
  rig.gpu.isLost = true
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['frame 1', '  kept 1'])
  expect(keyOf(file).dropped).toEqual(drops({ contextLost: 32, overflow: 68 }))
})

test('without frames there is one root; a pass in a skipped scope still counts', async () => {
  const rig = started({ level: 0 })
  rig.run((pass) => {
    pass('a', 4)
    rig.profiler.withContext('outer', () =>
      rig.profiler.withContext('skipped', () => (pass('b', 2, { overlapMs: 1 }), pass('c', 1)), 1),
    )
  })
  expect(treeOf(await rig.stopAndSave())).toEqual([
    'profile 6',
    '  a 4',
    '  outer 2',
    '    (skipped scopes) 1',
    '    (skipped scopes) 1',
  ])
})

test('dispose() undoes the wrapping and frees everything', async () => {
  const gpu = new SimDevice(sim.page)
  const { device } = gpu
  const methods = () => [device.createCommandEncoder, device.queue.submit]
  const before = methods()
  const profiler = new WebGPUProfiler(device)
  profiler.start()
  profiler.dispose()
  expect([methods(), gpu.objects.size, sim.page.intervals.size]).toEqual([before, 0, 0])
})

test('without the feature, start() says how to request it', () => {
  expect(() => started({ gpu: { features: [] } })).toThrow("requiredFeatures: ['timestamp-query']")
  expect(() => new WebGPUProfiler({})).toThrow('needs a GPUDevice')
})

test('a scope inside a pass is left out rather than shown as 0', async () => {
  const rig = started()
  rig.frameOf((_, encoder) => {
    const pass = encoder.beginRenderPass({ label: '[12|1] - main', ms: 5 })
    rig.profiler.withContext('inside', () => {})
    pass.end()
    rig.profiler.withContext('upload', () => rig.device.queue.copyExternalImageToTexture())
  })
  expect(treeOf(await rig.stopAndSave())).toEqual(['frame 5', '  main 5'])
  expect(sim.page.warnings).toEqual([expect.stringContaining('inside a pass')])
})

test('an encoder made before start(), and a descriptor with getters, are timed', async () => {
  class Descriptor {
    #ms = 3
    get ms() {
      return this.#ms
    }
  }
  const rig = started()
  rig.profiler.stop()
  const encoder = rig.device.createCommandEncoder()
  rig.profiler.start()
  rig.frame(() => (encoder.beginComputePass(new Descriptor()).end(), rig.submit(encoder)))
  expect(treeOf(await rig.stopAndSave())).toEqual(['frame 3', '  compute pass 3'])
})
