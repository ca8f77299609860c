import { surplusFrames } from '../../lib/process/stage.js'
import { inheritedFrames, restMs } from '../../lib/session/progress.js'
import { decideRecording, decideWarmUp, fewerFrames } from '../../lib/session/stop-rule.js'

const GOAL = { frames: 60, seconds: null, hasScript: false, timeoutMs: 30_000 }

function context(state, recordedFrames, { drawnFrames = 99, intervalMs = 16, ...rest } = {}) {
  const isWarm = state !== 'warming'
  return {
    status: { state: isWarm ? state : 'recording', drawnFrames, intervalMs },
    stage: { isWarm, isSettling: !isWarm, recordedFrames, provisionalFrames: 0, frameLimit: 60 },
    isGone: false,
    firstRound: 1,
    lastDrawnRound: 50,
    idleMs: 0,
    ...rest,
  }
}
const situation = (contexts, rest) => ({
  contexts,
  elapsedMs: 1000,
  sinceProgressMs: 0,
  idleMs: 0,
  isScriptRunning: false,
  hasPageError: false,
  wasRefused: false,
  ...rest,
})
const drawing = context('recording', 20)
const finished = context('finished', 60)
const resting = (idleMs, more) => context('recording', 20, { idleMs, ...more })
const replaced = context('recording', 35, { lastDrawnRound: 8, idleMs: 300 })
const successor = (state, frames) => context(state, frames, { firstRound: 8 })
const thumbnail = context('warming', 0, { firstRound: 49, drawnFrames: 1, idleMs: 100 })

test.each([
  ['wait', 'a context is short of its frames', [finished, drawing]],
  ['done', 'all have their frames', [finished, finished]],
  ['done', 'the other has gone quiet', [finished, resting(1600)]],
  ['done', 'the other has gone', [finished, { ...drawing, isGone: true }]],
  ['wait', 'the other is merely slow', [finished, resting(5000, { intervalMs: 2000 })]],
  ['wait', 'a newcomer is warming up', [finished, context('warming', 0, { firstRound: 49 })]],
  ['done', 'a newcomer drew once', [finished, thumbnail]],
  ['wait', 'a new canvas is short of the rest', [replaced, successor('recording', 24)]],
  ['done', 'a new canvas has made up the rest', [replaced, successor('finished', 25)]],
  ['wait', 'the page pauses', [resting(4900)], { idleMs: 4900 }],
  ['stopped drawing', 'it pauses for long', [resting(5000)], { idleMs: 5000 }],
  ['wait', 'time passed, but not as rest', [drawing], { elapsedMs: 9e5, sinceProgressMs: 29_000 }],
  ['starved', 'no frame comes for the whole timeout', [drawing], { sinceProgressMs: 30_001 }],
  ['done', 'the same, with the goal reached', [finished, drawing], { sinceProgressMs: 30_001 }],
  ['done', 'it stopped on an error', [resting(1600)], { hasPageError: true }],
  ['wait', 'it draws on after an error', [drawing], { hasPageError: true }],
  ['wait', 'the script runs', [finished], { isScriptRunning: true }],
  ['done', 'the script was the only goal', [drawing], {}, { frames: null }],
  ['wait', 'seconds are left', [resting(9000)], { idleMs: 9000 }, { seconds: 20 }],
  ['done', 'they are up', [drawing], {}, { seconds: 1 }],
])('recording: %s when %s', (...[step, , contexts, rest, goal]) => {
  expect(decideRecording({ ...GOAL, ...goal }, situation(contexts, rest))).toBe(step)
})

test.each([
  ['wait', 'frames are still to come', [context('warming', 0)]],
  ['record', 'one context has started', [context('warming', 0), drawing]],
  ['record', 'one is taken as warm', [context('recording', 0, { idleMs: 2000 })]],
  ['starved', 'none gets on', [context('warming', 0)], { sinceProgressMs: 30_001 }],
  ['wait', 'nothing has drawn yet', [], { sinceProgressMs: 29_000 }],
  ['nothing drew', 'nothing ever does', [], { sinceProgressMs: 30_001 }],
  ['wait', 'it is still loading', [], { elapsedMs: 60_000 }],
  ['nothing drew', 'it loads for ever', [], { elapsedMs: 180_001 }],
  ['nothing drew', 'the page got no context', [], { sinceProgressMs: 5001, wasRefused: true }],
  ['record', 'the script may make it draw', [], { sinceProgressMs: 1501 }, { hasScript: true }],
])('warm-up: %s when %s', (...[step, , contexts, rest, goal]) => {
  expect(decideWarmUp({ ...GOAL, ...goal }, situation(contexts, rest))).toBe(step)
})

test.each([
  [19_000, 12, null],
  [21_000, 12, 12],
  [21_000, 4, null],
  [21_000, 60, null],
])('after %d ms with %d of the usual frames, it settles for %s', (elapsedMs, frames, fewer) => {
  expect(fewerFrames(GOAL, situation([context('recording', frames)], { elapsedMs }))).toBe(fewer)
})

test('frames are handed down a line of canvases, but not to one that draws beside another', () => {
  const second = context('recording', 10, { firstRound: 8, lastDrawnRound: 15, isGone: true })
  const [beside, third] = [4, 15].map((firstRound) => context('recording', 5, { firstRound }))
  expect([...inheritedFrames([replaced, beside, second, third]).values()]).toEqual([0, 0, 35, 45])
})

test('neither a held-up round nor a wait for the GPU counts as rest', () => {
  expect([restMs(100, false, false), restMs(8000, false, false)]).toEqual([100, 500])
  expect([restMs(100, false, true), restMs(100, true, true)]).toEqual([0, 100])
})

test.each([
  [20, 15, 5, 15],
  [17, 15, 5, 12],
  [4, 4, 5, 0],
  [20, 15, null, 15],
  [17, 15, null, 0],
])(
  'of %d frames, %d provisional, with a limit of %s, %d are left out',
  (recordedFrames, provisionalFrames, frameLimit, surplus) => {
    expect(surplusFrames({ recordedFrames, provisionalFrames, frameLimit })).toBe(surplus)
  },
)

test('a line of canvases that never lasts through a warm-up goes without one, and ends', () => {
  const line = (state, frames) =>
    [1, 2, 3, 4, 5].map((round) =>
      context(state, frames, { firstRound: round, lastDrawnRound: round, isGone: round < 5 }),
    )
  expect(decideWarmUp(GOAL, situation(line('warming', 0), { elapsedMs: 2000 }))).toBe('skip')
  expect(decideRecording(GOAL, situation(line('recording', 14)))).toBe('wait')
  expect(decideRecording(GOAL, situation(line('recording', 15)))).toBe('done')
})
