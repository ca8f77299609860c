import { formatReport } from '../../lib/index.js'
import { startDeviceRig } from '../support/device-rig.js'
import { treeOf } from '../support/profiles.js'
import { drops, keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
const onApple = () => startDeviceRig(sim.page, { gpu: { isApple: true } })
const EMPTY = { fill() {} }
const repeat = (count, action) => Array.from({ length: count }, action)
const addedMs = (file) => keyOf(file).roots.map(({ addedNs }) => addedNs / 1e6)

test('an empty pass is unmeasured, beside others or submitted alone, and its frame is kept', async () => {
  const rig = onApple()
  rig.frame(() => {
    rig.run((pass) => (pass('a', 2), pass('empty', 0, EMPTY), pass('b', 3)))
    rig.run((pass) => pass('alone', 0, { fill: (encoding) => encoding.executeBundles([]) }))
  })
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['frame 5', '  a 2', '  b 3'])
  expect(keyOf(file)).toMatchObject({ dropped: drops(), unmeasured: { passes: 2, copies: 0 } })
  expect(formatReport(await rig.profiler.report())).toContain('left out: 2 passes')
})

test('a frame of nothing but empty passes has no time, rather than 0', async () => {
  const rig = onApple()
  rig.frameOf((pass) => pass('empty', 0, EMPTY))
  rig.frameOf((pass) => pass('a', 1))
  expect(addedMs(await rig.stopAndSave())).toEqual([1])
})

test('an empty pass in a reused slot is not given the pair that was left there', async () => {
  const rig = onApple()
  rig.frameOf((pass) => repeat(2048, () => pass('fills the ring', 0.001)))
  rig.frameOf((pass) => (pass('empty', 0, EMPTY), pass('a', 1)))
  const file = await rig.stopAndSave()
  expect(treeOf(file).slice(-2)).toEqual(['frame 1', '  a 1'])
  expect(keyOf(file)).toMatchObject({ dropped: drops(), unmeasured: { passes: 1 } })
})

test('nor a pair that was never read', async () => {
  const rig = onApple()
  rig.gpu.isSilent = true
  repeat(40, () => rig.frameOf((pass) => pass('waits', 1)))
  rig.gpu.isSilent = false
  sim.page.idle(100)
  rig.frameOf((pass) => repeat(2008, () => pass('fills the ring', 0.001)))
  rig.frameOf((pass) => (repeat(40, () => pass('empty', 0, EMPTY)), pass('a', 1)))
  const file = await rig.stopAndSave()
  expect(keyOf(file).dropped.overflow).toBeGreaterThan(0)
  expect(treeOf(file).slice(-2)).toEqual(['frame 1', '  a 1'])
  expect(keyOf(file).unmeasured.passes).toBe(40)
})

test("nor the pair that was left in the app's own query set", async () => {
  const rig = onApple()
  const querySet = rig.device.createQuerySet({ count: 2 })
  const timestampWrites = { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 }
  rig.frameOf((pass) => (pass('theirs', 4, { timestampWrites }), pass('a', 1)))
  rig.frameOf((pass) => (pass('theirs', 0, { timestampWrites, ...EMPTY }), pass('a', 1)))
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['frame 5', '  theirs 4', '  a 1', 'frame 1', '  a 1'])
})

test.each([
  ['draws', (encoding) => (encoding.setPipeline({}), encoding.draw(3))],
  ['dispatches', (encoding) => (encoding.setPipeline({}), encoding.dispatchWorkgroups(1))],
  ['runs a bundle', (encoding) => encoding.executeBundles([{}])],
])('a pass that %s and has no timestamps drops its frame, every time', async (_, fill) => {
  const rig = onApple()
  repeat(2, () => {
    rig.frameOf((pass) => (pass('a', 1), pass('corrupt', 2, { fill, corrupt: () => [0n, 0n] })))
    rig.frame(() => {
      rig.run((pass) => pass('a', 1))
      rig.run((pass, encoder) => (pass('failed', 2, { fill }), (encoder.finish().isInvalid = true)))
    }, 50)
    rig.frameOf((pass) => (pass('a', 1), pass('b', 2, { fill })))
  })
  const file = await rig.stopAndSave()
  expect(addedMs(file)).toEqual([3, 3])
  expect(keyOf(file).dropped).toEqual(drops({ invalid: 4 }))
})

test.each([
  ['no draw', () => {}],
  ['no instances', (encoding) => encoding.draw(3, 0)],
  ['no workgroups', (encoding) => encoding.dispatchWorkgroups(0)],
])('a pass with a pipeline and %s costs only the frames before it is seen', async (_, then) => {
  const rig = onApple()
  const fill = (encoding) => (encoding.setPipeline({}), then(encoding))
  repeat(5, () => rig.frameOf((pass) => (pass('a', 1), pass('culled', 0, { fill })), 100))
  const file = await rig.stopAndSave()
  expect(addedMs(file)).toEqual([1, 1, 1, 1])
  expect(keyOf(file)).toMatchObject({ dropped: drops({ invalid: 1 }), unmeasured: { passes: 4 } })
})
