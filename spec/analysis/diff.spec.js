import { diffRuns } from '../../lib/analysis/diff/diff.js'
import { runsOf } from '../../lib/analysis/diff/runs.js'
import { criticalT } from '../../lib/analysis/diff/sample.js'
import { merge } from '../../lib/files/speedscope/merge.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { WebGPUProfiler } from '../../lib/index.js'
import { SimDevice } from '../support/sim-device.js'
import { createRig } from '../support/rig.js'
import { recordRuns } from '../support/runs.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
const SETTINGS = { threshold: 0.1, floorMs: 0.1 }
const APP = { shadows: 2, scene: 1, 'scene>opaque': 4, 'scene>sky': 1, post: 3 }

const runsIn = (files) => files.flatMap((file) => readRecordings(file).flatMap(runsOf))
const runs = async (...args) => runsIn(await recordRuns(sim.page, ...args))
const scaled = (factor, but = {}) => ({
  ...Object.fromEntries(Object.entries(APP).map(([path, ms]) => [path, ms * factor])),
  ...but,
})

/** `changed` has the verdict of each scope that is not the same. */
function diff(base, head, settings = SETTINGS) {
  const result = diffRuns(base, head, settings)
  const changed = result.scopes
    .filter(({ verdict }) => verdict !== 'same')
    .map(({ path, verdict }) => `${path.slice(1).join('>')} ${verdict}`)
  return { ...result, changed }
}

test.each([
  [0.05, 1, 12.706],
  [0.05, 2, 4.303],
  [0.05, 5, 2.571],
  [0.01, 4, 4.604],
  [0.001, 7, 5.408],
  [0.05, 120, 1.98],
])("Student's t for %d with %d degrees of freedom is the tables' %d", (alpha, degrees, t) => {
  expect(criticalT(alpha, degrees)).toBeCloseTo(t, 3)
})

test('the scope whose own time changed is blamed, and not its parents', async () => {
  const result = diff(await runs(APP), await runs({ ...APP, 'scene>opaque': 5, post: 2.4 }))
  expect(result.changed).toEqual(['scene>opaque slower', 'post faster'])
  const [{ baseMs, headMs, change, interval }] = result.scopes
  expect([baseMs, headMs, change].map((value) => +value.toFixed(3))).toEqual([4, 5, 0.25])
  expect([interval[0] > 0.1, interval[1] < 0.4]).toEqual([true, true])
  expect(result.verdict).toBe('slower')
})

test('the same workload is the same', async () => {
  expect(diff(await runs(APP), await runs(APP))).toMatchObject({ verdict: 'same', changed: [] })
})

test('drift that all scopes share neither raises an alarm nor hides a regression', async () => {
  const base = await runs(APP, [1, 1.3, 1.1])
  expect(diff(base, await runs(APP, [1.37, 1.2, 1.3])).verdict).toBe('inconclusive')
  const { changed, scopes } = diff(base, await runs({ ...APP, shadows: 2.5 }, [1, 1.1, 1.02]))
  expect(changed).toEqual(['shadows slower'])
  expect(scopes[0].change).toBeCloseTo(0.25, 3)
})

test('a clear slowdown of everything, or of most things, is no drift', async () => {
  const base = await runs(APP, [1, 1.05, 0.95])
  const everything = diff(base, await runs(APP, [1.5, 1.6, 1.45]))
  expect(everything.totals[0]).toMatchObject({ verdict: 'slower', shared: { isDrift: false } })
  expect(diff(base, await runs(scaled(1.6, { shadows: 2 }))).changed.join()).not.toMatch(
    /faster|shadows slower/,
  )
  expect(diff(await runs(APP, [1]), await runs(APP, [2])).verdict).toBe('slower')
})

test.each([0.5, 0.85])(
  'a scope is not slower because the others took %d of the time',
  async (f) => {
    const { changed } = diff(await runs(APP), await runs(scaled(f, { shadows: 2 })))
    expect(changed.join()).not.toContain('slower')
  },
)

test('many frames of one run do not pass for many runs', async () => {
  const one = (scopes) => runs(scopes, [1], { frames: 500 })
  const base = await one(APP)
  expect(diff(base, await one({ ...APP, shadows: 2.3 })).verdict).toBe('inconclusive')
  expect(diff(base, await one({ ...APP, shadows: 4 })).changed[0]).toBe('shadows slower')
})

test('the runs that an inconclusive scope asks for do settle it', async () => {
  const side = async (ms, count) => {
    const all = []
    for (let run = 0; run < count; run++)
      all.push(...(await runs({ ...APP, post: ms * [0.9, 1, 1.1][run % 3] }, [1])))
    return all
  }
  const [{ verdict, runsNeeded }] = diff(await side(3, 3), await side(3.6, 3)).scopes
  expect(verdict).toBe('inconclusive')
  expect(diff(await side(3, runsNeeded), await side(3.6, runsNeeded)).changed).toEqual([
    'post slower',
  ])
})

test('the threshold and the floor each keep a change from counting', async () => {
  const base = await runs({ ...APP, tiny: 0.02 })
  const head = await runs({ ...APP, tiny: 0.06, post: 3.6 })
  expect(diff(base, head).changed).toEqual(['post slower'])
  expect(diff(base, head, { threshold: 0.3, floorMs: 0.01 }).changed).toEqual(['tiny slower'])
})

test('changes that are each under the floor still add up in the total', async () => {
  const draws = (ms) => Object.fromEntries(Array.from({ length: 80 }, (_, n) => [`draw ${n}`, ms]))
  const result = diff(
    await runs({ ...APP, ...draws(0.03) }),
    await runs({ ...APP, ...draws(0.08) }),
  )
  expect(result).toMatchObject({ verdict: 'slower', changed: [] })
})

test('a new pass fails by its effect on the total; renaming or unmarking one does not', async () => {
  const base = await runs(APP)
  const { post, 'scene>sky': sky, ...rest } = APP
  expect(diff(base, await runs({ ...APP, fog: 3 }))).toMatchObject({
    verdict: 'slower',
    changed: ['fog added'],
  })
  const renamed = diff(base, await runs({ ...rest, effects: post, scene: 1 + sky }))
  expect(renamed.changed.sort()).toEqual([
    'effects added',
    'post removed',
    'scene inconclusive',
    'scene>sky removed',
  ])
  expect(renamed.totals[0].verdict).toBe('same')
})

test('a scope that starts from no time at all has a verdict but no percentage', async () => {
  const { scopes } = diff(await runs({ ...APP, scene: 0 }), await runs(APP))
  expect(scopes[0]).toMatchObject({ baseMs: 0, change: null, interval: null, verdict: 'slower' })
})

test('work in only some frames counts by how often it runs', async () => {
  const every = (period, phase, extra) =>
    runs((frame) => ({ ...APP, ...(frame % period === phase && extra) }), undefined, { frames: 30 })
  const base = await every(7, 0, { probe: 6 })
  expect(diff(base, await every(2, 0, { probe: 6 })).changed).toEqual(['probe slower'])
  expect(diff(base, await every(7, 0, { probe: 9 })).changed).toEqual(['probe slower'])
  // The same period fits in four times or five.
  expect(diff(await every(7, 5, { probe: 6 }), base).verdict).not.toBe('slower')
  expect(diff(await runs(APP), await every(5, 0, { post: 12 })).scopes[0]).toMatchObject({
    path: ['frame', 'post'],
    verdict: 'slower',
    statistic: 'mean',
  })
})

test('outlier frames count toward nothing', async () => {
  const spiky = (frame) => (frame < 8 ? { ...APP, post: 90, hitch: 50 } : APP)
  const head = await runs(spiky, undefined, { keepFrames: 4 })
  expect(diff(await runs(APP), head)).toMatchObject({ verdict: 'same', changed: [] })
})

test('runs that were joined end to end are told apart again', async () => {
  const files = await recordRuns(sim.page, APP, [1, 2, 3])
  const joined = merge(
    files.map((file) => ({ label: 'run', file })),
    { concat: true },
  )
  const postMs = runsIn([joined]).map(({ scopes }) => scopes.get('["frame","post"]').medianMs)
  expect(postMs).toEqual([3, 6, 9])
})

test('without frames, each outermost scope is a sample and idle time is ignored', async () => {
  const unframed = async (idleMs, calls) => {
    const rig = createRig(sim.page, { gpu: { countsIdle: true } })
    rig.profiler.start()
    for (let call = 0; call < calls; call++) {
      rig.scope('blur', 2)
      rig.page.idle(idleMs)
    }
    return runsIn([await rig.stopAndSave()])
  }
  expect(diff(await unframed(5, 10), await unframed(500, 20)).scopes).toMatchObject([
    { path: ['profile', 'blur'], baseMs: 2, headMs: 2, change: 0 },
  ])
})

test("WebGPU passes are compared by the time that they add, and copies' estimates not at all", async () => {
  const record = async (copyMs, overlapMs) => {
    const gpu = new SimDevice(sim.page)
    const { device } = gpu
    const rig = createRig(sim.page, {
      simulated: gpu,
      createProfiler: () => new WebGPUProfiler(device),
    })
    rig.profiler.start()
    rig.frame(() => {
      const encoder = device.createCommandEncoder()
      encoder.beginRenderPass({ label: 'a', ms: 2 }).end()
      encoder.clearBuffer(copyMs)
      encoder.beginRenderPass({ label: 'b', ms: 5 }).end()
      encoder.beginRenderPass({ label: 'c', ms: 6, overlapMs }).end()
      device.queue.submit([encoder.finish()])
    }, 100)
    return runsIn([await rig.stopAndSave()])
  }
  const { scopes } = diff(await record(1, 4), await record(30, 1))
  expect(scopes.map(({ path, baseMs, headMs }) => `${path.at(-1)} ${baseMs} ${headMs}`)).toEqual([
    'c 2 5',
    'frame 0 0',
    'a 2 2',
    'b 5 5',
  ])
})

test('a hundred noisy scopes raise few false alarms, and a regression among them is found', () => {
  let seed = 1
  const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647
  const noise = (deviation) =>
    Math.exp(deviation * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()))
  const side = (slower) =>
    [0, 1, 2].map(() => {
      const speed = noise(0.06)
      const scopes = Array.from({ length: 100 }, (_, index) => {
        const ms = speed * noise(index % 5 === 4 ? 0.08 : 0.02) * (index === slower ? 2.5 : 2)
        const selfMs = { 'faster half': ms, mean: ms }
        return [`${index}`, { path: ['frame', index], selfMs, samples: 30, rate: 1, error: 0 }]
      })
      return { context: null, resolutionMs: 0, scopes: new Map(scopes) }
    })
  const count = (isCounted) => Array.from({ length: 100 }).filter(isCounted).length
  expect(count(() => diff(side(), side()).verdict === 'slower')).toBeLessThanOrEqual(5)
  expect(count(() => diff(side(), side(0)).changed.includes('0 slower'))).toBeGreaterThanOrEqual(85)
})
