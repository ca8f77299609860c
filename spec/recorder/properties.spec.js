import fc from 'fast-check'
import { scopesOf } from '../support/profiles.js'
import { createRig, keyOf } from '../support/rig.js'
import { SimPage } from '../support/sim-page.js'

const microseconds = fc.integer({ min: 0, max: 3000 })
const { scope: tree } = fc.letrec((tie) => ({
  scope: fc.record({
    name: fc.string({ unit: 'binary', maxLength: 4 }),
    gpuUs: microseconds,
    cpuUs: microseconds,
    children: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie('scope'), { maxLength: 3 })),
  }),
}))
const FAULTS = {
  none() {},
  disjoint: (gpu) => (gpu.isDisjoint = true),
  lose: (gpu) => gpu.lose(),
  restore: (gpu) => gpu.isLost && gpu.restore(),
  stolen: (gpu) => gpu.active && gpu.gl.endQuery(0x88bf),
}
const trees = (faults) =>
  fc.array(
    fc.record({
      tree,
      isFrame: fc.boolean(),
      fault: fc.constantFrom(...faults),
      idleMs: fc.constantFrom(0, 5, 200),
    }),
    { maxLength: 12 },
  )

/** Issues a tree, and returns its true rows as [name, GPU ns, CPU ns]. */
function issue(rig, { name, gpuUs, cpuUs, children }) {
  const row = [name, gpuUs * 1000, cpuUs * 1000]
  const rows = [row]
  rig.profiler.withContext(name, () => {
    rig.gpu.draw(gpuUs / 1000)
    rig.page.work(cpuUs / 1000)
    for (const child of children) {
      const below = issue(rig, child)
      row[1] += below[0][1]
      row[2] += below[0][2]
      rows.push(...below)
    }
  })
  return rows
}

async function checkRecording(plan, webgl1) {
  const page = new SimPage()
  try {
    const rig = createRig(page, { gpu: { webgl1 } })
    const { profiler, gpu } = rig
    profiler.start()
    rig.scope('anchor', 1)
    page.idle(200)
    const truths = plan.map(({ tree, isFrame, fault, idleMs }, index) => {
      let rows
      if (isFrame) profiler.beginFrame()
      profiler.withContext(`tree ${index}`, () => {
        rows = issue(rig, tree)
        FAULTS[fault](gpu)
      })
      if (isFrame) profiler.endFrame()
      page.idle(idleMs)
      return rows
    })
    const file = await rig.stopAndSave()
    const [onGpu, onCpu] = [scopesOf(file, 0), scopesOf(file, 1)]
    const rows = onGpu.map(({ name, width }, row) => [name, width, onCpu[row].width])
    const kept = []
    truths.forEach((truth, index) => {
      const row = rows.findIndex(([name]) => name === `tree ${index}`)
      if (row < 0) return
      kept.push(index)
      expect(rows.slice(row + 1, row + 1 + truth.length)).toEqual(truth)
    })
    const dropped = Object.values(keyOf(file).dropped).reduce((sum, count) => sum + count)
    expect(kept.length + dropped).toBe(plan.length)
    onGpu.forEach(({ start }, row) => expect(start).toBeGreaterThanOrEqual(onCpu[row].start))
    return kept
  } finally {
    page.restore()
  }
}

test('any tree of scopes comes back exactly', () =>
  fc.assert(
    fc.asyncProperty(trees(['none']), fc.boolean(), async (plan, webgl1) => {
      expect(await checkRecording(plan, webgl1)).toHaveLength(plan.length)
    }),
    { seed: 1, numRuns: 150 },
  ))

test('under any faults, each tree is either exact or counted as dropped', () =>
  fc.assert(
    fc.asyncProperty(trees(['none', ...Object.keys(FAULTS)]), async (plan) => {
      for (const index of await checkRecording(plan, false)) {
        expect(['disjoint', 'lose', 'stolen']).not.toContain(plan[index].fault)
      }
    }),
    { seed: 2, numRuns: 300 },
  ))
