// The time that the experiments on one scope get, on a clock that only the replays move.
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { explainScope } from '../../lib/session/why/explain-scopes.js'
import { recordRun } from '../support/runs.js'
import { normalized } from '../support/scenes.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
const PATH = ['frame', 'sea']

afterEach(() => jest.restoreAllMocks())

/** Of a frame whose one scope is half geometry, and can't be made faster in any other way. */
async function explainAt(frameMs) {
  const file = await recordRun(sim.page, { sea: frameMs }, { frames: 2 })
  for (const root of file.profiles[0].webglProfiler.roots) root.draws = [0, 1]
  const [recording] = readRecordings(normalized(file))
  let nowMs = 0
  jest.spyOn(performance, 'now').mockImplementation(() => nowMs)
  const frame = {
    freeze: async () => [{ key: 'sea', path: PATH, draws: 1 }],
    count: async () => ({ pixels: 100, layers: 1 }),
    shaders: async () => [],
    async time(edits) {
      const timesMs = edits.map(({ variant }) => (variant === 'leftOut' ? frameMs / 2 : frameMs))
      const tookMs = timesMs.reduce((a, b) => a + b)
      nowMs += tookMs
      return { outcomes: edits.map(() => true), roundsMs: [timesMs], stepMs: 0.1, tookMs }
    },
  }
  const context = { isGone: true, paths: { toPage: (path) => path, fromPage: (path) => path } }
  const wait = (work) => work
  const { facts } = await explainScope({ recording, context, frame }, PATH, wait, () => {})
  return { ...facts.why, tookMs: nowMs }
}

test('a frame of a second still gets the rounds that give a saving', async () => {
  const { scopes } = await explainAt(1000)
  expect(scopes).toMatchObject([{ path: PATH, saved: { ms: 500 } }])
})

test('one whose rounds would take minutes gives up soon, and says so', async () => {
  const { scopes, notes, tookMs } = await explainAt(4000)
  expect([scopes, notes]).toEqual([[], [expect.stringContaining('No time was left')]])
  expect(tookMs).toBeLessThan(30_000)
})
