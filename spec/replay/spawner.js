// WebGPU work through views and bind groups that a late profiler never sees made.
import { canvas, loop } from './loop.js'

const adapter = await navigator.gpu.requestAdapter()
const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] })
const context = canvas.getContext('webgpu')
context.configure({ device, format: 'rgba8unorm' })
const state = device.createBuffer({
  size: 16,
  usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST,
})
const total = device
  .createTexture({ size: [1, 1], format: 'r32float', usage: GPUTextureUsage.STORAGE_BINDING })
  .createView()
const pipelineOf = (kind, code) => {
  const stage = { module: device.createShaderModule({ code }) }
  const fragment = { ...stage, targets: [{ format: 'rgba8unorm' }] }
  return device[`create${kind}Pipeline`]({
    layout: 'auto',
    compute: stage,
    vertex: stage,
    fragment,
  })
}
const step = pipelineOf(
  'Compute',
  `@group(0) @binding(0) var<storage, read_write> state: vec4f;
  @group(0) @binding(1) var total: texture_storage_2d<r32float, read_write>;
  @compute @workgroup_size(1) fn main() {
    state = vec4f(fract(state.xy + state.yx + .37), fract(textureLoad(total, vec2u()).r), 1);
    textureStore(total, vec2u(), textureLoad(total, vec2u()) + .13);
  }`,
)
const show = pipelineOf(
  'Render',
  `@group(0) @binding(0) var<storage> state: vec4f;
  @vertex fn vs(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f { return vec4f(f32(at / 2), f32(at % 2), 0, 1); }
  @fragment fn fs() -> @location(0) vec4f { return state; }`,
)
const groupOf = (pipeline, ...resources) =>
  device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: resources.map((resource, binding) => ({ binding, resource })),
  })
const showGroup = groupOf(show, { buffer: state })

loop((frame) => {
  device.queue.writeBuffer(state, 0, new Float32Array([frame / 50]))
  const encoder = device.createCommandEncoder()
  const compute = encoder.beginComputePass({ label: 'simulate' })
  compute.setPipeline(step)
  compute.setBindGroup(0, groupOf(step, { buffer: state }, total))
  compute.dispatchWorkgroups(1)
  compute.end()
  const view = context.getCurrentTexture().createView()
  const pass = encoder.beginRenderPass({
    label: 'main',
    colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
  })
  pass.setPipeline(show)
  pass.setBindGroup(0, showGroup)
  pass.draw(3)
  pass.end()
  device.queue.submit([encoder.finish()])
})
