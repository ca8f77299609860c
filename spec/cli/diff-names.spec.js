import { useFolder } from '../support/cli.js'
import { recordRuns } from '../support/runs.js'
import { codeLine, shaderOf, stackOf, withPlaces } from '../support/scenes.js'
import { SimPage } from '../support/sim-page.js'

const folder = useFolder()
const diff = (...args) => folder.run(['diff', ...args])
const json = (...args) => JSON.parse(diff(...args, '--json').stdout)
const changed = ({ scopes }) => scopes.filter(({ verdict }) => verdict !== 'same')

const RELEASED = {
  'target 8×8': 0,
  'target 8×8>shader 1x9k': 2,
  canvas: 0,
  'canvas>ShaderMaterial': 4,
  'canvas>sky': 3,
  'canvas>rock': 3,
  'canvas>fog': 3,
}
/** The two that the release took for one are dear in turns, so that their medians don't add up. */
const today =
  ({ advect = 2, wave = 0 } = {}) =>
  (frame) => ({
    'target of advect': 0,
    'target of advect>advect': advect,
    canvas: 0,
    'canvas>ShaderMaterial': frame % 3 === 0 ? 3 : 1,
    ...(frame % 3 === 0 ? {} : { 'canvas>ShaderMaterial (uWave)': 3 + wave }),
    ...(frame % 3 === 0 ? { 'canvas>ShaderMaterial (uFoam)': 1 + wave } : {}),
    'canvas>sky': 3,
    'canvas>rock': 3,
    'canvas>fog': 3,
  })
const PLACES = {
  'target of advect': { former: 'target 8×8' },
  'target of advect>advect': {
    former: 'target 8×8>shader 1x9k',
    stack: stackOf('src/fluid.js:31'),
    shaders: [0],
  },
  'canvas>ShaderMaterial': {},
  'canvas>ShaderMaterial (uWave)': { former: 'canvas>ShaderMaterial' },
  'canvas>ShaderMaterial (uFoam)': { former: 'canvas>ShaderMaterial' },
}

async function save(name, times) {
  const page = new SimPage()
  const files = await recordRuns(page, times, [1, 1.001, 0.999]).finally(() => page.restore())
  const shaders = [shaderOf('', `src/${name}_advect.glsl:1`)]
  files.forEach((file, index) =>
    folder.write(
      `${name}/${index}.json`,
      times === RELEASED ? file : withPlaces(file, PLACES, { shaders }),
    ),
  )
}

test("a release's baseline is compared under its names, on either side", async () => {
  await save('old', RELEASED)
  await save('new', today())
  expect(changed(json('old', 'new'))).toEqual([])
  expect(changed(json('new', 'old'))).toEqual([])
  expect(diff('old', 'new').stdout).toMatch(/target of advect > advect.*names of release 0\.1/s)
  expect(diff('new', 'new').stdout).toContain('ShaderMaterial (uWave)')
})

test("a slower scope has today's name and the head's lines", async () => {
  await save('old', RELEASED)
  await save('base', today())
  await save('head', today({ advect: 3 }))
  for (const [base, formerPath] of [
    ['old', ['frame', 'target 8×8', 'shader 1x9k']],
    ['base', null],
  ]) {
    expect(changed(json(base, 'head'))).toMatchObject([
      {
        path: ['frame', 'target of advect', 'advect'],
        verdict: 'slower',
        formerPath,
        stack: stackOf('src/fluid.js:31'),
        shaderAt: codeLine('src/head_advect.glsl:1'),
      },
    ])
  }
  expect(diff('old', 'head').stdout).toContain(
    'advect > advect: shader at src/head_advect.glsl:1; first call at src/fluid.js:31.',
  )
  expect(diff('base', 'head', '--markdown').stdout).toContain(
    '<code>src/head\\_advect\\.glsl\\:1</code>',
  )
})

test('a slower sum of rows names them', async () => {
  await save('old', RELEASED)
  await save('head', today({ wave: 2 }))
  const { status, stdout } = diff('old', 'head')
  expect(status).toBe(1)
  expect(stdout).toMatch(/^frame > canvas > ShaderMaterial +4\.00 +6\.00/m)
  expect(stdout).toMatch(/the sum of canvas > ShaderMaterial; .*\(uFoam\); .*\(uWave\)/)
})

test('a budget on a former path is on the sum, frame by frame, of the rows that had it', async () => {
  await save('new', today())
  const paths = [
    'frame>canvas>ShaderMaterial',
    'frame > target 8×8',
    'frame>canvas>ShaderMaterial (uWave)',
    'frame',
  ]
  const { budgets } = json('new', 'new', ...paths.flatMap((path) => ['--budget', `${path}=3.5`]))
  expect(budgets.map(({ headMs, isBroken }) => [headMs, isBroken])).toEqual([
    [4, true],
    [2, false],
    [3, false],
    [15, true],
  ])
})
