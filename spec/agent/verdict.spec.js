import { findPace } from '../../lib/analysis/pace.js'
import { formatReport } from '../../lib/index.js'
import { useSimPage } from '../support/sim-page.js'
import { recordSimulated } from '../support/sim-record.js'

const sim = useSimPage()
const record = (drawFrame, options) => recordSimulated(sim.page, drawFrame, options)
const cpuOf = ({ scopes }) =>
  Object.fromEntries(
    scopes.map(({ path, cpuSelfMs }) => [path.at(-1), +cpuSelfMs.median.toFixed(3)]),
  )

test.each([
  [60, 9, 'display'],
  [120, 9, 'gpu'],
  [120, 5, 'display'],
  [144, 7.5, 'gpu'],
  [30, 20, 'display'],
])('at %d Hz, %d ms of GPU work is bound by the %s', async (hz, gpuMs, bound) => {
  expect((await record((draw) => draw('a', gpuMs), { hz })).report.bound).toBe(bound)
})

test.each([
  ['readPixels', false],
  ['getError', true],
])(
  'a main thread that waits in %s is GPU-bound, and the call is named',
  async (call, countsIdle) => {
    const frame = (draw, gl) => (sim.page.work(2), draw('terrain', 30), gl[call](0.5))
    const { report } = await record(frame, { gpu: { countsIdle } })
    expect(report.pace).toMatchObject({
      limit: 'gpu',
      cpuMs: 32.5,
      blockedMs: 30.5,
      blockedIn: call,
    })
    expect(formatReport(report)).toMatch(
      new RegExp(
        `GPU-bound.*\n +Of that CPU time, 30.50 ms is a wait for the GPU, mostly in ${call}\\(\\)`,
      ),
    )
  },
)

test('round trips that dwarf the work are blamed on neither processor', async () => {
  const { report } = await record((draw, gl) => {
    for (let call = 0; call < 50; call++) (draw('a', 0.02), gl.getError(1))
  })
  expect(report.bound).toBeNull()
  expect(formatReport(report)).toContain('Blocked in getError(): GPU 1.00 ms and CPU 51.00 ms')
})

test("a wait ahead of the frame's first draw counts", async () => {
  const { report } = await record((draw, gl) => (gl.getError(40), draw('a', 1)))
  expect(report.pace).toMatchObject({
    limit: 'blocking calls',
    blockedMs: 40,
    blockedIn: 'getError',
  })
})

test('work that fits a refresh is not why a page runs at half the rate', async () => {
  const { report } = await record(
    (draw, _gl, _number, gpu) => (draw('a', 13), (gpu.freeAtMs += 10)),
  )
  expect(report.pace.limit).toBe('unexplained')
})

test('one long upload is not what holds up the typical frame', async () => {
  const { report } = await record((draw, gl, number) => {
    sim.page.work(25)
    if (number === 9) gl.texImage2D(1500)
    draw('a', 3)
  })
  expect(formatReport(report)).toMatch(/CPU-bound/)
  expect(formatReport(report)).not.toMatch(/in uploads/)
})

test('a short wait leaves a busy script CPU-bound', async () => {
  const { report } = await record((draw, gl) => (sim.page.work(25), draw('a', 3), gl.getError(0)))
  expect(report.bound).toBe('cpu')
})

test('a page that misses the display is not waiting for it, and its uploads are named', async () => {
  const { report } = await record((draw, gl, _, gpu) => {
    gl.texImage2D(8)
    draw('sprites', 1)
    // The copy to the GPU, which no timer sees.
    gpu.freeAtMs += 35
  })
  expect(report).toMatchObject({
    bound: null,
    pace: { limit: 'unexplained', intervalMs: expect.closeTo(50) },
  })
  expect(formatReport(report)).toMatch(
    /Slower than the display: .*\n.*every 16.67 ms. Look at uploads/,
  )
})

describe('an automatic scope runs from its set-up to its last draw', () => {
  const frameWith = (scriptMs) => (draw, gl) => {
    draw('sky', 1)
    sim.page.work(0.25)
    gl.drawArrays(1)
    sim.page.work(scriptMs)
    gl.useProgram({ __SPECTOR_Metadata: { name: 'ui' } })
    sim.page.work(0.5)
    gl.drawArrays(1)
    sim.page.work(1)
  }

  test("short script between two is the pass's", async () => {
    expect(cpuOf((await record(frameWith(2))).report)).toEqual({
      frame: 1,
      canvas: 2,
      sky: 0.25,
      ui: 0.5,
    })
  })

  test("long script is the frame's", async () => {
    expect(cpuOf((await record(frameWith(20))).report)).toEqual({
      frame: 21,
      canvas: 0,
      sky: 0.25,
      ui: 0.5,
    })
  })
})

test('with passes only, the timer switches where the target changes', async () => {
  const shadows = { __SPECTOR_Metadata: { name: 'shadows' } }
  const { report } = await record(
    (draw, gl) => {
      for (const target of [shadows, null]) {
        for (let sprite = 0; sprite < 3; sprite++) {
          gl.bindFramebuffer(0x8d40, target)
          draw(`sprite ${sprite}`, 1)
          gl.bufferSubData(0x8892, 0.5)
          gl.clear(0.5)
        }
      }
    },
    { detail: 'pass' },
  )
  expect(report.scopes.map(({ path, calls, gpuMs }) => [path.at(-1), calls, gpuMs.median])).toEqual(
    [
      ['frame', 1, 12],
      ['shadows', 1, 6],
      ['canvas', 1, 6],
    ],
  )
})

test.each([
  ['Apple M2', 3, 'The GPU was idle 82% of the time, so its clock has probably dropped'],
  ['Apple M2', 14, null],
  ['SwiftShader', 3, null],
])('%s with %d ms of work: %s', async (renderer, gpuMs, note) => {
  const { report } = await record((draw) => draw('a', gpuMs), { gpu: { renderer } })
  expect(
    formatReport(report)
      .split('\n')
      .filter((line) => /was idle/.test(line)),
  ).toEqual(note ? [expect.stringContaining(note)] : [])
})

test('a GPU that catches up after a stall sets no pace', () => {
  const times = { intervalNs: 6e6, issueIntervalNs: 16.7e6, gpuNs: 6e6, cpuNs: 1e6 }
  const sample = { ...times, blockedNs: 0, betweenNs: 0, sampledNs: 0 }
  expect(findPace(Array(30).fill(sample), { refreshNs: 16.7e6 }, null)).toMatchObject({
    limit: 'display',
    intervalMs: expect.closeTo(16.7),
  })
})
