// Stutter by the display's period, what is the machine's doing, and frames that grow slower.
import { formatReport } from '../../lib/index.js'
import { useSimPage } from '../support/sim-page.js'
import { recordSimulated } from '../support/sim-record.js'

const sim = useSimPage()
const brief = ({ findings }) =>
  findings.map(({ kind, subject, frames }) => [kind, subject, frames.length])
const record = async (drawFrame, options) =>
  (await recordSimulated(sim.page, drawFrame, options)).report
const forgetRefresh = (recording) => delete recording.facts.refreshNs

describe.each([60, 120, 144])('at %d Hz', (hz) => {
  const periodMs = 1000 / hz
  /** Half of each period is script, and every eighth frame waits in a call. */
  const stalling = (periods) => (draw, gl, number) => {
    if (number % 8 === 0) gl.getError(periodMs * periods)
    sim.page.work(periodMs / 2)
    draw('floor', 0.1)
  }

  test.each([[undefined], [forgetRefresh]])(
    'a small stall that keeps missing the refresh is one finding',
    async (beforeSaving) => {
      const report = await record(stalling(0.7), { hz, frames: 48, beforeSaving })
      expect([report.slowFrames.count, brief(report)]).toEqual([
        6,
        [['blocking-call', 'getError', 6]],
      ])
    },
  )

  test('one that fits in the period is no stutter', async () => {
    const report = await record(stalling(0.4), { hz, frames: 48 })
    expect([report.slowFrames.count, report.findings]).toEqual([0, []])
  })

  test('one missed refresh is counted, and is no finding', async () => {
    const report = await record(stalling(0.7), { hz, frames: 12 })
    expect([report.slowFrames.count, report.findings]).toEqual([1, []])
  })
})

describe('on a busy machine', () => {
  const NAMES = ['floor', 'sky', 'water']
  const expectMachine = (report, count) => {
    expect([report.findings, report.slowFrames.machineCount]).toEqual([[], count])
    const lines = formatReport(report).split('\n')
    expect(lines.filter((line) => /slow frame|were slow|was slow|spike on/.test(line))).toEqual([
      lines.at(-1),
    ])
    expect(lines.at(-1)).toMatch(/That is the machine/)
  }

  test('draws that all slow down together are said to be that, once and at the end', async () => {
    const report = await record((draw, _, number) =>
      NAMES.forEach((name) => draw(name, number % 10 === 5 ? 60 : 3)),
    )
    expectMachine(report, 2)
  })

  test('so are spikes that fall on one scope after another', async () => {
    const report = await record((draw, _, number) =>
      NAMES.forEach((name, at) => draw(name, number === 4 + 5 * at ? 70 : 3)),
    )
    expectMachine(report, 3)
  })

  test('a scope that spikes far beyond the others is still named', async () => {
    const slowMs = { floor: 9, sky: 9, water: 200 }
    const report = await record((draw, _, number) =>
      NAMES.forEach((name) => draw(name, number === 9 ? slowMs[name] : 3)),
    )
    expect(brief(report)).toEqual([['gpu-spike', 'water', 1]])
  })
})

describe('frames that take ever longer', () => {
  const drawing = (countAt) => (draw, _, number) =>
    Array.from({ length: countAt(number) }, () => draw('decal', 1))

  test('are a leak, with what grows', async () => {
    const { findings } = await record(
      drawing((number) => 5 + number),
      { frames: 30 },
    )
    expect(findings).toMatchObject([{ kind: 'leak', when: 'growing', subject: 'decal', ms: 24 }])
    expect(findings[0].message).toMatch(/^frames grow steadily slower.*from 6 to 35 draws$/)
  })

  test.each([
    ['one step', (number) => (number < 15 ? 5 : 30)],
    ['a rise and a fall', (number) => 30 - Math.abs(number - 20)],
  ])('%s is none', async (_, countAt) => {
    const { findings } = await record(drawing(countAt), { frames: 30 })
    expect(findings.filter(({ when }) => when === 'growing')).toEqual([])
  })
})

test("a page's loading is no stutter", async () => {
  const drawFrame = (draw, gl, number) => (draw('floor', 2), number === 3 && gl.getError(90))
  const beforeSaving = ({ roots }) => roots.slice(0, 5).forEach((root) => (root.isLoading = true))
  const report = await record(drawFrame, { beforeSaving })
  expect([report.slowFrames.count, report.findings.map(({ when }) => when)]).toEqual([
    0,
    ['loading'],
  ])
  expect(formatReport(report)).toMatch(/While the page loaded.*\n.*waiting in getError/)
})

test.each([
  ['video', []],
  ['canvas', ['upload']],
])('8 MB from a %s in each frame of a page that keeps up gives %j', async (source, kinds) => {
  const beforeSaving = ({ roots, facts }) => {
    facts.causes = {
      film: { kind: 'upload', subject: 'film', resource: 'texture', source, stack: [] },
    }
    for (const root of roots)
      root.stalls = [{ cause: 'film', atNs: 0, ns: 6e6, calls: 1, bytes: 2 ** 23 }]
  }
  const { findings } = await record((draw) => (sim.page.work(6), draw('screen', 1)), {
    beforeSaving,
  })
  expect(findings.map(({ kind }) => kind)).toEqual(kinds)
})

test("a frame that draws far more, in several scopes, is the page's", async () => {
  const { findings } = await record((draw, _, number) => {
    for (const name of ['shadow', 'depth', 'main'])
      for (let part = number === 9 ? 20 : 1; part > 0; part--) draw(name, 3, 30)
  })
  expect(findings.map(({ kind }) => kind)).toEqual(Array(3).fill('gpu-spike'))
})

test('draws that rise in every frame are a leak, even if their time stays the same', async () => {
  const report = await record(
    (draw, _, number) => {
      const count = 10 * (number + 1)
      for (let at = 0; at < count; at++) draw('decal', 4 / count)
    },
    { frames: 60 },
  )
  // Merging them would only put the trouble off.
  expect(report.findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(
      /^each frame draws more than the last: "decal" went from \d+ to \d+ draws/,
    ),
  ])
})
