import { MAP, PLANTS } from './plants.mjs'

const query = new URLSearchParams(location.search)
const stage = query.get('stage') ?? 'fragment'
const device = await (await navigator.gpu.requestAdapter()).requestDevice()
device.onuncapturederror = ({ error }) => reportError(new Error(error.message))
const format = 'rgba8unorm'
const context = document.querySelector('canvas').getContext('webgpu')
context.configure({ device, format })
const { width, height } = context.canvas

const module = device.createShaderModule({
  code: `
    @group(0) @binding(0) var<uniform> one: f32;
    @group(0) @binding(1) var map: texture_2d<f32>;
    @group(0) @binding(2) var smoothly: sampler;
    @group(0) @binding(3) var<storage, read_write> colours: array<vec3f>;
    ${PLANTS[query.get('plant')].wgsl}
    struct Passed { @builtin(position) position: vec4f, @location(0) value: vec3f }
    fn bindAll() { _ = one; _ = map; _ = smoothly; }
    @vertex fn cover(@builtin(vertex_index) index: u32) -> Passed {
      let corner = vec2f(f32(index / 2), f32(index % 2)) * 4 - 1;
      return Passed(vec4f(corner, 0, 1), vec3f(corner, 0));
    }
    ${
      {
        fragment: `@fragment fn paint(passed: Passed) -> @location(0) vec4f {
          bindAll();
          return vec4f(shade(passed.value.xy), 1);
        }`,
        vertex: `@vertex fn specks(@builtin(vertex_index) index: u32) -> Passed {
          bindAll();
          let cell = vec2f(f32(index / 3 % 80) / 40, f32(index / 240) / 30) - 1;
          let corner = cell + vec2f(f32(index % 3 / 2), f32(index % 3 % 2)) * .03;
          return Passed(vec4f(corner, 0, 1), shade(corner));
        }
        @fragment fn paint(passed: Passed) -> @location(0) vec4f { return vec4f(passed.value, 1); }`,
        compute: `fn put(index: u32, at: vec2f) {
          // It must happen once, whatever is run twice.
          colours[index] += shade(at) - colours[index] * .5;
        }
        @compute @workgroup_size(32) fn fill(@builtin(global_invocation_id) id: vec3u) {
          bindAll();
          put(id.y * ${width} + id.x, vec2f(id.xy) / 80);
        }
        @fragment fn paint(passed: Passed) -> @location(0) vec4f {
          return vec4f(colours[u32(passed.position.y) * ${width} + u32(passed.position.x)] * .5, 1);
        }`,
      }[stage]
    }`,
})

const { UNIFORM, STORAGE, COPY_DST } = GPUBufferUsage
const one = device.createBuffer({ size: 4, usage: UNIFORM | COPY_DST })
device.queue.writeBuffer(one, 0, Float32Array.of(1))
const colours = device.createBuffer({ size: width * height * 16, usage: STORAGE })
const size = [MAP.side, MAP.side]
const map = device.createTexture({
  size,
  format,
  usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
})
device.queue.writeTexture({ texture: map }, MAP.texels, { bytesPerRow: MAP.side * 4 }, size)
const smoothly = device.createSampler({
  magFilter: 'linear',
  minFilter: 'linear',
  addressModeU: 'repeat',
  addressModeV: 'repeat',
})
const resources = [{ buffer: one }, map.createView(), smoothly, { buffer: colours }]
const groupFor = (pipeline, bindings) =>
  device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: bindings.map((binding) => ({ binding, resource: resources[binding] })),
  })

const painting = device.createRenderPipeline({
  layout: 'auto',
  vertex: { module, entryPoint: stage === 'vertex' ? 'specks' : 'cover' },
  fragment: { module, targets: [{ format }] },
})
const filling =
  stage === 'compute' && device.createComputePipeline({ layout: 'auto', compute: { module } })
const groups = {
  painting: groupFor(painting, filling ? [3] : [0, 1, 2]),
  filling: filling && groupFor(filling, [0, 1, 2, 3]),
}

export function draw() {
  const encoder = device.createCommandEncoder()
  if (filling) {
    const pass = encoder.beginComputePass({ label: 'Planted' })
    pass.setPipeline(filling)
    pass.setBindGroup(0, groups.filling)
    pass.dispatchWorkgroups(width / 32, height)
    pass.end()
  }
  const view = context.getCurrentTexture().createView()
  const pass = encoder.beginRenderPass({
    label: filling ? 'Shown' : 'Planted',
    colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
  })
  pass.setPipeline(painting)
  pass.setBindGroup(0, groups.painting)
  pass.draw(stage === 'vertex' ? 14_400 : 3)
  pass.end()
  device.queue.submit([encoder.finish()])
}
