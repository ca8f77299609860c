// The statistics of `compare`, on made-up turns whose true change is known.
import { diffRuns } from '../../lib/analysis/diff/diff.js'
import { inPairs } from '../../lib/analysis/diff/in-pairs.js'
import { isSettled } from '../../lib/analysis/diff/settled.js'
import { runOfTurns } from '../../lib/analysis/diff/turns.js'
import { Schedule } from '../../lib/node/compare/schedule.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { recordRun } from '../support/runs.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
const SETTINGS = { threshold: 0.03, floorMs: 0.1 }
const NAMES = ['sky', 'sea', 'rock']
const TRIALS = 200

let seed
beforeEach(() => (seed = 1))
const uniform = () => (seed = (seed * 48271) % 2147483647) / 2147483647
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform())

/** The machine's speed swings by half, and each page's noise lingers from turn to turn. */
function load({ headMs = (_, ms) => ms, turns = 100, loadSpread = 0.005, noise = 0.05 } = {}) {
  const phase = uniform() * 7
  return [(_, ms) => ms, headMs].map((costOf) => {
    const loadOffset = loadSpread * normal()
    const scopes = NAMES.map((name) => {
      let wobble = 0
      const turnsMs = Array.from({ length: turns }, (_, turn) => {
        wobble = 0.5 * wobble + noise * normal()
        const stall = uniform() < 0.05 ? 3 : 1
        return (
          costOf(name, 5, turn) *
          stall *
          Math.exp(0.2 * Math.sin(phase + turn / 9) + wobble + loadOffset)
        )
      })
      return [name, { path: ['frame', name], selfMs: { mean: 5 }, turnsMs }]
    })
    const whole = { turnsMs: Array(turns).fill(1) }
    return { context: null, resolutionMs: 0, scopes: new Map(scopes), counts: [], cpu: { whole } }
  })
}
const sidesOf = (loads) => [0, 1].map((side) => loads.map((pair) => pair[side]))
const judge = (loads) => diffRuns(...sidesOf(loads), SETTINGS, inPairs())

/** Stops as the command does: once it is settled, or after six loads. */
function comparison(options) {
  const loads = [load(options), load(options)]
  while (loads.length < 6 && !isSettled(...sidesOf(loads), SETTINGS, ['gpu']))
    loads.push(load(options))
  return { ...judge(loads), loads: loads.length }
}
const shareOf = (results, isCounted) => results.filter(isCounted).length / results.length
const trials = (options) => Array.from({ length: TRIALS }, () => comparison(options))
const holds =
  (change) =>
  ({ totals: [{ interval }] }) =>
    interval[0] <= change && change <= interval[1]

test.each([
  ['a quiet machine', {}],
  ['a noisy one', { noise: 0.2 }],
  ['few turns', { noise: 0.2, turns: 10 }],
  ['pages with four times the spread between loads that is assumed', { loadSpread: 0.02 }],
])('stopping early raises few false alarms, with %s', (_, options) => {
  const results = trials(options)
  // The total and the scopes may each have 2.5%.
  expect(shareOf(results, ({ verdict }) => verdict === 'slower')).toBeLessThanOrEqual(0.08)
  expect(shareOf(results, holds(0))).toBeGreaterThanOrEqual(options.loadSpread ? 0.75 : 0.92)
})

test('noise far over the threshold raises next to no alarms', () => {
  const results = trials({ noise: 0.3, turns: 8 })
  expect(shareOf(results, ({ verdict }) => verdict === 'slower')).toBeLessThanOrEqual(0.01)
})

test('5% in one scope is blamed on it alone, and 5% in all is caught', () => {
  const inOne = trials({ headMs: (name, ms) => (name === 'sea' ? ms * 1.05 : ms) })
  const blamed = ({ scopes }) => scopes.filter(({ verdict }) => verdict === 'slower')
  expect(
    shareOf(
      inOne,
      (result) =>
        blamed(result)
          .map(({ path }) => path[1])
          .join() === 'sea',
    ),
  ).toBeGreaterThan(0.9)
  const inAll = trials({ headMs: (_, ms) => ms * 1.05 })
  expect(shareOf(inAll, ({ verdict }) => verdict === 'slower')).toBeGreaterThan(0.95)
  expect(shareOf(inAll, holds(0.05))).toBeGreaterThan(0.9)
})

test('a large change is settled by two loads, either way', () => {
  expect(comparison({ headMs: (_, ms) => ms * 2 })).toMatchObject({ verdict: 'slower', loads: 2 })
  expect(comparison({ headMs: (_, ms) => ms / 2 })).toMatchObject({ verdict: 'faster', loads: 2 })
})

test('a change of several times is not lost in noise that its interval clears', () => {
  const options = { headMs: (_, ms) => ms * 4, noise: 0.8, loadSpread: 0.3, turns: 12 }
  const totals = Array.from(
    { length: TRIALS },
    () => judge([load(options), load(options)]).totals[0],
  )
  const clear = totals.filter(({ interval }) => interval[0] > 0.3)
  expect(clear.length).toBeGreaterThan(TRIALS / 2)
  expect(clear.filter(({ verdict }) => verdict !== 'slower')).toEqual([])
})

test('work added to one frame in eight is slower in some frames', () => {
  const { scopes } = comparison({
    headMs: (name, ms, turn) => (name === 'sea' && turn % 8 === 0 ? ms * 9 : ms),
  })
  expect(scopes[0]).toMatchObject({ path: ['frame', 'sea'], verdict: 'slower', statistic: 'mean' })
  expect(scopes[0].change).toBeCloseTo(1, 0)
})

test('a modest change in some frames is never called the same', () => {
  const headMs = (_, ms, turn) => (turn % 5 === 0 ? ms * 2 : ms)
  const results = Array.from({ length: 20 }, () => comparison({ headMs }))
  expect(results.filter(({ verdict }) => verdict === 'same')).toEqual([])
  expect(shareOf(results, holds(0.2))).toBeGreaterThanOrEqual(0.8)
})

test('only the frames of turns count, and a turn with none has no time', async () => {
  const file = await recordRun(sim.page, (frame) => ({
    sky: frame + 1,
    ...(frame === 5 && { rare: 4 }),
  }))
  const run = runOfTurns(readRecordings(file)[0], [
    [2, 4],
    [4, 4],
    [5, 7],
    [40, 41],
  ])
  const turnsOf = (name) => run.scopes.get(JSON.stringify(['frame', name])).turnsMs
  expect(turnsOf('sky')).toEqual([3.5, NaN, 6.5, NaN])
  expect(turnsOf('rare')).toEqual([0, NaN, 2, NaN])
  expect(run.cpu.whole.samples).toBe(4)
})

test.each([
  ['a light page is loaded often', 500, false, [1500, 1833, 1833]],
  ['a heavy one twice, however late', 20_000, false, [1500, 1500]],
  ['the first of two leaves time for closing', 7000, false, [1800, 9600]],
  ['one that is settled is only confirmed', 2000, true, [4000, 1500]],
])('%s', (_, openingMs, settles, expected) => {
  const schedule = new Schedule(28_000)
  const measured = []
  let nowMs = 2000
  while (schedule.beginLoad(nowMs)) {
    measured.push(schedule.measuringMs((nowMs += openingMs)))
    nowMs += measured.at(-1) + 300
    schedule.isSettled = settles
  }
  expect(measured.slice(0, 3).map(Math.round)).toEqual(expected)
  expect(nowMs <= 28_000).toBe(openingMs < 20_000)
})
