// One pass with two pipelines. The expensive one is the water.

const device = await (await navigator.gpu.requestAdapter()).requestDevice()
const format = 'rgba8unorm'
const context = document.querySelector('canvas').getContext('webgpu')
context.configure({ device, format })
device.onuncapturederror = ({ error }) => reportError(new Error(error.message))

function createPipeline(label, waves) {
  const module = device.createShaderModule({
    code: `
      @vertex fn vs(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(f32(index / 2) * 4 - 1, f32(index % 2) * 4 - 1, 0, 1);
      }
      @fragment fn fs(@builtin(position) at: vec4f) -> @location(0) vec4f {
        var sum = at;
        for (var wave = 0; wave < ${waves}; wave++) { sum = sin(at + cos(sum)); }
        return sum;
      }`,
  })
  const fragment = { module, targets: [{ format }] }
  return device.createRenderPipeline({ label, layout: 'auto', vertex: { module }, fragment })
}
const pipelines = [createPipeline('water', 60), createPipeline('sky', 0)]

requestAnimationFrame(function frame() {
  const encoder = device.createCommandEncoder()
  const view = context.getCurrentTexture().createView()
  const pass = encoder.beginRenderPass({
    colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
  })
  for (const pipeline of pipelines) {
    pass.setPipeline(pipeline)
    pass.draw(3)
  }
  pass.end()
  device.queue.submit([encoder.finish()])
  requestAnimationFrame(frame)
})
