import { formatReport } from '../../lib/index.js'
import { checkWith } from '../../lib/timers/self-check/check-timer.js'
import { createRig, keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

function check({ gpu, page }, { msPerAmount = 0.1, readBackMs = 0.2, onDraw = () => {} } = {}) {
  return checkWith(gpu.gl, () => ({
    borrow: (work) => work(),
    draw: (amount) => (gpu.draw(amount * msPerAmount), onDraw()),
    drain: () => gpu.drain(readBackMs),
    stall: (ms) => page.work(ms),
    nextTask: async () => page.idle(5),
    isAlive: () => true,
    dispose() {},
  }))
}

function shiftedByOne() {
  let previous = 0
  return (ns) => ([ns, previous] = [previous, ns])[0]
}

test.each([true, false])(
  'an honest timer is reliable, and its figures are found (counts idle: %s)',
  async (countsIdle) => {
    const rig = createRig(sim.page, {
      gpu: { countsIdle, distort: (ns) => ns && Math.round(ns / 1024) * 1024 + 20_480 },
    })
    const result = await check(rig)
    expect(result).toMatchObject({ verdict: 'reliable', resolutionNs: 1024, countsIdle })
    expect([result.scale, result.growth, result.attribution]).toEqual([
      expect.closeTo(1, 2),
      expect.closeTo(1, 2),
      expect.closeTo(0.75, 2),
    ])
    expect(Math.abs(result.switchCostNs - 20_480)).toBeLessThan(1024)
    expect([rig.gpu.errors, rig.gpu.queries.size]).toEqual([[], 0])
  },
)

test.each([1, 8, 17])(
  'a fast GPU is not condemned for a read-back of %d ms',
  async (readBackMs) => {
    const result = await check(createRig(sim.page), { msPerAmount: 0.0001, readBackMs })
    expect(result).toMatchObject({ verdict: 'reliable', scale: expect.closeTo(1, 2) })
  },
)

test.each([
  ['microseconds', { distort: (ns) => Math.round(ns / 1000) }, 'reads 0.001 times'],
  ['picoseconds', { distort: (ns) => ns * 1000 }, 'reads 1000 times'],
  ['double counting', { distort: (ns) => ns * 2 }, 'reads 2 times'],
  ['constant zeros', { distort: () => 0 }, 'reads zero'],
  ['a constant', { distort: () => 12e6 }, 'Empty scopes got 50%'],
  ['a ceiling', { distort: (ns) => Math.min(ns, 12e6) }, 'in proportion'],
  ['times shifted by one query', { distort: shiftedByOne() }, 'did 75% of the work got 0%'],
  ['silence', { isSilent: true }, 'never gave'],
])('%s makes it unreliable', async (_, gpu, reason) => {
  const { verdict, reasons } = await check(createRig(sim.page, { gpu }))
  expect(verdict).toBe('unreliable')
  expect(reasons.join(' ')).toContain(reason)
  expect(reasons.at(-1)).toContain("timer: 'sync'")
})

test('a disjoint round is run again, but constant disturbance is unreliable', async () => {
  let draws = 0
  const rig = createRig(sim.page)
  expect(
    (await check(rig, { onDraw: () => (rig.gpu.isDisjoint ||= ++draws === 100) })).verdict,
  ).toBe('reliable')
  expect((await check(rig, { onDraw: () => (rig.gpu.isDisjoint = true) })).reasons[0]).toContain(
    'disturbed',
  )
})

test('with no extension it is unavailable, and every figure is unknown', async () => {
  expect(await check(createRig(sim.page, { gpu: { extension: null } }))).toMatchObject({
    verdict: 'unavailable',
    scale: null,
    reasons: [expect.stringContaining("timer: 'sync'")],
  })
})

test('it refuses while a profiler runs; later recordings carry the verdict, and reports warn', async () => {
  const rig = createRig(sim.page, { gpu: { distort: (ns) => ns / 2 } })
  rig.profiler.start()
  await expect(check(rig)).rejects.toThrow('Stop the profiler')
  expect(keyOf(await rig.stopAndSave()).verdict).toBeNull()
  await check(rig)
  rig.profiler.start()
  expect(keyOf(await rig.stopAndSave()).verdict).toBe('unreliable')
  expect(formatReport(await rig.profiler.report()).split('\n')[1]).toMatch(/^WARNING.*UNRELIABLE/)
})
