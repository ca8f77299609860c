import { readSamples } from '../../lib/process/script/samples.js'
import { tracedProfile } from '../../lib/process/script/traced-profile.js'

/** A thread that is idle for 20 ms, and then runs `name` for 20, sampled ten times a millisecond. */
function thread(pid, tid, id, name) {
  const chunk = (nodes, node) => ({
    name: 'ProfileChunk',
    pid,
    tid: 99,
    id,
    args: {
      data: {
        cpuProfile: { nodes, samples: Array(200).fill(node) },
        timeDeltas: Array(200).fill(100),
      },
    },
  })
  const special = (id, functionName, parent) => ({
    id,
    parent,
    callFrame: { functionName, scriptId: 0 },
  })
  const callFrame = {
    functionName: name,
    scriptId: 5,
    url: 'app.js',
    lineNumber: 6,
    columnNumber: 0,
  }
  return [
    { name: 'Profile', pid, tid, id, args: { data: { startTime: 1e6 } } },
    chunk([special(1, '(root)'), special(2, '(idle)', 1)], 2),
    chunk([{ id: 3, parent: 1, callFrame }], 3),
    { name: `mark of ${name}`, pid, tid },
  ]
}
const EVENTS = [
  ...thread(1, 1, '0x1', 'page'),
  ...thread(1, 2, '0x2', 'worker'),
  ...thread(2, 1, '0x1', 'iframe'),
]

test.each(['page', 'worker', 'iframe'])(
  "a trace gives the %s's own samples, one for each 4 ms",
  (name) => {
    const { all } = readSamples(tracedProfile(EVENTS, `mark of ${name}`), 1000)
    expect(all.map(({ atMs, kind }) => [atMs, kind])).toEqual(
      [4, 8, 12, 16, 20, 24, 28, 32, 36, 40].map((atMs) => [atMs, atMs > 20 ? 'script' : 'idle']),
    )
    expect(all.at(-1).node).toMatchObject({ name, caller: { script: { url: 'app.js' }, line: 7 } })
  },
)

test('a thread that made no mark has no profile', () => {
  expect(tracedProfile(EVENTS, 'another')).toBeUndefined()
})
