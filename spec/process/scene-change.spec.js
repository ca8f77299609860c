import { describeSceneChange } from '../../lib/process/scene-change.js'
import { DRAWS } from '../../lib/model/counters.js'
import { Spans } from '../../lib/model/spans.js'

/** `scopesOf(frame)` lists `[name, ms, draws]`, each a child of the frame, or false. */
function noteOn(scopesOf, frames = 30) {
  const spans = new Spans(frames * 10)
  const add = (name, ms, size, draws) => {
    const row = spans.length++
    spans.name[row] = name
    spans.size[row] = size
    spans.gpuEndNs[row] = ms * 1e6
    spans.counts.column(DRAWS)[row] = draws
  }
  const roots = Array.from({ length: frames }, (_, frame) => {
    const scopes = [['sky', 10], ...scopesOf(frame).filter(Boolean)]
    const totalMs = scopes.reduce((total, [, ms]) => total + ms, 0)
    add('frame', totalMs, scopes.length + 2, 0)
    add('canvas', totalMs, scopes.length + 1, 0)
    for (const [name, ms, draws = 1] of scopes) add(name, ms, 1, draws)
    return { kind: 'frame', number: 100 + frame }
  })
  return describeSceneChange({ spans, roots })
}

test('the note names the frame, and what came and went', () => {
  expect(noteOn((frame) => [frame < 12 ? ['spinner', 1] : ['model', 20]])).toBe(
    'The scene changed at frame 112, after 12 of the 30 kept: canvas > model appeared; canvas > spinner went. The figures mix both scenes.',
  )
})

test.each([
  ['canvas > fog went', (frame) => [frame < 20 && ['fog', 5]]],
  ['canvas > mirror appeared', (frame) => [frame >= 10 && frame % 2 === 0 && ['mirror', 5]]],
  [
    'canvas > a, canvas > b, canvas > c and 2 more appeared',
    (frame) => [...'abcde'].map((name) => frame >= 9 && [name, 0.4]),
  ],
  ['its draws went from 3 to 201', (frame) => [['trees', 5, frame < 9 ? 2 : 200]]],
  ['its draws went from 3 to 4', (frame) => [frame < 9 ? ['trees', 5, 2] : ['trees', 30, 3]]],
  ['its draws went from 201 to 3', (frame) => [['trees', 5, frame < 9 ? 200 : 2]]],
])('%s', (words, scopesOf) => {
  expect(noteOn(scopesOf)).toContain(`: ${words}.`)
})

test.each([
  ['is steady', () => [['model', 20]]],
  ['alternates two passes', (frame) => [[frame % 2 ? 'odd' : 'even', 20]]],
  ['updates a probe in every 7th frame', (frame) => [frame % 7 === 6 && ['probe', 50, 100]]],
  [
    'flickers at the edge of the view',
    (frame) => [[4, 5, 9, 15, 16, 29].includes(frame) && ['rock', 9]],
  ],
  ['has something pass through the view', (frame) => [frame > 8 && frame < 20 && ['bird', 9]]],
  ['culls a small thing for good', (frame) => [frame < 15 && ['pebble', 0.5]]],
  ['adds one cheap draw', (frame) => [['trees', 5, frame < 9 ? 2 : 3]]],
  ['only gets slower', (frame) => [['trees', frame < 9 ? 5 : 30]]],
  ['stops uploading', (frame) => [frame < 15 && ['uploads', 9, 0]]],
  ['turns slowly toward more draws', (frame) => [['trees', 5, 20 + 4 * frame]]],
])('no note on a page that %s', (_, scopesOf) => {
  expect(noteOn(scopesOf)).toBeNull()
})
