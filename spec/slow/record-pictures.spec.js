// What the command line saves of pictures, and what it does when there can be none.
import { LOOP, useRecorder } from '../support/record.js'

const folder = useRecorder()
const keysOf = () =>
  folder
    .readJson('out.json')
    .profiles.map(({ webglProfiler }) => webglProfiler)
    .filter(({ track }) => track === 'gpu')
/** From the workload's shader. */
const SOURCE = 'gl_FragCoord'

test('the last run has pictures, from frames that are not counted', async () => {
  const { status, stdout } = await folder.record(folder.page(LOOP), '--frames', '3', '--runs', '2')
  const [first, last] = keysOf()
  expect([status, first.pictures, last.pictures.notes]).toEqual([0, undefined, []])
  expect(last.pictures.page).toMatchObject({ type: 'image/webp', width: 960, height: 540 })
  expect(last.pictures.scopes.map(({ kind, path }) => `${kind} ${path.length}`).sort()).toEqual([
    'pass 2',
    'pixels 3',
  ])
  expect(last.roots).toHaveLength(3)
  expect(last.memory.bytes).toBe(first.memory.bytes)
  expect(stdout).not.toContain(last.pictures.page.base64.slice(0, 8))
  expect(folder.read('out.json')).toContain(SOURCE)
})

test('--redact saves neither pictures nor shader source', async () => {
  const { status } = await folder.record(folder.page(LOOP), '--frames', '3', '--redact')
  expect([status, keysOf()[0].roots.length]).toEqual([0, 3])
  expect(folder.read('out.json')).not.toMatch(new RegExp(`${SOURCE}|base64`))
})

test('a page that draws once keeps its own picture, and a note', async () => {
  const { status } = await folder.record(folder.page('createWorkload("webgl2", 32)'))
  const [{ pictures }] = keysOf()
  expect([status, pictures.page.width, pictures.scopes]).toEqual([0, 960, []])
  expect(pictures.notes).toEqual([expect.stringContaining('drew nothing after the recording')])
})

test('a page that draws on demand is woken by a resize, whose frames are not counted', async () => {
  const script = `const { draw } = createWorkload("webgl2", 32)
    onresize = () => requestAnimationFrame(() => draw(7))
    inFrames(20, () => draw())`
  await folder.record(folder.page(script))
  const [{ pictures }] = keysOf()
  expect([pictures.page.width, pictures.notes]).toEqual([960, []])
  expect(pictures.scopes.map(({ kind }) => kind).sort()).toEqual(['pass', 'pixels'])
  expect(folder.reports()[0].scopes.find(({ path }) => path.join() === 'frame').draws).toBe(1)
})

test('a page that breaks the encoder is still recorded', async () => {
  const page = folder.page(`${LOOP}; OffscreenCanvas.prototype.convertToBlob = null`)
  const { status, stderr } = await folder.record(page, '--frames', '3')
  const [{ pictures, roots }] = keysOf()
  expect([status, roots.length, pictures.page.width, pictures.scopes]).toEqual([0, 3, 960, []])
  expect(pictures.notes).toEqual([expect.stringMatching(/^No picture of .*it failed/)])
  expect(stderr).not.toContain('convertToBlob')
})
