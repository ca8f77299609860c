// `diff` across real edits: names that change, fixes that work, and the CPU.
import { useFolder } from '../support/cli.js'
import { plannedProfile } from '../support/planned-profile.js'
import { recordRuns } from '../support/runs.js'
import { shaderOf, withPlaces } from '../support/scenes.js'
import { SimPage } from '../support/sim-page.js'

const folder = useFolder()
const diff = (...args) => folder.run(['diff', 'base', 'head', ...args])
const json = (...args) => JSON.parse(diff('--json', ...args).stdout)
const changed = () =>
  json()
    .scopes.filter(({ verdict }) => verdict !== 'same')
    .map(({ path, verdict, editedFrom }) => [path.at(-1), verdict, editedFrom?.at(-1)].join(', '))

/** `sources` gives automatic scopes their shaders. Without it, the file is as the first release saved it. */
async function save(name, times, { sources, canvas, scriptMs = 0, speeds } = {}) {
  const page = new SimPage()
  const timesOf = () => (page.work(scriptMs), times)
  const files = await recordRuns(page, timesOf, speeds).finally(() => page.restore())
  const paths = Object.keys(sources ?? {})
  const places = Object.fromEntries(paths.map((path, index) => [path, { shaders: [index] }]))
  const shaders = paths.map((path) => shaderOf(sources[path]))
  files.forEach((file, index) =>
    folder.write(
      `${name}/${index}.json`,
      sources ? withPlaces(file, places, { shaders, canvas }) : file,
    ),
  )
}
const REST = { sky: 3, rock: 3, fog: 3 }

test("an edited shader and a resized target are followed under the first release's names", async () => {
  await save('base', {
    'target 8×8': 0,
    'target 8×8>shader a1': 2,
    'target 8×8>shader b2': 1,
    'shader c3': 1,
    ...REST,
  })
  await save('head', {
    'target 8×8': 0,
    'target 8×8>shader a1': 2,
    'target 16×16': 0,
    'target 16×16>shader b2': 4,
    'shader zz': 2,
    ...REST,
  })
  expect(changed()).toEqual([
    'shader b2, slower, shader b2',
    'shader zz, slower, shader c3',
    'target 16×16, added, ',
  ])
  expect(diff()).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(
      "Matched through an edit: frame > shader zz is the base's frame > shader c3.",
    ),
  })
})

test('a new uniform is an edit, and another material in its place is not', async () => {
  const [base, head] = [
    { 'advect (uVelocity)': 2, 'Material (uWave)': 1, 'blur (h)': 1 },
    { 'advect (uVelocity, uDt)': 3, 'Material (uFire)': 2, 'blur (h, wide)': 1 },
  ]
  const sourcesOf = (times) =>
    Object.fromEntries(
      Object.keys(times)
        .slice(0, 2)
        .map((name) => [name, name]),
    )
  await save('base', { ...base, ...REST }, { sources: sourcesOf(base) })
  await save('head', { ...head, ...REST }, { sources: sourcesOf(head) })
  expect(changed().sort()).toEqual([
    'Material (uFire), added, ',
    'Material (uWave), removed, ',
    'advect (uVelocity, uDt), slower, advect (uVelocity)',
    'blur (h), removed, ',
    'blur (h, wide), added, ',
  ])
})

test('a shader that keeps its name through an edit is said to be matched', async () => {
  await save('base', { sea: 2, ...REST }, { sources: { sea: 'few waves' } })
  await save('head', { sea: 4, ...REST }, { sources: { sea: 'many waves' } })
  expect(diff().stdout).toContain(
    'Matched through an edit: frame > sea has another shader than in the base.',
  )
})

test('numbers that shift when a shader is removed blame no other', async () => {
  await save(
    'base',
    { shader: 1, 'shader #2': 5, ...REST },
    { sources: { shader: 'a', 'shader #2': 'b' } },
  )
  await save('head', { shader: 5, ...REST }, { sources: { shader: 'b' } })
  expect(changed()).toEqual(['shader (in base), removed, '])
})

test('a fix that worked comes first and last, with small and unchanged rows folded', async () => {
  const many = (ms) => Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`tiny ${n}`, ms]))
  await save('base', { sea: 20, speck: 0.3, ...REST, ...many(0.01) }, { speeds: [1] })
  await save('head', { sea: 6, speck: 0.39, ...REST, ...many(0.01) }, { speeds: [1] })
  const { stdout, status } = diff()
  const lines = stdout.trim().split('\n')
  expect([status, json().verdict]).toEqual([0, 'faster'])
  expect(lines[0]).toMatch(/^Head is faster on the GPU: 29.60 to 15.69 ms a frame, -47.0%/)
  expect(lines.at(-1)).toMatch(/^Faster: GPU time fell by 47%/)
  expect(stdout).toContain('1 small, inconclusive scope')
  expect(stdout).not.toMatch(/tiny|speck|runs a side/)
  expect(diff('--all').stdout).toMatch(/speck[^]*tiny 29/)
})

test('CPU time is shown, and fails under --fail-on cpu alone', async () => {
  await save('base', REST, { scriptMs: 1, speeds: [1] })
  await save('head', REST, { scriptMs: 81, speeds: [1] })
  expect(json().cpu).toMatchObject([{ verdict: 'slower', changeMs: expect.closeTo(80, 1) }])
  expect(diff()).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Head is slower on the CPU: 1.00 to 81.00/),
  })
  expect(json('--fail-on', 'gpu,cpu').failed).toEqual(['cpu'])
  const fixed = folder.run(['diff', 'head', 'base', '--fail-on', 'cpu'])
  expect(fixed).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/\nFaster on the CPU by 99%\.\n$/),
  })
})

test('canvases of different sizes are warned of', async () => {
  const canvas = (width) => ({
    sources: { sky: '' },
    canvas: { width, height: 100, pixelRatio: 1 },
  })
  await save('base', REST, canvas(100))
  await save('head', REST, canvas(200))
  expect(diff().stderr).toContain('the canvas sizes differ: base has 100×100, head has 200×100')
})

test('a file whose keys a tool has sorted has the same shaders', () => {
  const sorted = (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value
  folder.write('base/0.json', plannedProfile())
  folder.write('head/0.json', plannedProfile())
  const { stdout } = diff()
  folder.write('head/0.json', JSON.stringify(plannedProfile(), sorted))
  expect(diff().stdout).toBe(stdout)
})
