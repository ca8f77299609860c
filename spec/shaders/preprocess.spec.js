import { preprocess } from '../../lib/shaders/glsl/preprocess.js'

const linesOf = (source, defined) => preprocess(source, defined).text.split('\n')

test('each token stays on its line, through comments, branches and continued lines', () => {
  const source = `#version 300 es
    /* two
       lines */ a
    #define SUM(x, y) \\
      (x + y)
    #if 0
    b
    #endif
    SUM(c,
        f(d, e)) // SUM(1, 2)
    __LINE__`
  expect(linesOf(source)).toEqual([
    '#version 300 es',
    '',
    'a',
    '',
    '',
    '',
    '',
    '',
    '( c +',
    'f ( d , e ) )',
    '11',
  ])
})

test.each([
  ['defined(GL_ES) && __VERSION__ == 100', true],
  ['defined GL_EXT_frag_depth && !defined(GL_OTHER)', true],
  ['COUNT * 2 - 1 > 0x6 && (COUNT & 4) != 0', true],
  ['7 / 2 == 3 && 010 == 8 && -1 < 0 && 1 << 2 == 4', true],
  ['COUNT > 4 || IS(0)', false],
  ['1 || 0 && 0', true],
])('#if %s is %s', (condition, holds) => {
  const source = `#define COUNT 4\n#define IS(x) x\n#if ${condition}\nyes\n#else\nno\n#endif`
  expect(preprocess(source, ['GL_EXT_frag_depth']).text.trim()).toBe(holds ? 'yes' : 'no')
})

test('only the first branch that holds is taken, and none inside one that does not', () => {
  const source = `#ifdef A\n#if 1\na\n#else\nb\n#endif\n#define C\n#elif 1\nc\n#elif 1\nd\n#else\ne\n#endif\n#ifndef C\nf\n#endif`
  expect(linesOf(source).filter(Boolean)).toEqual(['c', 'f'])
})

test('a macro is not expanded inside itself, nor once it is undefined, nor with no arguments', () => {
  const source = '#define x (x + 1)\n#define f(a) a a\n#define g f\ng(x) f\n#undef x\nx'
  expect(linesOf(source).filter(Boolean)).toEqual(['( x + 1 ) ( x + 1 ) f', 'x'])
})

test('each place that a macro became is known, inside other macros too', () => {
  const { text, expansions } = preprocess('#define N 40\n#define TWICE(a) a + a\nTWICE(N) / N')
  const found = expansions.filter(({ name }) => name === 'N')
  expect(
    found.map(({ start, end, definedOnLine }) => [text.slice(start, end), definedOnLine]),
  ).toEqual(Array(3).fill(['40', 1]))
})

test('macros that expand without bound are refused', () => {
  const levels = Array.from({ length: 30 }, (_, at) => `#define M${at + 1} M${at} M${at}`)
  expect(() => preprocess(`${levels.join('\n')}\nM30`)).toThrow('its macros expand to too much')
})
