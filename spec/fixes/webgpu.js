// A pond in raw WebGPU: caustics, then the scene from front to back, then a vignette.
import {
  canvas,
  detail,
  grid,
  has,
  HEIGHT,
  isFaulty,
  pixelRatio,
  run,
  sizeFor,
  WIDTH,
} from './plant.js'

canvas.width = WIDTH * pixelRatio
canvas.height = HEIGHT * pixelRatio
const device = await (await navigator.gpu.requestAdapter()).requestDevice()
const context = canvas.getContext('webgpu')
const format = 'rgba8unorm'
context.configure({ device, format })
const { COPY_DST, COPY_SRC, RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage
const sampler = device.createSampler({
  minFilter: 'linear',
  magFilter: 'linear',
  mipmapFilter: 'linear',
})
const IN_SCENE = {
  depthStencil: { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'less' },
}

const SAMPLE = 'textureSample(map, linear, uv).rgb'
const waves = (count, phase = 'time') => `
  var tint = vec3f(uv * 4, 1);
  for (var wave = 0; wave < ${count}; wave++) { tint += sin(tint.yzx * 1.5 + ${phase}) * ${1.5 / count}; }
  tint = .5 + .4 * sin(tint * 2);`

function material(label, body, more = {}, mapShape = '2d') {
  const code = `
    struct Place { rect: vec4f, z: f32 }
    struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }
    @group(0) @binding(0) var<uniform> place: Place;
    @group(0) @binding(1) var<uniform> time: f32;
    @group(0) @binding(2) var map: texture_${mapShape}<f32>;
    @group(0) @binding(3) var linear: sampler;
    @vertex fn vertex(@location(0) corner: vec2f) -> Varyings {
      return Varyings(vec4f(place.rect.xy + corner * place.rect.zw, place.z, 1), corner * vec2f(.5, -.5) + .5);
    }
    @fragment fn fragment(@location(0) uv: vec2f) -> @location(0) vec4f { ${body} return vec4f(tint, 1); }`
  const module = device.createShaderModule({ label, code })
  const buffers = [
    { arrayStride: 8, attributes: [{ shaderLocation: 0, offset: 0, format: 'float32x2' }] },
  ]
  const stages = { vertex: { module, buffers }, fragment: { module, targets: [{ format }] } }
  const pipeline = device.createRenderPipeline({ label, layout: 'auto', ...stages, ...more })
  return { pipeline, isTimed: body.includes('time') }
}

function buffer(label, usage, data) {
  const made = device.createBuffer({
    label,
    size: data.byteLength,
    usage: usage | GPUBufferUsage.COPY_DST,
  })
  device.queue.writeBuffer(made, 0, data)
  return made
}
const mesh = (label, side) => buffer(label, GPUBufferUsage.VERTEX, grid(side))
const quad = mesh('quad', 1)
const clock = buffer('clock', GPUBufferUsage.UNIFORM, new Float32Array(1))

function object(look, { rect = [0, 0, 1, 1], z = 0, map, shape = quad } = {}) {
  const place = buffer('place', GPUBufferUsage.UNIFORM, new Float32Array([...rect, z, 0, 0, 0]))
  const resources = [
    { buffer: place },
    look.isTimed && { buffer: clock },
    map?.createView(),
    map && sampler,
  ]
  const entries = resources.flatMap((resource, binding) => (resource ? { binding, resource } : []))
  const bindings = device.createBindGroup({ layout: look.pipeline.getBindGroupLayout(0), entries })
  const moveTo = (x) => device.queue.writeBuffer(place, 0, new Float32Array([x]))
  return { pipeline: look.pipeline, bindings, shape, moveTo }
}

const target = (label, width, height = width, more = {}) =>
  device.createTexture({
    label,
    size: [width, height],
    format,
    usage: RENDER_ATTACHMENT | TEXTURE_BINDING,
    ...more,
  })
const upload = (texture, texels, mipLevel = 0, side = texture.width >> mipLevel) =>
  device.queue.writeTexture({ texture, mipLevel }, texels, { bytesPerRow: side * 4 }, [side, side])
function texture(label, side, mipLevelCount = 1) {
  const map = target(label, side, side, { usage: TEXTURE_BINDING | COPY_DST, mipLevelCount })
  for (let level = 0; level < mipLevelCount; level++) upload(map, detail(side >> level), level)
  return map
}

let encoder
function pass(label, color, objects, { depth, samples } = {}) {
  const view = color.createView()
  const output = samples
    ? { view: samples.createView(), resolveTarget: view, storeOp: 'discard' }
    : { view, storeOp: 'store' }
  const drawing = encoder.beginRenderPass({
    label,
    colorAttachments: [{ ...output, loadOp: 'clear' }],
    depthStencilAttachment: depth && {
      view: depth.createView(),
      depthClearValue: 1,
      depthLoadOp: 'clear',
      depthStoreOp: 'discard',
    },
  })
  for (const { pipeline, bindings, shape } of objects) {
    drawing.setPipeline(pipeline)
    drawing.setBindGroup(0, bindings)
    drawing.setVertexBuffer(0, shape)
    drawing.draw(shape.size / 8)
  }
  drawing.end()
}

const { width, height } = canvas
const scene = target('scene', width, height)
const depth = target('depth', width, height, { format: 'depth24plus', usage: RENDER_ATTACHMENT })
const sampleCount = isFaulty('antialiasing') ? 4 : 1
const samples =
  sampleCount > 1 && target('samples', width, height, { sampleCount, usage: RENDER_ATTACHMENT })
const caustics = target('caustics', sizeFor('target-size', 512, 128))
const ripples = object(material('Caustics', waves(8)))
const picture = material('Picture', `let tint = ${SAMPLE};`, IN_SCENE)
const vignette = object(
  material('Vignette', `let tint = ${SAMPLE} * (1 - dot(uv - .5, uv - .5));`, {
    multisample: { count: sampleCount },
  }),
  { map: scene },
)
const water = object(material('Water', `${waves(3)} tint *= .4 + ${SAMPLE};`, IN_SCENE), {
  z: 0.9,
  map: caustics,
})
const wall = object(material('Wall', 'let tint = vec3f(.6, .3, .2) + uv.y * .2;', IN_SCENE), {
  rect: [-0.6, 0.4, 0.25, 0.4],
  z: 0.1,
})
const BOAT = { rect: [0, -0.75, 0.06, 0.1] }
const boat = object(material('Boat', 'let tint = vec3f(1, uv);', IN_SCENE), BOAT)
const badgeSide = sizeFor('oversized-texture', 2048, 128)
const badge = object(picture, {
  rect: [0.7, 0.5, 96 / WIDTH, 96 / HEIGHT],
  z: 0.05,
  map: texture('badge', badgeSide, Math.log2(badgeSide) + 1),
})

/** What a case adds: objects between the wall and the water, work before the scene and after. */
const [props, steps, afterSubmit] = [[], [], []]
const panel = (map, x = 0.1) => object(picture, { rect: [x, 0, 0.2, 0.4], z: 0.15, map })
function marker() {
  const made = object(material('Marker', 'let tint = vec3f(1, 0, 0);'), BOAT)
  steps.push((frame, time) => made.moveTo(Math.sin(time) * 0.8))
  return made
}

if (isFaulty('unused-pass')) {
  const [reflection, sky] = [
    target('reflection', WIDTH, HEIGHT),
    object(material('Reflection', waves(10))),
  ]
  steps.push(() => pass('reflection', reflection, [sky]))
}
if (has('unchanged-pass') || has('moving-caster')) {
  const [shadows, casters] = [
    target('shadow map', 256),
    [object(material('Terrain', waves(32, '1')))],
  ]
  if (has('moving-caster')) casters.push(marker())
  steps.push((frame) => (!has('fixed') || frame === 0) && pass('shadow map', shadows, casters))
  props.push(panel(shadows))
}
if (has('unchanged-upload')) {
  const [poster, texels] = [texture('poster', 2048), detail(2048)]
  if (!has('fixed')) steps.push(() => upload(poster, texels))
  props.push(panel(poster))
}
if (isFaulty('hidden-draws') || has('blinking')) {
  const statue = object(material('Statue', waves(4), IN_SCENE), {
    shape: mesh('statue', 110),
    rect: [-0.6, 0.4, 0.15, 0.3],
    z: 0.5,
  })
  props.push(statue)
  if (has('blinking')) steps.push((frame) => statue.moveTo(frame % 4 === 3 ? 0 : -0.6))
}
if (has('offscreen-draws')) {
  const [look, shape] = [material('Rock', 'let tint = uv.xyx;', IN_SCENE), mesh('rock', 40)]
  const rects = Array.from({ length: 30 }, (_, at) => [at * 0.6, -0.3, 0.1, 0.15])
  for (const rect of rects)
    if (!has('fixed') || rect[0] - rect[2] < 1) props.push(object(look, { shape, rect, z: 0.5 }))
}
if (has('draw-order')) {
  const look = material('Hills', waves(12), IN_SCENE)
  const hills = [0, 1, 2, 3].map((at) =>
    object(look, { rect: [at * 0.06, at * 0.06, 0.7, 0.7], z: 0.2 + at * 0.1 }),
  )
  props.push(...(has('fixed') ? hills : hills.reverse()))
}
// A mirrored quad faces away.
if (has('back-faces')) {
  const primitive = { cullMode: has('fixed') ? 'back' : 'none' }
  const look = material('Hull', waves(12), { ...IN_SCENE, primitive })
  props.push(
    object(look, { rect: [0, 0, -0.7, 0.7], z: 0.3 }),
    object(look, { rect: [0, 0, 0.7, 0.7], z: 0.2 }),
  )
}
if (isFaulty('unused-resource')) window.atlas = texture('spare atlas', 2048)
if (has('picking') || has('measured')) {
  const [ids, boatId] = [
    target('ids', WIDTH, HEIGHT, { usage: RENDER_ATTACHMENT | COPY_SRC }),
    marker(),
  ]
  const pixel = buffer('picked', GPUBufferUsage.MAP_READ, new Uint8Array(4))
  const isPicking = (frame) => frame % 7 === 0 && pixel.mapState === 'unmapped'
  steps.push((frame) => {
    pass('ids', ids, [boatId])
    if (isPicking(frame))
      encoder.copyTextureToBuffer({ texture: ids, origin: [240, 236] }, { buffer: pixel }, [1, 1])
  })
  afterSubmit.push(async (frame) => {
    if (!isPicking(frame)) return
    await pixel.mapAsync(GPUMapMode.READ)
    document.title = new Uint8Array(pixel.getMappedRange())[0] ? 'boat' : 'water'
    pixel.unmap()
  })
}
if (has('feedback')) {
  const [trails, head] = [[target('trails A', 256), target('trails B', 256)], marker()]
  const look = material(
    'Fade',
    'let tint = textureSample(map, linear, uv + vec2f(0, .02)).rgb * .95;',
  )
  const [fades, panels] = [
    trails.map((map) => object(look, { map })),
    trails.map((map) => panel(map)),
  ]
  steps.push((frame) => {
    pass('trails', trails[frame % 2], [fades[1 - (frame % 2)], head])
    props[0] = panels[frame % 2]
  })
}
// Only a view says whether six layers are a cube map.
if (has('probe') || has('layers')) {
  const [dimension, at] = has('probe')
    ? ['cube', 'vec3f(uv - .5, .2)']
    : ['2d-array', 'uv, i32(uv.x * 6)']
  const [six, sky] = [
    target('six', 128, 128, { size: [128, 128, 6] }),
    object(material('Sky', waves(32, '1'))),
  ]
  const viewed = (descriptor) => ({ createView: () => six.createView(descriptor) })
  const body = `let tint = textureSample(map, linear, ${at}).rgb;`
  const chrome = material('Chrome', body, IN_SCENE, dimension.replace('-', '_'))
  props.push(object(chrome, { rect: [0.1, 0, 0.2, 0.4], z: 0.15, map: viewed({ dimension }) }))
  for (let baseArrayLayer = 0; baseArrayLayer < 6; baseArrayLayer++)
    steps.push(() => pass('six', viewed({ dimension: '2d', baseArrayLayer }), [sky]))
}
if (has('turns')) {
  // The probe is drawn in each frame, and read in every fifth.
  const [probe, monitor] = [target('probe', 128), target('monitor', 128)]
  const snapshot = object(material('Snapshot', `let tint = ${SAMPLE};`), { map: probe })
  steps.push((frame) => {
    pass('probe', probe, [ripples])
    if (frame % 5 === 0) pass('monitor', monitor, [snapshot])
  })
  props.push(panel(monitor))
}

await run(
  (frame, time) => {
    encoder = device.createCommandEncoder()
    device.queue.writeBuffer(clock, 0, new Float32Array([time]))
    boat.moveTo(Math.sin(time) * 0.8)
    for (const step of steps) step(frame, time)
    pass('caustics', caustics, [ripples])
    pass('scene', scene, [boat, badge, wall, ...props, water], { depth })
    pass('vignette', context.getCurrentTexture(), [vignette], { samples })
    device.queue.submit([encoder.finish()])
    for (const step of afterSubmit) step(frame)
  },
  () => device.queue.onSubmittedWorkDone(),
)
