// Habits of real pages that a replay could spoil, or be misled by.
import { useFreezing } from '../support/replay.js'

const { open, expectUnharmed } = useFreezing()

test.each([
  ['readsLater', 'Plain', 'changed'],
  ['deletes', 'Show', 'changed'],
  ['queriesFirst', 'Plain', 'changed'],
  ['uploadsWideColours', 'Show', 'changed'],
  // The page takes these away itself, so the canvas can't show that they are needed.
  ['exposes', 'Plain', undefined],
  ['hasTwoViews', 'Plain', undefined],
])('a page that %s: without %s the picture is %s', async (habit, leaveOut, verdict) => {
  const query = `scene=habits&habit=${habit}`
  const { realm, profiler } = await open(query)
  const frame = await profiler.freeze()
  expect((await frame.try({ leaveOut })).picture?.verdict).toBe(verdict)
  await frame.resume()
  await expectUnharmed(realm, query)
})

test("a painting whose samples can't be saved is left alone", async () => {
  const query = 'scene=habits&habit=paints'
  const { realm, profiler } = await open(query)
  await expect(profiler.freeze()).rejects.toThrow('such as an antialiased one')
  await expectUnharmed(realm, query)
})

test('after a late attach, a simulation behind old views is neither advanced nor undone', async () => {
  const query = 'scene=spawner&late'
  const { realm, profiler } = await open(query, { redact: false })
  await profiler.start()
  await profiler.stop()
  const frame = await profiler.freeze()
  expect((await frame.try({ leaveOut: 'main' })).picture.verdict).toBe('changed')
  await expect(frame.try({ leaveOut: 'simulate' })).rejects.toThrow('before the profiler came')
  await frame.resume()
  await expectUnharmed(realm, query)
})
