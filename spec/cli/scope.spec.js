import { useFolder } from '../support/cli.js'
import { fileOf, sampled } from '../support/profiles.js'
import { recordRun } from '../support/runs.js'
import { shaderOf, stackOf, withPlaces } from '../support/scenes.js'
import { SimPage } from '../support/sim-page.js'

const folder = useFolder()
const report = (...args) => folder.run(['report', 'in.json', ...args])
const found = (text) => JSON.parse(report('--scope', text, '--json').stdout).recordings[0]
const namesFound = (text) => found(text).scopes.map(({ path }) => path.slice(1).join('>'))

async function save(times, places, scene, frames = 4) {
  const page = new SimPage()
  const file = await recordRun(page, times, { frames }).finally(() => page.restore())
  folder.write('in.json', withPlaces(file, places, scene))
}

const saveApp = () =>
  save(
    (frame) => ({
      main: 0,
      'main>Water': 2,
      ...(frame % 2 && { 'main>water (uFoam)': 6 }),
      sky: 1,
    }),
    {
      'main>water (uFoam)': {
        stack: stackOf('src/gl.js:5', 'src/main.js:40'),
        shaders: [0],
        target: { width: 64, height: 32, formats: ['RGBA16F', 'DEPTH_COMPONENT24'], samples: 4 },
      },
      'main>Water': { shaders: [0] },
      sky: { materials: ['clouds', 'stars'] },
    },
    {
      canvas: { width: 640, height: 480, pixelRatio: 1.5 },
      shaders: [shaderOf('uniform float uFoam;\r\n\tvoid main() {}\n', 'src/water.js:12')],
    },
  )

test("its share is the table's, though one frame took far longer", async () => {
  await save((frame) => ({ water: 3, sky: frame === 4 ? 200 : 1 }), {}, {}, 10)
  expect(report().stdout).toMatch(/\n +water .* 75\.0%/)
  expect(report('--scope', 'water').stdout).toContain('75.0% of the average frame')
})

test('prints all that is known of a scope', async () => {
  await saveApp()
  const { stdout, status } = report('--scope', 'foam')
  expect([status, stdout]).toEqual([0, expect.stringContaining('640×480 pixels, pixel ratio 1.5')])
  expect(stdout.slice(stdout.indexOf('frame > main'))).toMatchInlineSnapshot(`
   "frame > main > water (uFoam)
     Seen        in 2 of 4 frames (50%), with 1 call in each
     Share       50.0% of the average frame, and 50.0% without children
     Target      64×32 RGBA16F + DEPTH_COMPONENT24, 4 samples
     Shader      src/water.js:12:3
     First call  src/gl.js:5:3 in draw
                 src/main.js:40:3 in draw

     ms        average  median    p95    p99    max
     GPU          3.00    6.00   6.00   6.00   6.00
     CPU         <tick   <tick  <tick  <tick  <tick
     ~latency             2.00   2.00   2.00   2.00

     Shader source (fragment)
        1  uniform float uFoam;
        2    void main() {}
   "
  `)
  expect(report('--scope', 'water').stdout.match(/uniform float|shader is above/g)).toHaveLength(2)
  expect(report('--scope', 'sky').stdout).toMatch(/Materials +clouds; stars/)
  expect(found('foam')).toMatchObject({
    canvas: { width: 640 },
    matches: 1,
    scopes: [
      { presence: 0.5, shaders: [{ stages: [{ source: expect.stringContaining('\r\n') }] }] },
    ],
  })
})

test('matches by path, name, material or file, slowest first', async () => {
  await saveApp()
  const texts = ['frame > main > Water', 'WATER', 'main', 'main>wat', 'stars', 'gl.js:5']
  expect(texts.map(namesFound)).toEqual([
    ['main>Water'],
    ['main>water (uFoam)', 'main>Water'],
    ['main'],
    ['main>water (uFoam)', 'main>Water'],
    ['sky'],
    ['main>water (uFoam)'],
  ])
})

test('says when nothing matches, and what would', async () => {
  await saveApp()
  expect(report('--scope', 'lava')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(
      "no scope matches 'lava'. The slowest are 'water (uFoam)', 'Water'",
    ),
  })
  expect(report('--scope', ' ')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('a part of'),
  })
})

test('is bounded, and --all lists what the table folds', async () => {
  const times = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`m${index}x`, 1]))
  await save(times, { m0x: { shaders: [0] } }, { shaders: [shaderOf('a\n'.repeat(10_050))] })
  const { stdout } = report('--scope', 'x')
  expect(stdout.match(/^frame > /gm)).toHaveLength(20)
  expect(stdout).toMatch(/10000 {2}a\n +… 50 more lines.*40 cheaper scopes match too/s)
  expect(report().stdout).toMatch(/60 small scopes.*--all shows them/s)
  expect(report('--all').stdout.match(/^ {2}m\d+x/gm)).toHaveLength(60)
})

test('control characters stay text, wherever they are', async () => {
  const bad = 'x\x1b[2J\r\u202e\x9b'
  const place = {
    stack: [{ file: bad, line: 1, column: 1, function: bad }],
    shaders: [0],
    target: { width: 1, height: 1, formats: [bad], samples: null },
    materials: [bad],
  }
  const shader = { stages: [{ stage: bad, source: bad }], writtenAt: place.stack[0] }
  await save(
    { [bad]: 1, [`${bad}2`]: 1 },
    { [bad]: place, [`${bad}2`]: place },
    { shaders: [shader] },
  )
  for (const args of [[], ['--scope', 'x'], ['--scope', 'x', '--json'], ['--scope', 'none']]) {
    const { stdout, stderr } = report(...args)
    expect(stdout + stderr).toContain('\\u001b')
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u)
  }
})

test("works on another exporter's profile", () => {
  folder.write('in.json', fileOf([sampled(), sampled({ unit: 'bytes' })]))
  expect(report('--scope', 'inner').stdout).toMatch(/no stack.*time +7\.00.*Total +7 bytes/s)
})
