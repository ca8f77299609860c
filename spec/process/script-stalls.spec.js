// From the browser's samples to the function that is blamed.
import { FunctionFrames } from '../../lib/process/script/function-frames.js'
import { addLongScripts } from '../../lib/process/script/long-scripts.js'
import { scriptProfile } from '../../lib/process/script/script-profile.js'
import { addScriptStalls } from '../../lib/process/script/script-stalls.js'
import { UNMAPPED_CODE } from '../../lib/model/stack.js'
import { Causes } from '../../lib/model/stall-log.js'
import { sampled } from '../support/sampled.js'

const HEALTHY = { 'tick > physics': 8, 'tick > move': 4, '(idle)': 4 }

/** Each frame's stalls. */
function stallsIn(frames, inputsOf = () => []) {
  const { entries, samples } = sampled(frames)
  const log = { entries, causes: new Causes([], UNMAPPED_CODE) }
  const inputs = entries.flatMap((_, at) => inputsOf(entries[at - 1]?.endMs ?? 0))
  addScriptStalls(log, { samples, inputs, fromMs: 0 }, new FunctionFrames(UNMAPPED_CODE))
  return entries.map(({ stalls }) =>
    stalls.map(({ causeId, ms, calls }) => ({ ms, calls, ...log.causes.get(causeId) })),
  )
}

/** The long stalls of one frame among usual ones. */
const blamedIn = (frame, usual = HEALTHY) =>
  stallsIn([usual, usual, frame, usual, usual])[2].filter(({ ms }) => ms > 10)

test.each([
  [
    'the function that holds the extra time',
    { 'tick > move': 4, 'tick > plan > search': 92 },
    [['search', 92]],
  ],
  ['a usual function that took longer', { 'tick > move': 72 }, [['move', 72]]],
  [
    'the caller of several lesser ones',
    { 'tick > plan > sort': 40, 'tick > plan > search': 32 },
    [['plan', 72]],
  ],
  [
    'each of two long ones',
    { 'tick > sort': 200, 'tick > search': 100 },
    [
      ['sort', 200],
      ['search', 100],
    ],
  ],
  [
    "the user's function around a library's",
    { 'tick > rebuild > lib:triangulate > lib:earcut': 80 },
    [['rebuild', 80]],
  ],
  [
    "the user's function around the browser's",
    { 'onSave > native:stringify': 60 },
    [['onSave', 60]],
  ],
  [
    "the user's callback inside a library",
    { 'agent:onTimer > lib:emit > onMove': 60 },
    [['onMove', 60]],
  ],
  [
    'nothing for time in WebGL',
    {
      'tick > agent:wrapper > inlined:dispatch > native:readPixels': 60,
      'tick > native:uniform4f': 40,
    },
    [],
  ],
  [
    'the script that led up to it, and not to any before a rest',
    { autosave: 200, '(idle)': 400, onClick: 60, draw: 4 },
    [['onClick', 60]],
  ],
  ["nothing for the browser's own work", { '(program)': 200 }, []],
])('a slow frame is put down to %s', (_, frame, expected) => {
  expect(blamedIn(frame).map(({ subject, ms }) => [subject, ms])).toEqual(expected)
})

test('a cause has its callers, and what it calls', () => {
  const [cause] = blamedIn({ 'agent:wrapper > tick > rebuild > lib:triangulate': 80 })
  expect(cause.stack.map((frame) => frame.function)).toEqual(['rebuild', 'tick'])
  expect(cause).toMatchObject({ callees: ['triangulate'] })
})

test('what is slowest in every frame is named too, apart from a spike beside it', () => {
  const usual = { 'tick > physics': 20, 'tick > move': 4 }
  expect(blamedIn({ ...usual, 'tick > search': 80 }, usual)).toMatchObject([
    { subject: 'physics', ms: 20 },
    { subject: 'search', ms: 80 },
  ])
})

test.each([
  ['tick > spawn', 'spawn'],
  ['(idle)', 'garbage collection'],
])('garbage that is collected after %s goes by %s', (before, subject) => {
  const frame = { [before]: 4, '(program)': 4, '(garbage collector)': 60 }
  expect(blamedIn(frame)).toMatchObject([{ kind: 'garbage-collection', subject, ms: 60 }])
})

test.each([
  ['tick > lib:render > lib:updateMatrixWorld > lib:multiplyMatrices', 'updating matrices', 'tick'],
  ['tick > lib:render > lib:renderObjects > lib:setProgram', 'setting up draws', 'tick'],
  ['tick > lib:render > lib:renderObjects > lib:getProgram', 'looking up programs', 'tick'],
  ['lib:performWorkUntilDeadline > lib:reconcile', "React's rendering", undefined],
  ['lib:performWorkUntilDeadline > lib:reconcile > Bar > lib:BoxGeometry', 'making objects', 'Bar'],
  ['tick > lib:render > lib:renderObjects > onBeforeRender', 'onBeforeRender', 'onBeforeRender'],
  ['tick > solve > wasm:wasm-function[7] > wasm:wasm-function[9]', 'WebAssembly', 'solve'],
  ['tick > render > buildGeometry', 'buildGeometry', 'buildGeometry'],
])('%s is %s', (stack, subject, caller) => {
  const [[stall]] = stallsIn(Array(5).fill({ [stack]: 20, '(idle)': 4 }))
  expect([stall.subject, stall.stack[0]?.function, stall.ms]).toEqual([subject, caller, 20])
})

test('a small stall goes by its caller, where a helper that others call too holds its time', () => {
  const usual = { 'tick > move > spin': 4, '(idle)': 12 }
  const frames = Array.from({ length: 90 }, (_, at) =>
    at % 30 === 9 ? { 'tick > plan > spin': 8, ...usual } : usual,
  )
  expect(stallsIn(frames)[39]).toMatchObject([
    { subject: 'plan', ms: 8, callees: ['spin'] },
    { subject: 'move', ms: 4 },
  ])
})

test('a handler has its event and its count, and a callback that follows an event has none', () => {
  const frame = {
    'lib:onEvent > lib:intersectObject': 24,
    'agent:onTimer > save': 8,
    draw: 4,
    '(idle)': 4,
  }
  const inputsOf = (startMs) => [
    ['pointermove', startMs],
    ['pointermove', startMs + 12],
  ]
  const stalls = stallsIn(Array(5).fill(frame), inputsOf)[2]
  expect(stalls.map(({ subject, event, calls }) => [subject, event, calls])).toEqual([
    ['raycasting', 'pointermove', 2],
    ['save', undefined, 1],
    ['draw', undefined, 1],
  ])
})

test('a callback that was timed whole is between frames only until the app marks its frame', () => {
  const entries = [0, 1].map((frame) => ({
    frame,
    startMs: frame * 16 + 2,
    endMs: frame * 16 + 9,
    stalls: [],
  }))
  const script = {
    startMs: 16,
    ms: 9,
    functionName: 'tick',
    url: '',
    invoker: 'FrameRequestCallback',
  }
  addLongScripts([script], { entries, causes: new Causes([], UNMAPPED_CODE) }, new Map([[1, 3]]))
  expect(entries[1].stalls.map(({ startMs, ms }) => [startMs, ms])).toEqual([
    [16, 2],
    [18, 4],
  ])
})

test('the saved profile keeps idle time, and none of our wrappers', () => {
  const { samples } = sampled([
    {
      '(idle)': 12,
      'agent:wrapper > tick': 8,
      '(garbage collector)': 4,
      '(program)': 4,
      'agent:poll': 8,
    },
  ])
  const { stacks, weightsNs } = scriptProfile(samples, 4, 31, new FunctionFrames(UNMAPPED_CODE))
  expect(
    stacks.map((stack, index) => [
      stack.map(({ name }) => name).join(' > '),
      weightsNs[index] / 1e6,
    ]),
  ).toEqual([
    ['(idle)', 8],
    ['tick', 8],
    ['tick > (garbage collector)', 4],
    ['(browser)', 4],
    ['(profiler)', 3],
  ])
})
