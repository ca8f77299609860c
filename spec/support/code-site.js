// A site whose files and headers a test sets, and a small app to build in different ways.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { lookup } from 'mime-types'

export const GL_SETUP = `const canvas = new OffscreenCanvas(4, 4)
const gl = canvas.getContext('webgl2')
function link(fragment) {
  const program = gl.createProgram()
  const vertex = 'void main() { gl_Position = vec4(0); }'
  for (const [type, text] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
    const shader = gl.createShader(type)
    gl.shaderSource(shader, text)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  return program
}
`
export const FRAGMENT = 'void main() { gl_FragColor = vec4(0.25); }'

/** `fragment` is an expression. */
export const appWith = (fragment = `'${FRAGMENT}'`) => `${GL_SETUP}
const program = link(${fragment})
class Water {
  draw() {
    gl.useProgram(program)
    gl.drawArrays(gl.TRIANGLES, 0, 3)
  }
}
const water = new Water()
function drawOcean() {
  water.draw()
}
function tick() {
  drawOcean()
  requestAnimationFrame(tick)
}
requestAnimationFrame(tick)
`

export function lineIn(text, part) {
  expect(text).toContain(part)
  return text.slice(0, text.indexOf(part)).split('\n').length
}

/** The stack of the app's draw, where `text` is the file that holds the app. */
export function appStack(file, text) {
  return [
    ['Water.draw', 'gl.drawArrays'],
    ['drawOcean', 'water.draw()'],
    ['tick', '  drawOcean()'],
  ].map(([name, part]) => ({ file, line: lineIn(text, part), function: name }))
}

/** A file is its body, `{ body, headers }`, or a function of the request and the response. */
export function useSite() {
  const site = { files: {}, origin: '' }
  const server = createServer((request, response) => {
    const path = new URL(request.url, site.origin).pathname.slice(1) || 'index.html'
    const file = site.files[path]
    if (typeof file === 'function') return file(request, response)
    const headers = { 'content-type': lookup(path) || 'text/plain', 'cache-control': 'no-store' }
    response.writeHead(file === undefined ? 404 : 200, { ...headers, ...file?.headers })
    response.end(file?.body ?? file)
  })
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening')
    site.origin = `http://127.0.0.1:${server.address().port}`
  })
  afterAll(() => {
    server.closeAllConnections()
    server.close()
  })
  return site
}
