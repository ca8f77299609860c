// What grows in the heap, and what only seems to.
import { UNMAPPED_CODE } from '../../lib/model/stack.js'
import { AGENT_URL } from '../../lib/model/code-files.js'
import { heapOf } from '../../lib/process/heap.js'
import { readAllocations } from '../../lib/process/script/samples.js'

const MB = 2 ** 20
const URLS = new Map([['agent', AGENT_URL]])

/** What is live under one function, which is the agent's if it has no address. */
function live(bytes, url = 'http://a.test/app.js') {
  const frame = (functionName, lineNumber, url) => ({
    functionName,
    lineNumber,
    columnNumber: 2,
    url,
    scriptId: url || 'agent',
  })
  const inner = { id: 2, callFrame: frame('keepAll', 6, url), selfSize: bytes, children: [] }
  return readAllocations(
    { head: { id: 1, callFrame: frame('(root)', -1, ''), selfSize: 0, children: [inner] } },
    URLS,
  )
}
const size = (megabytes) => ({ objects: megabytes * MB, buffers: 0 })

/** Sizes in MB: while recording, after it, and after each later stretch. */
function growthsOf({ during, after, later = [], url, hadActions = false, wasm = [] }) {
  const stretch = (megabytes, before, seconds) => ({
    seconds,
    size: size(megabytes),
    live: live(Math.max(megabytes - before, 3) * MB, url),
  })
  const samples = {
    sizes: during.map(size),
    recorded: stretch(after, during[0], 1),
    later: later.map((each, at) => stretch(each, later[at - 1] ?? after, 0.5)),
  }
  return heapOf({ samples, wasm, rangeMs: [0, 1000], hadActions }, UNMAPPED_CODE).growths
}
const STEPS = [10, 12, 14, 16, 18, 20]

test('what goes on growing has its pace and its function', () => {
  expect(growthsOf({ during: STEPS, after: 20, later: [25, 30] })).toMatchObject([
    { pool: 'objects', bytes: 10 * MB, seconds: 1, stack: [{ function: 'keepAll', line: 7 }] },
  ])
})

test.each([
  ['garbage', { during: STEPS, after: 10, later: [10, 10] }],
  ['a cache that has filled', { during: STEPS, after: 20, later: [24, 24] }],
  [
    'one load under a script',
    { during: [10, 10, 10, 20, 20, 20], after: 20, later: [20, 20], hadActions: true },
  ],
  ["the agent's own notes", { during: STEPS, after: 20, later: [25, 30], url: '' }],
])('%s is no leak', (_, run) => {
  expect(growthsOf(run)).toEqual([])
})

test('what grew with each action of a script is one, though it rests afterwards', () => {
  expect(growthsOf({ during: STEPS, after: 20, later: [20, 20], hadActions: true })).toMatchObject([
    { bytes: 10 * MB },
  ])
})

test.each([
  [[100, 300, 500, 700, 900], 1],
  [[-400, -300, -200, -100, 10], 0],
])("WebAssembly's memory that grows at %j ms gives %d", (timesMs, count) => {
  const sizes = [-500, ...timesMs].map((atMs, step) => [atMs, (step + 1) * MB])
  expect(growthsOf({ during: [10], after: 10, wasm: [{ origin: {}, sizes }] })).toHaveLength(count)
})
