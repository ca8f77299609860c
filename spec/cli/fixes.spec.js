// Saved fixes and traffic, as the commands show them.
import { readFileSync } from 'node:fs'
import { ROOT, useFolder } from '../support/cli.js'

const folder = useFolder()
const around = (ms) => ({ ms, interval: [ms - 1, ms + 1] })
const SAME = { verdict: 'same', changedShare: 0, error: 0 }
const CLOSE = { verdict: 'close', changedShare: 0.2, error: 0.004 }
const SHADOWS = { kind: 'unchanged-pass', path: ['frame', 'sun.shadowMap'], feeders: 0, changes: 0 }
const MIRROR = {
  kind: 'target-size',
  path: ['frame', 'reflection'],
  from: [2048, 2048],
  to: [512, 512],
}
const STARS = { kind: 'oversized-texture', name: 'stars.jpg', from: [8192, 4096], to: [2048, 1024] }
const FIXES = {
  frames: 30,
  frameMs: 100,
  notes: [],
  items: [
    { ...SHADOWS, saved: around(20), picture: SAME },
    { ...MIRROR, saved: around(15), picture: CLOSE },
    { ...STARS, bytes: 120 * 2 ** 20, picture: SAME },
  ],
  plan: { steps: [0, 1], saved: around(30), picture: CLOSE },
}
const TRAFFIC = [
  { path: ['frame', 'canvas'], shadedPixels: 5000, loadedBytes: 0, storedBytes: 2048 },
]

function saved(key, why = {}) {
  const file = JSON.parse(readFileSync(`${ROOT}/spec/fixtures/v1-why.speedscope.json`))
  Object.assign(file.profiles[0].webglProfiler, { engines: ['three.js'], ...key })
  Object.assign(file.profiles[0].webglProfiler.why, why)
  return folder.write('why.json', file)
}
function run(...args) {
  const { stdout, stderr, status } = folder.run(args)
  expect([status, stderr]).toEqual([0, ''])
  return stdout
}
const textOf = (...args) => run('report', ...args).replace(/\s+/g, ' ')
const reportOf = (file) => JSON.parse(run('report', file, '--json')).recordings[0]
const adviceOn = (fault, engines) =>
  reportOf(saved({ engines, fixes: { frames: 30, notes: [], items: [fault] } })).findings.find(
    ({ kind }) => kind === 'unchanged-pass' || kind === 'hidden-draws',
  ).advice

test('the report opens with the plan, and then the other fixes', () => {
  const [, plan, others] = run('report', saved({ fixes: FIXES })).split('\n\n')
  expect(plan.replace(/\s+/g, ' ')).toBe(
    'These 2 changes take the frame from 100 to 70.0 ms (69.0 to 71.0), and the picture stays close (0.4%): ' +
      '20.0 ms same picture "sun.shadowMap" was the same in all 30 frames ' +
      "Set that light's shadow.autoUpdate = false, and shadow.needsUpdate = true at the start and when something moves. " +
      '15.0 ms close (0.4%) "reflection" draws at 2048×2048, for a canvas of 640×360 ' +
      'Give it textureWidth: 512 and textureHeight: 512.',
  )
  expect(others).toMatch(/^What else to change:\n +120 MB +same picture +texture "stars.jpg"/)
})

test('it says when the script would cap the gain', () => {
  expect(textOf(saved({ fixes: FIXES }))).not.toContain('adds no frames')
  expect(textOf(saved({ fixes: FIXES }, { cpuMs: 85 }))).toContain(
    "The page's script takes 85.0 ms a frame, so the rest leaves room and saves power, but adds no frames.",
  )
})

test("advice is in the engine's words, or else in plain ones", () => {
  expect(adviceOn(SHADOWS, ['Babylon.js'])).toContain('refreshRate = 0')
  expect(adviceOn(SHADOWS, [])).toBe('Draw it once, and again only when what it shows has changed.')
})

test('advice for what is hidden goes by its pass, and spares what other passes show of it', () => {
  const adviceIn = (pass) =>
    adviceOn({ kind: 'hidden-scope', path: ['frame', pass, 'ShadowCatcher'] }, ['three.js'])
  expect(adviceIn('canvas')).toMatch(/^Set visible = false .* any shadow or reflection of it/)
  expect(adviceIn('reflection')).toContain('this pass alone')
  expect(adviceIn('sun.shadowMap')).toContain('castShadow = false')
})

test("pixels that this screen can't show are left to those that can", () => {
  const items = [{ kind: 'pixel-ratio', from: 2, to: 1, screenRatio: 1 }]
  expect(textOf(saved({ fixes: { frames: 3, notes: [], items } }))).toContain(
    'renderer.setPixelRatio(Math.min(devicePixelRatio, 2))',
  )
})

test('--brief is short, and as JSON stays within 4 KB by dropping the last findings', () => {
  const items = [...FIXES.items, ...Array(37).fill({ ...STARS, name: 'é'.repeat(150), bytes: 5 })]
  const file = saved({ fixes: { ...FIXES, items } })
  expect(run('report', file, '--brief').split('\n').length).toBeLessThan(40)
  const json = run('report', file, '--brief', '--json')
  expect(Buffer.byteLength(json)).toBeLessThanOrEqual(4096)
  const { recordings, omitted } = JSON.parse(json)
  expect(recordings[0].plan).toMatchObject({ steps: 2, frameMs: 100, saved: { ms: 30 } })
  expect(recordings[0].findings.slice(0, 2)).toMatchObject([
    { kind: 'unchanged-pass', ms: 20, picture: 'same' },
    { kind: 'target-size', ms: 15, picture: 'close' },
  ])
  expect(omitted.findings).toBeGreaterThan(20)
})

test("a page's names can't drive the terminal", () => {
  const items = [{ ...STARS, name: '\x1b[2Jstars', bytes: 5 }]
  const text = run('report', saved({ fixes: { frames: 3, notes: [], items } }))
  expect([text.includes('stars'), text.includes('\x1b')]).toEqual([true, false])
})

test('fixes and traffic survive merge', () => {
  const file = saved({ fixes: FIXES, traffic: TRAFFIC })
  folder.run(['merge', file, '-o', 'merged.json'])
  const { why, scopes } = reportOf('merged.json')
  expect(why.plan.steps.map(({ kind }) => kind)).toEqual(['unchanged-pass', 'target-size'])
  expect(scopes[0].traffic).toEqual({ shadedPixels: 5000, loadedBytes: 0, storedBytes: 2048 })
})

test.each([
  ['a plan with a step that is missing', { ...FIXES, plan: { ...FIXES.plan, steps: [7] } }],
  ['a fix with no size', { ...FIXES, items: [{ ...MIRROR, to: null }] }],
])('%s is left out with a note, and the rest opens', (_, fixes) => {
  const { search, scopes, notes } = reportOf(saved({ fixes }))
  expect([search, scopes.length > 1]).toEqual([null, true])
  expect(notes.join()).toMatch(/fixes/)
})

test('traffic can be a budget, which fails if it was not counted', () => {
  const diff = (file, budget) => folder.run(['diff', file, file, '--budget', budget])
  const file = saved({ traffic: TRAFFIC })
  expect(diff(file, 'frame>canvas:storedBytes=2KB').status).toBe(0)
  expect(diff(file, 'frame:shadedPixels=4999')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('frame has 5,000 of 4,999 shaded pixels'),
  })
  expect(diff(saved({}), 'frame:shadedPixels=4999')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('head has no shadedPixels'),
  })
})

test('a fix and a row lead with where the thing was made', () => {
  const at = (file, line) => [{ file, line, column: 1, function: null }]
  const file = folder.readJson(saved({}))
  const { scene } = file.profiles[0].webglProfiler
  const made = { madeAt: at('src/level.js', 12), loadedFrom: 'car.glb > Wheel' }
  for (const place of scene.places) Object.assign(place, made)
  const { path } = scene.places.at(-1)
  const items = [
    { ...SHADOWS, path, picture: SAME },
    { kind: 'samples', path, isCanvas: true, picture: SAME },
  ]
  scene.contextAt = at('src/renderer.js', 3)
  file.profiles[0].webglProfiler.fixes = { frames: 30, notes: [], items }
  const name = folder.write('made.json', file)
  const lineOf = (kind) => reportOf(name).findings.find((each) => each.kind === kind).stack[0].file
  expect(['unchanged-pass', 'antialiasing'].map(lineOf)).toEqual([
    'src/level.js',
    'src/renderer.js',
  ])
  expect(textOf(name)).toMatch(/Slowest by.*loaded at src\/level.js:12; from car.glb > Wheel/)
  expect(textOf(name)).not.toContain('drawn at')
})
