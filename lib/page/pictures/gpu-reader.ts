// Copies a WebGPU attachment, at a small size, into a buffer of ours, with a compute pass.

import { ownCalls } from '../../core/timers/own-calls.js'
import { OWN_LABEL as label } from '../../core/timers/webgpu/timestamp-reader.js'
import type { ViewFacts } from '../webgpu/resources.js'
import { readSize, Unpictured, type Raster, type Size } from './readback.js'

const WORKGROUP_SIDE = 8
const BYTES_PER_PIXEL = 16
const SIZES_PER_DOUBLING = 8
const GAMMA = 2.2

/** A view that a pass draws to. */
export interface Attachment {
  view: GPUTextureView
  facts: ViewFacts
}

type Scalar = 'f32' | 'i32' | 'u32'
const SAMPLE_TYPES = { f32: 'unfilterable-float', i32: 'sint', u32: 'uint' } as const
const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array }

/** All that decides whether reading it is valid, and about how large it is. */
export function shapeOf({ facts }: Attachment): string {
  const { width, height, format, samples, usage, reference } = facts.texture
  const { mipLevel, viewKind } = facts
  // A page may resize its targets in every frame. Only a copy needs the very same size.
  const isBound = usage & GPUTextureUsage.TEXTURE_BINDING
  const size = [width, height].map((side) =>
    isBound ? Math.round(Math.log2(side) * SIZES_PER_DOUBLING) : side,
  )
  return [size, format, samples, usage, mipLevel, viewKind, !reference.deref()].join()
}

/** Whether the page has allowed it to be bound or copied. */
export function isReadable({ facts: { texture } }: Attachment): boolean {
  const isCopied = texture.usage & GPUTextureUsage.COPY_SRC && texture.samples === 1
  return Boolean(texture.usage & GPUTextureUsage.TEXTURE_BINDING || isCopied)
}

export class GpuReader {
  readonly device: GPUDevice
  readonly #pipelines = new Map<string, [GPUComputePipeline, GPUBindGroupLayout]>()

  constructor(device: GPUDevice) {
    this.device = ownCalls(device)
  }

  pipelineFor(scalar: Scalar, multisampled: boolean): [GPUComputePipeline, GPUBindGroupLayout] {
    const code = `
      @group(0) @binding(0) var image: texture_${multisampled ? 'multisampled_' : ''}2d<${scalar}>;
      @group(0) @binding(1) var<storage, read_write> values: array<vec4<${scalar}>>;
      @group(0) @binding(2) var<uniform> size: vec2u;
      @compute @workgroup_size(${WORKGROUP_SIDE}, ${WORKGROUP_SIDE})
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (any(id.xy >= size)) { return; }
        let at = (id.xy * 2 + 1) * textureDimensions(image) / (size * 2);
        values[id.y * size.x + id.x] = textureLoad(image, at, 0);
      }`
    if (this.#pipelines.has(code)) return this.#pipelines.get(code)!
    const { device } = this
    const visibility = GPUShaderStage.COMPUTE
    const group = device.createBindGroupLayout({
      entries: [
        { binding: 0, visibility, texture: { sampleType: SAMPLE_TYPES[scalar], multisampled } },
        { binding: 1, visibility, buffer: { type: 'storage' } },
        { binding: 2, visibility, buffer: { type: 'uniform' } },
      ],
    })
    const pipeline = device.createComputePipeline({
      label,
      layout: device.createPipelineLayout({ bindGroupLayouts: [group] }),
      compute: { module: device.createShaderModule({ label, code }), entryPoint: 'main' },
    })
    return this.#pipelines.set(code, [pipeline, group]).get(code)!
  }
}

/**
 * Room for one attachment of some shape. An invalid command would cost the page its whole encoder,
 * so it is first tried on one of ours. It is never destroyed, as the page may yet submit its use.
 */
export class Plate {
  /** Undefined until the trial has been judged. A string says why it failed. */
  outcome: true | string | undefined
  readonly #reader: GpuReader
  readonly #format: string
  readonly #scalar: Scalar
  readonly #stored: Size
  readonly #size: Size
  #values!: GPUBuffer
  #sizeBuffer!: GPUBuffer
  #copy: GPUTexture | undefined

  constructor(reader: GpuReader, attachment: Attachment) {
    const { device } = reader
    const { texture, mipLevel } = attachment.facts
    const [width, height] = [texture.width, texture.height].map((side) => side >> mipLevel || 1)
    this.#reader = reader
    this.#format = texture.format
    this.#scalar = /uint$/.test(texture.format)
      ? 'u32'
      : /sint$/.test(texture.format)
        ? 'i32'
        : 'f32'
    this.#stored = { width, height }
    this.#size = readSize(this.#stored)
    // All are closed again before the page runs, so it can't pop one of ours.
    const filters = ['validation', 'out-of-memory', 'internal'] as const
    for (const filter of filters) device.pushErrorScope(filter)
    try {
      this.#allocate(attachment)
      const encoder = device.createCommandEncoder({ label })
      this.expose(encoder, attachment)
      ownCalls(encoder, true).finish()
    } finally {
      Promise.all(filters.map(() => device.popErrorScope())).then(
        (errors) =>
          (this.outcome = !errors.some(Boolean) || "its target can't be bound for reading"),
        () => (this.outcome = 'the device was lost'),
      )
    }
  }

  /** Adds the reading to an encoder that has no pass open. */
  expose(pagesEncoder: GPUCommandEncoder, attachment: Attachment): void {
    const encoder = ownCalls(pagesEncoder, true)
    const [pipeline, layout] = this.#reader.pipelineFor(
      this.#scalar,
      attachment.facts.texture.samples > 1,
    )
    const resources = [
      this.#viewOf(encoder, attachment),
      { buffer: this.#values },
      { buffer: this.#sizeBuffer },
    ]
    const entries = resources.map((resource, binding) => ({ binding, resource }))
    const group = this.#reader.device.createBindGroup({ layout, entries })
    const pass = ownCalls(encoder.beginComputePass({ label }), true)
    const { width, height } = this.#size
    pass.setPipeline(pipeline)
    pass.setBindGroup(0, group)
    pass.dispatchWorkgroups(Math.ceil(width / WORKGROUP_SIDE), Math.ceil(height / WORKGROUP_SIDE))
    pass.end()
  }

  /** What it holds as of the work that has been submitted by now. */
  async develop(): Promise<Omit<Raster, 'isBottomUp'>> {
    const { device } = this.#reader
    const usage = GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST
    const { size } = this.#values
    device.pushErrorScope('out-of-memory')
    device.pushErrorScope('validation')
    const staging = device.createBuffer({ label, size, usage })
    const encoder = ownCalls(device.createCommandEncoder({ label }), true)
    encoder.copyBufferToBuffer(this.#values, 0, staging, 0, size)
    ownCalls(device.queue).submit([encoder.finish()])
    const own = ownCalls(staging, true)
    const steps = [own.mapAsync(GPUMapMode.READ), device.popErrorScope(), device.popErrorScope()]
    try {
      if ((await Promise.all(steps)).some(Boolean)) throw new Unpictured('memory ran out')
      return this.#rasterOf(new ARRAYS[this.#scalar](own.getMappedRange().slice(0)))
    } finally {
      own.destroy()
    }
  }

  #allocate({ facts: { texture } }: Attachment): void {
    const { device } = this.#reader
    const { STORAGE, COPY_SRC, COPY_DST, UNIFORM } = GPUBufferUsage
    const { width, height } = this.#size
    const size = width * height * BYTES_PER_PIXEL
    this.#values = device.createBuffer({ label, size, usage: STORAGE | COPY_SRC })
    this.#sizeBuffer = device.createBuffer({ label, size: 16, usage: UNIFORM | COPY_DST })
    ownCalls(device.queue).writeBuffer(this.#sizeBuffer, 0, Uint32Array.of(width, height))
    if (texture.usage & GPUTextureUsage.TEXTURE_BINDING) return
    this.#copy = device.createTexture({
      label,
      size: this.#stored,
      format: texture.format as GPUTextureFormat,
      usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    })
  }

  #viewOf(encoder: GPUCommandEncoder, { view, facts }: Attachment): GPUTextureView {
    const { mipLevel, layer } = facts
    const texture = facts.texture.reference.deref()
    // The page has kept only the view.
    if (!texture) return view
    const aspect = this.#format.startsWith('depth') ? 'depth-only' : 'all'
    if (this.#copy) {
      const source = { texture, mipLevel, origin: [0, 0, layer] }
      encoder.copyTextureToTexture(source, { texture: this.#copy }, this.#stored)
      return ownCalls(this.#copy, true).createView({ aspect })
    }
    return ownCalls(texture, true).createView({
      dimension: '2d',
      aspect,
      baseMipLevel: mipLevel,
      mipLevelCount: 1,
      baseArrayLayer: layer,
      arrayLayerCount: 1,
    })
  }

  #rasterOf(values: Raster['values']): Omit<Raster, 'isBottomUp'> {
    const format = this.#format
    if (format.startsWith('depth')) return { ...this.#size, values, kind: 'depth', channels: 1 }
    const channels = new Set(format.replace(/(u?float|[us](norm|int)).*/, '').match(/[rgba]/g)).size
    const common = { ...this.#size, channels }
    if (this.#scalar !== 'f32') return { ...common, values, kind: 'integer' }
    if (!format.includes('unorm')) return { ...common, values, kind: 'float' }
    // Loading has decoded sRGB.
    const power = format.endsWith('srgb') ? 1 / GAMMA : 1
    const bytes = new Uint8Array(values.length)
    for (let at = 0; at < values.length; at++) {
      bytes[at] = 255 * (power === 1 || at % 4 === 3 ? values[at] : values[at] ** power) + 0.5
    }
    return { ...common, values: bytes, kind: 'bytes' }
  }
}
