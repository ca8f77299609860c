import { drain, frameWith, isPlanting, longStatements, timed } from './plant.js'

const canvas = Object.assign(document.querySelector('canvas'), { width: 96, height: 96 })
const gl = canvas.getContext('webgl2')

function link(name, body) {
  const program = gl.createProgram()
  for (const [type, text] of [
    [
      gl.VERTEX_SHADER,
      'void main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID >> 1, 0, .25) - vec4(.25, .25, 0, 0); }',
    ],
    [
      gl.FRAGMENT_SHADER,
      `uniform int steps; out vec4 color; void main() { float x = gl_FragCoord.x; ${body} color = vec4(x); }`,
    ],
  ]) {
    const shader = gl.createShader(type)
    gl.shaderSource(
      shader,
      `#version 300 es\n#define SHADER_NAME ${name}\nprecision highp float;\n${text}`,
    )
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program) // compile
  return program
}

const sea = link('Sea', 'for (int i = 0; i < steps; i++) x = sin(x);')
const steps = gl.getUniformLocation(sea, 'steps')
function drawSea(count = 1) {
  gl.useProgram(sea)
  gl.uniform1i(steps, count)
  gl.drawArrays(gl.TRIANGLES, 0, 3) // gpu-spike
}

const pixels = new Uint8Array(
  isPlanting('upload') || isPlanting('blocking-call') ? 4096 * 8192 * 4 : 0,
)
const texture = Object.assign(gl.createTexture(), { __SPECTOR_Metadata: { name: 'terrain' } })
const framebuffer = gl.createFramebuffer()
gl.bindTexture(gl.TEXTURE_2D, texture)
if (isPlanting('blocking-call')) {
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, 4096, 8192)
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer)
  gl.framebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
}

const drawFrame = frameWith(
  {
    compile: () =>
      timed(() => {
        gl.useProgram(link('BossArmor', `if (x < 0.) { ${longStatements(800)} }`))
        gl.drawArrays(gl.TRIANGLES, 0, 3)
        drain(gl)
      }),
    upload: () =>
      timed(() => {
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4096, 8192, 0, gl.RGBA, gl.UNSIGNED_BYTE, pixels) // upload
      }),
    'blocking-call': () =>
      timed(() => {
        gl.readPixels(0, 0, 4096, 8192, gl.RGBA, gl.UNSIGNED_BYTE, pixels) // blocking-call
      }),
    resize: () =>
      timed(() => {
        for (const size of [4096, 96]) canvas.width = canvas.height = size // resize
      }),
    'gpu-spike': () => (drawSea(6000), true),
  },
  drawSea,
)
requestAnimationFrame(function tick() {
  drawFrame()
  requestAnimationFrame(tick)
})
