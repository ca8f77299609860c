// Draws that an experiment could break, one kind for each query. `window.picture` is the last frame's.

const name = location.search.slice(1)
const canvas = Object.assign(document.querySelector('canvas'), { width: 16, height: 16 })
const gl = canvas.getContext(name.endsWith('1') ? 'webgl' : 'webgl2', { antialias: false })
const HEAD = `${name.endsWith('1') ? '' : '#version 300 es'}\n#define SHADER_NAME `
const FULL = 'layout(location = 0) in vec2 at; void main() { gl_Position = vec4(at, 0, 1); }'
const FULL_1 = 'attribute vec2 at; void main() { gl_Position = vec4(at, 0, 1); }'

function link(label, fragment, vertex = FULL, prepare = () => {}) {
  const program = gl.createProgram()
  for (const [type, text] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type)
    const [, extension = '', rest] = /^(#extension.*\n)?([^]*)/.exec(text)
    gl.shaderSource(shader, `${HEAD}${label}\n${extension}precision highp float;\n${rest}`)
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  prepare(program)
  gl.linkProgram(program)
  gl.useProgram(program)
  return program
}

function createTarget(count = 1, format = gl.RGBA8, point = gl.COLOR_ATTACHMENT0) {
  const framebuffer = gl.createFramebuffer()
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
  const textures = Array.from({ length: count }, (_, index) => {
    const texture = gl.createTexture()
    gl.bindTexture(gl.TEXTURE_2D, texture)
    gl.texStorage2D(gl.TEXTURE_2D, 1, format, 64, 64)
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
    gl.framebufferTexture2D(gl.FRAMEBUFFER, point + index, gl.TEXTURE_2D, texture, 0)
    return texture
  })
  return { framebuffer, texture: textures.at(-1) }
}

function cover(program, target = null, source = undefined) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, target?.framebuffer ?? null)
  gl.viewport(0, 0, target ? 64 : 16, target ? 64 : 16)
  if (source !== undefined) gl.bindTexture(gl.TEXTURE_2D, source?.texture ?? null)
  gl.useProgram(program)
  gl.drawArrays(gl.TRIANGLES, 0, 3)
}

const COPY = `uniform sampler2D map; out vec4 color;
  void main() { color = texelFetch(map, ivec2(gl_FragCoord), 0); }`

/** Draws the subject to a target, and shows that. */
function through(target, subject) {
  const show = link('Show', COPY)
  return () => {
    cover(subject, target, null)
    cover(show, null, target)
  }
}

const CASES = {
  samplers() {
    const kinds = [
      ...['', 'i', 'u'].flatMap((texels) =>
        ['2D', '3D', 'Cube', '2DArray'].map((shape) => ({ texels, shape, suffix: '' })),
      ),
      ...['2D', 'Cube', '2DArray'].map((shape) => ({ texels: '', shape, suffix: 'Shadow' })),
    ]
    const declared = kinds.map(
      ({ texels, shape, suffix }, unit) =>
        `uniform highp ${texels}sampler${shape}${suffix} s${unit};`,
    )
    const sampled = kinds.map(({ shape, suffix }, unit) => {
      const size = (shape === '2D' ? 2 : 3) + (suffix ? 1 : 0)
      return `vec4(texture(s${unit}, vec${size}(.5)))`
    })
    const program = link(
      'Subject',
      `${declared.join('')} out vec4 color; void main() { color = (${sampled.join('+')}) / 20.; }`,
    )
    kinds.forEach(({ texels, shape, suffix }, unit) => {
      const target = gl[`TEXTURE_${{ Cube: 'CUBE_MAP', '2DArray': '2D_ARRAY' }[shape] ?? shape}`]
      const format = suffix ? gl.DEPTH_COMPONENT16 : gl[`RGBA8${{ i: 'I', u: 'UI' }[texels] ?? ''}`]
      gl.activeTexture(gl.TEXTURE0 + unit)
      gl.bindTexture(target, gl.createTexture())
      if (/3D|Array/.test(shape)) gl.texStorage3D(target, 1, format, 64, 64, 2)
      else gl.texStorage2D(target, 1, format, 64, 64)
      const sampler = gl.createSampler()
      gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
      gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
      if (suffix) gl.samplerParameteri(sampler, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE)
      gl.bindSampler(unit, sampler)
      gl.uniform1i(gl.getUniformLocation(program, `s${unit}`), unit)
    })
    gl.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, true)
    gl.pixelStorei(gl.UNPACK_ROW_LENGTH, 100)
    return () => cover(program)
  },
  outputs() {
    const target = createTarget(2)
    gl.drawBuffers([gl.COLOR_ATTACHMENT0, gl.COLOR_ATTACHMENT1])
    const fragment = `layout(location = 0) out vec4 albedo; layout(location = 1) out vec4 normal;
      void main() { albedo = vec4(1); normal = gl_FragCoord / 16.; }`
    return through(target, link('Subject', fragment))
  },
  depth() {
    const target = createTarget(1, gl.DEPTH_COMPONENT16, gl.DEPTH_ATTACHMENT)
    gl.enable(gl.DEPTH_TEST)
    gl.depthFunc(gl.ALWAYS)
    return through(target, link('Subject', 'void main() {\ngl_FragDepth = gl_FragCoord.x / 64.; }'))
  },
  discard() {
    const program = link(
      'Subject',
      'out vec4 color; void main() { if (gl_FragCoord.x < 8.) discard; color = vec4(1); }',
    )
    gl.enable(gl.DEPTH_TEST)
    return () => cover(program)
  },
  uniforms() {
    const program = link(
      'Subject',
      `uniform Light { vec4 light; }; uniform float steps[3]; uniform mat2x3 turn; out vec4 color;
      void main() { color = light * vec4(turn * vec2(steps[0], steps[2]), 1); }`,
    )
    gl.uniformBlockBinding(program, 0, 5)
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 5, gl.createBuffer())
    gl.bufferData(gl.UNIFORM_BUFFER, new Float32Array([1, 1, 1, 1]), gl.STATIC_DRAW)
    gl.uniformMatrix2x3fv(gl.getUniformLocation(program, 'turn'), false, [1, 0, 0, 0, 1, 0])
    const steps = gl.getUniformLocation(program, 'steps')
    // The first draw needs the value that the frame before it left.
    return () => {
      gl.drawArrays(gl.TRIANGLES, 0, 3)
      gl.uniform1fv(steps, [0, 0, 0])
      gl.drawArrays(gl.TRIANGLES, 0, 0)
      gl.uniform1fv(steps, new Float32Array([9, 0.2, 0, 0.7]), 1)
    }
  },
  feedback() {
    let [from, to] = [createTarget(), createTarget()]
    cover(link('Seed', 'out vec4 color; void main() { color = gl_FragCoord / 16.; }'), from, null)
    const [step, show] = [link('Subject', COPY), link('Show', COPY)]
    return () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, to.framebuffer)
      gl.clear(gl.COLOR_BUFFER_BIT)
      cover(step, to, from)
      cover(show, null, to)
      ;[from, to] = [to, from]
    }
  },
  'transform-feedback'() {
    const program = link(
      'Subject',
      'out vec4 color; void main() { color = vec4(1); }',
      'layout(location = 0) in vec2 at; out vec2 next; void main() { gl_Position = vec4(next = at, 0, 1); }',
      (unlinked) => gl.transformFeedbackVaryings(unlinked, ['next'], gl.SEPARATE_ATTRIBS),
    )
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, gl.createBuffer())
    gl.bufferData(gl.TRANSFORM_FEEDBACK_BUFFER, 24, gl.DYNAMIC_COPY)
    return () => {
      gl.useProgram(program)
      gl.beginTransformFeedback(gl.TRIANGLES)
      gl.drawArrays(gl.TRIANGLES, 0, 3)
      gl.endTransformFeedback()
    }
  },
  instances() {
    link('Subject', 'out vec4 color; void main() { color = gl_FragCoord / 16.; }')
    gl.enable(gl.SCISSOR_TEST)
    gl.scissor(2, 2, 10, 10)
    return () => gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 7)
  },
  'instances-1'() {
    const instancing = gl.getExtension('ANGLE_instanced_arrays')
    gl.getExtension('OES_standard_derivatives')
    const fragment = `#extension GL_OES_standard_derivatives : enable
      void main(void) { gl_FragColor = dFdx(gl_FragCoord); } // the last line`
    link('Subject', fragment, FULL_1)
    return () => instancing.drawArraysInstancedANGLE(gl.TRIANGLES, 0, 3, 7)
  },
  'front-to-back'() {
    const vertex = FULL.replace('at, 0', 'at, float(gl_InstanceID) / 10.')
    link('Subject', 'out vec4 color; void main() { color = vec4(1); }', vertex)
    gl.enable(gl.DEPTH_TEST)
    return () => gl.drawArraysInstanced(gl.TRIANGLES, 0, 3, 7)
  },
  'own-wrapper'() {
    const { drawArrays } = gl
    gl.drawArrays = (...args) => drawArrays.apply(gl, args)
    return through(
      createTarget(),
      link('Subject', 'out vec4 color; void main() { color = vec4(1); }'),
    )
  },
  'shared-texture'() {
    // It begins as a placeholder, which would be too small to be worth replacing.
    const target = { texture: gl.createTexture() }
    gl.bindTexture(gl.TEXTURE_2D, target.texture)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA, gl.UNSIGNED_BYTE, null)
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, new ImageData(64, 64))
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST)
    const vertex = `uniform sampler2D map; ${FULL.replace('at, 0', 'at, texture(map, at).r')}`
    const program = link('Subject', COPY.replace('0); }', '0) + .5; }'), vertex)
    return () => cover(program, null, target)
  },
  'name-clash'() {
    const fragment =
      'out vec4 color; vec4 webglProfilerSkips = vec4(1); void main() { color = webglProfilerSkips; }'
    const program = link('Subject', fragment)
    return () => cover(program)
  },
  'own-error'() {
    const program = link('Subject', 'out vec4 color; void main() { color = vec4(1); }')
    return () => {
      gl.enable(0)
      cover(program)
      if (gl.getError() !== gl.INVALID_ENUM) throw new Error('the page lost its error')
    }
  },
}

gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
gl.bufferData(gl.ARRAY_BUFFER, new Float32Array([-1, -1, 3, -1, -1, 3]), gl.STATIC_DRAW)
gl.enableVertexAttribArray(0)
gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
const draw = CASES[name]()

let frames = 0
requestAnimationFrame(function frame() {
  draw()
  const pixels = new Uint8Array(16 * 16 * 4)
  gl.readPixels(0, 0, 16, 16, gl.RGBA, gl.UNSIGNED_BYTE, pixels)
  window.picture = pixels.join()
  if (++frames === 2) window.firstPicture = window.picture
  const error = gl.getError()
  if (error) throw new Error(`GL error ${error}`)
  requestAnimationFrame(frame)
})
