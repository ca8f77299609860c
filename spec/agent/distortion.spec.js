import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { merge } from '../../lib/files/speedscope/merge.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { selectFrames } from '../../lib/files/speedscope/select-frames.js'
import { summaryView } from '../../lib/ui/html/views/summary.js'
import { formatReport } from '../../lib/index.js'
import { useSimPage } from '../support/sim-page.js'
import { recordSimulated } from '../support/sim-record.js'

const sim = useSimPage()
const tenMaterials = (draw) => {
  for (let index = 0; index < 10; index++) draw(`material ${index}`, 0.5)
}
const record = (options, drawFrame = tenMaterials) => recordSimulated(sim.page, drawFrame, options)

test('the extra frames come last and count toward nothing, and a driver that is not disturbed reads 1', async () => {
  const { report, file } = await record({ frames: 12 })
  const { roots, wholeFrames } = file.profiles[0].webglProfiler
  expect(roots.map(({ number }) => number)).toEqual([...Array(12).keys()])
  expect(wholeFrames.map(({ number, gpuNs }) => [number, gpuNs])).toEqual(
    [12, 13, 17, 18, 22, 23].map((number) => [number, 5e6]),
  )
  expect(report).toMatchObject({ frames: 12, distortion: 1, undisturbed: null })
  expect(report.scopes.map(({ samples }) => samples)).toEqual(Array(12).fill(12))
  expect(formatReport(report)).toContain('Distortion 1.00×')
  expect(formatReport(report)).not.toContain('rough')
})

test('where each switch ends the render pass, the verdict rests on undisturbed frames', async () => {
  const { report } = await record({ gpu: { passBreakMs: 2 } })
  // Ten breaks, against the one that ends any frame.
  expect(report.scopes[0].gpuMs.median).toBe(25)
  expect(report).toMatchObject({ distortion: 25 / 7, bound: 'display' })
  expect(report.undisturbed).toMatchObject({ gpuMs: 7 })
  expect(formatReport(report)).toMatch(
    /Waiting for the display: GPU 7.00 ms.* undisturbed frame\nRough +Distortion 3.57×: undisturbed, a frame takes 7.00 ms.*\n.*rough. --detail pass/,
  )
})

test("with no verdict, as under the sync timer, the HTML's tile has the undisturbed time too", async () => {
  const { report } = await record({ gpu: { passBreakMs: 2 } })
  expect(summaryView({ ...report, timer: 'sync', pace: null }).figures[0]).toMatchObject({
    value: '7.00 ms',
    hint: 'undisturbed frame',
  })
})

test('work that would fit a refresh is not blamed for the one that the switches miss', async () => {
  const twenty = (draw) => Array.from({ length: 20 }, (_, index) => draw(`material ${index}`, 0.4))
  expect((await record({ gpu: { passBreakMs: 0.5 } }, twenty)).report.bound).toBe('display')
})

test("flushes that cost only the CPU are not billed to the app's script", async () => {
  const { report } = await record({ gpu: { flushMs: 2 } })
  expect(report).toMatchObject({ distortion: 1, bound: 'display' })
  expect(formatReport(report)).toContain('Timing the scopes costs CPU time')
})

test('the undisturbed figures are those of the recorded scene, though it has changed since', async () => {
  const { report } = await record({ gpu: { passBreakMs: 2 } }, (draw, _, number) => {
    for (let copy = 0; copy < (number > 20 ? 2 : 1); copy++) tenMaterials(draw)
  })
  // Later, 12 ms are 50 with the breaks. The recorded frames read 25.
  expect(report.undisturbed.gpuMs).toBe(6)
})

test('on such a driver, --detail pass disturbs nothing', async () => {
  const { report } = await record({ gpu: { passBreakMs: 2 }, detail: 'pass' })
  expect(report.distortion).toBe(1)
})

test('a driver that counts overlap twice still gets a verdict', async () => {
  const heavy = (draw) => [1, 2, 3, 4].forEach((index) => draw(`material ${index}`, 7.5))
  const { report } = await record({ gpu: { overlapMs: 12, resultDelayMs: 1 } }, heavy)
  expect(report).toMatchObject({ overCounts: true, distortion: 78 / 42, bound: 'gpu' })
})

test('a driver that flushes at each switch, and counts the wait, is not called CPU-bound', async () => {
  const { report } = await record({ gpu: { flushMs: 2, countsIdle: true } })
  expect(report.scopes[0].cpuMs.median).toBeGreaterThan(20)
  expect(report.distortion).toBeGreaterThan(3)
  expect(report.bound).toBe('display')
})

test.each([2, 3, 4])('frames that repeat every %d show no distortion', async (period) => {
  const { report } = await record({ frames: 60 }, (draw, _, number) =>
    draw('a', number % period ? 2 : 8),
  )
  expect(Math.abs(report.distortion - 1)).toBeLessThan(0.15)
})

test('a high figure that could be noise is not given', async () => {
  const { report } = await record({ frames: 5 }, (draw, _, number) =>
    draw('a', [6, 7].includes(number) ? 1 : 9),
  )
  expect(report).toMatchObject({ distortion: null, undisturbed: null })
  expect(report.notes).toContainEqual(expect.stringContaining('Distortion is unknown'))
})

test('a page that draws on demand keeps every frame in detail', async () => {
  const { report, file } = await record({ isLoop: false, frames: 10 })
  expect(file.profiles[0].webglProfiler.roots.at(-1).number).toBe(9)
  expect(report.distortion).toBeNull()
})

test('joining files keeps the figure, and choosing the slowest frames drops it', async () => {
  const { file } = await record({ gpu: { passBreakMs: 2 } })
  const copy = () => JSON.parse(JSON.stringify(file))
  const distortionOf = (result) => reportOnSaved(readRecordings(result)[0]).distortion
  const sources = ['a', 'b'].map((label) => ({ label, file: copy() }))
  expect(distortionOf(merge(sources, { concat: true, warn() {} }))).toBe(25 / 7)
  expect(distortionOf(selectFrames(copy(), { slowest: 3 }))).toBeNull()
})

test('a page whose frames are very slow still gives enough of them', async () => {
  const { file } = await recordSimulated(sim.page, (draw) => draw('a', 500))
  expect(file.profiles[0].webglProfiler.wholeFrames).toHaveLength(6)
})
