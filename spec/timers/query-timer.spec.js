import { WebGLProfiler } from '../../lib/index.js'
import { scopesOf, treeOf } from '../support/profiles.js'
import { createRig, drops, keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const TIME_ELAPSED = 0x88bf
const sim = useSimPage()

/** Records "before", then "hit" with `during` inside it, then "after", letting each one's results arrive. */
async function aroundFault(during, { recover = () => {}, ...options } = {}) {
  const rig = createRig(sim.page, options)
  rig.profiler.start()
  rig.scope('before', 1)
  rig.page.idle(100)
  rig.profiler.withContext('hit', () => {
    rig.scope('child', 2)
    during(rig)
  })
  rig.page.idle(100)
  recover(rig)
  rig.scope('after', 4)
  return rig.stopAndSave()
}
const SURVIVORS = ['profile 1', '  before 1', 'profile 4', '  after 4']

describe('a fault drops only what it touched', () => {
  test('a disjoint event', async () => {
    const file = await aroundFault(({ gpu }) => (gpu.isDisjoint = true))
    expect(treeOf(file)).toEqual(SURVIVORS)
    expect(treeOf(file, 1)).toEqual(['profile 0', '  before 0', 'profile 0', '  after 0'])
    expect(keyOf(file).dropped).toEqual(drops({ disjoint: 1 }))
    expect(sim.page.warnings).toEqual([expect.stringContaining('disjoint')])
  })

  test.each([false, true])('a lost context (WebGL1: %s)', async (webgl1) => {
    const file = await aroundFault(({ gpu }) => gpu.lose(), {
      gpu: { webgl1 },
      recover: ({ gpu }) => gpu.restore(),
    })
    expect(treeOf(file)).toEqual(SURVIVORS)
    expect(keyOf(file).dropped).toEqual(drops({ contextLost: 1 }))
  })

  test('a context lost and restored between two calls', async () => {
    const file = await aroundFault(({ gpu }) => (gpu.lose(), gpu.restore()))
    expect(treeOf(file)).toEqual(SURVIVORS)
    expect(keyOf(file).dropped).toEqual(drops({ contextLost: 1 }))
  })

  test.each([-1, NaN, Infinity, 2 ** 32 - 1, 2 ** 63, 60e9, '5'])(
    'a result of %p',
    async (value) => {
      const file = await aroundFault(() => {}, {
        gpu: { distort: (ns) => (ns === 2e6 ? value : ns) },
      })
      expect(treeOf(file)).toEqual(SURVIVORS)
      expect(keyOf(file).dropped).toEqual(drops({ invalid: 1 }))
    },
  )

  test("another library's query, which is left to run", async () => {
    const file = await aroundFault(
      ({ gpu, scope }) => {
        const theirs = gpu.gl.createQuery()
        gpu.gl.endQuery(TIME_ELAPSED)
        gpu.gl.beginQuery(TIME_ELAPSED, theirs)
        scope('under theirs', 1)
        expect(gpu.active).toBe(theirs)
      },
      { recover: ({ gpu }) => gpu.gl.endQuery(TIME_ELAPSED) },
    )
    expect(treeOf(file)).toEqual(SURVIVORS)
    expect(keyOf(file).dropped).toEqual(drops({ invalid: 1 }))
  })

  test('a begin that fails, on a query that holds an old result', async () => {
    const file = await aroundFault(({ gpu, profiler }) => {
      jest.spyOn(gpu.gl, 'beginQuery').mockImplementationOnce(() => {})
      profiler.withContext('never begun', () => gpu.draw(8))
    })
    expect(treeOf(file)).toEqual(SURVIVORS)
  })

  test('a GPU that stops answering is given up on after 10 s', async () => {
    const rig = createRig(sim.page)
    rig.profiler.start()
    rig.scope('before', 1)
    rig.page.idle(100)
    rig.gpu.isSilent = true
    rig.scope('hit', 2)
    const startMs = rig.page.nowMs
    const file = await rig.stopAndSave()
    expect(rig.page.nowMs - startMs).toBeGreaterThanOrEqual(10_000)
    expect(rig.page.nowMs - startMs).toBeLessThan(10_100)
    expect(treeOf(file)).toEqual(['profile 1', '  before 1'])
    expect(keyOf(file).dropped).toEqual(drops({ invalid: 1 }))
  })
})

test('a scope that really takes 7 s is kept', async () => {
  const rig = createRig(sim.page)
  rig.profiler.start()
  rig.scope('slow', 7000)
  expect(treeOf(await rig.stopAndSave())).toEqual(['profile 7000', '  slow 7000'])
})

test.each([
  ['disjoint event', (gpu) => (gpu.isDisjoint = true)],
  ['context was lost', (gpu) => gpu.lose()],
  ['did not answer for 10 s', (gpu) => (gpu.isSilent = true)],
])('with nothing valid left, the export rejects with "%s"', async (reason, breakGpu) => {
  const { profiler, gpu, page, scope } = createRig(sim.page)
  profiler.start()
  scope('a', 1)
  breakGpu(gpu)
  profiler.stop()
  await expect(page.settle(profiler.exportSpeedscopeProfile())).rejects.toThrow(reason)
  expect(page.intervals.size).toBe(0)
})

test('a disjoint flag from before start() is not held against the recording', async () => {
  const rig = createRig(sim.page)
  rig.gpu.isDisjoint = true
  rig.profiler.start()
  rig.scope('a', 1)
  expect(keyOf(await rig.stopAndSave()).dropped).toEqual(drops())
})

test("a second profiler is refused, and later can't take the first one's disjoint flag", async () => {
  const { profiler, gpu, page, scope } = createRig(sim.page)
  const second = new WebGLProfiler(gpu.gl)
  profiler.start()
  expect(() => second.start()).toThrow('Another timer query is running')
  scope('a', 1)
  profiler.stop()
  gpu.isDisjoint = true
  second.start()
  await expect(page.settle(profiler.exportSpeedscopeProfile())).rejects.toThrow('disjoint')
  expect(gpu.errors).toEqual([])
})

describe('the pool', () => {
  test('is refilled unasked, and kept across stop()', async () => {
    const rig = createRig(sim.page)
    const record = () => {
      rig.profiler.start()
      for (let burst = 0; burst < 50; burst++) {
        for (let scope = 0; scope < 10; scope++) rig.scope('a', 0.1)
        rig.page.idle(100)
      }
      return rig.stopAndSave()
    }
    await record()
    const queries = [...rig.gpu.queries]
    expect(queries).toHaveLength(21)
    await record()
    expect([...rig.gpu.queries]).toEqual(queries)
  })

  test('stops at 32,768, counts the overflow, and recovers', async () => {
    const rig = createRig(sim.page)
    rig.profiler.start()
    for (let scope = 0; scope < 20_000; scope++) rig.scope('burst', 0.001)
    rig.page.idle(100)
    rig.scope('after', 1)
    const file = await rig.stopAndSave()
    const kept = scopesOf(file).filter(({ name }) => name === 'burst')
    expect(rig.gpu.queries.size).toBe(32_768)
    expect(kept).toHaveLength(16_384)
    expect(kept.every(({ width }) => width === 1000)).toBe(true)
    expect(keyOf(file).dropped).toEqual(drops({ overflow: 20_000 - 16_384 }))
    expect(treeOf(file).slice(-2)).toEqual(['profile 1', '  after 1'])
    expect(sim.page.warnings).toHaveLength(1)
  })

  test('is replaced after a context loss while stopped', async () => {
    const rig = createRig(sim.page)
    rig.profiler.start()
    await rig.stopAndSave()
    rig.gpu.lose()
    expect(() => rig.profiler.start()).toThrow('context is lost')
    rig.gpu.restore()
    rig.profiler.start()
    rig.scope('a', 1)
    expect(treeOf(await rig.stopAndSave())).toEqual(['profile 1', '  a 1'])
  })
})

describe('start() refuses', () => {
  afterEach(() => delete globalThis.navigator)

  test.each([
    [
      { extension: null },
      'Mozilla/5.0 Gecko/20100101 Firefox/140.0',
      'webgl.enable-privileged-extensions',
    ],
    [{ extension: null }, 'Mozilla/5.0 (Macintosh) Version/18.0 Safari/605.1.15', 'Feature Flags'],
    [{ extension: null }, 'Mozilla/5.0 (Linux; Android 10) Chrome/140.0 Safari/537.36', 'Android'],
    [{ extension: null }, 'Mozilla/5.0 (X11) Chrome/140.0 Safari/537.36', 'chrome://gpu'],
    [{ renderer: 'ANGLE (NVIDIA GeForce GT 750M OpenGL Engine)' }, '', 'known to be wrong'],
    [{ counterBits: 0 }, '', 'no counter bits'],
  ])('%j in %p', (gpuOptions, userAgent, advice) => {
    Object.defineProperty(globalThis, 'navigator', { value: { userAgent }, configurable: true })
    const { profiler, gpu } = createRig(sim.page, { gpu: gpuOptions })
    expect(WebGLProfiler.isSupported(gpu.gl)).toBe(false)
    expect(() => profiler.start()).toThrow(advice)
    expect(profiler.isProfilerRunning()).toBe(false)
  })
})

test('a query that lags behind a later one is waited for, and never read as 0', async () => {
  const rig = createRig(sim.page)
  const { gl } = rig.gpu
  rig.profiler.start()
  rig.scope('lagging', 3)
  const lagging = [...rig.gpu.queries][1]
  const { getQueryParameter } = gl
  const untilMs = rig.page.nowMs + 200
  gl.getQueryParameter = (query, name) =>
    query === lagging && rig.page.nowMs < untilMs ? 0 : getQueryParameter(query, name)
  expect(treeOf(await rig.stopAndSave())).toEqual(['profile 3', '  lagging 3'])
})

test('queries that the browser holds back are flushed, but not between quick frames', async () => {
  const rig = createRig(sim.page)
  rig.profiler.start()
  for (let frame = 0; frame < 20; frame++) rig.frame(() => rig.scope('sky', 1))
  expect(rig.gpu.flushes).toBe(0)
  rig.gpu.isHeldBack = true
  rig.frame(() => rig.scope('last', 2))
  const stopMs = rig.page.nowMs
  expect(treeOf(await rig.stopAndSave()).join()).toContain('last 2')
  expect(rig.page.nowMs - stopMs).toBeLessThan(500)
})
