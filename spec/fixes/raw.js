// A pond in raw WebGL2: caustics, then the scene from front to back, then a vignette.
import {
  canvas,
  detail,
  drainOf,
  grid,
  has,
  HEIGHT,
  isFaulty,
  pixelRatio,
  run,
  sizeFor,
  thumbnail,
  waves,
  WIDTH,
} from './plant.js'

canvas.width = WIDTH * pixelRatio
canvas.height = HEIGHT * pixelRatio
const gl = canvas.getContext('webgl2', { antialias: isFaulty('antialiasing'), depth: false })
const named = (name, object) => Object.assign(object, { __SPECTOR_Metadata: { name } })

function material(name, body) {
  const program = gl.createProgram()
  const vertex = `layout(location = 0) in vec2 corner; uniform vec4 rect; uniform float z; out vec2 vUv;
    void main() { vUv = corner * .5 + .5; gl_Position = vec4(rect.xy + corner * rect.zw, z, 1); }`
  const fragment = `in vec2 vUv; uniform float time; uniform sampler2D map; out vec4 color;
    void main() { ${body} color = vec4(tint, 1); }`
  for (const [type, source] of [
    [gl.VERTEX_SHADER, vertex],
    [gl.FRAGMENT_SHADER, fragment],
  ]) {
    const shader = gl.createShader(type)
    gl.shaderSource(
      shader,
      `#version 300 es\n#define SHADER_NAME ${name}\nprecision highp float;\n${source}`,
    )
    gl.compileShader(shader)
    gl.attachShader(program, shader)
  }
  gl.linkProgram(program)
  const at = (uniform) => gl.getUniformLocation(program, uniform)
  return { program, rect: at('rect'), z: at('z'), time: at('time') }
}

function mesh(side) {
  const vertices = gl.createVertexArray()
  gl.bindVertexArray(vertices)
  gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer())
  gl.bufferData(gl.ARRAY_BUFFER, grid(side), gl.STATIC_DRAW)
  gl.enableVertexAttribArray(0)
  gl.vertexAttribPointer(0, 2, gl.FLOAT, false, 0, 0)
  return { vertices, count: side * side * 6 }
}

function texture(name, width, height, texels = null) {
  const map = named(name, gl.createTexture())
  gl.bindTexture(gl.TEXTURE_2D, map)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
  return map
}

function target(name, width, height = width, hasDepth = false) {
  const [map, framebuffer] = [texture(name, width, height), named(name, gl.createFramebuffer())]
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, map, 0)
  if (hasDepth) {
    const depth = gl.createRenderbuffer()
    gl.bindRenderbuffer(gl.RENDERBUFFER, depth)
    gl.renderbufferStorage(gl.RENDERBUFFER, gl.DEPTH_COMPONENT24, width, height)
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.RENDERBUFFER, depth)
  }
  return { map, framebuffer, width, height }
}

const quad = mesh(1)
function pass({ framebuffer, width, height }, time, objects) {
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
  gl.viewport(0, 0, width, height)
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
  for (const { look, rect = [0, 0, 1, 1], z = 0, map = null, shape = quad } of objects) {
    gl.useProgram(look.program)
    gl.uniform4fv(look.rect, rect)
    gl.uniform1f(look.z, z)
    gl.uniform1f(look.time, time)
    gl.bindTexture(gl.TEXTURE_2D, map)
    gl.bindVertexArray(shape.vertices)
    gl.drawArrays(gl.TRIANGLES, 0, shape.count)
  }
}

const screen = { framebuffer: null, width: canvas.width, height: canvas.height }
const scene = target('scene', canvas.width, canvas.height, true)
const caustics = target('caustics', sizeFor('target-size', 512, 128))
const ripples = material('Caustics', waves(8))
const picture = material('Picture', 'vec3 tint = texture(map, vUv).rgb;')
const vignette = material(
  'Vignette',
  'vec3 tint = texture(map, vUv).rgb * (1. - dot(vUv - .5, vUv - .5));',
)
const water = {
  look: material('Water', `${waves(3)} tint *= .4 + texture(map, vUv).rgb;`),
  z: 0.9,
  map: caustics.map,
}
const wall = {
  look: material('Wall', 'vec3 tint = vec3(.6, .3, .2) + vUv.y * .2;'),
  rect: [-0.6, 0.4, 0.25, 0.4],
}
const boat = {
  look: material('Boat', 'vec3 tint = vec3(1, vUv);'),
  rect: [0, -0.75, 0.06, 0.1],
  z: -0.9,
}
const badgeSide = sizeFor('oversized-texture', 2048, 128)
const badge = {
  look: picture,
  rect: [0.7, 0.5, 96 / WIDTH, 96 / HEIGHT],
  z: -0.5,
  map: texture('badge', badgeSide, badgeSide, detail(badgeSide)),
}
gl.generateMipmap(gl.TEXTURE_2D)
gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR_MIPMAP_LINEAR)
gl.enable(gl.DEPTH_TEST)

/** What a case adds: objects between the wall and the water, and work before the scene. */
const [props, steps] = [[], []]
const show = (map, x = 0.1) =>
  props[props.push({ look: picture, rect: [x, 0, 0.2, 0.4], z: 0.1, map }) - 1]

if (isFaulty('unused-pass')) {
  const [reflection, look] = [
    target('reflection', WIDTH, HEIGHT),
    material('Reflection', waves(12)),
  ]
  steps.push((frame, time) => pass(reflection, time, [{ look }]))
}
if (has('unchanged-pass') || has('moving-caster')) {
  const [shadows, look] = [target('shadow map', 256), material('Terrain', waves(32, '1.'))]
  const casters = has('moving-caster') ? [{ look }, boat] : [{ look }]
  steps.push((frame, time) => (!has('fixed') || frame === 0) && pass(shadows, time, casters))
  show(shadows.map)
}
if (has('unchanged-upload')) {
  const texels = detail(2048)
  const { map } = show(texture('poster', 2048, 2048, texels))
  if (!has('fixed'))
    steps.push(() => {
      gl.bindTexture(gl.TEXTURE_2D, map)
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, 2048, 2048, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels)
    })
}
if (has('hidden-draws') || has('blinking')) {
  const statue = {
    look: material('Statue', waves(4)),
    shape: mesh(110),
    rect: [-0.6, 0.4, 0.15, 0.3],
    z: 0.5,
  }
  if (!has('fixed')) props.push(statue)
  if (has('blinking')) steps.push((frame) => (statue.rect[0] = frame % 4 === 3 ? 0 : -0.6))
}
if (has('offscreen-draws')) {
  const [look, shape] = [material('Rock', 'vec3 tint = vUv.xyx;'), mesh(40)]
  const rocks = Array.from({ length: 30 }, (_, at) => ({
    look,
    shape,
    rect: [at * 0.6, -0.3, 0.1, 0.15],
    z: 0.5,
  }))
  props.push(...rocks.filter(({ rect }) => !has('fixed') || rect[0] - rect[2] < 1))
}
// SwiftShader takes as long in either order: only a GPU with early depth tests gains.
if (has('draw-order')) {
  const look = material('Hills', waves(12))
  const hills = [0, 1, 2, 3].map((at) => ({
    look,
    rect: [at * 0.06, at * 0.06, 0.7, 0.7],
    z: 0.2 + at * 0.1,
  }))
  props.push(...(has('fixed') ? hills : hills.reverse()))
}
// A mirrored quad faces away. With `open`, it sticks out from behind the front one.
if (has('back-faces')) {
  const look = material('Hull', waves(12))
  props.push(
    { look, rect: [has('open') ? 0.1 : 0, 0, -0.7, 0.7], z: 0.3 },
    { look, rect: [0, 0, 0.7, 0.7], z: 0.2 },
  )
  // An earlier pass may leave any mode behind.
  if (has('fixed')) gl.enable(gl.CULL_FACE)
  else gl.cullFace(gl.FRONT)
}
if (isFaulty('unused-resource')) window.atlas = texture('spare atlas', 2048, 2048, detail(2048))
if (has('picking')) {
  const [ids, look] = [target('ids', WIDTH, HEIGHT), material('Id', 'vec3 tint = vec3(1, 0, 0);')]
  const pixel = new Uint8Array(4)
  steps.push((frame, time) => {
    pass(ids, time, [
      { ...wall, look },
      { ...boat, look },
    ])
    if (frame % 7 !== 0) return
    gl.readPixels(240, 34, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel)
    document.title = pixel[0] ? 'boat' : 'water'
  })
}
if (has('measured')) {
  // The canvas is still, and script reads what goes on beside it.
  const [field, total] = [target('field', 256), target('total', 64)]
  steps.push((frame) => {
    pass(field, frame / 20, [{ look: ripples }])
    pass(total, 0, [{ look: picture, map: field.map }])
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  })
}
if (has('blitted')) {
  const [photo, preview] = [target('photo', 2048), target('preview', 128)]
  gl.bindFramebuffer(gl.READ_FRAMEBUFFER, photo.framebuffer)
  gl.bindTexture(gl.TEXTURE_2D, photo.map)
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 2048, 2048, gl.RGBA, gl.UNSIGNED_BYTE, detail(2048))
  gl.blitFramebuffer(0, 0, 2048, 2048, 0, 0, 128, 128, gl.COLOR_BUFFER_BIT, gl.LINEAR)
  gl.bindTexture(gl.TEXTURE_2D, null)
  show(preview.map, -0.2)
}
if (has('feedback')) {
  const trails = [target('trails A', 256), target('trails B', 256)]
  const [look, shown] = [
    material('Fade', 'vec3 tint = texture(map, vUv - vec2(0, .02)).rgb * .95;'),
    show(),
  ]
  steps.push((frame, time) => {
    pass(trails[frame % 2], time, [{ look, map: trails[1 - (frame % 2)].map }, boat])
    shown.map = trails[frame % 2].map
  })
}
if (has('turns')) {
  const monitors = [target('left monitor', 128), target('right monitor', 128)]
  monitors.forEach(({ map }, at) => show(map, at * 0.5 - 0.1))
  steps.push((frame, time) => pass(monitors[frame % 2], time, [{ look: ripples }]))
}
if (has('copied')) {
  const copy = thumbnail()
  steps.push((frame, time) => {
    pass(screen, -time, [{ look: ripples }])
    copy()
  })
}

void run((frame, time) => {
  boat.rect[0] = Math.sin(time) * 0.8
  for (const step of steps) step(frame, time)
  pass(caustics, time, [{ look: ripples }])
  pass(scene, time, [boat, badge, wall, ...props, water])
  pass(screen, time, [{ look: vignette, map: scene.map }])
}, drainOf(gl))
