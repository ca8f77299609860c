// A WebGPU simulation whose buffers and textures allow no copying, and whose arguments are used again.
import { canvas, loop, query } from './loop.js'

const adapter = await navigator.gpu.requestAdapter()
const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] })
device.onuncapturederror = ({ error }) => reportError(new Error(error.message))
const context = canvas.getContext('webgpu')
const format = 'rgba8unorm'
context.configure({ device, format })

const state = device.createBuffer({ size: 16, usage: GPUBufferUsage.STORAGE })
const speed = device.createBuffer({
  size: 4,
  usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
})
const [history, backdrop] = ['history', 'backdrop'].map((label) =>
  device
    .createTexture({
      label,
      size: [64, 64],
      format,
      usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING,
    })
    .createView(),
)
const groupOf = (pipeline, ...resources) =>
  device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: resources.map((resource, binding) => ({ binding, resource })),
  })

const code = `@group(0) @binding(0) var<storage, read_write> state: vec4f;
  @group(0) @binding(1) var<uniform> speed: f32;
  @compute @workgroup_size(1) fn main() { state = fract(state.yzwx * 1.3 + speed + vec4f(.1, .2, .3, .4)); }`
const step = device.createComputePipeline({
  label: 'Step',
  layout: 'auto',
  compute: { module: device.createShaderModule({ code }) },
})
const stepGroup = groupOf(step, { buffer: state }, { buffer: speed })

/** Gives what draws it, over the left half if `isHalf`. */
function material(label, declaration, colour, resource, isHalf = false) {
  const module = device.createShaderModule({
    code: `${declaration ? `@group(0) @binding(0) ${declaration};` : ''}
    @vertex fn vs(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
      return vec4f(${isHalf ? '-f32(index / 2) * 4' : 'f32(index / 2) * 4 - 1'}, f32(index % 2) * 8 - 1, 0, 1);
    }
    @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f { return ${colour}; }`,
  })
  const over = { srcFactor: 'one', dstFactor: 'one-minus-src-alpha' }
  const fragment = { module, targets: [{ format, blend: { color: over, alpha: over } }] }
  const pipeline = device.createRenderPipeline({
    label,
    layout: 'auto',
    vertex: { module },
    fragment,
  })
  const group = resource && groupOf(pipeline, resource)
  return (pass) => {
    pass.setPipeline(pipeline)
    if (group) pass.setBindGroup(0, group)
    pass.draw(3)
  }
}
const showing = (label, view) =>
  material(label, 'var image: texture_2d<f32>', 'textureLoad(image, vec2u(at.xy), 0) * .5', view)
const [showHistory, showBackdrop] = [showing('Show', history), showing('Backdrop', backdrop)]
const tint = material(
  'Tint',
  'var<storage> state: vec4f',
  'vec4f(state.xyz * .3, .3)',
  { buffer: state },
  true,
)
const paint = material('Paint', '', 'vec4f(at.xy / 32, 0, 1)')
const hidden = material('Hidden', '', 'vec4f(0)')
const bundler = device.createRenderBundleEncoder({ colorFormats: [format] })
tint(bundler)
const bundles = [bundler.finish({ label: 'bundled' })]

const attachment = { storeOp: 'store' }
const descriptor = { colorAttachments: [attachment] }
const scratch = new Float32Array(3)

loop((frame) => {
  const encoder = device.createCommandEncoder()
  const draw = (label, view, loadOp, ...draws) => {
    Object.assign(attachment, { view, loadOp })
    const pass = encoder.beginRenderPass(Object.assign(descriptor, { label }))
    for (const each of draws) each(pass)
    pass.end()
  }
  const compute = encoder.beginComputePass({ label: 'simulate' })
  compute.setPipeline(step)
  compute.setBindGroup(0, stepGroup)
  compute.dispatchWorkgroups(1)
  compute.end()
  draw('backdrop', backdrop, 'load', paint)
  // A late profiler can't save the history, which is then drawn first, so that the canvas can still be replayed.
  if (query.has('late')) draw('remember', history, 'load', tint)
  draw(
    'main',
    context.getCurrentTexture().createView(),
    'clear',
    showBackdrop,
    showHistory,
    hidden,
    (pass) => pass.executeBundles(bundles),
  )
  if (!query.has('late')) draw('remember', history, 'load', tint)
  device.queue.submit([encoder.finish()])
  // For the next frame.
  device.queue.writeBuffer(speed, 0, scratch.fill(frame / 7), 1, 1)
  scratch.fill(0)
})
