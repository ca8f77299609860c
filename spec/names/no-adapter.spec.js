// Libraries that have no adapter, on pages where nothing is named.
import { lineOf, useLibraryCaptures } from '../support/libraries.js'

const recordLibrary = useLibraryCaptures()

async function recordTop(name) {
  const { top, scene } = await recordLibrary(name, { frames: 3 })
  const place = scene.places.find(({ path }) => String(path) === String(top.path))
  const { writtenAt } = scene.shaders[place.shaders[0]]
  return { name: top.path.at(-1), stack: place.stack, writtenAt, scene }
}

const at = (file, text) => ({ file: `spec/libraries/${file}`, line: lineOf(file, text) })

test('regl: the line that calls the command', async () => {
  const { name, stack, writtenAt } = await recordTop('regl')
  expect(name).toContain('coverage')
  expect(stack).toMatchObject([at('regl.js', 'drawClouds()')])
  expect(writtenAt.line).toBe(lineOf('regl.js', 'uniform float time, coverage') - 2)
})

test('OGL, where every draw has one stack: the line of the shader', async () => {
  const { name, stack, writtenAt } = await recordTop('ogl')
  expect(name).toContain('uVeins')
  expect(stack).toMatchObject([{ ...at('ogl.js', 'renderer.render'), function: 'update' }])
  expect(writtenAt).toMatchObject(at('ogl.js', 'const marble'))
})

test("twgl.js: the function behind a shared helper, and the shader's own file", async () => {
  const { name, stack, writtenAt } = await recordTop('twgl')
  expect(name).toBe('softenImage (u_image, u_radius)')
  expect(stack.map((frame) => frame.function)).toEqual(['Pass.draw', 'softenImage', 'render'])
  expect(writtenAt).toMatchObject(at('twgl-blur.glsl', 'void main'))
})

test("p5: the sketch's function, and no line for p5's own shaders", async () => {
  const { name, stack, writtenAt, scene } = await recordTop('p5')
  expect(name).toBe('drawBackdrop (zoom)')
  expect(stack[0]).toMatchObject(at('p5.js', 'p.plane'))
  expect(writtenAt).toMatchObject(at('p5.js', 'const frag'))
  expect(scene.shaders.filter((shader) => !shader.writtenAt)).toHaveLength(2)
})

test('sigma: the edges, and the line that first has them drawn', async () => {
  const { name, stack, writtenAt } = await recordTop('sigma')
  expect(name).toMatch(/edge/i)
  expect(stack[0]).toMatchObject(at('sigma.js', 'new Sigma'))
  expect(writtenAt).toBeUndefined()
})
