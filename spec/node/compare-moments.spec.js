// `compare --at`: its values, its jump, and the verdict and words over several moments.
import { verdictOn, worstPicture, worstVerdict } from '../../lib/analysis/diff/moments.js'
import { parseMoments } from '../../lib/node/workflows/option-values.js'
import { Jump } from '../../lib/node/compare/jump.js'
import { jumpLines, pictureLine, seenLines } from '../../lib/views/diff/live.js'

test('moments are sorted, and counted once', () => {
  expect(parseMoments('60, 0,.5,60', [30])).toEqual([0, 0.5, 30, 60])
})

test.each(['', '-1', 'soon', '0,,3', '3,', '30s', '0x10', 'Infinity', '86401'])(
  '--at "%s" is refused',
  (text) => expect(() => parseMoments(text)).toThrow(/seconds from 0 to 86400/),
)

test('too many moments are refused', () => {
  expect(() => parseMoments('1,2,3,4,5,6,7,8,9')).toThrow('up to 8 moments, and was given 9')
})

test('all loads jump by as much, at the same frame if they can, and never back', async () => {
  const jump = new Jump()
  const jumpsOf = async (seconds, frames) => {
    const jumps = []
    const side = { skip: (ms) => jumps.push([frames, ms]) }
    const playUntil = (end) => (side.clockMs = (frames = end) * 10)
    await jump.to(seconds, { sides: [side, side], mostFrames: () => frames, playUntil })
    expect(jumps[1]).toEqual(jumps[0])
    return jumps[0]
  }
  expect(await jumpsOf(30, 14)).toEqual([20, 29_800])
  expect(await jumpsOf(30, 17)).toEqual([20, 29_800])
  expect(await jumpsOf(30, 25)).toEqual([25, 29_800])
  expect(await jumpsOf(0, 14)).toEqual([20, 0])
})

test("one moment's gain hides neither a loss nor a doubt at another", () => {
  const total = (context, verdict, changeMs) => ({
    context,
    verdict,
    changeMs,
    baseRuns: 2,
    headRuns: 2,
    shared: null,
  })
  const totals = [total('a', 'faster', -9), total('b', 'inconclusive', 1), total('c', 'slower', 2)]
  const over = (...contexts) =>
    worstVerdict(contexts.map((each) => ({ verdict: verdictOn({ totals, scopes: [] }, [each]) })))
  expect([over('a'), over('a', 'b'), over('a', 'b', 'c')]).toEqual([
    'faster',
    'inconclusive',
    'slower',
  ])
})

const SAME = { verdict: 'same', changedShare: 0, error: 0 }
const changed = (error) => ({ verdict: 'changed', changedShare: 0.045, error })

test('the worst picture has the largest error, and an unknown one is not the same', () => {
  expect(worstPicture([SAME, changed(0.1), changed(0.3), changed(0.2)])).toBe(2)
  expect(worstPicture([SAME, { verdict: 'unknown', error: null }])).toBe(1)
})

test('the words name the moments', () => {
  const moments = [
    { atSeconds: 0, seenSeconds: [0.3, 2], verdict: 'same', picture: SAME },
    { atSeconds: 30, seenSeconds: [30.1, 33.1], verdict: 'slower', picture: changed(0.25) },
  ]
  const live = { moments, picture: { ...changed(0.25), atSeconds: 30 } }
  expect([pictureLine(live), ...seenLines(live), ...jumpLines(live)]).toEqual([
    "The picture changed at 30 s. It differs in 4.5% of the canvases' pixels, and by 25% in its worst tile.",
    'At 0 s it saw 0.3 to 2.0 s of the animation: GPU time is the same, and the picture is the same.',
    'At 30 s it saw 30.1 to 33.1 s of the animation: GPU time is up, and the picture changed.',
    expect.stringContaining('counts frames'),
  ])
  expect(pictureLine({ moments, picture: { ...SAME, atSeconds: 0 } })).toMatch(
    /^The picture is the same at 0 and 30 s/,
  )
})

test.each([
  [[0.3, 2], /^It saw 0\.3 to 2\.0 s of the animation/],
  [null, /own clocks/],
])('without --at, it says what it saw: %j', (seenSeconds, words) => {
  const live = { moments: [{ atSeconds: null, seenSeconds }] }
  expect([...seenLines(live), ...jumpLines(live)]).toEqual([expect.stringMatching(words)])
})
