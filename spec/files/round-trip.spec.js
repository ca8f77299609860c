import { readdirSync, readFileSync } from 'node:fs'
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { merge } from '../../lib/files/speedscope/merge.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { writeSpeedscope } from '../../lib/files/speedscope/write.js'
import { runToEnd } from '../../lib/model/job.js'
import { unstack } from '../../lib/model/pass-stack.js'
import { evented, fileOf } from '../support/profiles.js'

const FIXTURES = `${__dirname}/../fixtures`
const NAMES = readdirSync(FIXTURES)
/** Without its sampled JavaScript, which is no recording, and whose functions come last. */
function fixture(name) {
  const file = JSON.parse(readFileSync(`${FIXTURES}/${name}`, 'utf8'))
  file.profiles = file.profiles.filter(({ type }) => type === 'evented')
  file.shared.frames.length = Math.max(...file.profiles[0].events.map(({ frame }) => frame)) + 1
  return file
}
const plain = (value) => JSON.parse(JSON.stringify(value))
const fail = (message) => {
  throw new Error(message)
}
const read = (file) => readRecordings(normalize(plain(file), fail))
const keyOf = (file, profile = 0) => file.profiles[profile].webglProfiler

function expectRoundTrip(file) {
  const header = { ...file, profiles: undefined, shared: undefined }
  expect(JSON.parse(runToEnd(writeSpeedscope(read(file), header)).join(''))).toEqual(plain(file))
}

test.each(NAMES)('%s is written as it was read', (name) => {
  expectRoundTrip(fixture(name))
})

test('so are several recordings in one file', () => {
  const sources = NAMES.map((label) => ({
    label,
    file: normalize(fixture(label), fail),
  }))
  expectRoundTrip(merge(sources, { warn: fail }))
})

test.each([0, 1])('so is track %d of a recording, alone', (track) => {
  for (const name of NAMES) {
    const file = fixture(name)
    // Files and lines come from the scene, which only the first track has.
    if (track > 0) file.shared.frames = file.shared.frames.map(({ name }) => ({ name }))
    expectRoundTrip({ ...file, profiles: [file.profiles[track]] })
  }
})

test('so are the context, and keys that a later release may add', () => {
  const file = { ...fixture('v1-query.speedscope.json'), later: 1 }
  for (const profile of [0, 1]) {
    Object.assign(keyOf(file, profile), { context: 'canvas #map', power: { watts: 5 } })
    keyOf(file, profile).roots[1].pictures = [{ kind: 'pass' }]
  }
  expectRoundTrip(file)
  expect(read(file)[0].facts.context).toBe('canvas #map')
})

test('so are counts that are huge, unknown or missing', () => {
  const file = fixture('v1-sync.speedscope.json')
  const { roots } = keyOf(file)
  roots[0].draws[1] = 2 ** 40 + 1
  expectRoundTrip(file)
  expect(reportOnSaved(read(file)[0]).scopes[0].draws).toBeGreaterThan(2 ** 32)
  roots[0].draws[2] = null
  delete roots[1].draws
  expectRoundTrip(file)
  expect(reportOnSaved(read(file)[0]).scopes[0].draws).toBeNull()
})

test('passes that overlap are read at their true times, and written as they were', () => {
  const profiles = ['gpu', 'cpu'].map((track) =>
    evented('+0@0 +1@0 -1@6 +2@6 -2@9 -0@9', {
      name: track.toUpperCase(),
      unit: 'nanoseconds',
      webglProfiler: {
        ...keyOf(fixture('v1-timestamp.speedscope.json')),
        track,
        roots: [{ kind: 'frame', number: 0, busyNs: 9, passNs: [0, 6, 2, 7] }],
      },
    }),
  )
  const file = fileOf(profiles, ['frame', 'a', 'b'], { exporter: 'test', name: 'overlap' })
  const { overlaps, spans } = runToEnd(unstack(read(file)[0]))
  expect([overlaps, [...spans.gpuStartNs], [...spans.passLengthsNs()]]).toEqual([
    true,
    [0, 0, 2],
    [0, 6, 7],
  ])
  expectRoundTrip(file)
})
