// Copies a buffer or texture of the page's. Few allow copying, so most are read by a shader.

import { type OwnDevice, scalarOf, SAMPLE_TYPES } from './own-device.js'

export type Resource = GPUBuffer | GPUTexture

const WORKGROUP_WORDS = 64
const MAX_WORKGROUPS = 4096

export function isBuffer(resource: Resource): resource is GPUBuffer {
  return 'mapState' in resource
}

/** Use it inside the device's `use`. */
export class GpuCopier {
  readonly #own: OwnDevice
  readonly #pipelines = new Map<string, GPUComputePipeline | GPURenderPipeline>()

  constructor(own: OwnDevice) {
    this.#own = own
  }

  canCopy(resource: Resource): boolean {
    if (!isBuffer(resource))
      return Boolean(resource.usage & (GPUTextureUsage.COPY_SRC | GPUTextureUsage.TEXTURE_BINDING))
    const isUniform =
      resource.usage & GPUBufferUsage.UNIFORM && uniformTypeOf(resource.size, this.#own.device)
    return Boolean(resource.usage & (GPUBufferUsage.COPY_SRC | GPUBufferUsage.STORAGE) || isUniform)
  }

  /** As of the work that has been submitted. */
  copy(resource: Resource): Resource {
    return isBuffer(resource) ? this.#copyBuffer(resource) : this.#copyTexture(resource)
  }

  #copyBuffer(buffer: GPUBuffer): GPUBuffer {
    const { device } = this.#own
    const { COPY_SRC, COPY_DST, STORAGE } = GPUBufferUsage
    const size = wholeWords(buffer.size)
    const copy = this.#own.makeBuffer(size, COPY_SRC | COPY_DST | STORAGE)
    this.#own.submit((encoder) => {
      if (buffer.usage & COPY_SRC) return copyAll(encoder, buffer, copy)
      const isStorage = Boolean(buffer.usage & STORAGE)
      const type = isStorage ? 'array<u32>' : uniformTypeOf(size, device)!
      const code = `${type.startsWith('struct') ? type : `alias All = ${type};`}
        @group(0) @binding(0) var<${isStorage ? 'storage' : 'uniform'}> source: All;
        @group(0) @binding(1) var<storage, read_write> copy: All;
        @compute @workgroup_size(${isStorage ? WORKGROUP_WORDS : 1})
        fn main(@builtin(global_invocation_id) id: vec3u) {
          ${isStorage ? `for (var at = id.x; at < arrayLength(&copy); at += ${WORKGROUP_WORDS * MAX_WORKGROUPS}) { copy[at] = source[at]; }` : 'copy = source;'}
        }`
      const pipeline = this.#pipeline(code, (module) =>
        device.createComputePipeline({ layout: 'auto', compute: { module } }),
      )
      const entries = [buffer, copy].map((each, binding) => ({
        binding,
        resource: { buffer: each, size },
      }))
      const pass = encoder.beginComputePass()
      pass.setPipeline(pipeline)
      pass.setBindGroup(
        0,
        device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      )
      pass.dispatchWorkgroups(
        isStorage ? Math.min(Math.ceil(size / 4 / WORKGROUP_WORDS), MAX_WORKGROUPS) : 1,
      )
      pass.end()
    })
    return copy
  }

  #copyTexture(texture: GPUTexture): GPUTexture {
    const { COPY_SRC, COPY_DST, RENDER_ATTACHMENT, TEXTURE_BINDING } = GPUTextureUsage
    const isCopied = texture.usage & COPY_SRC
    const isDrawnTo = !isCopied || texture.sampleCount > 1
    const copy = this.#own.makeTexture(
      texture,
      COPY_SRC | COPY_DST | TEXTURE_BINDING | (isDrawnTo ? RENDER_ATTACHMENT : 0),
    )
    this.#own.submit((encoder) => {
      if (isCopied) return copyAll(encoder, texture, copy)
      for (let level = 0; level < texture.mipLevelCount; level++) {
        for (let layer = 0; layer < extentOf(texture, level)[2]; layer++)
          this.#draw(encoder, texture, copy, level, layer)
      }
    })
    return copy
  }

  /** A stencil can't be written by a shader, and is left empty. */
  #draw(
    encoder: GPUCommandEncoder,
    from: GPUTexture,
    to: GPUTexture,
    level: number,
    layer: number,
  ): void {
    const { device } = this.#own
    const { format, sampleCount } = from
    const [isDepth, isVolume, multisampled] = [
      format.startsWith('depth'),
      from.dimension === '3d',
      sampleCount > 1,
    ]
    const scalar = scalarOf(format)
    const code = `// ${format} ${sampleCount}
      @group(0) @binding(0) var image: texture_${multisampled ? 'multisampled_2d' : from.dimension}<${scalar}>;
      struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat, either) layer: u32 }
      @vertex fn corner(@builtin(vertex_index) index: u32, @builtin(instance_index) layer: u32) -> Corner {
        return Corner(vec4f(f32(index / 2) * 4 - 1, f32(index % 2) * 4 - 1, 0, 1), layer);
      }
      @fragment fn texel(it: Corner${multisampled ? ', @builtin(sample_index) sample: u32' : ''})
        -> ${isDepth ? '@builtin(frag_depth) f32' : `@location(0) vec4<${scalar}>`} {
        let at = ${isVolume ? 'vec3u(vec2u(it.at.xy), it.layer)' : 'vec2u(it.at.xy)'};
        return textureLoad(image, at, ${multisampled ? 'sample' : '0'})${isDepth ? '.r' : ''};
      }`
    const pipeline = this.#pipeline(code, (module) => {
      const texture = {
        sampleType: SAMPLE_TYPES[scalar],
        viewDimension: from.dimension,
        multisampled,
      }
      const group = device.createBindGroupLayout({
        entries: [{ binding: 0, visibility: GPUShaderStage.FRAGMENT, texture }],
      })
      return device.createRenderPipeline({
        layout: device.createPipelineLayout({ bindGroupLayouts: [group] }),
        vertex: { module },
        fragment: { module, targets: isDepth ? [] : [{ format }] },
        depthStencil: isDepth
          ? { format, depthWriteEnabled: true, depthCompare: 'always' }
          : undefined,
        multisample: { count: sampleCount },
      })
    })
    const place = {
      dimension: from.dimension,
      baseMipLevel: level,
      mipLevelCount: 1,
      baseArrayLayer: isVolume ? 0 : layer,
      arrayLayerCount: 1,
    }
    const resource = from.createView({ ...place, aspect: isDepth ? 'depth-only' : 'all' })
    const view = to.createView(place)
    const pass = encoder.beginRenderPass(
      isDepth
        ? { colorAttachments: [], depthStencilAttachment: clearedDepth(view, format, 0) }
        : {
            colorAttachments: [
              { view, depthSlice: isVolume ? layer : undefined, loadOp: 'clear', storeOp: 'store' },
            ],
          },
    )
    pass.setPipeline(pipeline)
    pass.setBindGroup(
      0,
      device.createBindGroup({
        layout: pipeline.getBindGroupLayout(0),
        entries: [{ binding: 0, resource }],
      }),
    )
    pass.draw(3, 1, 0, layer)
    pass.end()
  }

  #pipeline<Pipeline extends GPUComputePipeline | GPURenderPipeline>(
    code: string,
    make: (module: GPUShaderModule) => Pipeline,
  ): Pipeline {
    if (!this.#pipelines.has(code))
      this.#pipelines.set(code, make(this.#own.device.createShaderModule({ code })))
    return this.#pipelines.get(code) as Pipeline
  }
}

/** Both are of one kind and shape. */
export function copyAll(encoder: GPUCommandEncoder, from: Resource, to: Resource): void {
  if (isBuffer(from))
    return void encoder.copyBufferToBuffer(from, 0, to as GPUBuffer, 0, wholeWords(from.size))
  for (let mipLevel = 0; mipLevel < from.mipLevelCount; mipLevel++) {
    encoder.copyTextureToTexture(
      { texture: from, mipLevel },
      { texture: to as GPUTexture, mipLevel },
      extentOf(from, mipLevel),
    )
  }
}

export function clearedDepth(
  view: GPUTextureView,
  format: string,
  depthClearValue: number,
): GPURenderPassDepthStencilAttachment {
  const stencil =
    format.includes('stencil') && ({ stencilLoadOp: 'clear', stencilStoreOp: 'store' } as const)
  return { view, depthClearValue, depthLoadOp: 'clear', depthStoreOp: 'store', ...stencil }
}

function extentOf(
  { width, height, depthOrArrayLayers, dimension }: GPUTexture,
  level: number,
): number[] {
  return [
    width >> level || 1,
    height >> level || 1,
    dimension === '3d' ? depthOrArrayLayers >> level || 1 : depthOrArrayLayers,
  ]
}

function wholeWords(bytes: number): number {
  return bytes - (bytes % 4)
}

/** One that covers so many bytes. An array's elements must be 16 bytes apart there. */
function uniformTypeOf(bytes: number, { limits }: GPUDevice): string | undefined {
  if (bytes % 16 === 0)
    return bytes > 0 && bytes <= limits.maxUniformBufferBindingSize
      ? `array<vec4u, ${bytes / 16}>`
      : undefined
  const members = Array.from({ length: bytes / 4 }, (_, index) => `word${index}: u32`)
  return members.length > 0 && members.length < 1000
    ? `struct All { ${members.join()} }`
    : undefined
}
