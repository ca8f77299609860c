import { useFolder } from '../support/cli.js'
import { recordRuns } from '../support/runs.js'
import { codeLine, shaderOf, stackOf, withPlaces } from '../support/scenes.js'
import { SimPage } from '../support/sim-page.js'

const folder = useFolder()
const diff = (...args) => folder.run(['diff', ...args])
const json = (...args) => JSON.parse(diff(...args, '--json').stdout)
const changed = ({ scopes }) => scopes.filter(({ verdict }) => verdict !== 'same')

const PLACES = {
  'target of advect>advect': { stack: stackOf('src/fluid.js:31'), shaders: [0] },
  'canvas>ShaderMaterial': {},
  // As an earlier release saved it.
  'canvas>ShaderMaterial (uWave)': { formerPath: ['frame', 'canvas', 'ShaderMaterial'] },
}

async function save(name, advectMs) {
  const page = new SimPage()
  const times = {
    'target of advect': 0,
    'target of advect>advect': advectMs,
    canvas: 0,
    'canvas>ShaderMaterial': 1,
    'canvas>ShaderMaterial (uWave)': 3,
    'canvas>sky': 3,
    'canvas>rock': 3,
    'canvas>fog': 3,
  }
  const files = await recordRuns(page, times, [1, 1.001, 0.999]).finally(() => page.restore())
  const shaders = [shaderOf('', `src/${name}_advect.glsl:1`)]
  files.forEach((file, index) =>
    folder.write(`${name}/${index}.json`, withPlaces(file, PLACES, { shaders })),
  )
}

test("a slower scope has the head's lines", async () => {
  await save('base', 2)
  await save('head', 3)
  expect(changed(json('base', 'head'))).toMatchObject([
    {
      path: ['frame', 'target of advect', 'advect'],
      verdict: 'slower',
      stack: stackOf('src/fluid.js:31'),
      shaderAt: codeLine('src/head_advect.glsl:1'),
    },
  ])
  expect(diff('base', 'head').stdout).toContain(
    'advect > advect: shader at src/head_advect.glsl:1; first call at src/fluid.js:31.',
  )
  expect(diff('base', 'head', '--markdown').stdout).toContain(
    '<code>src/head\\_advect\\.glsl\\:1</code>',
  )
})

test('a budget is on the row with that path, and on no other', async () => {
  await save('head', 2)
  const { budgets } = json('head', 'head', '--budget', 'frame>canvas>ShaderMaterial=2')
  expect(budgets).toMatchObject([{ headMs: 1, isBroken: false }])
})
