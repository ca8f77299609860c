// A render pass for each kind of WebGPU target, all in one encoder. Each draws in its top left quarter.
const [WIDTH, HEIGHT] = [700, 60]
const device = await (await navigator.gpu.requestAdapter()).requestDevice()
self.problems = new Set()
device.onuncapturederror = ({ error }) => self.problems.add(error.message)
const canvas = Object.assign(document.querySelector('canvas'), { width: WIDTH, height: HEIGHT })
const context = canvas.getContext('webgpu')
const canvasFormat = navigator.gpu.getPreferredCanvasFormat()
context.configure({ device, format: canvasFormat })
const { RENDER_ATTACHMENT, TEXTURE_BINDING, COPY_SRC } = GPUTextureUsage

function textureOf(
  format,
  { usage = TEXTURE_BINDING, sampleCount = 1, layers = 1, width = WIDTH } = {},
) {
  const size = [width, HEIGHT, layers]
  return device.createTexture({ size, format, sampleCount, usage: usage | RENDER_ATTACHMENT })
}

/** `viewOf` is asked in each frame. */
function passOf(label, format, viewOf, { value = 'vec4f(1)', count = 1, ...attachment } = {}) {
  const module = device.createShaderModule({
    code: `
      @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        let corner = vec2f(f32(index % 2), f32(index / 2));
        return vec4f(corner - vec2f(1, 0), .9 + corner.x / 100, 1);
      }
      @fragment fn fragment() -> @location(0) ${value.slice(0, 5)} { return ${value}; }`,
  })
  const isDepth = format.startsWith('depth')
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    primitive: { topology: 'triangle-strip' },
    multisample: { count },
    ...(isDepth
      ? { depthStencil: { format, depthWriteEnabled: true, depthCompare: 'less' } }
      : { fragment: { module, targets: [{ format }] } }),
  })
  const depth = { depthClearValue: 1, depthLoadOp: 'clear', depthStoreOp: 'store' }
  if (format.includes('stencil'))
    Object.assign(depth, { stencilLoadOp: 'clear', stencilStoreOp: 'store' })
  const colour = { loadOp: 'clear', storeOp: 'store', clearValue: [0, 0, 0, 1], ...attachment }
  return (encoder) => {
    const view = viewOf()
    const pass = encoder.beginRenderPass({
      label,
      colorAttachments: isDepth ? [] : [{ ...colour, view }],
      depthStencilAttachment: isDepth ? { ...depth, view } : undefined,
    })
    pass.setPipeline(pipeline)
    pass.draw(4)
    pass.end()
  }
}

function simple(label, format, textureOptions, passOptions, viewOptions) {
  const texture = textureOf(format, textureOptions)
  return passOf(label, format, () => texture.createView(viewOptions), passOptions)
}

const shared = textureOf('rgba8unorm')
const layers = textureOf('depth16unorm', { layers: 2 })
const layerOf = (baseArrayLayer) => () =>
  layers.createView({ dimension: '2d', baseArrayLayer, arrayLayerCount: 1 })
const resolveTarget = textureOf('rgba8unorm').createView()
const passes = [
  simple('alpha of 0', 'rgba8unorm', {}, { value: 'vec4f(1, 1, 1, 0)' }),
  simple('sRGB', 'bgra8unorm-srgb'),
  simple('float', 'rgba16float', {}, { value: 'vec4f(900)' }),
  simple('integer', 'r32uint', {}, { value: 'vec4u(3)' }),
  simple('copied', 'rgba8unorm', { usage: COPY_SRC }),
  simple('multisampled', 'rgba8unorm', { sampleCount: 4 }, { count: 4 }),
  simple(
    'resolved',
    'rgba8unorm',
    { sampleCount: 4, usage: 0 },
    { count: 4, storeOp: 'discard', resolveTarget },
  ),
  simple('depth', 'depth32float'),
  simple('depth multisampled', 'depth24plus-stencil8', { sampleCount: 4 }, { count: 4 }),
  passOf('depth layers', 'depth16unorm', layerOf(0)),
  passOf('depth layers', 'depth16unorm', layerOf(1)),
  passOf('drawn over', 'rgba8unorm', () => shared.createView()),
  passOf('drawing over', 'rgba8unorm', () => shared.createView(), { value: 'vec4f(1, 0, 0, 1)' }),
  passOf('growing', 'rgba8unorm', () =>
    textureOf('rgba8unorm', { width: WIDTH + self.drawnFrames }).createView(),
  ),
  simple('closed', 'rgba8unorm', { usage: 0 }),
  passOf('under the canvas', canvasFormat, () => context.getCurrentTexture().createView()),
  passOf('canvas', canvasFormat, () => context.getCurrentTexture().createView()),
]
// Nothing tells ahead of time that a slice of a volume can't be bound as an image.
const volume = device.createTexture({
  size: [8, 8, 2],
  dimension: '3d',
  format: 'rgba8unorm',
  usage: RENDER_ATTACHMENT | TEXTURE_BINDING,
})
passes.push(passOf('volume', 'rgba8unorm', () => volume.createView(), { depthSlice: 1 }))

self.drawnFrames = 0
requestAnimationFrame(function frame() {
  requestAnimationFrame(frame)
  const encoder = device.createCommandEncoder()
  for (const pass of passes) pass(encoder)
  device.queue.submit([encoder.finish()])
  self.drawnFrames++
})
