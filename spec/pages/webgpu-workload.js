/** Render passes of known relative cost. `errors` collects the device's validation errors. */
self.createPasses = async (size = 256) => {
  const adapter = await navigator.gpu.requestAdapter()
  const device = await adapter.requestDevice({ requiredFeatures: ['timestamp-query'] })
  const errors = []
  device.onuncapturederror = ({ error }) => errors.push(error.message)
  const module = device.createShaderModule({
    code: `@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return vec4f(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
      }
      @fragment fn shade(@builtin(position) at: vec4f) -> @location(0) vec4f {
        var z = at.xy;
        for (var i = 0; i < 60; i++) { z = sin(z.yx * 1.1) + 0.3 * z; }
        return vec4f(fract(z), 0.5, 0.5);
      }`,
  })
  const add = { srcFactor: 'src-alpha', dstFactor: 'one' }
  const pipeline = device.createRenderPipeline({
    layout: 'auto',
    vertex: { module },
    fragment: { module, targets: [{ format: 'rgba8unorm', blend: { color: add, alpha: add } }] },
  })
  const usage =
    GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST
  const createTarget = (label) =>
    device.createTexture({ label, size: [size, size], format: 'rgba8unorm', usage })
  const shared = createTarget('')

  function pass(encoder, draws, descriptor, target = shared) {
    const colorAttachments = [{ view: target.createView(), loadOp: 'load', storeOp: 'store' }]
    const encoding = encoder.beginRenderPass(Object.freeze({ colorAttachments, ...descriptor }))
    encoding.setPipeline(pipeline)
    encoding.draw(3, draws)
    encoding.end()
  }
  function run(encode) {
    const encoder = device.createCommandEncoder()
    encode(encoder)
    device.queue.submit([encoder.finish()])
  }
  return { device, errors, createTarget, pass, run }
}
