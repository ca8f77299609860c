// A page behind a share link, whose every address and name is signed.
import { readFileSync } from 'node:fs'
import { ROOT } from '../support/cli.js'
import { pathsOf, useRecorder } from '../support/record.js'

const folder = useRecorder()
const SHARE = 'share/hush7ZxK2mVb9TfW4hLp8RcY3'

const SCENE = `
const canvas = document.body.appendChild(document.createElement('canvas'))
const gl = canvas.getContext('webgl2')
const programs = [1, 2].map((id) => {
  const program = gl.createProgram()
  for (const [type, body] of [[gl.VERTEX_SHADER, 'gl_PointSize = 9.'], [gl.FRAGMENT_SHADER, 'gl_FragColor = vec4(1)']]) {
    const shader = gl.createShader(type)
    gl.shaderSource(shader, '#define SHADER_NAME sea.frag?id=' + id + '&sig=hush\\nvoid main() { ' + body + '; }')
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  return program
})
function draw() {
  for (const program of programs) gl.useProgram(program), gl.drawArrays(gl.POINTS, 0, 1)
}
function addTexture() {
  const texture = Object.assign(gl.createTexture(), { __SPECTOR_Metadata: { name: new URL('a.png?sig=hush', location).href } })
  gl.bindTexture(gl.TEXTURE_2D, texture)
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 64, 64)
  return texture
}`

test('no secret is saved or printed, by record or by the page itself', async () => {
  folder.write('library.js', readFileSync(`${ROOT}/dist/webgl-profiler.js`))
  folder.write(`${SHARE}/scene.js`, SCENE)
  const page = (script) => `<!doctype html><body><script src="scene.js?t=hush"></script>${script}`
  const loop =
    'window.kept = addTexture(); (function tick() { draw(); requestAnimationFrame(tick) })()'
  folder.write(`${SHARE}/inner.html`, page(`<script>${loop}</script>`))
  folder.write(
    `${SHARE}/index.html`,
    page(`<script src="../../library.js"></script><iframe src="inner.html#hush"></iframe><script>
      const profiler = new WebGLProfiler(gl, { timer: 'sync' })
      WebGLProfiler.instrument(profiler)
      profiler.start()
      ${loop}
      setTimeout(() => { throw new Error('no ' + location) })</script>`),
  )
  folder.write(
    'export.mjs',
    `import { writeFileSync } from 'node:fs'
    export default async (page) => writeFileSync('own.json', await page.evaluate(async () => {
      for (let frame = 0; frame < 12; frame++) await new Promise(requestAnimationFrame)
      return profiler.exportSpeedscopeProfile()
    }))`,
  )
  const options = ['--root', '.', '--script', 'export.mjs', '--html', 'out.html']
  const { stdout, stderr } = await folder.record(`${SHARE}/index.html?ticket=hush#hush`, ...options)
  expect(stderr).toContain('/share/…/index.html?ticket=…#…')
  for (const text of [
    stdout,
    stderr,
    ...['out.json', 'own.json'].map((name) => folder.read(name)),
  ]) {
    expect(text).not.toContain('hush')
  }
  const own = JSON.parse(folder.run(['report', 'own.json', '--json']).stdout).recordings
  expect(folder.read('own.json')).toContain('"name":"share/…/a.png"')
  for (const report of [...folder.reports(), ...own]) {
    expect(pathsOf(report).map((path) => path.split(' > ').at(-1))).toEqual(
      expect.arrayContaining(['sea.frag', 'sea.frag #2']),
    )
  }
})
