import { merge } from '../../lib/files/speedscope/merge.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { redact } from '../../lib/files/speedscope/redact.js'
import { PICTURE_LOSS_NOTE } from '../../lib/files/speedscope/saved-pictures.js'
import { selectFrames } from '../../lib/files/speedscope/select-frames.js'
import { writeSpeedscope } from '../../lib/files/speedscope/write.js'
import { runToEnd } from '../../lib/model/job.js'
import { MAX_PICTURE_CHARACTERS } from '../../lib/model/pictures.js'
import { useFolder } from '../support/cli.js'
import { keyOf } from '../support/rig.js'
import { recordRun } from '../support/runs.js'
import { codeLine, normalized, reportsOf, shaderOf, withPlaces } from '../support/scenes.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()
const folder = useFolder()

const imageOf = (text) => ({
  type: 'image/webp',
  base64: btoa(`RIFF....WEBP${text}`),
  width: 4,
  height: 3,
})
const PICTURES = {
  page: imageOf('the page'),
  scopes: [
    { path: ['frame', 'main'], kind: 'pass', image: imageOf('a pass'), caption: 'depth' },
    { path: ['frame', 'main', 'rock'], kind: 'pixels', image: imageOf('a rock') },
  ],
  notes: ['No picture of "sky".'],
}
const SECRET = 'secretSauce'
const PRIVATE = new RegExp(`${SECRET}|UklGR`)

async function saved() {
  const file = withPlaces(
    await recordRun(sim.page, { main: 0, 'main>rock': 2, 'main>sky': 1 }, { frames: 3 }),
    { 'main>rock': { shaders: [0] } },
    { shaders: [shaderOf(`void ${SECRET}() {}`, 'rock.glsl:1')] },
  )
  const [recording] = readRecordings(normalized(file))
  const compile = { kind: 'compile', subject: 'rock', stack: [] }
  Object.assign(recording.facts, {
    pictures: PICTURES,
    causes: {
      variant: { ...compile, differences: [{ name: SECRET, from: null, to: SECRET }] },
      twin: { ...compile, differences: [] },
    },
    why: {
      frameMs: 3,
      cpuMs: 1,
      isCpuBound: false,
      scopes: [],
      notes: [`For "rock", a run was discarded, as the altered shader didn't compile (${SECRET}).`],
    },
  })
  return JSON.parse(runToEnd(writeSpeedscope([recording])).join(''))
}

test('pictures are saved once, and survive a merge and a choice of frames', async () => {
  const file = await saved()
  expect([0, 1].map((track) => keyOf(file, track).pictures)).toEqual([PICTURES, undefined])
  const bare = await recordRun(sim.page, { main: 1 }, { frames: 3 })
  const merged = (concat) =>
    merge(
      [bare, file, bare].map((each) => ({ label: 'a', file: normalized(each) })),
      { concat, warn() {} },
    )
  expect(keyOf(merged(false), 2).pictures).toEqual(PICTURES)
  expect(keyOf(merged(true)).pictures).toEqual(PICTURES)
  expect(keyOf(selectFrames(normalized(file), { slowest: 1 })).pictures).toEqual(PICTURES)
  expect(reportsOf(file)[0].notes).not.toContain(PICTURE_LOSS_NOTE)
})

test.each([
  ['a type that can hold script', { type: 'image/svg+xml' }],
  ['bytes of another type', { type: 'image/png' }],
  ['markup after its base64', { base64: `${imageOf('').base64}"><b` }],
  ['base64 that is cut short', { base64: imageOf('abc').base64.slice(0, -1) }],
  ['no width', { width: 0 }],
  ['a height in words', { height: '3' }],
  ['a vast height', { height: 1e6 }],
  ['no room', imageOf('x'.repeat((MAX_PICTURE_CHARACTERS * 3) / 4 - 12))],
])('a picture with %s is left out, and the others are read', async (_, damage) => {
  const file = await saved()
  Object.assign(keyOf(file).pictures.scopes[0].image, damage)
  const { pictures, notes } = keyOf(normalized(file))
  expect(pictures).toEqual({ ...PICTURES, scopes: PICTURES.scopes.slice(1) })
  expect(notes).toContain(PICTURE_LOSS_NOTE)
})

test.each([[7], [{ page: 'x' }], [{ scopes: {} }], [{ scopes: [null] }], [{ notes: [1] }]])(
  'pictures that are %j cost the report nothing but a note',
  async (pictures) => {
    const file = await saved()
    keyOf(file).pictures = pictures
    const [report] = reportsOf(file)
    expect([report.frames, report.notes]).toEqual([3, expect.arrayContaining([PICTURE_LOSS_NOTE])])
  },
)

test('redacting leaves no picture or shader text, and all else', async () => {
  const file = normalized(await saved())
  const before = JSON.stringify(file)
  const redacted = redact(file)
  expect(before).toMatch(PRIVATE)
  expect(JSON.stringify(redacted)).not.toMatch(PRIVATE)
  expect(JSON.stringify(file)).toBe(before)
  expect(keyOf(redacted).causes.twin.differences).toEqual([])
  const [[whole], [report]] = [file, redacted].map((each) => reportsOf(each))
  expect([report.scopes, report.notes]).toEqual([whole.scopes, whole.notes])
  expect(report.scopes[2].shaderAt).toEqual(codeLine('rock.glsl:1'))
})

test('the command line keeps pictures, never prints them, and redacts on request', async () => {
  folder.write('a.json', await saved())
  const stdoutOf = (...args) => {
    const { status, stdout } = folder.run(args)
    expect([args, status]).toEqual([args, 0])
    return stdout
  }
  for (const command of ['convert', 'merge']) {
    expect(keyOf(JSON.parse(stdoutOf(command, 'a.json', '-o', '-'))).pictures).toEqual(PICTURES)
    stdoutOf(command, 'a.json', '--redact', '-o', 'b.json')
    expect(folder.read('b.json')).not.toMatch(PRIVATE)
  }
  expect(stdoutOf('report', 'a.json', '--json') + stdoutOf('report', 'a.json')).not.toMatch(/UklGR/)
  expect(stdoutOf('report', 'b.json', '--scope', 'rock')).toMatch(
    /rock.glsl:1[^]*doesn't have this shader's source/,
  )
  const pair = (head) => JSON.parse(stdoutOf('diff', 'a.json', head, '--json'))
  const pathsOf = (diff) => JSON.stringify(diff).match(/"path":\[.*?\]|editedFrom":\[/g)
  expect(pathsOf(pair('b.json'))).toEqual(pathsOf(pair('a.json')))
})
