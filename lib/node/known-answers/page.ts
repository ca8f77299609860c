// A page whose costs are known by how it is made, on any GPU. Its query gives each scope's amount of work.

/** What each scope's amount counts. Heavy is Light, drawn so many times. */
export interface Amounts {
  waves: number
  heavyTimes: number
  layers: number
  triangles: number
  taps: number
}

export const KNOWN_PAGE = `<!doctype html>
<meta charset="utf-8"><link rel="icon" href="data:,">
<canvas width="256" height="256"></canvas>
<script>
const gl = document.querySelector('canvas').getContext('webgl2', { antialias: false })
const SCREEN = 'vec2(gl_VertexID / 2, gl_VertexID % 2) * 4. - 1.'
const SPECK = 'vec2(gl_VertexID / 3 % 500, gl_VertexID / 1500 % 500) / 500. + vec2(gl_VertexID % 3 / 2, gl_VertexID % 3 % 2) / 500.'
const WAVES = 'for (int turn = 0; turn < turns; turn++) tint = sin(tint.yzx * 3. + cos(tint * 5.));'
const TAPS = 'for (int turn = 1; turn <= turns; turn++) tint += texture(noise, uv * (7.3 + float(turn))).rgb / float(turns);'

function material(name, position, shading) {
  const program = gl.createProgram()
  const sources = [
    'out vec2 uv; void main() { gl_Position = vec4(uv = ' + position + ', 0, 1); }',
    'in vec2 uv; uniform int turns; uniform sampler2D noise; out vec4 colour; void main() { vec3 tint = vec3(uv, 1); ' + shading + ' colour = vec4(tint, .1); }',
  ]
  sources.forEach((source, index) => {
    const shader = gl.createShader([gl.VERTEX_SHADER, gl.FRAGMENT_SHADER][index])
    gl.shaderSource(shader, '#version 300 es\\n#define SHADER_NAME ' + name + '\\nprecision highp float; ' + source)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  })
  gl.linkProgram(program)
  return (turns, triangles, instances) => {
    gl.useProgram(program)
    gl.uniform1i(gl.getUniformLocation(program, 'turns'), turns)
    gl.drawArraysInstanced(gl.TRIANGLES, 0, triangles * 3, instances)
  }
}
const [light, heavy] = ['Light', 'Heavy'].map((name) => material(name, SCREEN, WAVES))
const [flat, specks, samples] = [material('Layers', SCREEN, ''), material('Triangles', SPECK, ''), material('Samples', SCREEN, TAPS)]
// The first draw may pay for the clear too, so it is not one of those whose ratio is known.
const DRAWS = {
  layers: (amount) => flat(0, 1, amount),
  triangles: (amount) => specks(0, amount, 1),
  taps: (amount) => samples(amount, 1, 1),
  waves: (amount) => light(amount, 1, 1),
}

const texels = new Uint32Array(4096 * 4096).map((_, at) => Math.imul(at, 2654435761))
gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 4096, 4096, 0, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(texels.buffer))
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
gl.enable(gl.BLEND)
gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA)

/** The amounts that take about so long each. */
function calibrate(wantedMs) {
  function timeMs(draw) {
    const startMs = performance.now()
    draw()
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
    return performance.now() - startMs
  }
  return Object.fromEntries(Object.entries(DRAWS).map(([name, draw]) => {
    for (let amount = 1; ; amount *= 2) {
      const ms = Math.min(...[1, 2, 3].map(() => timeMs(() => draw(amount))))
      if (ms > 20 || amount > 1e7) return [name, Math.ceil((amount * wantedMs) / ms)]
    }
  }))
}

const amounts = Object.fromEntries([...new URLSearchParams(location.search)].map(([name, text]) => [name, Number(text)]))
if (location.search) requestAnimationFrame(function frame() {
  gl.clear(gl.COLOR_BUFFER_BIT)
  for (const [name, draw] of Object.entries(DRAWS)) draw(amounts[name])
  heavy(amounts.waves, 1, amounts.heavyTimes)
  requestAnimationFrame(frame)
})
</script>
`
