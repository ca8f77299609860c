import { readFileSync } from 'node:fs'
import { checkWarnings } from '../../lib/session/check-warnings.js'
import { formatReport } from '../../lib/index.js'
import { checkWith } from '../../lib/core/timers/self-check/check-timer.js'
import { judge } from '../../lib/core/timers/self-check/judge.js'
import { ROOT } from '../support/cli.js'
import { createRig, keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

/** Rounds from real browsers on a busy machine. */
const REAL = JSON.parse(readFileSync(`${ROOT}/spec/timers/self-check-rounds.json`, 'utf8'))

function check({ gpu, page }, options = {}) {
  const { msPerAmount = 0.1, readBackMs = 0.2, onDraw = () => {}, delayMs = () => 0 } = options
  let drawnMs = 0
  function draw(amount) {
    gpu.draw(amount * msPerAmount)
    drawnMs += amount * msPerAmount
    onDraw()
  }
  // A busy machine wakes the page late from a wait, which only the wall clock sees.
  function drain() {
    gpu.drain(readBackMs + (drawnMs > 0 ? delayMs(drawnMs) : 0))
    drawnMs = 0
  }
  return checkWith(gpu.gl, () => ({
    borrow: (work) => work(),
    draw,
    drain,
    drainAsSyncTimer: () => gpu.drainOtherTarget(readBackMs),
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
    expect(result).toMatchObject({
      verdict: 'reliable',
      syncVerdict: 'reliable',
      isConclusive: true,
      rounds: 3,
      resolutionNs: 1024,
      countsIdle,
      syncWaitShare: expect.closeTo(1, 6),
    })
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
    expect(result).toMatchObject({
      verdict: 'reliable',
      syncVerdict: 'reliable',
      scale: expect.closeTo(1, 2),
    })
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
    (await check(rig, { onDraw: () => (rig.gpu.isDisjoint ||= ++draws === 20) })).verdict,
  ).toBe('reliable')
  expect((await check(rig, { onDraw: () => (rig.gpu.isDisjoint = true) })).reasons[0]).toContain(
    'disturbed',
  )
})

test('with no extension it is unavailable, but the sync timer is checked', async () => {
  expect(await check(createRig(sim.page, { gpu: { extension: null } }))).toMatchObject({
    verdict: 'unavailable',
    syncVerdict: 'reliable',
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

describe('on a busy machine', () => {
  test('spoiled rounds are outvoted by more rounds', async () => {
    let spoiled = 0
    const delayMs = (drawnMs) => (drawnMs > 40 && spoiled++ < 4 ? 200 : 0)
    expect(await check(createRig(sim.page), { delayMs })).toMatchObject({
      verdict: 'reliable',
      isConclusive: true,
      rounds: 9,
      scale: expect.closeTo(1, 2),
    })
  })

  test('work that a delay made too short is lengthened', async () => {
    const delayMs = (drawnMs) => (drawnMs > 0.5 ? 10 : 0)
    expect(await check(createRig(sim.page), { delayMs })).toMatchObject({
      verdict: 'reliable',
      isConclusive: true,
    })
  })

  test.each([
    [[false, false, false, false, false, true, true, true], 'reliable'],
    [[false, false, false, true], 'unreliable'],
  ])('rounds that keep disagreeing end at the limit, and say so', async (pattern, verdict) => {
    let round = 0
    const isOnTime = () => pattern[round++ % pattern.length]
    const delayMs = (drawnMs) => (drawnMs > 40 && !isOnTime() ? 0.4 * drawnMs : 0)
    const result = await check(createRig(sim.page, { gpu: { resultDelayMs: 0 } }), { delayMs })
    expect(result).toMatchObject({ verdict, isConclusive: false, rounds: 24 })
    expect(result.reasons.join(' ')).toContain('kept disagreeing')
  })

  test('slow rounds end at the time limit', async () => {
    const delayMs = (drawnMs) => (drawnMs > 40 ? 1000 : 0)
    expect(await check(createRig(sim.page), { delayMs })).toMatchObject({
      isConclusive: false,
      rounds: 7,
    })
  })

  test("SwiftShader's noisy rounds pass", () => {
    expect(judge(REAL.busySwiftShader)).toMatchObject({ faults: [], isSettled: true })
  })

  test("llvmpipe's usual rounds settle it in five", () => {
    const judgement = judge(REAL.llvmpipe.slice(0, 5))
    expect(judgement.isSettled).toBe(true)
    expect(judgement.faults.at(-1)).toContain('Empty scopes got')
  })

  test("llvmpipe's rounds fail even when all four figures look right", () => {
    expect(judge(REAL.luckyLlvmpipe)).toMatchObject({
      faults: [expect.stringContaining("Empty scopes can't be distinguished")],
      isSettled: true,
    })
  })
})

describe('a driver that waits only for the writer of what is read', () => {
  const halved = (ns) => ns / 2
  const checkDriver = (gpu, options) =>
    check(createRig(sim.page, { gpu: { waitsOnlyForWriter: true, ...gpu } }), options)

  test.each([
    [{}, 'reliable', 'waits for 0% of the work'],
    [{ extension: null }, 'unavailable', 'Use another GPU'],
    [{ distort: halved }, 'unreliable', 'Use another GPU'],
  ])('fails the sync timer, whatever its queries do (%j)', async (gpu, verdict, advice) => {
    const result = await checkDriver(gpu)
    expect(result).toMatchObject({
      verdict,
      syncVerdict: 'unreliable',
      syncWaitShare: expect.closeTo(0, 6),
      isConclusive: true,
    })
    expect(result.reasons.at(-1)).toContain(advice)
  })

  test('is not hidden by a slow read-back', async () => {
    expect((await checkDriver({}, { readBackMs: 17 })).syncVerdict).toBe('unreliable')
  })

  test("keeps 'auto' on queries that lie too", async () => {
    const gpu = { waitsOnlyForWriter: true, distort: halved }
    const rig = createRig(sim.page, { gpu, timer: 'auto' })
    await check(rig)
    rig.profiler.start()
    expect(keyOf(await rig.stopAndSave())).toMatchObject({ timer: 'query', verdict: 'unreliable' })
  })
})

test('with no queries, a sync timer that could not be checked is no error', async () => {
  const onDraw = () => {
    throw new Error('No way to draw.')
  }
  const rig = createRig(sim.page, { gpu: { extension: null } })
  expect(await check(rig, { onDraw })).toMatchObject({
    verdict: 'unavailable',
    syncVerdict: 'unavailable',
    reasons: [expect.any(String), 'The sync timer was not checked. No way to draw.'],
  })
})

test.each([
  [{}, 'query', 'auto', []],
  [{ syncVerdict: 'unreliable' }, 'query', 'auto', []],
  [{ syncVerdict: 'unreliable' }, 'query', 'sync', ['Use --timer query']],
  [{ verdict: 'unavailable', syncVerdict: 'unreliable' }, 'sync', 'auto', ['Use another GPU']],
  [{ verdict: 'unreliable', syncVerdict: 'unreliable' }, 'query', 'auto', ['both WebGL timers']],
  [{ isConclusive: false }, 'query', 'auto', ['give --timer']],
  [{ isConclusive: false }, 'query', 'query', []],
])('after %j, which chose %s, record --timer %s warns %j', (found, use, asked, warnings) => {
  const passed = { verdict: 'reliable', syncVerdict: 'reliable', isConclusive: true, reasons: [] }
  expect(checkWarnings({ check: { ...passed, ...found }, use }, asked)).toEqual(
    warnings.map((words) => expect.stringContaining(words)),
  )
})
