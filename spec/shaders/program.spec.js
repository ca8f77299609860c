// Reading shaders, and the edits that are made from that. spec/slow/shader-edits runs them on a GPU.
import { spliced } from '../../lib/model/splices.js'
import { boundOf, scaledBound, turnsOf } from '../../lib/shaders/bounds.js'
import { doubled } from '../../lib/shaders/doubling.js'
import { areSureToEnd } from '../../lib/shaders/endings.js'
import { allStatements, effectsOf } from '../../lib/shaders/sites.js'
import { stubsOf } from '../../lib/shaders/stubs.js'
import { nameOf, readProgram } from '../support/shaders.js'

const namesOf = (variables) => [...variables].map(({ name }) => name).sort()

test('only what the entry point reaches is read, and overloads are told apart', () => {
  const { program } = readProgram(`
    float later(float x);
    float noise(float x) { return later(x); }
    float noise(vec2 at) { return noise(at.x) + noise(length(at * 2.)); }
    float noise(vec3 at) { return at.z; }
    float unused() { this is not GLSL }
    float later(float x) { return x; }
    void main() { gl_FragColor = vec4(noise(gl_FragCoord.xy)); }`)
  const signatures = program.functions.map(
    ({ name, parameters }) => `${name} ${parameters[0]?.components.length ?? 0}`,
  )
  expect(signatures).toEqual(['main 0', 'noise 2', 'noise 1', 'later 1'])
})

test.each([
  ['void main() {\n  float x = ;\n}', "line 2 of its compiled text couldn't be parsed"],
  ['@fragment fn main() {\n\n  let x = ;\n}', "line 3 of its compiled text couldn't be parsed"],
  ['float x;', 'it has no main function'],
  [`void main() {} ${' '.repeat(1e6)}`, 'it has over 1,000,000 characters'],
])('one that cannot be read says why, and quotes nothing', (source, reason) => {
  expect(() => readProgram(source)).toThrow(new RegExp(`^${reason}$`))
})

test("a parameter whose size is a sum doesn't make the parser print", () => {
  const warn = jest.spyOn(console, 'warn')
  const { sites } = readProgram(
    'const int N = 2; void f(float a[N + 1]) {} void main() { float b[N + 1]; f(b); }',
  )
  expect([sites.map(nameOf), warn.mock.calls]).toEqual([['main', 'f'], []])
})

test.each([
  [
    `float seed, other;
    void stir(out float made, inout vec2 kept, float given) { made = seed++ + given; kept *= 2.; }
    void main() { float a, c = 1.; vec2 b; for (int i = 0; i < 4; i++) { float own = other; stir(a, b, c + own); } }`,
    { read: ['b', 'c', 'other', 'seed'], written: ['a', 'b', 'seed'] },
  ],
  [
    `var<private> seed: f32;
    fn stir(kept: ptr<function, vec2f>, given: f32) { seed += given; *kept *= 2.; }
    @fragment fn main() { let c = 1.; var b: vec2f; for (var i = 0; i < 4; i++) { stir(&b, c); } }`,
    { read: ['b', 'c', 'seed'], written: ['b', 'seed'] },
  ],
])("a loop's effects include its callees' globals and outputs", (source, expected) => {
  const { read, written } = effectsOf(readProgram(source).siteOf('loop in main'))
  expect({ read: namesOf(read), written: namesOf(written) }).toEqual(expected)
})

describe('a site is not run twice', () => {
  const COMPUTE =
    '@group(0) @binding(0) var<storage, read_write> data: array<u32>;\n@compute @workgroup_size(1) fn main()'
  test.each([
    [
      'if it takes a ticket from an atomic',
      `var<workgroup> next: atomic<u32>; ${COMPUTE} { data[atomicAdd(&next, 1u)] = 1u; }`,
    ],
    [
      'if its loop waits for a store of its own',
      `${COMPUTE} { while (data[0] > 0) { data[0] -= 1; } }`,
    ],
    ['if it writes more than can be put back', 'float all[500]; void main() { all[3] += 1.; }'],
  ])('%s', (_, source) => {
    const { program, siteOf } = readProgram(source)
    expect(doubled(program, siteOf('main'))).toBeNull()
  })

  test('if a loop goes by what it has stored', () => {
    const { program, siteOf } = readProgram(
      `var<workgroup> n: u32; ${COMPUTE} { n = 500; for (var i = 0u; i < n - 1; i++) {} }`,
    )
    expect(doubled(program, siteOf('main'))).toBeNull()
  })

  test('but one that stores in a counted loop is', () => {
    const { program, siteOf } = readProgram(
      `${COMPUTE} { for (var i = 0; i < 9; i++) { data[i] += 1; } }`,
    )
    expect(doubled(program, siteOf('main')).text).toContain('if (wpIsDry)')
  })
})

describe("a loop's count", () => {
  const loop = (bound, body = '') => `for (int i = 0; i < ${bound}; i++) { ${body} }`
  test.each([
    [`#define N 40\nvoid main() { ${loop('N')} }`, ['constant', 'N', 40, 1]],
    [`const int N = 40;\nvoid main() { ${loop('N')} }`, ['constant', 'N', 40, 1]],
    [`void main() {\n${loop(12)} }`, ['number', null, 12, 2]],
    [
      `uniform float n;\nvoid main() { ${loop(99, 'if (float(i) >= n) break;')} }`,
      ['uniform', 'n', null, 1],
    ],
    [
      `uniform Lights { int count; } lights;\nvoid main() { int n = lights.count; ${loop('n')} }`,
      ['uniform', 'lights.count', null, 1],
    ],
    ['#define N 8\nvoid main() { for (int i = N; i > 0; i--) {} }', ['constant', 'N', 8, 1]],
    [
      `uniform int zero; void main() { for (int i = min(zero, 0); i < 70 && true; i++) {} }`,
      ['number', null, 70, 1],
    ],
    [
      `void fbm(int octaves) { ${loop('octaves')} }\nvoid main() { fbm(6); }`,
      ['parameter', 'octaves', 6, 2],
    ],
    [
      `void fbm(int octaves) { ${loop('octaves')} }\nvoid main() { fbm(6); fbm(2); }`,
      ['parameter', 'octaves', null, 1],
    ],
    [
      'struct C { n: u32 }\n@group(0) @binding(0) var<uniform> c: C; @fragment fn main() { for (var i = 0u; i < c.n; i++) {} }',
      ['uniform', 'c.n', null, 2],
    ],
  ])('in %j is set by %j', (source, expected) => {
    const { program, sites } = readProgram(source)
    const { kind, name, value, line } = boundOf(
      program,
      sites.find(({ kind }) => kind === 'loop').statement,
    )
    expect([kind, name, value, line]).toEqual(expected)
  })

  test.each([
    [
      `#define N 40\nvoid main() { ${loop('N')} float x = 1. / float(N); }`,
      /i < 20 .*float \( 20 \)/,
    ],
    [
      `uniform int n; void main() { ${loop('n')} float x = float(n); }`,
      /i < \(n \* 4 \/ 8\).*\( \(n \* 4 \/ 8\) \)/,
    ],
  ])('is halved wherever its constant or uniform is used', (source, expected) => {
    const { program, siteOf } = readProgram(source)
    const bound = boundOf(program, siteOf('loop in main').statement)
    expect(spliced(program.text, scaledBound(program, bound, 0.5))).toMatch(expected)
  })
})

test('a function is stubbed with values that mean no effect, unless a loop might then never end', () => {
  const fog = 'vec3 fog(float depth, vec3 colour) { return colour * depth; }'
  const resultsIn = (body) => {
    const { program, siteOf } = readProgram(`${fog} void main() { vec3 v; ${body} }`)
    return stubsOf(program, siteOf('fog').function).map(({ result }) => result)
  }
  expect(resultsIn('v = fog(1., v);')).toEqual(['vec3(1.0)', 'vec3(0.0)', 'colour'])
  expect(resultsIn('while (v.x < 9.) v += fog(1., v);')).toEqual([])
})

test.each([
  ['for (int i = 0; i < N; i++) for (int j = i; j <= 2 * N; j += 2) {}', true],
  ['for (int i = 0; i < N && v > 0.; ++i) { v -= 1.; }', true],
  ['for (int i = 0; i != N; i += 4) {}', false],
  ['for (uint i = 0u; i < uint(N) - 9u; i++) {}', false],
  ['for (int i = 0; i < N; i++) { i -= 2; }', false],
  [
    'for (int i = 0; i < N; i++) {} float n = 9. / size(); for (float t = 0.; t < n; t++) {}',
    false,
  ],
])('with a smaller N, that %s is sure to end is %s', (body, isSure) => {
  const { program, sites } = readProgram(
    `const int N = 12; float size() { return 1.; } void main() { float v; ${body} }`,
  )
  const { places } = boundOf(program, sites.find(({ kind }) => kind === 'loop').statement)
  expect(areSureToEnd(program, allStatements(program), places)).toBe(isSure)
})

test.each([
  ['an #if reads', '#define N 64\n#if N > 32\n#endif\n', 'N', []],
  [
    'is also read as part of a vector',
    'uniform ivec2 size; ivec2 f() { return size.xy; }',
    'size.x',
    [],
  ],
  ['has two sources', '#define MOST 128\nuniform int n;', 'min(n, MOST)', undefined],
  ['is the size of a texture', 'uniform sampler2D map;', 'textureSize(map, 0).x', undefined],
])('a bound that %s is not changed', (_, head, limit, places) => {
  const call = head.includes('f()') ? 'f();' : ''
  const { program, siteOf } = readProgram(
    `${head} void main() { for (int i = 0; i < ${limit}; i++) { ${call} } }`,
  )
  expect(boundOf(program, siteOf('loop in main').statement)?.places).toEqual(places)
})

test('a loop from 0 to 1 has the turns that its step gives', () => {
  const { program, siteOf } = readProgram('void main() { for (float t = 0.; t < 1.; t += .01) {} }')
  expect(turnsOf(program, siteOf('loop in main').statement)).toBeCloseTo(100)
})
