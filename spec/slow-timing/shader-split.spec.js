// `why` inside shaders of each language and stage, and inside engines' own.
import { ROOT } from '../support/cli.js'
import { buildEnginePages } from '../support/engine-pages.mjs'
import { useWhy } from '../support/why.js'

const { why } = useWhy()
const split = (page) =>
  why(`${ROOT}/spec/shaders/${page}`, '--root', ROOT, '--no-copies', '--experiment-seconds', '8')

test.each([
  ['glsl1', 'fragment'],
  ['wgsl', 'fragment'],
  ['glsl3', 'vertex'],
  ['wgsl', 'compute'],
])('%s, in a %s shader: the slowest function, and what sets its count', async (language, stage) => {
  const { scope } = await split(`page.html?language=${language}&plant=nested&stage=${stage}`)
  const { functions, shader } = scope.why
  const named = (name) => functions.find((each) => each.name === name)
  expect(shader.stage).toBe(stage)
  expect(functions.toSorted((a, b) => b.selfShare - a.selfShare)[0].name).toBe('field')
  expect(named('loop in march').bound).toEqual({ kind: 'constant', name: 'MARCH_STEPS', value: 14 })
  expect(named('field').runs).toEqual(stage === 'fragment' ? { mean: 20, most: 20 } : null)
})

test('straight-line code, which a software renderer runs even when it is skipped, is the cause', async () => {
  const { scope } = await split('page.html?language=glsl3&plant=straight')
  expect(scope.why.cause).toBe('shader')
})

test("an engine's shader goes by feature, with its setting", async () => {
  buildEnginePages(ROOT, ['babylon'], 'spec/shaders')
  const { report } = await split('build/babylon.html?plant=shadows')
  expect(report.findings.find(({ kind }) => kind === 'scope')).toMatchObject({
    message: expect.stringContaining('of it is soft shadow filtering'),
    advice: expect.stringContaining('useContactHardeningShadow'),
  })
})

test("the user's function in an engine's shader has the user's line", async () => {
  buildEnginePages(ROOT, ['three'], 'spec/shaders')
  const { report } = await split('build/three.html?plant=patch')
  const { message, stack } = report.findings.find(({ kind }) => kind === 'scope')
  expect(message).toContain('a loop in marble, with 60 turns a pixel')
  expect(stack[0]).toMatchObject({ file: 'spec/shaders/three.js', function: 'marble' })
})
