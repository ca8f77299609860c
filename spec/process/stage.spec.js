// Which of a context's frames are its warm-up, and which are reported.
import { keptRange, stageOf } from '../../lib/process/stage.js'
import { ordersOf, warmUpEnd } from '../../lib/session/plan.js'

const counts = (drawnFrames, more) => ({
  ...{ drawnFrames, startFrame: 0, endFrame: null, searchedFrames: 1, isSearching: false },
  ...more,
})
const WARM = { endFrame: 10, recoveryFrames: 4, frameLimit: 60 }

test.each([
  ['in the warm-up', counts(7), { ...WARM, endFrame: null }, null],
  ['after it', counts(12), WARM, { from: 10, to: 70 }],
  ['while the engine is looked for', counts(30, { isSearching: true }), WARM, null],
  ['just after that', counts(22, { searchedFrames: 20 }), WARM, null],
  ['once the page has recovered', counts(24, { searchedFrames: 20 }), WARM, { from: 24, to: 84 }],
  [
    'before the recording has begun',
    counts(30, { startFrame: null }),
    WARM,
    { from: 30, to: Number.MAX_SAFE_INTEGER },
  ],
  ['where it began later', counts(30, { startFrame: 28 }), WARM, { from: 28, to: 88 }],
  [
    'on a page that draws on demand',
    counts(3, { isSearching: true }),
    { ...WARM, endFrame: 3, recoveryFrames: null },
    { from: 3, to: 63 },
  ],
])('the frames that are wanted %s', (_, drawn, warmUp, wanted) => {
  expect(stageOf(drawn, warmUp).wanted).toEqual(wanted)
})

test.each([
  ['it stopped in time', counts(75, { endFrame: 70 }), { from: 10, to: 70 }],
  ['it heard late that they were enough', counts(80, { endFrame: 76 }), { from: 10, to: 70 }],
  ['it was interrupted', counts(40), { from: 10, to: 40 }],
  ['a search slowed the first', counts(84, { searchedFrames: 20 }), { from: 24, to: 84 }],
  ['too few followed that search', counts(74, { searchedFrames: 20 }), { from: 14, to: 74 }],
])('the frames that are kept where %s', (_, drawn, range) => {
  expect(keptRange(drawn, WARM)).toEqual(range)
})

test.each([
  [1, 60, 0],
  [14, 60, 0],
  [15, 60, 10],
  [200, 60, 140],
  [200, null, 10],
  [3, 2, 1],
])('of %d loading frames, with a limit of %s, %d are left out', (frames, frameLimit, from) => {
  const warmUp = { endFrame: null, recoveryFrames: null, frameLimit }
  const range = keptRange(counts(frames), warmUp, { warmupFrames: 10, frameLimit })
  expect(range).toEqual({ from, to: frames })
})

const PLAN = { warmupFrames: 10, frameLimit: 60 }

test.each([
  ['too few are drawn', PLAN, { drawnFrames: 9 }, undefined],
  ['enough were drawn since the last round', PLAN, { drawnFrames: 16 }, 10],
  ['the page is loading', { ...PLAN, isHeld: true }, { drawnFrames: 99, isQuiet: true }, undefined],
  ['it has loaded', PLAN, { drawnFrames: 99, heldFrames: 95 }, 95],
  ['it has gone quiet', PLAN, { drawnFrames: 2, isQuiet: true }, 2],
  ['its loading is wanted', { ...PLAN, isForLoad: true }, { drawnFrames: 6, heldFrames: 6 }, 0],
])('where a warm-up ends if %s', (_, plan, drawn, endFrame) => {
  expect(warmUpEnd(plan, { heldFrames: 0, isQuiet: false, ...drawn })?.endFrame).toBe(endFrame)
})

test('unless the warm-up is wanted, the page records only once no more of it is asked for', () => {
  const plans = [null, PLAN, { warmupFrames: 0, isHeld: true }, { warmupFrames: 0 }]
  expect(plans.map((plan) => ordersOf(plan, false).isRecording)).toEqual([
    false,
    false,
    false,
    true,
  ])
  expect(ordersOf(null, true).isRecording).toBe(true)
})
