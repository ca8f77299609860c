// WebGPU with no library and no labels. The expensive thing is the water.

const canvas = document.querySelector('canvas')
const device = await (await navigator.gpu.requestAdapter()).requestDevice()
const format = 'rgba8unorm'
const context = canvas.getContext('webgpu')
context.configure({ device, format })

const TRIANGLE = `
  @vertex fn vs(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index / 2) * 4 - 1, f32(index % 2) * 4 - 1, 0, 1);
  }`

function createPipeline(fragmentCode, more) {
  const module = device.createShaderModule({ code: TRIANGLE + fragmentCode })
  const fragment = { module, targets: [{ format }] }
  return device.createRenderPipelineAsync({ layout: 'auto', vertex: { module }, fragment, ...more })
}

const depthStencil = { format: 'depth24plus', depthWriteEnabled: true, depthCompare: 'always' }
const flat = (name) => `@fragment fn ${name}() -> @location(0) vec4f { return vec4f(1); }`
const [ground, birds] = await Promise.all(
  ['ground', 'birds'].map((name) => createPipeline(flat(name), { depthStencil })),
)
const sky = await createPipeline(flat('sky'))
const relax = await createPipeline(`
  @group(0) @binding(0) var pressure: texture_2d<f32>;
  @fragment fn relax() -> @location(0) vec4f { return textureLoad(pressure, vec2u(), 0) / 2; }`)
const water = await createPipeline(`
  @group(0) @binding(0) var heights: texture_2d<f32>;
  @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var sum = textureLoad(heights, vec2u(), 0);
    for (var wave = 0; wave < 4000; wave++) { sum += sin(at + cos(sum)); }
    return sum;
  }`)
const present = await createPipeline(`
  @group(0) @binding(0) var picture: texture_2d<f32>;
  @fragment fn fs_main() -> @location(0) vec4f { return textureLoad(picture, vec2u(), 0); }`)
const [spawn, age] = ['spawn', 'age'].map((name) => {
  const module = device.createShaderModule({ code: `@compute @workgroup_size(1) fn ${name}() {}` })
  return device.createComputePipeline({ layout: 'auto', compute: { module } })
})

const skyBundler = device.createRenderBundleEncoder({ colorFormats: [format] })
skyBundler.setPipeline(sky)
skyBundler.draw(3)
const skyBundle = skyBundler.finish()

function createView(size, itsFormat = format) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.TEXTURE_BINDING
  return device.createTexture({ size, format: itsFormat, usage }).createView()
}

let encoder
function begin(view, more) {
  const colorAttachments = [{ view, loadOp: 'clear', storeOp: 'store' }]
  return encoder.beginRenderPass({ colorAttachments, ...more })
}

function reading(pipeline, resource) {
  const layout = pipeline.getBindGroupLayout(0)
  return device.createBindGroup({ layout, entries: [{ binding: 0, resource }] })
}

function fullscreen(pipeline, from, to) {
  const pass = begin(to)
  pass.setBindGroup(0, reading(pipeline, from))
  pass.setPipeline(pipeline)
  pass.draw(3)
  pass.end()
}

function drawWater(from, to) {
  const pass = begin(to)
  pass.setPipeline(water)
  pass.setBindGroup(0, reading(water, from))
  pass.draw(3)
  pass.end()
}

let [ping, pong] = [createView([8, 8]), createView([8, 8])]
const [picture, land] = [createView([64, 32]), createView([8, 8])]
const depth = { view: createView([8, 8], 'depth24plus'), depthClearValue: 1 }
const depthStencilAttachment = { ...depth, depthLoadOp: 'clear', depthStoreOp: 'store' }
let frames = 0

requestAnimationFrame(function frame() {
  encoder = device.createCommandEncoder()
  for (const pipeline of [spawn, age]) {
    const pass = encoder.beginComputePass()
    pass.setPipeline(pipeline)
    pass.dispatchWorkgroups(1)
    pass.end()
  }
  // Two targets, remade in each frame as if the window were being resized.
  for (const size of [4, 8]) {
    const pass = begin(createView([size + frames, size]))
    pass.executeBundles([skyBundle])
    pass.end()
  }
  for (let step = 0; step < 3; step++) {
    fullscreen(relax, ping, pong)
    ;[ping, pong] = [pong, ping]
  }
  drawWater(ping, picture)
  const pass = begin(land, { depthStencilAttachment })
  for (const pipeline of frames++ % 2 ? [ground, birds] : [ground]) {
    pass.setPipeline(pipeline)
    pass.draw(3)
  }
  pass.end()
  fullscreen(present, picture, context.getCurrentTexture().createView())
  device.queue.submit([encoder.finish()])
  requestAnimationFrame(frame)
})
