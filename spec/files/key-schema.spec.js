import { facts } from '../../lib/files/speedscope/key-schema.js'

test('every plain fact may be absent, as in a file of an earlier release', () => {
  expect(facts.parse({})).toMatchObject({
    renderer: 'unknown',
    dropped: { invalid: 0 },
    droppedFrames: [],
    notes: [],
  })
  expect(facts.parse({}).engines).toBeUndefined()
})
