import { whyNotComparable } from '../../lib/analysis/diff/comparable.js'
import { buildReport } from '../../lib/analysis/report.js'
import { assemble } from '../../lib/core/recorder/snapshot.js'
import { Profiler } from '../../lib/api/profiler.js'
import { merge } from '../../lib/files/speedscope/merge.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { formatReport } from '../../lib/index.js'
import { contextState } from '../../lib/core/timers/gl-context.js'
import { SyncTimer } from '../../lib/core/timers/sync-timer.js'
import { scopesOf, treeOf } from '../support/profiles.js'
import { createRig, drops, keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

function syncRig(syncVerdict) {
  const barrier = (gpu) => {
    const { losses } = gpu
    return {
      drain: () => gpu.drainOtherTarget(0.5),
      isAlive: () => !gpu.isLost && gpu.losses === losses,
      dispose() {},
    }
  }
  const createProfiler = (gpu) =>
    new Profiler(
      {
        createTimer: (marks) => new SyncTimer(gpu.gl, marks, () => barrier(gpu)),
        onStop() {},
      },
      {},
      gpu.gl,
      { assemble, buildReport },
    )
  const rig = createRig(sim.page, { gpu: { extension: null }, createProfiler })
  contextState(rig.gpu.gl).syncVerdict = syncVerdict
  rig.gpu.draw(500)
  rig.profiler.start()
  return rig
}

test("scopes get their wall time less the barrier's cost, and the CPU track leaves out the waits", async () => {
  const rig = syncRig()
  for (let frame = 0; frame < 2; frame++) {
    rig.frame(
      () => (rig.scope('gpu heavy', 20, 1), rig.scope('cpu heavy', 1, 6), rig.scope('empty', 0)),
      100,
    )
  }
  const file = await rig.stopAndSave()
  expect(treeOf(file).slice(4)).toEqual([
    'frame 26',
    '  gpu heavy 20',
    '  cpu heavy 6',
    '  empty 0',
  ])
  expect(treeOf(file, 1).slice(4)).toEqual([
    'frame 7',
    '  gpu heavy 1',
    '  cpu heavy 6',
    '  empty 0',
  ])
  expect(scopesOf(file, 1)[4].start).toBe(100e6)
  expect(keyOf(file)).toMatchObject({ timer: 'sync', aligned: false, resolutionNs: 500_000 })
  expect(file.profiles[0].name).toContain('serialized wall-clock')
  const report = await rig.profiler.report()
  expect(report).toMatchObject({ bound: null, overCounts: false })
  expect(formatReport(report)).toMatch(
    /serialized wall-clock.*include the CPU's.*slower.*Latency is unknown/s,
  )
})

test('a context loss drops what it touched', async () => {
  const rig = syncRig()
  rig.frame(() => rig.scope('before', 1))
  rig.frame(() => rig.gpu.lose())
  rig.gpu.restore()
  rig.frame(() => rig.scope('after', 2))
  const file = await rig.stopAndSave()
  expect(treeOf(file)).toEqual(['frame 1', '  before 1', 'frame 2', '  after 2'])
  expect(keyOf(file).dropped).toEqual(drops({ contextLost: 1 }))
})

async function recordAfterCheck(syncVerdict) {
  const rig = syncRig(syncVerdict)
  rig.frame(() => rig.scope('scene', 5))
  const file = await rig.stopAndSave()
  return { file, report: await rig.profiler.report() }
}

test.each([
  ['unreliable', true],
  ['reliable', false],
  [undefined, false],
])('a sync verdict of %s is saved, and reports and diff heed it', async (verdict, isFailed) => {
  const { file, report } = await recordAfterCheck(verdict)
  expect(keyOf(file).syncVerdict).toBe(verdict)
  expect(report.syncVerdict).toBe(verdict ?? null)
  const [, firstLine] = formatReport(report).split('\n')
  expect(/^WARNING.*sync timer.*UNRELIABLE/.test(firstLine)).toBe(isFailed)
  const [{ facts }] = readRecordings(file)
  expect(whyNotComparable([facts], [facts])).toHaveLength(isFailed ? 2 : 0)
})

test.each([
  ['reliable', 'reliable'],
  ['unreliable', 'unreliable'],
  [undefined, undefined],
  ['nonsense', undefined],
])('a reliable recording joined with one that is %s is %s', async (second, joined) => {
  const sources = []
  for (const verdict of ['reliable', second]) {
    const { file } = await recordAfterCheck(verdict)
    sources.push({ label: `${sources.length}.json`, file })
  }
  const file = merge(sources, { concat: true, warn() {} })
  expect(readRecordings(file)[0].facts.syncVerdict).toBe(joined)
})
