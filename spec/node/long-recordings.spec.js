// Recordings that reach a bound are cut, with a word, and never lost.
import { attachStalls, scriptOf } from '../../lib/process/attach-stalls.js'
import { runBytes, runsWithRoom } from '../../lib/session/file-size.js'
import { toFile } from '../../lib/session/to-file.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { Spans } from '../../lib/model/spans.js'
import { UNMAPPED_CODE } from '../../lib/model/stack.js'
import { plannedProfile } from '../support/planned-profile.js'

/** Frames of 1 ms, one every 10. */
function recordingOf(numbers) {
  const spans = new Spans(numbers.length)
  for (const number of numbers) {
    const row = spans.length++
    spans.name[row] = 'frame'
    spans.size[row] = 1
    spans.gpuStartNs[row] = spans.cpuStartNs[row] = number * 1e7
    spans.gpuEndNs[row] = spans.cpuEndNs[row] = number * 1e7 + 1e6
  }
  const [{ facts }] = readRecordings(normalize(plannedProfile(), () => {}))
  return {
    name: 'GPU',
    tracks: 'both',
    overlaps: false,
    spans,
    roots: numbers.map((number) => ({ kind: 'frame', number })),
    facts: { ...facts, scene: undefined, pictures: undefined, notes: [] },
  }
}

const upTo = (count) => Array.from({ length: count }, (_, number) => number)

test('over an hour of frames, some of them dropped, keeps its script and its first stalls', () => {
  const numbers = upTo(220_000)
  const frameEntries = numbers.map((frame) => ({
    frame,
    startMs: frame * 10,
    endMs: frame * 10 + 1,
    dueMs: frame * 10 - 2,
    stalls: [],
  }))
  const raw = {
    frameEntries,
    scopeLog: [],
    session: { samples: { all: [], callers: [] }, pausesMs: [] },
  }
  const recording = recordingOf(numbers.filter((number) => number % 100 !== 0))
  expect(scriptOf(recording, raw, UNMAPPED_CODE)).toBeDefined()
  expect(attachStalls(recording, raw, UNMAPPED_CODE, false).roots[0].dueNs).toBe(-2e6)
})

test('contexts that together overfill a file each keep their latest frames', () => {
  const contexts = [0, 1].map((id) => {
    const recording = recordingOf(upTo(4000))
    recording.facts.recordingId = String(id)
    return { recording, status: { api: 'webgl', id, engines: [] }, realmName: '' }
  })
  const roomBytes = runBytes(contexts) / 2
  const file = toFile({ runs: [contexts] }, 'page', roomBytes)
  expect(JSON.stringify(file).length / roomBytes).toBeCloseTo(1, 1)
  const recordings = readRecordings(normalize(file, (warning) => expect(warning).toBeUndefined()))
  expect(recordings).toHaveLength(2)
  for (const { roots, spans, facts } of recordings) {
    expect([roots.at(-1).number, spans.gpuNs(0)]).toEqual([3999, 1e6])
    expect(facts.notes).toEqual([expect.stringContaining(`last ${roots.length} of 4000 frames`)])
  }
})

test.each([
  [[150], 2],
  [[50, 100], 4],
  [[250], 1],
  [[500], 1],
])('after runs of %j, 400 has room for %d', (bytesOfRuns, runs) => {
  expect(runsWithRoom(bytesOfRuns, 400)).toBe(runs)
})
