import { reordered } from '../../lib/page/replay/sweeps.js'

/** Capitals are draws, of the part with that letter. The rest set state. */
const run = (calls, order) =>
  reordered(calls.split(' '), order, {
    keyOf: (call) => /^[A-Z]/.exec(call)?.[0],
    isMovable: (call) => !call.endsWith('!'),
    rewind: ['rewind'],
  }).join(' ')

test('reversed draws each get the state that was set ahead of them', () => {
  expect(run('a A1 b A2 c C', { keys: ['A'] })).toBe('a b A2 rewind a A1 b c C')
})

test('a part can go last, and what is not moved stays in the first sweep', () => {
  expect(run('S a A b B', { keys: ['A', 'B'], last: 'A' })).toBe('S a b B rewind a A b')
})

test('a lone draw, or one that may not move, is left as it is', () => {
  expect(run('a A1 b A2!', { keys: ['A'] })).toBe('a A1 b A2!')
})
