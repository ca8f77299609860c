import { cause, HEIGHT, isShown, noise, scatteredSamples, waves, WIDTH } from './plant.js'

const canvas = document.querySelector('canvas')
Object.assign(canvas, { width: WIDTH * devicePixelRatio, height: HEIGHT * devicePixelRatio })
canvas.style.width = `${WIDTH}px`
const gl = canvas.getContext('webgl', { antialias: location.search.includes('smooth') })

function createDraw(name, corners, body) {
  const program = gl.createProgram()
  for (const [type, text] of [
    [gl.VERTEX_SHADER, 'attribute vec2 at; void main() { gl_Position = vec4(uv = at, 0, 1); }'],
    [
      gl.FRAGMENT_SHADER,
      `uniform sampler2D map; void main() { ${body} gl_FragColor = vec4(tint, .1); }`,
    ],
  ]) {
    const shader = gl.createShader(type)
    const head = `#define SHADER_NAME ${name}\nprecision highp float; varying vec2 uv;\n`
    gl.shaderSource(shader, head + text)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  const buffer = gl.createBuffer()
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer)
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(corners), gl.STATIC_DRAW)
  return () => {
    gl.useProgram(program)
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer)
    gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
    gl.drawArrays(gl.TRIANGLES, 0, corners.length / 2)
  }
}

const SCREEN = [-1, -1, 3, -1, -1, 3]
const FLAT = 'vec3 tint = vec3(uv, 1);'
const speck = (_, index) => {
  const [x, y] = [(index % 400) / 800, Math.floor(index / 400) / 800]
  return [x, y, x + 0.002, y, x, y + 0.002]
}
const PLANTS = {
  geometry: () => [Array.from({ length: 100_000 }, speck).flat(), FLAT],
  overdraw: () => [Array(40).fill(SCREEN).flat(), FLAT],
  shader: () => [SCREEN, waves('uv')],
  textures: () => [SCREEN, scatteredSamples('texture2D(map', 'uv')],
}
const drawSky = createDraw('Sky', SCREEN, FLAT)
const drawPlanted = createDraw('Planted', ...PLANTS[cause]())

gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4096, 4096, 0, gl.RGBA, gl.UNSIGNED_BYTE, noise(4096))
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
gl.enableVertexAttribArray(0)
gl.enable(gl.BLEND)
gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)

window.gl = gl
requestAnimationFrame(function frame() {
  gl.clear(gl.COLOR_BUFFER_BIT)
  drawSky()
  if (isShown) drawPlanted()
  requestAnimationFrame(frame)
})
