import { frameWith, isPlanting, longStatements, timed } from './plant.js'

const device = await (await navigator.gpu.requestAdapter()).requestDevice()
const canvas = Object.assign(document.querySelector('canvas'), { width: 96, height: 96 })
const context = canvas.getContext('webgpu')
const format = navigator.gpu.getPreferredCanvasFormat()
context.configure({ device, format })

function createPipeline(label, body) {
  const module = device.createShaderModule({
    code: `struct Point { @builtin(position) at: vec4f, @location(0) @interpolate(flat) steps: u32 }
      @vertex fn vs(@builtin(vertex_index) corner: u32, @builtin(instance_index) steps: u32) -> Point {
        return Point(vec4f(f32(corner & 1) * 4 - 1, f32(corner >> 1) * 4 - 1, 0, 1), steps);
      }
      @fragment fn fs(point: Point) -> @location(0) vec4f { var x = point.at.x; ${body} return vec4f(x); }`,
  })
  const stages = { vertex: { module }, fragment: { module, targets: [{ format }] } }
  return device.createRenderPipeline({ label, layout: 'auto', ...stages }) // compile
}
const pipelines = [createPipeline('Sea', 'for (var i = 0u; i < point.steps; i++) { x = sin(x); }')]

function draw(steps = 1) {
  const encoder = device.createCommandEncoder()
  const view = context.getCurrentTexture().createView()
  for (const pipeline of pipelines) {
    const pass = encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: 'load', storeOp: 'store' }],
    })
    pass.setPipeline(pipeline) // gpu-spike
    pass.draw(3, 1, 0, steps)
    pass.end()
  }
  device.queue.submit([encoder.finish()])
}

const size = isPlanting('upload') ? [4096, 8192] : [1, 1]
const pixels = new Uint8Array(size[0] * size[1] * 4)
const usage = GPUTextureUsage.COPY_DST
const texture = device.createTexture({ label: 'terrain', size, format: 'rgba8unorm', usage })

const drawFrame = frameWith(
  {
    compile() {
      const startMs = performance.now()
      pipelines.push(createPipeline('BossArmor', `if (x < 0) { ${longStatements(800)} }`))
      draw()
      device.queue
        .onSubmittedWorkDone()
        .then(() => (window.stopwatchMs = performance.now() - startMs))
      return true
    },
    upload: () =>
      timed(() => {
        device.queue.writeTexture({ texture }, pixels, { bytesPerRow: size[0] * 4 }, size) // upload
      }),
    'gpu-spike': () => (draw(6000), true),
  },
  draw,
)
requestAnimationFrame(function tick() {
  drawFrame()
  requestAnimationFrame(tick)
})
