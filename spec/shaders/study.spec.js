// The search for a shader's slow parts, on a frame whose times are given.
import { leadOf, reportShader } from '../../lib/analysis/why/report-shader.js'
import { withShaderTime } from '../../lib/analysis/why/cause.js'
import { splitShaders } from '../../lib/session/shaders/split-shaders.js'
import { ShaderStudy } from '../../lib/session/shaders/shader-study.js'
import { doubtsOf, toSplit } from '../../lib/session/shaders/to-split.js'
import { CostModel } from '../../lib/shaders/costs.js'
import { anotherCopy, doubled } from '../../lib/shaders/doubling.js'
import { nameOf, readProgram, shaderOf } from '../support/shaders.js'

const FRAME_MS = 40
const SCOPE_MS = 20
const WORK = 'v = sin(v * 3. + cos(v * 5.)) + sin(v.yzx * 7. + cos(v * 2.));\n'.repeat(8)
const worker = (name, more = '') => `vec3 ${name}(vec3 v) {\n${WORK} ${more}\nreturn v; }\n`
const MARCHER = `#define STEPS 30
  ${worker('field')} ${worker('sky')}
  vec3 march(vec3 v) {
    for (int i = 0; i < STEPS; i++) v = field(v);
    return v;
  }
  vec3 shadow(vec3 v) {
    for (int i = 0; i < 10; i++) v = field(v);
    return v;
  }
  void main() { gl_FragColor = vec4(sky(shadow(march(gl_FragCoord.xyz))), 1.); }`
const SHARES = {
  main: 1,
  march: 0.6,
  'loop in march': 0.6,
  shadow: 0.3,
  'loop in shadow': 0.3,
  field: 0.9,
  sky: 0.1,
}

/** Running a site twice adds its share of the scope, and what the choices cost. Those in `changing` change the picture. */
async function study(source, shares, { changing = [], engines = [], written = [] } = {}) {
  const { program, sites } = readProgram(source)
  const model = new CostModel(program)
  const variants = new Map(
    sites.flatMap((site) => {
      const { text } = doubled(program, site)
      return [text, anotherCopy(text)].map((each) => [each, site])
    }),
  )
  const compiled = new Set()
  const timeOf = ({ variant, steps }) => {
    const site = variants.get(steps?.[0].text)
    if (!site) return variant === 'leftOut' ? FRAME_MS - SCOPE_MS : FRAME_MS
    const overhead = doubled(program, site).overhead / model.costOf(site)
    return FRAME_MS + (shares[nameOf(site)] ?? 0) * SCOPE_MS * (1 + overhead)
  }
  const frame = {
    countRuns: async () => [],
    async tryFix({ steps: [{ text }] }) {
      compiled.add(text)
      return {
        picture: {
          error: variants.has(text) && changing.includes(nameOf(variants.get(text))) ? 0.1 : 0,
        },
      }
    },
    time: async (edits) => ({
      outcomes: edits.map(() => true),
      roundsMs: [edits.map(timeOf)],
      stepMs: 0.01,
    }),
  }
  const made = new ShaderStudy(shaderOf(source), program, ['part'], frame, (work) => work)
  await made.begin(['part'], { ms: 0.5, interval: [0.5, 0.5] }, Infinity)
  await made.run({ usualMs: Infinity, mostMs: Infinity }, false, () => {})
  const split = toSplit(made, written, engines)
  const { functions, shader } = reportShader(split)
  const byName = (field) =>
    Object.fromEntries(functions.map((each) => [each.name, Number(each[field].toFixed(2))]))
  return { made, split, functions, shader, byName, compiles: compiled.size }
}

test('a function that two loops call is shared between them, as each was measured', async () => {
  const written = [{ from: 2, count: 99, file: 'sea.frag', line: 102 }]
  const { made, split, functions, byName } = await study(MARCHER, SHARES, { written })
  expect({ main: 1, ...byName('share') }).toEqual(SHARES)
  expect(byName('selfShare')).toMatchObject({ field: 0.9, march: 0, shadow: 0, sky: 0.1 })
  const fields = split.tree.filter(({ site }) => split.sites[site].name === 'field')
  expect(fields.map(({ share }) => share)).toEqual([expect.closeTo(0.6), expect.closeTo(0.3)])
  expect(functions[0].stack).toEqual([
    { file: 'sea.frag', line: 102, column: 1, function: 'field' },
  ])
  expect(leadOf(split).advice).toContain('the loop in march, whose count is set by STEPS = 30')
  expect(doubtsOf(made, 1)).toEqual([])
})

test('a loop is told to take fewer turns only if it has more than one', async () => {
  const source = `#define LIGHTS 1
    vec3 light(vec3 v) {
      for (int i = 0; i < LIGHTS; i++) { ${WORK} }
      return v;
    }
    void main() { gl_FragColor = vec4(light(gl_FragCoord.xyz), 1.); }`
  const { split } = await study(source, { main: 1, light: 1, 'loop in light': 1 })
  const adviceAt = (value, most) => {
    const loop = split.sites.find(({ kind }) => kind === 'loop')
    Object.assign(loop, { runs: { mean: most, most }, bound: { ...loop.bound, value } })
    return leadOf(split).advice
  }
  expect(adviceAt(8, 8)).toMatch(/^Lower LIGHTS/)
  expect(adviceAt(8, 1)).toMatch(/^Make light cheaper/)
  // As from -1 to 1, in a 3×3 kernel.
  expect(adviceAt(1, 9)).not.toMatch(/^Make light cheaper/)
})

test('what a cheap function calls is not measured', async () => {
  const leaves = Array.from({ length: 30 }, (_, at) => `leaf${at}`)
  const source = `${leaves.map((name) => worker(name)).join('')}
    ${worker('rare', leaves.map((name) => `v = ${name}(v);`).join(' '))} ${worker('usual')}
    void main() { gl_FragColor = vec4(rare(usual(gl_FragCoord.xyz)), 1.); }`
  const { functions, compiles } = await study(source, { main: 1, usual: 0.98, rare: 0.02 })
  expect(functions[0].name).toBe('usual')
  expect(compiles).toBeLessThan(30)
})

test('a variant that changes the picture is discarded', async () => {
  const { made, byName } = await study(MARCHER, SHARES, { changing: ['sky'] })
  expect(byName('share')).not.toHaveProperty('sky')
  expect(doubtsOf(made, 1)).toEqual([
    expect.stringMatching(/^sky couldn't be run twice with the same picture/),
  ])
})

test('a whole whose time is vague gives way to its parts', async () => {
  const { made } = await study(MARCHER, { ...SHARES, main: 0.4 })
  made.measurements.get(made.program.entry.body).interval = [0, 1]
  const shares = toSplit(made, [], []).sites.map(({ name, share }) => `${name} ${share.toFixed(1)}`)
  expect(shares).toEqual(expect.arrayContaining(['main 0.9', 'march 0.6', 'field 0.9']))
})

test('parts that come to more than their whole are told of', async () => {
  const { made, byName } = await study(MARCHER, {
    ...SHARES,
    sky: 0,
    march: 0.95,
    'loop in march': 0.95,
  })
  expect(doubtsOf(made, 1)).toEqual([
    expect.stringContaining('came to 125%, and the whole to 100%'),
  ])
  expect(byName('share')).toMatchObject({ march: 0.8, shadow: 0.25 })
})

test('a shader that saves far more when skipped than it adds when run twice is told of', async () => {
  const { made } = await study(MARCHER, { main: 0.5 })
  expect(doubtsOf(made, 0.9)).toEqual([
    expect.stringContaining('running it twice adds 50%, but skipping it saves 90%'),
  ])
})

describe("an engine's shader", () => {
  const source = `${['getPointLightInfo', 'getSpotLightInfo', 'RE_Direct_Physical', 'getShadow'].map((name) => worker(name)).join('')}
    void main() {
      // As in ReflectedLight reflectedLight.
      vec3 v = getPointLightInfo(gl_FragCoord.xyz);
      v = RE_Direct_Physical(v);
      ${'v = getSpotLightInfo(v); v = getShadow(v); v = RE_Direct_Physical(v);'.repeat(3)}
      gl_FragColor = vec4(v, 1.);
    }`
  const shares = {
    main: 1,
    getPointLightInfo: 0.05,
    getSpotLightInfo: 0.15,
    RE_Direct_Physical: 0.6,
    getShadow: 0.2,
  }

  test('goes by feature, with the code that lights share under each kind', async () => {
    const { shader, split } = await study(source, shares, { engines: ['three.js'] })
    expect(Object.fromEntries(shader.features.map(({ name, share }) => [name, share]))).toEqual({
      'spot lights': expect.closeTo(0.6),
      'point lights': expect.closeTo(0.2),
      'shadow filtering': expect.closeTo(0.2),
    })
    expect(leadOf(split)).toMatchObject({
      words: '60% of it is spot lights',
      advice: expect.stringContaining('SpotLights'),
    })
  })

  test("has no features where the user wrote functions of the engine's names", async () => {
    const written = [{ from: 1, count: 999, file: 'app.js', line: 1 }]
    expect(
      (await study(source, shares, { engines: ['three.js'], written })).shader.features,
    ).toEqual([])
  })
})

test('a shader that could not be skipped is not taken for rasterizing', () => {
  const exactly = (ms) => ({ ms, interval: [ms, ms] })
  const parts = {
    fragments: exactly(20),
    overdraw: exactly(19),
    shader: exactly(1),
    textures: exactly(0),
  }
  const found = { saved: exactly(20), cause: null, parts }
  expect(withShaderTime(found, 'fragment', exactly(18))).toMatchObject({
    cause: 'shader',
    parts: { shader: { ms: 18 }, overdraw: { ms: 2 } },
  })
  expect(withShaderTime(found, 'fragment', exactly(0.5))).toEqual({ cause: null, parts })
  expect(withShaderTime({ ...found, cause: 'overdraw' }, 'fragment', exactly(18)).cause).toBe(
    'overdraw',
  )
})

/** What `splitShaders` makes of one scope that draws with these fragment shaders, none of which takes any time. */
async function splitScope(sources, mostMs) {
  const saved = { ms: SCOPE_MS, interval: [19, 21] }
  const scope = { path: ['frame', 'Sea'], saved, cause: 'shader', parts: { fragments: saved } }
  const why = { frameMs: FRAME_MS, scopes: [structuredClone(scope)], notes: [] }
  const timed = new Set()
  const frame = {
    freeze: async () => [{ key: 'part', path: scope.path }],
    shaders: async () => sources.map((source) => shaderOf(source)),
    tryFix: async () => ({ picture: { error: 0 } }),
    async time(edits) {
      timed.add(edits[0].steps[0].sourceKey)
      return {
        outcomes: edits.map(() => true),
        roundsMs: [edits.map(() => FRAME_MS)],
        stepMs: 0.01,
      }
    },
  }
  const frozen = {
    frame,
    recording: { facts: { why } },
    context: { paths: { toPage: (path) => path } },
  }
  const search = { watch: { frozen, wait: (work) => work }, addTrades: async () => {} }
  await splitShaders(search, { usualMs: mostMs, mostMs }, () => {})
  expect(why.scopes).toEqual([scope])
  return { notes: why.notes, timedShaders: timed.size }
}

test("a shader that can't be parsed keeps its cause, with a note", async () => {
  expect((await splitScope(['void main() {\n  secret words here;\n}'], 1000)).notes).toEqual([
    `The shader of "Sea" was not split by function, as line 2 of its compiled text couldn't be parsed.`,
  ])
})

test("when time is short, only a scope's first shader is measured", async () => {
  const sources = [MARCHER, `${MARCHER}\n`]
  expect(await splitScope(sources, Infinity)).toEqual({ notes: [], timedShaders: 2 })
  expect(await splitScope(sources, FRAME_MS)).toEqual({
    notes: ['The shader of "Sea" was not split by function, as no time was left.'],
    timedShaders: 1,
  })
})
