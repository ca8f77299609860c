import { readRecordings } from '../../lib/files/speedscope/read.js'
import { findFixes } from '../../lib/session/fixes/find-fixes.js'
import { recordRun } from '../support/runs.js'
import { normalized } from '../support/scenes.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

test('a frame whose replays would not fit the time gets none, and a note', async () => {
  const file = await recordRun(sim.page, { main: 900 }, { frames: 2 })
  const [recording] = readRecordings(normalized(file))
  const frame = { freeze: jest.fn() }
  const search = { limitMs: 2000, mostMs: 10_000, triesTrades: true }
  await findFixes([{ recording, context: { isGone: true }, frame }], search, (work) => work)
  expect(frame.freeze).not.toHaveBeenCalled()
  expect(recording.facts.fixes.notes).toEqual([
    expect.stringMatching(/a frame of \d+ ms leaves no time. Try a smaller --viewport/),
  ])
})
