import { MAP, PLANTS } from './plants.mjs'

const query = new URLSearchParams(location.search)
const isVersion3 = query.get('language') !== 'glsl1'
const isForVertices = query.get('stage') === 'vertex'
const gl = document
  .querySelector('canvas')
  .getContext(isVersion3 ? 'webgl2' : 'webgl', { antialias: false })
gl.getExtension('OES_standard_derivatives')

const head = (stage) =>
  isVersion3
    ? `#version 300 es
      #define attribute in
      #define varying ${stage === 'vertex' ? 'out' : 'in'}
      #define texture2D texture
      ${stage === 'vertex' ? '' : 'out highp vec4 result;\n#define gl_FragColor result'}`
    : `#ifdef GL_OES_standard_derivatives
      #extension GL_OES_standard_derivatives : enable
      #endif`
const planted = `uniform float one; uniform sampler2D map;\n${PLANTS[query.get('plant')].glsl}\n`
const sources = {
  vertex: `attribute vec2 corner; ${isForVertices ? planted : ''}
    void main() { gl_PointSize = 1.; gl_Position = vec4(corner, 0, 1); passed = ${isForVertices ? 'shade(corner)' : 'vec3(corner, 0)'}; }`,
  fragment: `${isForVertices ? '' : planted}
    void main() { gl_FragColor = vec4(${isForVertices ? 'passed' : 'shade(passed.xy)'}, 1); }`,
}
const program = gl.createProgram()
for (const [stage, source] of Object.entries(sources)) {
  const shader = gl.createShader(stage === 'vertex' ? gl.VERTEX_SHADER : gl.FRAGMENT_SHADER)
  gl.shaderSource(
    shader,
    `${head(stage)}\n#define SHADER_NAME Planted\nprecision highp float; varying vec3 passed;\n${source}`,
  )
  gl.compileShader(shader)
  if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
    throw new Error(gl.getShaderInfoLog(shader))
  gl.attachShader(program, shader)
}
gl.linkProgram(program)
gl.useProgram(program)
gl.uniform1f(gl.getUniformLocation(program, 'one'), 1)
gl.uniform1i(gl.getUniformLocation(program, 'shadowSteps'), 6)

// Small triangles all over, for the vertex stage.
const speck = (_, at) => {
  const [x, y] = [(at % 80) / 40 - 1, Math.floor(at / 80) / 30 - 1]
  return [x, y, x + 0.02, y, x, y + 0.03]
}
const corners = isForVertices ? Array.from({ length: 4800 }, speck).flat() : [-1, -1, 3, -1, -1, 3]
gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(corners), gl.STATIC_DRAW)
gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
gl.enableVertexAttribArray(0)
gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
gl.texImage2D(
  gl.TEXTURE_2D,
  0,
  gl.RGBA,
  MAP.side,
  MAP.side,
  0,
  gl.RGBA,
  gl.UNSIGNED_BYTE,
  MAP.texels,
)
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)

export function draw() {
  gl.clear(gl.COLOR_BUFFER_BIT)
  gl.drawArrays(gl.TRIANGLES, 0, corners.length / 2)
}
