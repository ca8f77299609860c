// What a run comes to when one of its contexts has no recording.
import { NothingKept } from '../../lib/core/recorder/snapshot.js'
import { collectResults } from '../../lib/session/results.js'

const RUN = { notes: [], whyNothingDrew: () => new Error('nothing drew') }
const DROPPED = new NothingKept('every timing was dropped, because the GPU did not answer')

function context(label, { isGone = false, thrown, recordedFrames = 20, ...status } = {}) {
  return {
    status: { api: 'webgl', label, startFailure: null, loss: null, drawnFrames: 30, ...status },
    stage: { recordedFrames, provisionalFrames: 0, frameLimit: 20 },
    realmName: '',
    isGone,
    scriptOf() {},
    toRecording() {
      if (thrown) throw thrown instanceof Error ? thrown : new Error(thrown)
      return { roots: [], facts: { notes: [] } }
    },
  }
}

function beside(...others) {
  const contexts = [context('main'), ...others.map((other, index) => context(`c${index}`, other))]
  const { results, failure } = collectResults({ contexts }, RUN)
  expect(results.map(({ status }) => status.label)).toEqual(['main'])
  const { errors = [], notes } = results[0].recording.facts
  return { failure: failure?.message, errors: errors.map(({ message }) => message), notes }
}

test.each([
  ['had no timer', { recordedFrames: 0, startFailure: 'No timestamps.' }, 'No timestamps.'],
  ['had every timing dropped', { thrown: DROPPED }, 'Every timing was dropped'],
  ['had them dropped, and then went away', { thrown: DROPPED, isGone: true }, 'Every timing'],
  ['met a fault of ours', { thrown: 'x is not iterable' }, 'x is not iterable'],
  ['was lost in the warm-up', { recordedFrames: 0, loss: 'shown' }, 'context was lost'],
  ['was lost in a worker, and drew on', { thrown: DROPPED, loss: 'not shown' }, 'context was lost'],
])('a context that %s fails the run, and is named in the file', (_, other, cause) => {
  const { failure, errors } = beside(other)
  expect(failure).toMatch(/^the canvas #c0 could not be recorded/)
  expect(errors).toEqual([expect.stringContaining(cause)])
})

test('each one that failed is named', () => {
  expect(beside({ thrown: DROPPED }, { thrown: DROPPED }).failure).toMatch(/#c0.*#c1/)
})

test.each([
  ['drew only while loading', { recordedFrames: 0 }],
  ['the page released in the warm-up', { recordedFrames: 0, loss: 'released' }],
  ['the page released before any timing came', { thrown: DROPPED, loss: 'released' }],
  ['was removed and then lost', { recordedFrames: 0, loss: 'not shown' }],
])('one that %s gets a note', (_, other) => {
  const notes = [expect.stringContaining('canvas #c0')]
  expect(beside(other)).toEqual({ errors: [], notes })
})

test.each([
  ["a library's probe", { drawnFrames: 1, recordedFrames: 1, thrown: DROPPED, loss: 'shown' }],
  ["a login page's canvas", { recordedFrames: 0, isGone: true }],
])('%s is passed over', (_, other) => {
  expect(beside(other)).toEqual({ errors: [], notes: [] })
})
