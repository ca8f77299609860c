import { blame } from '../../lib/analysis/findings/blame.js'

const USUAL = { periodNs: 16e6, usualNs: 16e6, slowNs: 32e6, missedNs: 32e6, chargesNs: new Map() }

test.each([
  [[16, 16, 300, 16], 2],
  [[16, 40, 300, 16], 1],
])(
  'a first draw that no timer saw, in frame 1 of %j ms, goes with slow frame %d',
  (timesMs, number) => {
    const compile = {
      key: 'a',
      kind: 'compile',
      ns: 2e6,
      asideNs: 0,
      causes: [{}],
      isUntimed: true,
    }
    const frames = timesMs.map((ms, at) => ({
      root: { number: at },
      tookNs: ms * 1e6,
      issuedNs: ms * 1e6,
      backlogNs: 0,
      charges: new Map(at === 1 ? [['a', compile]] : []),
    }))
    const { slow, blamed } = blame(frames, USUAL)
    expect(blamed).toMatchObject([{ charge: compile, number }])
    expect(slow.at(-1)).toMatchObject({ number: 2, unexplainedNs: 0 })
  },
)
