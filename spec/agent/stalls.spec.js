// Slow frames and their findings, with exact times.
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { writeTraceWithPasses } from '../../lib/files/pass-lanes.js'
import { merge } from '../../lib/files/speedscope/merge.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { selectFrames } from '../../lib/files/speedscope/select-frames.js'
import { formatReport } from '../../lib/index.js'
import { runToEnd } from '../../lib/model/job.js'
import { useSimPage } from '../support/sim-page.js'
import { recordSimulated } from '../support/sim-record.js'

const sim = useSimPage()
/** The first frame is warm-up, so this is recorded as frame 10. */
const PLANTED = 11
const brief = ({ findings }) =>
  findings.map(({ kind, subject, ms, frames }) => [kind, subject, Math.round(ms), frames])
const rowOf = ({ scopes }, path) => scopes.find((scope) => scope.path.join(' > ') === path)
const reportOf = (file) => reportOnSaved(readRecordings(normalize(file, () => {}))[0])
const copyOf = (file) => JSON.parse(JSON.stringify(file))

/** A healthy floor, with `plant` in one frame. */
const recordWith = (plant, options) =>
  recordSimulated(
    sim.page,
    (draw, gl, number, gpu) => {
      draw('floor', 2)
      if (number === PLANTED) plant(draw, gl, gpu)
    },
    options,
  )

function compile(gl, name, waitMs, firstDrawMs) {
  const program = { __SPECTOR_Metadata: { name } }
  gl.linkProgram(program)
  gl.getProgramParameter(program, waitMs)
  gl.useProgram(program)
  gl.drawArrays(firstDrawMs)
  return program
}

test('a healthy page has no slow frame and no finding', async () => {
  const { report } = await recordWith(() => {})
  expect(report).toMatchObject({ findings: [], slowFrames: { count: 0 }, load: null })
  expect(formatReport(report)).toMatch(/^Frames +20 kept, 0 dropped, 1 warm-up, 0 slow$/m)
})

describe.each([false, true])('with a timer that counts idle time: %s', (countsIdle) => {
  const options = { gpu: { countsIdle } }

  test('a compile is its wait, and its first draw beyond the later ones', async () => {
    let program
    const { report } = await recordSimulated(
      sim.page,
      (draw, gl, number) => {
        draw('floor', 2)
        if (number > PLANTED) (gl.useProgram(program), gl.drawArrays(5))
        if (number === PLANTED) program = compile(gl, 'boss', 80, 305)
      },
      options,
    )
    expect(brief(report)).toEqual([['compile', 'boss', 380, [10]]])
    expect(rowOf(report, 'frame > canvas > floor').gpuMs.max).toBe(2)
    expect(rowOf(report, 'frame > canvas > boss').gpuMs.max).toBe(5)
    expect(rowOf(report, 'frame > compiles').cpuMs.max).toBe(80)
    expect(report.bound).toBe('display')
    expect(formatReport(report)).toMatch(
      /^1 of 20 frames was slow; it took \d+ ms.*\n +380 ms {2}compiling "boss" \(frame 10\), 300 ms of it in its first draw$/m,
    )
  })

  test('script that nothing sampled is unexplained, and no spike of what was drawn before it', async () => {
    const { report } = await recordWith((draw) => (sim.page.work(200), draw('ui', 1)), options)
    expect(report.findings).toEqual([])
    expect(report.slowFrames.worst).toMatchObject([
      { number: 10, unexplainedMs: expect.closeTo(200, -1) },
    ])
    expect(formatReport(report)).toMatch(/^ +\d+ ms {2}unexplained \(frame 10\)$/m)
  })

  test('a blocking call has a row of its own', async () => {
    const { report } = await recordWith((_, gl) => gl.getError(90), options)
    expect(brief(report)).toEqual([['blocking-call', 'getError', 92, [10]]])
    expect(rowOf(report, 'frame > blocked in getError').cpuMs.max).toBe(92)
  })
})

test("under the sync timer, the CPU's time is not also put down to the GPU", async () => {
  let program
  const { report } = await recordSimulated(
    sim.page,
    (draw, gl, number) => {
      draw('floor', number === PLANTED + 3 ? 102 : 2)
      if (number > PLANTED) (gl.useProgram(program), gl.drawArrays(5))
      if (number === PLANTED) program = compile(gl, 'boss', 80, 305)
      if (number === PLANTED || number === PLANTED + 3) sim.page.work(200)
    },
    { timer: 'sync' },
  )
  // The script hid 200 ms of the first draw.
  expect(brief(report)).toEqual([
    ['compile', 'boss', 180, [10]],
    ['gpu-spike', 'floor', 100, [13]],
  ])
})

test('a wait behind a first draw is part of the compile', async () => {
  const { report } = await recordWith((_, gl) => (compile(gl, 'picking', 0, 200), gl.readPixels(0)))
  expect(brief(report)).toEqual([['compile', 'picking', 202, [10]]])
})

test('a program that is linked twice is one program', async () => {
  const { report } = await recordWith((_, gl) => {
    const program = { __SPECTOR_Metadata: { name: 'text' } }
    for (const waitMs of [30, 40])
      (gl.linkProgram(program), gl.getProgramParameter(program, waitMs))
  })
  expect(report.findings).toMatchObject([{ ms: 70, message: 'compiling "text" (frame 10)' }])
})

test('many small compiles in one frame are one finding', async () => {
  const { report } = await recordWith((_, gl) => {
    for (let index = 0; index < 30; index++) compile(gl, `tree ${index}`, index === 7 ? 9 : 4, 0)
  })
  expect(report.findings).toMatchObject([{ subject: '30 programs', ms: 125 }])
  expect(report.findings[0].message).toContain('linked one at a time, the slowest being "tree 7"')
})

test('a scope that spikes is given beyond its usual time', async () => {
  const { report } = await recordWith((draw) => draw('floor', 120))
  expect(brief(report)).toEqual([['gpu-spike', 'floor', 120, [10]]])
  expect(report.findings[0].message).toContain('on top of its usual 2.0 ms')
})

test('a call that is in every frame is not blamed for the spike that it waits behind', async () => {
  const { report } = await recordSimulated(sim.page, (draw, gl, number) => {
    draw('floor', number === PLANTED ? 152 : 2)
    gl.getError(0)
  })
  expect(brief(report)).toEqual([['gpu-spike', 'floor', 150, [10]]])
})

test('a wait in every frame is one finding, with no frames', async () => {
  const { report } = await recordSimulated(
    sim.page,
    (draw, gl) => (draw('floor', 30), gl.getError(0)),
  )
  expect(brief(report)).toEqual([['blocking-call', 'getError', 30, []]])
  expect(report.findings[0].advice).toContain("the GPU's work stays")
})

test('a page that is slow on the GPU alone has no slow frames', async () => {
  const { report } = await recordSimulated(sim.page, (draw, _, number) =>
    draw('floor', 90 + (number % 7)),
  )
  expect(report).toMatchObject({ bound: 'gpu', findings: [], slowFrames: { count: 0 } })
})

test('the pauses of a page that draws on demand are no slow frames', async () => {
  const { report } = await recordSimulated(
    sim.page,
    (draw, _, number, gpu) => {
      draw('floor', 2)
      if (number % 4 === 0) gpu.restMs = 700
    },
    { isLoop: false },
  )
  expect(report.frameIntervalMs.max).toBeGreaterThan(700)
  expect(report.slowFrames.count).toBe(0)
})

test.each([
  [-900, 1, []],
  [-900, 30, []],
  [-92, 1, [['blocking-call', 'getError', 90, [10]]]],
])(
  'a stall at %d ms, of %d calls, counts only if it put its frame off',
  async (atMs, calls, found) => {
    const file = copyOf((await recordWith(() => {})).file)
    const key = file.profiles[0].webglProfiler
    key.causes = { early: { kind: 'blocking-call', subject: 'getError', stack: [] } }
    Object.assign(key.roots[10], {
      dueNs: 0,
      stalls: [{ cause: 'early', atNs: atMs * 1e6, ns: 90e6, calls }],
    })
    const report = reportOf(file)
    expect([brief(report), report.slowFrames.count]).toEqual([found, found.length])
  },
)

test('a wait is no part of a link from many frames before', async () => {
  const { report } = await recordSimulated(sim.page, (draw, gl, number) => {
    draw('floor', 2)
    if (number === 3) gl.linkProgram({ __SPECTOR_Metadata: { name: 'boss' } })
    if (number === PLANTED) gl.readPixels(90)
  })
  expect(brief(report)).toEqual([['blocking-call', 'readPixels', 92, [10]]])
})

describe('in a saved file', () => {
  const FOUND = ['compile', 'boss', 380, [10]]
  const recordCompile = async () => (await recordWith((_, gl) => compile(gl, 'boss', 80, 300))).file

  test('findings survive joining, and choosing frames', async () => {
    const file = await recordCompile()
    const sources = ['a', 'b'].map((label) => ({ label, file: copyOf(file) }))
    expect(brief(reportOf(merge(sources, { concat: true, warn() {} })))).toEqual([
      FOUND.with(3, [10, 10]),
    ])
    expect(brief(reportOf(selectFrames(copyOf(file), { range: [5, 15] })))).toEqual([FOUND])
  })

  test('a trace has a thread of stalls', async () => {
    const trace = runToEnd(writeTraceWithPasses(readRecordings(await recordCompile())))
    const { traceEvents } = JSON.parse(trace.join(''))
    const { tid } = traceEvents.find(({ args }) => args?.name === 'Stalls')
    const slices = traceEvents.filter((event) => event.tid === tid && event.ph === 'X')
    const row = traceEvents.find(({ name }) => name === 'compiles')
    expect(slices).toMatchObject([{ name: 'compiling "boss"', ts: row.ts, dur: 80_000 }])
  })

  test.each([
    ['a cause of no known kind', (key) => (Object.values(key.causes)[0].kind = 'constructor')],
    ['a stack that is text', (key) => (Object.values(key.causes)[0].stack = 'here')],
    ['no causes', (key) => delete key.causes],
    ['a time that is text', (key) => (key.roots[10].stalls[0].ns = '80')],
    ['stalls that are no list', (key) => (key.roots[10].stalls = 7)],
  ])('%s costs only the finding', async (_, damage) => {
    const file = copyOf(await recordCompile())
    damage(file.profiles[0].webglProfiler)
    const report = reportOf(file)
    expect([report.frames, report.slowFrames.count]).toEqual([20, 1])
    expect(report.findings).toEqual([])
    expect(report.notes).toContainEqual(expect.stringContaining('stalls were damaged'))
  })

  test('a name stays text', async () => {
    const { report } = await recordWith((_, gl) => compile(gl, 'a\u001b[2Jb', 80, 0))
    expect(formatReport(report)).toContain('compiling "a\\u001b[2Jb"')
  })
})
