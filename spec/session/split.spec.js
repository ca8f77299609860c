// Where the timer can't split a frame, replays do.
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { estimate } from '../../lib/analysis/why/estimate.js'
import { merge } from '../../lib/files/speedscope/merge.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { formatReport } from '../../lib/index.js'
import { measureSplit } from '../../lib/session/replay/measure-split.js'
import { NoReplay } from '../../lib/session/replay/remote-frame.js'
import { takeSplit } from '../../lib/session/replay/take-split.js'
import { useSimPage } from '../support/sim-page.js'
import { recordSimulated } from '../support/sim-record.js'
import { simulatedFrame } from '../support/sim-replay.js'

const sim = useSimPage()
/** As reported of an M1 Max: large passes read 2 to 100 times too long, and one of 0.08 ms as 13.8. */
const MAC = {
  pressure: { ms: 1.2, readMs: 2.4 },
  advect: { ms: 0.5, readMs: 9 },
  bloom: { ms: 0.22, readMs: 22 },
  splat: { ms: 0.08, readMs: 13.8 },
}
const PASSES = Object.entries(MAC)
const WORK = PASSES.map(([name, { ms }]) => ({ path: ['frame', 'canvas', name], ms }))
const distort = (ns) =>
  (PASSES.find(([, { ms }]) => Math.round(ms * 1e6) === ns)?.[1].readMs ?? ns / 1e6) * 1e6
const drawAll = (draw) => PASSES.forEach(([name, { ms }]) => draw(name, ms))
const scopeOf = ({ scopes }, name) => scopes.find(({ path }) => path.at(-1) === name)

function record({
  gpu,
  frame = simulatedFrame(WORK),
  drawFrame = drawAll,
  isChosen = false,
  ...options
}) {
  const beforeSaving = (recording, context) => takeSplit({ recording, context, frame }, isChosen)
  return recordSimulated(sim.page, drawFrame, { gpu, beforeSaving, ...options })
}

function expectTrueShares(report) {
  expect(report.split).toBe('replay')
  for (const [name, { ms }] of PASSES) expect(scopeOf(report, name).share).toBeCloseTo(ms / 2, 1.7)
}

test("a Mac's timer doesn't rank the scopes, and the frames' totals stay as measured", async () => {
  const { report, file } = await record({ gpu: { distort } })
  expectTrueShares(report)
  expect(scopeOf(report, 'frame').gpuMs.median).toBeCloseTo(47.2)
  expect(report.undisturbed.gpuMs).toBeCloseTo(2)
  expect(formatReport(report)).toMatch(
    /taken from replays[^]*Slowest.*\n.*pressure[^]*replays of one frame/,
  )

  const opened = file.profiles[file.activeProfileIndex]
  const names = opened.samples.map((stack) => file.shared.frames[stack.at(-1)].name)
  expect(opened.name).toBe('Average GPU frame, split by replay')
  expect(opened.weights[names.indexOf('pressure')] / opened.endValue).toBeCloseTo(0.6, 1.7)
  expect(readRecordings(file)).toHaveLength(1)
})

test('joined files keep the split, and a damaged one is dropped with a note', async () => {
  const { file } = await record({ gpu: { distort } })
  const sources = ['a', 'b'].map((label) => ({ label, file: JSON.parse(JSON.stringify(file)) }))
  expectTrueShares(reportOnSaved(readRecordings(merge(sources, { concat: true, warn() {} }))[0]))
  file.profiles[0].webglProfiler.split.scopes[0].ms = 'fast'
  const report = reportOnSaved(readRecordings(normalize(file, () => {}))[0])
  expect([report.split, report.notes.join()]).toEqual(['timer', expect.stringMatching(/damaged/)])
})

test.each([
  ['breaks its render passes', { gpu: { passBreakMs: 2 } }],
  ['has no timer queries', { timer: 'sync' }],
])('so it is on a GPU that %s', async (_, options) => {
  expectTrueShares((await record(options)).report)
})

test.each([
  ['is right', {}],
  ['was chosen by the user', { timer: 'sync', isChosen: true }],
])('a timer that %s keeps its split', async (_, options) => {
  const frame = simulatedFrame(WORK)
  const { report, file } = await record({ ...options, frame })
  expect([report.split, frame.spentMs(), file.activeProfileIndex]).toEqual(['timer', 0, 0])
})

test('a spike, and draws that the replayed frame lacked, keep their own times', async () => {
  const drawFrame = (draw, _, number) => {
    drawAll(draw)
    if (number === 5) draw('rare', 30)
    draw('tail', number === 9 ? 90 : 0.1)
  }
  const frame = simulatedFrame([...WORK, { path: ['frame', 'canvas', 'tail'], ms: 0.1 }])
  const { report } = await record({ gpu: { passBreakMs: 2 }, drawFrame, frame })
  expect(report.split).toBe('replay')
  expect(scopeOf(report, 'rare').gpuMs.max).toBeCloseTo(32)
  expect(scopeOf(report, 'tail').gpuMs.max).toBeGreaterThan(89)
  expect(scopeOf(report, 'pressure').gpuMs.max).toBeLessThan(8)
})

test("if the frame can't be replayed, the timer's split stays, and is called doubtful", async () => {
  const frame = { freeze: () => Promise.reject(new NoReplay('the frame is blank')) }
  const { report } = await record({ gpu: { distort }, frame })
  expect(report.split).toBe('timer')
  expect(report.notes.join()).toMatch(/are the timer's, though .*as the frame is blank/)
})

describe('timing replays', () => {
  const leavingOut = (...keys) => ({ variant: 'leftOut', keys })
  const work = [
    { path: ['small'], ms: 0.1 },
    { path: ['large'], ms: 1.9 },
  ]

  test.each([
    ['a clock of 0.1 ms', {}],
    ['a clock of 1 ms, and a slow wait', { stepMs: 1, drainMs: 4 }],
    ['a GPU whose speed drifts', { speed: (ms) => 1 + 0.2 * Math.sin(ms / 90) }],
  ])('a twentieth of a 2 ms frame is found with %s', async (_, options) => {
    const frame = simulatedFrame(work, options)
    const { roundsMs, stepMs } = await frame.time([leavingOut(), leavingOut('small')], 4000)
    const { ms, interval } = estimate(
      roundsMs.map(([all, without]) => all - without),
      stepMs,
    )
    expect(Math.abs(ms / 0.1 - 1)).toBeLessThan(0.2)
    expect(interval[0]).toBeGreaterThan(0)
  })

  test('among 500 scopes of a slow frame, the slow one is found in bounded time', async () => {
    const many = Array.from({ length: 500 }, (_, at) => ({
      path: [at],
      ms: at === 317 ? 150 : 0.3,
    }))
    const frame = simulatedFrame(many, { restMs: 10 })
    const groups = many.map(({ path }) => ({ keys: [path.join()], guess: 1 }))
    const { groupsMs, restMs } = await measureSplit(frame, groups)
    expect([groupsMs[317], groupsMs[40], restMs].map(Math.round)).toEqual([150, 0, 10])
    expect(groupsMs.reduce((total, ms) => total + ms)).toBeCloseTo(299.7, 0)
    expect(frame.spentMs()).toBeLessThan(25_000)
  })
})

describe('a timer that also runs while the GPU waits for script', () => {
  const drawFrame = (draw) =>
    ['sky', 'sea'].forEach((name) => (draw(name, 1), sim.page.work(20), draw(name, 1)))
  const recordWith = (ms, draws) => {
    const work = ['sky', 'sea'].map((name) => ({ path: ['frame', 'canvas', name], ms }))
    const frame = simulatedFrame(work)
    const freeze = async () => (await frame.freeze()).map((part) => ({ ...part, draws }))
    return record({ gpu: { countsIdle: true }, frame: { ...frame, freeze }, drawFrame })
  }

  test("has those waits taken out, by a replay's time", async () => {
    const { report } = await recordWith(2, 2)
    expect([report.bound, report.split]).toEqual(['cpu', 'replay'])
    expect([report.pace.gpuMs, scopeOf(report, 'sea').gpuMs.median]).toEqual([
      expect.closeTo(4, 0),
      expect.closeTo(2, 0),
    ])
  })

  test.each([
    ['takes as long', 20, 2],
    ['lacks the usual draws', 2, 1],
  ])('keeps its times if the replay %s', async (_, ms, draws) => {
    const { report } = await recordWith(ms, draws)
    expect([report.split, report.pace.gpuMs > 40]).toEqual(['timer', true])
  })
})
