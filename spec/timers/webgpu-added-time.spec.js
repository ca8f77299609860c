import { readFileSync } from 'node:fs'
import { runsOf } from '../../lib/analysis/diff/runs.js'
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { meanScopes, readLiveView } from '../../lib/api/live-view.js'
import { internalsOf } from '../../lib/api/internals.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { restackFile } from '../../lib/files/speedscope/restack-file.js'
import { selectFrames } from '../../lib/files/speedscope/select-frames.js'
import { validate } from '../../lib/files/speedscope/validate.js'
import { writeSpeedscope } from '../../lib/files/speedscope/write.js'
import { formatReport } from '../../lib/index.js'
import { History } from '../../lib/model/history.js'
import { runToEnd } from '../../lib/model/job.js'
import { readTreeBatch, TreeBatchWriter } from '../../lib/model/tree-batch.js'
import { useFolder } from '../support/cli.js'
import { medians, startDeviceRig } from '../support/device-rig.js'
import { evented, fileOf, treeOf } from '../support/profiles.js'
import { keyOf } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
const folder = useFolder()
const onApple = () => startDeviceRig(sim.page, { gpu: { isApple: true } })
const normalized = (file) => normalize(JSON.parse(JSON.stringify(file)), () => {})
const read = (file) => readRecordings(normalized(file))
const repeat = (count, action) => Array.from({ length: count }, action)
const namesIn = ({ scopes }) => scopes.map(({ path }) => path.at(-1))
const released = () =>
  JSON.parse(readFileSync(`${__dirname}/../fixtures/v1-timestamp.speedscope.json`, 'utf8'))

describe('where a length includes the wait for earlier passes', () => {
  const scene = (shadowsMs) => (pass) => {
    pass('shadows', shadowsMs)
    pass('main', 6)
    pass('bloom', 3)
    pass('blit', 0.25)
  }
  const ADDED = { frame: 11.25, shadows: 2, main: 6, bloom: 3, blit: 0.25 }
  const byName = (scopes) => Object.fromEntries(scopes.map((s) => [s.path.at(-1), s.gpuMs]))

  test('every view has the time that a pass adds, and the report has its length too', async () => {
    const rig = onApple()
    const listener = jest.fn()
    rig.profiler.onFrame(listener)
    rig.frameOf(scene(2))
    const file = await rig.stopAndSave()
    const report = await rig.profiler.report()
    expect(medians(report)).toEqual(ADDED)
    expect(medians(report, 'lengthMs')).toEqual({ shadows: 2, main: 8, bloom: 11, blit: 11.25 })
    expect(report.scopes.at(-1).share).toBe(0.25 / 11.25)
    expect(formatReport(report, { flat: true })).toMatch(
      /length ms.*\nframe > main .*\nframe > bloom .*\nframe > shadows .*\nframe > blit .* 11\.[23]/,
    )
    expect(byName(listener.mock.calls[0][0].scopes)).toEqual(ADDED)
    expect(byName(meanScopes(readLiveView(rig.profiler, 1).frames, null))).toEqual(ADDED)
    expect(reportOnSaved(read(file)[0])).toEqual(report)
    folder.write('in.json', file)
    expect(folder.run(['convert', 'in.json', '--to', 'folded', '-o', '-']).stdout).toBe(
      'frame;shadows 2000000\nframe;main 6000000\nframe;bloom 3000000\nframe;blit 250000\n',
    )
  })

  test('diff blames a tripled pass, and not those that wait for it', async () => {
    for (const [side, shadowsMs] of Object.entries({ base: 2, head: 6 })) {
      for (const run of [0, 1, 2]) {
        const rig = onApple()
        repeat(8, () => rig.frameOf(scene(shadowsMs)))
        folder.write(`${side}/${run}.speedscope.json`, await rig.stopAndSave())
      }
    }
    const { scopes } = JSON.parse(folder.run(['diff', 'base', 'head', '--json']).stdout)
    expect(scopes.filter(({ verdict }) => verdict === 'slower')).toMatchObject([
      { path: ['frame', 'shadows'], baseMs: 2, headMs: 6 },
    ])
  })

  test('the wait for an earlier frame is taken off, even once that frame is cut away', async () => {
    const rig = onApple()
    repeat(4, () => rig.frameOf(scene(2), 5))
    const file = await rig.stopAndSave()
    expect(keyOf(file).roots.map(({ addedNs, busyNs }) => [addedNs / 1e6, busyNs / 1e6])).toEqual(
      [11.25, 17.5, 23.75, 30].map((busyMs) => [11.25, busyMs]),
    )
    const last = reportOnSaved(read(selectFrames(normalized(file), { range: [3, 3] }))[0])
    expect(medians(last)).toEqual(ADDED)
    expect(medians(last, 'lengthMs').shadows).toBe(20.75)
  })

  test('of passes that finish at one tick of the clock, the first submitted has the time', async () => {
    const rig = startDeviceRig(sim.page, { gpu: { isApple: true, stepNs: 1e6 } })
    rig.frameOf((pass) => (pass('main', 6), pass('blit', 0.01)))
    expect(treeOf(await rig.stopAndSave())).toEqual(['frame 6', '  main 6', '  blit 0'])
  })

  test('lengths travel with the trees that `record` sends out of the page', async () => {
    const rig = onApple()
    const writer = new TreeBatchWriter()
    internalsOf(rig.profiler).recorder.observe({ onTree: (block, row) => writer.add(block, row) })
    rig.frameOf(scene(2))
    await rig.stopAndSave()
    const history = new History(Infinity, 0)
    readTreeBatch(JSON.parse(JSON.stringify(writer.finish())), history)
    const lengthsNs = history.blocks[0].spans.passLengthsNs().subarray(0, 5)
    expect([...lengthsNs]).toEqual([0, 2e6, 8e6, 11e6, 11.25e6])
  })
})

test('the table has no column of lengths while they say nothing more', async () => {
  const rig = startDeviceRig(sim.page)
  rig.frameOf((pass) => (pass('a', 1), pass('b', 2)))
  await rig.stopAndSave()
  expect(formatReport(await rig.profiler.report())).not.toContain('length')
})

test('passes from before a reset of the counter cover nothing after it', async () => {
  const rig = startDeviceRig(sim.page)
  rig.frameOf((pass) => pass('a', 20), 100)
  const corrupt = (pair) => pair.map((ns) => ns - 95_000_000n)
  rig.frameOf((pass) => pass('a', 4, { corrupt }), 100)
  expect(treeOf(await rig.stopAndSave())).toEqual(['frame 20', '  a 20', 'frame 4', '  a 4'])
})

describe("the GPU's order", () => {
  /** Encodes each group of passes in a scope, then submits them all in the order of `submitted`. */
  function encode(rig, groups, submitted) {
    const encoders = {}
    for (const [scope, passes] of Object.entries(groups)) {
      rig.profiler.withContext(scope, () => {
        for (const [name, ms] of Object.entries(passes)) {
          encoders[name] = rig.device.createCommandEncoder()
          rig.pass(encoders[name], name, ms)
          sim.page.work(ms / 4)
        }
      })
    }
    for (const name of submitted) rig.submit(encoders[name])
  }
  const GROUPS = { outer: { last: 1, first: 2 }, inner: { middle: 4 } }
  const TREE = ['  inner 4', '    middle 4', '  outer 3', '    first 2', '    last 1']

  async function interleaved() {
    const rig = startDeviceRig(sim.page)
    rig.frame(() => encode(rig, GROUPS, ['first', 'middle', 'last']))
    return { rig, file: await rig.stopAndSave() }
  }

  test("is that of the GPU track and the table, while the CPU track keeps the CPU's", async () => {
    const { rig, file } = await interleaved()
    expect(treeOf(file)).toEqual(['frame 7', ...TREE])
    expect(treeOf(file, 1)).toEqual([
      'frame 1.75',
      '  outer 0.75',
      '    last 0',
      '    first 0',
      '  inner 1',
      '    middle 0',
    ])
    expect(keyOf(file).roots[0].gpuPlaces).toEqual([0, 3, 5, 4, 1, 2])
    const report = await rig.profiler.report()
    expect(namesIn(report)).toEqual(['frame', 'inner', 'middle', 'outer', 'first', 'last'])
    expect(medians(report, 'cpuMs')).toMatchObject({ outer: 0.75, inner: 1 })
    expect(reportOnSaved(read(file)[0])).toEqual(report)
    expect(JSON.parse(runToEnd(writeSpeedscope(read(file))).join(''))).toEqual(file)
  })

  test('holds without frames too', async () => {
    const rig = startDeviceRig(sim.page)
    encode(rig, GROUPS, ['first', 'middle', 'last'])
    expect(treeOf(await rig.stopAndSave())).toEqual(['profile 7', ...TREE])
  })

  test.each([[[0, 1, 2, 3, 4, 5]], [[0, 3, 5, 5, 1, 2]], [[0, 3]], [[0, 3, 5.5, 4, 1, 99]]])(
    'tracks are not paired by places that do not match them: %j',
    async (gpuPlaces) => {
      const { file } = await interleaved()
      keyOf(file).roots[0].gpuPlaces = gpuPlaces
      expect(read(file).map(({ tracks }) => tracks)).toEqual(['gpu', 'cpu'])
    },
  )
})

describe('a file from release 0.1', () => {
  test("is reported and converted in the GPU's order", () => {
    const order = ['frame', 'Shadow / Depth', 'scene', 'final copy', 'outputColorTransform']
    const report = reportOnSaved(read(released())[0])
    expect([report.tracks, report.frames, namesIn(report)]).toEqual(['both', 4, order])
    expect(report.scopes[0].gpuMs.max).toBe(136.216017)
    folder.write('in.json', released())
    const trace = JSON.parse(folder.run(['convert', 'in.json', '--to', 'trace', '-o', '-']).stdout)
    const gpuTrack = trace.traceEvents.filter(({ ph, tid }) => ph === 'X' && tid === 2)
    expect(gpuTrack.slice(0, 5).map(({ name }) => name)).toEqual(order)
  })

  test('is redrawn for the viewer, and reports the same', () => {
    const file = restackFile(normalized(released()))
    expect(validate(file, 'in.json')).toEqual([])
    expect(treeOf(file).slice(1, 3)).toEqual(['  Shadow / Depth 2.033759', '  scene 121.90659'])
    expect(treeOf(file, 1)).toEqual(treeOf(released(), 1))
    expect(reportOnSaved(read(file)[0])).toEqual(reportOnSaved(read(released())[0]))
  })

  test('gets the added times, across frames too', () => {
    // In each frame the blit was encoded first, began with the main pass, and finished 1 ms after it.
    const stacked = '+0@0 +1@0 -1@10 +2@10 -2@10 -0@10 +0@10 +1@10 -1@25 +2@25 -2@25 -0@25'
    const roots = [
      { kind: 'frame', number: 0, busyNs: 10e6, passNs: [0, 10e6, 0, 9e6] },
      { kind: 'frame', number: 1, busyNs: 15e6, passNs: [-5e6, 15e6, -5e6, 14e6] },
    ]
    const webglProfiler = { ...keyOf(released()), roots }
    const file = fileOf([evented(stacked, { webglProfiler })], ['frame', 'blit', 'main'])
    const report = reportOnSaved(read(file)[0])
    expect(medians(report)).toEqual({ frame: 10, main: 9, blit: 1 })
    expect(medians(report, 'lengthMs')).toEqual({ main: 11.5, blit: 12.5 })
    const [{ scopes }] = runsOf(read(file)[0])
    expect([...scopes.values()].map(({ selfMs }) => selfMs.mean)).toEqual([0, 9, 1])
    folder.write('in.json', file)
    expect(folder.run(['convert', 'in.json', '--to', 'folded', '-o', '-']).stdout).toBe(
      'frame;main 18000000\nframe;blit 2000000\n',
    )
  })
})
