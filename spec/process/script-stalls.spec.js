// From the browser's samples to the function that is blamed.
import { AGENT_URL } from '../../lib/model/code-files.js'
import { FunctionFrames } from '../../lib/process/script/function-frames.js'
import { readSamples, SAMPLE_MS } from '../../lib/process/script/samples.js'
import { scriptProfile } from '../../lib/process/script/script-profile.js'
import { addScriptStalls } from '../../lib/process/script/script-stalls.js'
import { UNMAPPED_CODE } from '../../lib/model/stack.js'
import { Causes } from '../../lib/model/stall-log.js'

const URLS = {
  lib: 'http://a.test/node_modules/engine.js',
  agent: AGENT_URL,
  inlined: '',
  native: '',
}
const HEALTHY = { 'tick > physics': 8, 'tick > move': 4, '(idle)': 4 }

/**
 * Each frame is milliseconds by stack. A function is the user's unless it is such as `lib:render`.
 * What comes before `draw` is in the gap before the frame.
 */
function sampled(frames) {
  const nodes = [{ id: 0, callFrame: { functionName: '(root)', lineNumber: -1 }, children: [] }]
  const lines = []
  const nodeOf = (parent, text) => {
    const [functionName, place = text.startsWith('(') ? 'native' : ''] = text.split(':').reverse()
    let node = parent.children.map((id) => nodes[id]).find((each) => each.text === text)
    if (node) return node
    if (!lines.includes(text)) lines.push(text)
    const lineNumber = place === 'native' ? -1 : lines.indexOf(text) + 1
    const url = URLS[place] ?? 'http://a.test/src/app.js'
    node = {
      id: nodes.length,
      text,
      callFrame: {
        functionName,
        url,
        scriptId: place === 'inlined' ? 'agent' : place,
        lineNumber,
        columnNumber: 0,
      },
      children: [],
    }
    parent.children.push(nodes.push(node) - 1)
    return node
  }
  const samples = []
  const entries = frames.map((stacks, frame) => {
    let startMs = samples.length * SAMPLE_MS
    for (const [stack, ms] of Object.entries(stacks)) {
      if (stack === 'draw') startMs = samples.length * SAMPLE_MS
      const { id } = stack.split(' > ').reduce(nodeOf, nodes[0])
      samples.push(...Array(ms / SAMPLE_MS).fill(id))
    }
    return { frame, startMs, endMs: samples.length * SAMPLE_MS, stalls: [] }
  })
  const timeDeltas = samples.map((_, index) => (index > 0 ? SAMPLE_MS * 1000 : 0))
  return { entries, samples: readSamples({ nodes, samples, timeDeltas, startTime: 5e6 }, 5000).all }
}

/** The stalls of one frame among usual ones. */
function blamedIn(frame, usual = HEALTHY) {
  const { entries, samples } = sampled([usual, usual, frame, usual, usual])
  const log = { entries, causes: new Causes([], UNMAPPED_CODE) }
  addScriptStalls(log, samples, 0, new FunctionFrames(UNMAPPED_CODE))
  return entries[2].stalls.map(({ causeId, ms }) => ({ ms, ...log.causes.get(causeId) }))
}

test.each([
  [
    'the function that holds the extra time',
    { 'tick > move': 4, 'tick > plan > search': 92 },
    [['search', 92]],
  ],
  ['its extra time alone', { 'tick > move': 72 }, [['move', 68]]],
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
  expect(cause).toMatchObject({ callees: ['triangulate'], isInLibrary: true })
})

test('what is slowest in every frame is named too, apart from a spike beside it', () => {
  const usual = { 'tick > physics': 20, 'tick > move': 4 }
  expect(blamedIn({ ...usual, 'tick > search': 80 }, usual)).toMatchObject([
    { subject: 'search', ms: 80 },
    { subject: 'physics', ms: 20 },
  ])
})

test.each([
  ['tick > spawn', 'spawn'],
  ['(idle)', 'garbage collection'],
])('garbage that is collected after %s goes by %s', (before, subject) => {
  const frame = { [before]: 4, '(program)': 4, '(garbage collector)': 60 }
  expect(blamedIn(frame)).toMatchObject([{ kind: 'garbage-collection', subject, ms: 60 }])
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
