import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { formatReport } from '../../lib/index.js'
import { evented, fileOf, sampled } from '../support/profiles.js'
import { createRig } from '../support/rig.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
const reportsOf = (file) =>
  readRecordings(normalize(file, () => {})).map((recording) => reportOnSaved(recording))
const tableOf = (report, options) => formatReport(report, options).split('\n\n')[1].split('\n')

async function record(frames, issue, options, intervalMs) {
  const rig = createRig(sim.page, options)
  rig.profiler.start()
  for (let frame = 0; frame < frames; frame++) rig.frame(() => issue(rig, frame), intervalMs)
  const file = await rig.stopAndSave()
  return { report: await rig.profiler.report(), file }
}

test('prints the tree in order, with what is unaccounted for', async () => {
  const { report } = await record(4, ({ profiler, gpu, scope }, frame) => {
    scope('shadows', 2, 0.5)
    if (frame === 3) scope('rare', 1)
    profiler.withContext('bloom', () => {
      gpu.draw(0.5)
      scope('blur', 1, 0.25)
      scope('blur', 1, 0.25)
      scope('empty', 0)
    })
    gpu.draw(0.009)
  })
  expect(formatReport(report)).toMatchInlineSnapshot(`
   "GPU
   Verdict   Waiting for the display: GPU 4.84 ms and CPU 1.00 ms in a frame every 16.33 ms

   Scope                  calls  GPU ms    p95    max   share  CPU ms  ~latency  in frames
   frame                      1    4.76   5.51   5.51  100.0%    1.00     <tick
     shadows                  1    2.00   2.00   2.00   42.0%   0.500     <tick
     rare                  0.25   0.250   1.00   1.00    5.3%   <tick      1.50        25%
     bloom                    1    2.50   2.50   2.50   52.5%   0.500      1.50
       blur                   2    2.00   2.00   2.00   42.0%   0.500      2.00
       empty                  1   <tick  <tick  <tick    0.0%   <tick      3.50
       (unaccounted for)          0.500  0.500  0.500   10.5%   <tick

   Renderer  Simulated GPU
   Timer     GPU timer queries, not self-checked
   Frames    4 kept, 0 dropped
   Interval  16.00 ms median, 16.00 ms p95

   Times are for the average frame; calls with the same path add up.
   A frame without the scope counts as 0, except in p95, max and latency.
   Latency, from issue to start on the GPU, is an estimate, good to ±31.0 ms.
   < marks a time below the clock's resolution, or too small to print.
   The GPU was idle 70% of the time, so its clock has probably dropped: times may read longer than under load, and hide a change."
  `)
  expect(tableOf(report, { flat: true }).slice(0, 4)).toMatchInlineSnapshot(`
   [
     "Scope                  calls  self GPU ms    p95    max  share  self CPU ms  in frames",
     "frame > shadows            1         2.00   2.00   2.00  42.0%        0.500",
     "frame > bloom > blur       2         2.00   2.00   2.00  42.0%        0.500",
     "frame > bloom              1        0.500  0.500  0.500  10.5%        <tick",
   ]
  `)
})

test('statistics cover the frames that hold the scope', async () => {
  const { report } = await record(
    200,
    ({ scope }, frame) => frame % 2 && scope('odd', (frame + 1) / 20),
  )
  expect(report.frames).toBe(200)
  expect(report.scopes[1]).toMatchObject({
    samples: 100,
    calls: 1,
    gpuMs: { mean: 5.05, median: 5.05, p95: 9.5, p99: 9.9, max: 10 },
  })
})

test('an outlier counts toward max alone, and the saved file gives the same report', async () => {
  const { report, file } = await record(
    20,
    ({ scope }, frame) => (
      scope('pass', 1),
      frame === 2 && (scope('pass', 40), scope('upload', 9))
    ),
    { keepFrames: 5, keepSlowest: 1 },
  )
  expect(report).toMatchObject({ frames: 5, outliers: 1 })
  expect(report.scopes[1]).toMatchObject({
    calls: 1,
    share: 1,
    gpuMs: { mean: 1, p99: 1, max: 41 },
  })
  expect(report.scopes[2]).toMatchObject({
    path: ['frame', 'upload'],
    outlierOnly: true,
    gpuMs: { max: 9 },
  })
  // A profiler that watches no stalls leaves these to the command line.
  const [{ findings, slowFrames, ...saved }] = reportsOf(file)
  expect({ ...saved, findings: [], slowFrames: null }).toEqual(report)
  expect([slowFrames.count, findings]).toMatchObject([1, [{ subject: 'pass', ms: 40 }]])
})

test.each([
  ['gpu', 'GPU-bound: GPU 30.00 ms and CPU 2.00 ms in a frame every 30.00 ms', 30, 2, 30, false],
  ['gpu', 'GPU-bound', 18, 2, 33.3, false],
  ['cpu', 'CPU-bound: GPU 3.00 ms and CPU 25.00 ms', 3, 25, 25, false],
  ['cpu', 'CPU-bound', 3, 25, 25, true],
  ['display', 'Waiting for the display: GPU 3.00 ms', 3, 2, 16, false],
  [null, 'Slower than the display: GPU 3.00 ms', 3, 2, 100, false],
  [
    null,
    'keeps up with a 60 Hz display, but misses every other refresh at 120 Hz',
    9,
    2,
    50 / 3,
    false,
  ],
])('the verdict %s reads "%s"', async (bound, words, gpuMs, cpuMs, intervalMs, countsIdle) => {
  const { report } = await record(
    10,
    ({ scope }) => scope('pass', gpuMs, cpuMs),
    { gpu: { countsIdle } },
    intervalMs,
  )
  expect(report.bound).toBe(bound)
  expect(formatReport(report)).toContain(words)
})

test('frames that are issued in bursts are counted as they finish', async () => {
  const rig = createRig(sim.page, { gpu: { countsIdle: true } })
  rig.profiler.start()
  for (let frame = 0; frame < 24; frame++)
    rig.frame(() => rig.scope('pass', 400, 2), frame % 3 === 2 ? 1050 : 75)
  await rig.stopAndSave()
  const report = await rig.profiler.report()
  expect(report.frameIntervalMs.median).toBe(400)
  expect(formatReport(report)).toContain(
    'GPU-bound: GPU 400.00 ms and CPU 2.00 ms in a frame every 400.00 ms',
  )
})

test('says that the driver over-counts, and what was dropped', async () => {
  const { report } = await record(
    60,
    ({ gpu }, frame) => (gpu.draw(12), (gpu.isDisjoint ||= frame === 0)),
    {
      gpu: { distort: (ns) => ns * 2 },
    },
  )
  expect(formatReport(report)).toMatch(
    /The driver over-counts.*58 kept, 2 dropped \(2 disjoint\).*Latency is unknown/s,
  )
})

test('without frames, each outermost scope is a sample', async () => {
  const rig = createRig(sim.page)
  rig.profiler.start()
  for (const [name, gpuMs] of [
    ['a', 1],
    ['b', 2],
    ['a', 5],
    ['c', 1],
  ])
    rig.scope(name, gpuMs)
  rig.gpu.draw(3)
  await rig.stopAndSave()
  const report = await rig.profiler.report()
  expect(
    report.scopes.map(({ path, samples, gpuMs }) => [path.join('>'), samples, gpuMs.mean]),
  ).toEqual([
    ['profile', 1, 12],
    ['profile>a', 2, 3],
    ['profile>b', 1, 2],
    ['profile>c', 1, 1],
  ])
  expect(tableOf(report).at(-1)).toMatch(/outside scopes, may include idle\) +3\.00/)
})

describe('other files show the columns that they have', () => {
  test('evented, sampled, and not in time', () => {
    const reports = reportsOf(fileOf([evented(), sampled(), sampled({ unit: 'bytes' })]))
    expect(reports.map((report) => tableOf(report))).toMatchInlineSnapshot(`
     [
       [
         "Scope                calls  time ms   share",
         "outer                    1     9.00  100.0%",
         "  inner                  1     3.00   33.3%",
         "  (unaccounted for)            6.00   66.7%",
       ],
       [
         "Scope                time ms   share",
         "outer                   9.00  100.0%",
         "  inner                 7.00   77.8%",
         "  (unaccounted for)     2.00   22.2%",
       ],
       [
         "Scope                bytes   share",
         "outer                    9  100.0%",
         "  inner                  7   77.8%",
         "  (unaccounted for)      2   22.2%",
       ],
     ]
    `)
    expect(reports[2].scopes[0].gpuMs).toBeNull()
  })

  test('ours, once the viewer has dropped the key', async () => {
    const { file } = await record(3, ({ scope }) => scope('pass', 2, 1))
    for (const profile of file.profiles) delete profile.webglProfiler
    expect(
      reportsOf(file).map(({ frames, scopes: [, pass] }) => [
        frames,
        pass.gpuMs?.median,
        pass.cpuMs?.median,
        pass.latencyMs,
      ]),
    ).toEqual([
      [3, 2, undefined, null],
      [3, undefined, 1, null],
    ])
  })

  test('tracks pair by id, whatever their names and order', async () => {
    const [one, two] = [
      await record(2, ({ gpu }) => gpu.draw(1)),
      await record(3, ({ gpu }) => gpu.draw(2)),
    ]
    const profiles = [
      one.file.profiles[1],
      two.file.profiles[0],
      one.file.profiles[0],
      two.file.profiles[1],
    ]
    const reports = reportsOf({
      ...one.file,
      profiles: profiles.map((profile) => ({ ...profile, name: 'same' })),
    })
    expect(
      reports.map(({ frames, tracks, scopes }) => [frames, tracks, scopes[0].gpuMs.max]),
    ).toEqual([
      [2, 'both', 1],
      [3, 'both', 2],
    ])
  })
})

test('names stay text, and wide ones keep the columns straight', () => {
  const names = ['\x1b[2J\n\u202e', '影の描画', '👩‍🚀🔥', 'e\u0301', 'long '.repeat(12)]
  const profile = evented(
    names.map((_, frame) => `+${frame}@${frame} -${frame}@${frame + 1}`).join(' '),
  )
  expect(tableOf(reportsOf(fileOf([profile], names))[0])).toEqual([
    'Scope              calls  time ms  share',
    '\\u001b[2J\\n\\u202e      1     1.00  20.0%',
    '影の描画               1     1.00  20.0%',
    '👩‍🚀🔥                   1     1.00  20.0%',
    'e\u0301                      1     1.00  20.0%',
    'long '.repeat(12),
    '                       1     1.00  20.0%',
  ])
})
