// Memory goes to the right name and the right file, for as long as the GPU holds it.
import { ROOT } from '../support/cli.js'
import { buildEnginePages, ENGINE_FOLDER } from '../support/engine-pages.mjs'
import { usePageRecorder } from '../support/page-recorder.js'

const folder = usePageRecorder()

test.each([
  ['three', 'aoMap of chair'],
  ['node', 'aoMap of chair'],
  ['webgpu', 'aoMap of chair'],
  ['pixi', 'gloss'],
])('textures that share an image keep their names (%s)', async (kind, third) => {
  buildEnginePages(ROOT, ['shared-image'])
  const page = `${ROOT}/${ENGINE_FOLDER}/shared-image.html?${kind}`
  const { resources } = (await folder.record(page, { frames: 3 })).report.memory
  expect(resources.map(({ name, count }) => [name, count])).toEqual(
    expect.arrayContaining(['wood', 'grain', third].map((name) => [name, 1])),
  )
})

test('a leak and an upload are in their own file, beside one with the same lines', async () => {
  const layer = (name, when) =>
    folder.write(
      `${name}.js`,
      `layers.push((frame) => { if (${when}) return
        gl.bindTexture(gl.TEXTURE_2D, kept[kept.push(gl.createTexture()) - 1])
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 256, 256, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels) })`,
    )
  // Too seldom for a leak, and yet in a kept frame if one of them is dropped.
  const head = [layer('seldom', '![8, 14, 20].includes(frame)'), layer('always', 'frame < 8')]
    .map((file) => `<script src="${file}"></script>`)
    .join('')
  const page = folder.page(
    `const { gl, draw } = createWorkload('webgl2', 4), kept = [], pixels = new Uint8Array(2 ** 18)
    inFrames(Infinity, (frame) => { for (const layer of layers) layer(frame); draw() })`,
    { head: `<script>const layers = []</script>${head}` },
  )
  const { report } = await folder.record(page, { frames: 24 })
  const leaks = report.findings.filter(({ kind }) => kind === 'leak')
  expect(leaks.map(({ stack }) => stack[0].file)).toEqual(['always.js'])
  const { causes } = folder.readJson('out.json').profiles[0].webglProfiler
  const uploads = Object.values(causes).filter(({ kind }) => kind === 'upload')
  expect(uploads.map(({ stack }) => stack[0]?.file)).toEqual(
    expect.arrayContaining(['seldom.js', 'always.js']),
  )
})
