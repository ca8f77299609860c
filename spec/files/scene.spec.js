import { readFileSync } from 'node:fs'
import { merge } from '../../lib/files/speedscope/merge.js'
import { restackFile } from '../../lib/files/speedscope/restack-file.js'
import { INFO_LOSS_NOTE } from '../../lib/files/speedscope/saved-scope-info.js'
import { selectFrames } from '../../lib/files/speedscope/select-frames.js'
import { validate } from '../../lib/files/speedscope/validate.js'
import { formatReport } from '../../lib/index.js'
import { keyOf } from '../support/rig.js'
import { recordRun } from '../support/runs.js'
import {
  codeLine,
  normalized,
  reportsOf,
  shaderOf,
  stackOf,
  withPlaces,
} from '../support/scenes.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
const CANVAS = { width: 640, height: 480, pixelRatio: 2 }
const TARGET = { width: 64, height: 32, formats: ['RGBA16F'], samples: 4 }
const merged = (files, concat) =>
  merge(
    files.map((file, index) => ({ label: `${index}`, file: normalized(file) })),
    { concat, warn: (message) => expect(message).toBeUndefined() },
  )

async function saved() {
  const times = { shadows: 0, 'shadows>rock': 1, main: 0, 'main>rock': 2, 'main>sky': 1 }
  return withPlaces(
    await recordRun(sim.page, times, { frames: 3 }),
    {
      'shadows>rock': { stack: stackOf('shadows.js:4', 'main.js:9'), shaders: [0] },
      'main>rock': {
        stack: stackOf('rock.js:7:11'),
        shaders: [1],
        target: TARGET,
        materials: ['a'],
      },
    },
    { canvas: CANVAS, shaders: [shaderOf('depth'), shaderOf('lit', 'rock.glsl:1')] },
  )
}

test('a scene is saved once, and gives each scope its place', async () => {
  const file = await saved()
  expect(validate(file, 'a.json')).toEqual([])
  expect([0, 1].map((track) => 'scene' in keyOf(file, track))).toEqual([true, false])
  const [report, ...others] = reportsOf(file)
  expect([report.tracks, report.canvas, report.notes, others]).toEqual(['both', CANVAS, [], []])
  expect(report.scopes.slice(4)).toMatchObject([
    {
      stack: stackOf('rock.js:7:11'),
      shaderAt: codeLine('rock.glsl:1'),
      target: TARGET,
      materials: ['a'],
    },
    { stack: null, shaderAt: null, target: null, materials: null },
  ])
})

test('a name has a speedscope frame for each line that draws it', async () => {
  expect((await saved()).shared.frames).toEqual([
    { name: 'frame' },
    { name: 'shadows' },
    { name: 'rock', file: 'shadows.js', line: 4, col: 3 },
    { name: 'main' },
    { name: 'rock', file: 'rock.js', line: 7, col: 11 },
    { name: 'sky' },
  ])
})

test('it survives a merge and a choice of frames', async () => {
  const file = await saved()
  const { scene } = keyOf(file)
  const both = merged([file, file])
  expect([keyOf(both, 0).scene, keyOf(both, 2).scene]).toEqual([scene, scene])
  expect(reportsOf(both).map(({ tracks }) => tracks)).toEqual(['both', 'both'])
  for (const selection of [{ range: [1, 1] }, { slowest: 1 }]) {
    expect(keyOf(selectFrames(normalized(file), selection)).scene).toEqual(scene)
  }
})

test('--concat keeps each place with its own shader, and each shader once', async () => {
  const other = withPlaces(
    await recordRun(sim.page, { fog: 1, dust: 1 }, { frames: 3 }),
    { fog: { shaders: [0] }, dust: { shaders: [1] } },
    { canvas: { ...CANVAS, width: 1 }, shaders: [shaderOf('fog'), shaderOf('depth')] },
  )
  const joined = merged([await recordRun(sim.page, { old: 1 }), await saved(), other], true)
  const { places, shaders, canvas } = keyOf(joined).scene
  expect(places.map(({ shaders: [index] }) => shaders[index].stages[0].source)).toEqual([
    'depth',
    'lit',
    'fog',
    'depth',
  ])
  expect([shaders.length, canvas, keyOf(joined, 1).scene]).toEqual([3, null, undefined])
  expect(reportsOf(joined)).toMatchObject([{ tracks: 'both', frames: 18 }])
})

test("a released WebGPU profile is redrawn without another recording's lines", async () => {
  const old = JSON.parse(readFileSync(`${__dirname}/../fixtures/v1-timestamp.speedscope.json`))
  const { name } = old.shared.frames[1]
  const located = withPlaces(await recordRun(sim.page, { [name]: 1 }), {
    [name]: { stack: stackOf('other.js:1') },
  })
  const { profiles, shared } = restackFile(merged([old, located]))
  const filesOf = ({ events }) => new Set(events.map(({ frame }) => shared.frames[frame].file))
  expect(filesOf(profiles[0])).toEqual(new Set([undefined]))
  expect(filesOf(profiles[2])).toContain('other.js')
})

test.each([
  ['the scene', (key) => (key.scene = 'x'), { stack: null, target: null }],
  ['the places', ({ scene }) => (scene.places = {}), { stack: null }],
  ['a path', ({ scene }) => (scene.places[1].path = [1]), { stack: null }],
  ['the canvas', ({ scene }) => (scene.canvas.width = '9'), { target: TARGET }],
  ['a stack', ({ scene }) => scene.places[1].stack.unshift(null), { stack: null, target: TARGET }],
  [
    'a file name',
    ({ scene }) => (scene.places[1].stack[0].file = 'x'.repeat(2001)),
    { stack: null },
  ],
  ['a shader index', ({ scene }) => (scene.places[1].shaders = [2]), { shaderAt: null }],
  ['another shader', ({ scene }) => (scene.shaders[0] = 7), { shaderAt: codeLine('rock.glsl:1') }],
  ["a shader's line", ({ scene }) => (scene.shaders[1].writtenAt.line = -1), { shaderAt: null }],
  ['a target', ({ scene }) => delete scene.places[1].target.formats, { target: null }],
  ['the materials', ({ scene }) => (scene.places[1].materials = [{}]), { materials: null }],
])('damage to %s loses only that, and says so', async (_, damage, expected) => {
  const file = await saved()
  damage(keyOf(file))
  const [report] = reportsOf(normalized(file))
  expect(report.scopes[4]).toMatchObject({ ...expected, gpuMs: { median: 2 } })
  expect(report.notes).toEqual([INFO_LOSS_NOTE])
  expect(formatReport(report)).toContain(INFO_LOSS_NOTE)
})

test('a scene over the limits is cut to them', async () => {
  const file = await saved()
  const { scene } = keyOf(file)
  const [place] = scene.places
  Object.assign(place, { stack: Array(9).fill(place.stack[0]), materials: Array(51).fill('m') })
  scene.places = [place, ...Array(4000).fill({ path: ['a'], stack: [] })]
  scene.shaders = Array(21).fill(shaderOf('x'.repeat(200_001)))
  const { places, shaders } = keyOf(normalized(file)).scene
  expect([places.length, places[0].stack.length, places[0].materials.length]).toEqual([4000, 8, 50])
  expect(shaders.map(({ stages, isCut }) => [stages[0].source.length, isCut])).toEqual([
    ...Array(20).fill([200_000, true]),
    [0, true],
  ])
})
