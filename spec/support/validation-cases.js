import { evented, events, fileOf, sampled } from './profiles.js'

const withEvents = (text, overrides) => fileOf([evented(text, overrides)])
const withSamples = (overrides) => fileOf([sampled(overrides)])
const changing = (index, change) => {
  const file = fileOf()
  Object.assign(file.profiles[0].events[index], change)
  return file
}
const NULLS = { file: null, line: null, col: null }

/**
 * Each case is [title, file, verdict, words of the finding, file name]. "wrong" marks the errors
 * that speedscope opens without complaint, and then shows wrongly or not at all.
 */
export const CASES = [
  ['an evented profile', fileOf(), 'ok'],
  ['a sampled profile', withSamples(), 'ok'],
  ['a start above zero', withEvents('+0@100 -0@109', { startValue: 100 }), 'ok'],
  ['a scope of no width', withEvents('+0@0 +1@2 -1@2 -0@9'), 'ok'],
  ['extra keys', fileOf([evented(undefined, { extra: 1 })], undefined, { extra: 2 }), 'ok'],

  [
    'time going back',
    withEvents('+0@0 +1@2 -1@1.9999999 -0@9'),
    'error',
    'event 2, scope "inner": time goes backwards',
  ],
  [
    'an event before the start',
    withEvents('+0@0 -0@9', { startValue: 1 }),
    'error',
    'below startValue',
  ],
  [
    'closes that cross',
    withEvents('+0@0 +1@2 -0@5 -1@9'),
    'error',
    'while "inner" (frame 1) is the innermost',
  ],
  [
    'a close with nothing open',
    withEvents('+0@0 -0@1 -0@2'),
    'error',
    'event 2, scope "outer": closes a scope while none',
  ],
  [
    'a scope left open',
    withEvents('+0@0 +1@2 -1@5'),
    'error',
    'event 0, scope "outer": the scope is never closed',
  ],
  [
    'a frame out of range',
    withEvents('+2@0 -2@1'),
    'error',
    'frame index is 2, but the file has 2 frames',
  ],
  ['a fractional frame', withEvents('+0.5@0 -0.5@1'), 'error', 'frame index is 0.5'],
  [
    'a null event',
    withEvents(undefined, { events: [null] }),
    'error',
    'event 0: the event is null',
  ],
  ['too few weights', withSamples({ weights: [1] }), 'error', '3 samples but 1 weights'],
  [
    'a negative weight',
    withSamples({ weights: [2, -3, 4] }),
    'error',
    'sample 1, scope "inner": weight is -3',
  ],
  ['a weight in words', withSamples({ weights: [2, 'three', 4] }), 'error', 'weight is "three"'],
  [
    'a sample out of range',
    withSamples({ samples: [[0], [5], [0]] }),
    'error',
    'sample 1: frame index is 5',
  ],
  ['no profiles', fileOf([]), 'error', 'no profiles'],
  [
    'no frame table',
    fileOf(undefined, undefined, { shared: {} }),
    'error',
    'shared.frames is missing',
  ],
  [
    'one bad profile of two',
    fileOf([evented(), evented('+0@0', { name: 'bad' })]),
    'error',
    'profile 1 "bad"',
  ],
  ['an unknown type', withEvents(undefined, { type: 'flame' }), 'error', 'type is "flame"'],
  [
    'a misspelt $schema and a plain name',
    fileOf(undefined, undefined, { $schema: 'x' }),
    'error',
    "won't recognise",
    'plain.json',
  ],
  [
    'an active profile past the end',
    fileOf(undefined, undefined, { activeProfileIndex: 1 }),
    'error',
    'activeProfileIndex is 1',
  ],

  ['no endValue', withEvents(undefined, { endValue: undefined }), 'wrong', 'endValue is missing'],
  ['a frame without a name', fileOf(undefined, ['outer', {}]), 'wrong', 'frame 1 has no name'],
  [
    'frames fused by key',
    fileOf(undefined, [
      { name: 'a', key: 'k' },
      { name: 'b', key: 'k' },
    ]),
    'wrong',
    'fuses frame 1',
  ],

  ['an event past the end', withEvents(undefined, { endValue: 8 }), 'warning', 'past its endValue'],
  [
    'an end below the start',
    withEvents(undefined, { endValue: -1 }),
    'warning',
    'below startValue',
  ],
  ['no events', withEvents(undefined, { events: [] }), 'warning', 'no events'],
  [
    'an unknown event',
    withEvents(undefined, { events: [{ type: 'X' }, ...events('+0@0 -0@9')] }),
    'warning',
    'ignores an event',
  ],
  [
    'a time as text',
    changing(1, { at: '2' }),
    'warning',
    'event 1, scope "inner": breaks the schema: at must be number',
  ],
  ['a frame index as text', changing(1, { frame: '1' }), 'warning', 'frame must be number'],
  ['a null time', changing(0, { at: null }), 'warning', 'at must be number'],
  [
    'a bad frame of no weight',
    withSamples({ samples: [[7], [0], [0]], weights: [0, 4, 5] }),
    'warning',
    'weight 0',
  ],
  [
    "py-spy's nulls",
    fileOf(
      [sampled()],
      [
        { name: 'a', ...NULLS },
        { name: 'b', ...NULLS },
      ],
      { activeProfileIndex: null },
    ),
    'warning',
    'must be string',
  ],
  ["py-spy's empty stacks", withSamples({ samples: [[], [0], [0]] }), 'warning', 'empty stack'],
  [
    "py-spy's rounding",
    withSamples({ weights: [0.1, 0.1, 0.1], endValue: 0.3 }),
    'warning',
    'past its endValue',
  ],
  [
    "dotnet-trace's bounds as text",
    withEvents(undefined, { startValue: '0', endValue: '9.0' }),
    'warning',
    'endValue must be number',
  ],
  ["Austin's unit", withSamples({ unit: 'μs' }), 'warning', 'unit must be bytes or'],
  [
    "Excimer's empty name and short end",
    withSamples({ name: '', endValue: 7 }),
    'warning',
    'past its endValue',
  ],
  [
    "Figma's $schema",
    fileOf(undefined, undefined, { $schema: 'https://www.Speedscopeapp/file-format-schema.json' }),
    'warning',
    '$schema must be',
  ],
]
