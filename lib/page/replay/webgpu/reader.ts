// Reads our own textures and buffers, as of the work that has been submitted.

import { asOwnCalls, ownCalls } from '../../../core/timers/own-calls.js'
import { sum } from '../../../model/statistics.js'
import { CannotReplay } from '../frame.js'
import { rasterOfBytes } from '../images/difference.js'
import { type Raster, type Size, readSize } from '../images/raster.js'
import { contextOf } from '../images/thumbnail.js'
import { copyAll } from './copier.js'
import { type OwnDevice, scalarOf, SAMPLE_TYPES } from './own-device.js'
import { sizeOf } from './passes.js'

const WORKGROUP_SIDE = 8
const BYTES_PER_PIXEL = 16
const GAMMA = 2.2
/** A simulation that goes wrong does so all over. */
const MAX_BUFFER_BYTES = 4e6
const OUTPUTS = {
  values: { type: 'array<Texel>', statement: 'values[index] = texel;' },
  hash: {
    type: 'atomic<u32>',
    statement: `var hash = index;
      for (var channel = 0; channel < 4; channel++) {
        hash = (hash ^ bitcast<u32>(texel[channel])) * 0x9e3779b1u;
        hash ^= hash >> 15;
      }
      atomicAdd(&values, hash);`,
  },
}
const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array }

export class GpuReader {
  readonly #own: OwnDevice
  readonly #pipelines = new Map<string, GPUComputePipeline>()

  constructor(own: OwnDevice) {
    this.#own = own
  }

  /** At a small size, by a compute pass, which can take any format. */
  async readTexture(texture: GPUTexture, mipLevel: number = 0, layer: number = 0): Promise<Raster> {
    const size = readSize(sizeOf({ texture, mipLevel }))
    const length = size.width * size.height * BYTES_PER_PIXEL
    const bytes = await this.#visit(texture, [mipLevel, layer], size, length, 'values')
    const { format } = texture
    return {
      ...size,
      isBottomUp: false,
      ...interpret(new ARRAYS[scalarOf(format)](bytes.buffer), format),
    }
  }

  /** Of all its pixels. */
  async hash(texture: GPUTexture, mipLevel: number, layer: number): Promise<number> {
    const bytes = await this.#visit(
      texture,
      [mipLevel, layer],
      sizeOf({ texture, mipLevel }),
      4,
      'hash',
    )
    return new Uint32Array(bytes.buffer)[0]
  }

  /** Goes over an image at that size, and gives the buffer of `length` bytes that it fills. */
  #visit(
    texture: GPUTexture,
    [mipLevel, layer]: number[],
    size: Size,
    length: number,
    output: keyof typeof OUTPUTS,
  ): Promise<Uint8Array<ArrayBuffer>> {
    const { device } = this.#own
    const { format, dimension } = texture
    return this.readBytes(length, (encoder, staging) => {
      const pipeline = this.#pipelineFor(texture, output)
      const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage
      const values = device.createBuffer({ size: staging.size, usage: STORAGE | COPY_SRC })
      const wanted = device.createBuffer({ size: 16, usage: UNIFORM | COPY_DST })
      this.#own.queue.writeBuffer(wanted, 0, Uint32Array.of(size.width, size.height, layer))
      const view = texture.createView({
        dimension,
        aspect: format.startsWith('depth') ? 'depth-only' : 'all',
        baseMipLevel: mipLevel,
        mipLevelCount: 1,
        baseArrayLayer: dimension === '3d' ? 0 : layer,
        arrayLayerCount: 1,
      })
      const entries = [view, { buffer: values }, { buffer: wanted }].map((resource, binding) => ({
        binding,
        resource,
      }))
      const pass = encoder.beginComputePass()
      pass.setPipeline(pipeline)
      pass.setBindGroup(
        0,
        device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      )
      pass.dispatchWorkgroups(
        Math.ceil(size.width / WORKGROUP_SIDE),
        Math.ceil(size.height / WORKGROUP_SIDE),
      )
      pass.end()
      copyAll(encoder, values, staging)
      return [values, wanted]
    })
  }

  /** The beginnings of all of them, as one row. */
  async readBuffers(buffers: GPUBuffer[]): Promise<Raster> {
    const sizes = buffers.map(({ size }) => Math.min(size - (size % 4), MAX_BUFFER_BYTES))
    const bytes = await this.readBytes(sum(sizes), (encoder, staging) =>
      buffers.forEach((buffer, at) =>
        encoder.copyBufferToBuffer(buffer, 0, staging, sum(sizes.slice(0, at)), sizes[at]),
      ),
    )
    return rasterOfBytes(bytes)
  }

  /** `fill` may give what is to be destroyed once it has been submitted. */
  async readBytes(
    size: number,
    fill: (encoder: GPUCommandEncoder, staging: GPUBuffer) => { destroy(): void }[] | void,
  ): Promise<Uint8Array<ArrayBuffer>> {
    let staging!: GPUBuffer
    let mapping!: Promise<unknown>
    const error = await this.#own.use(() => {
      let spent: ReturnType<typeof fill>
      staging = this.#own.device.createBuffer({
        size,
        usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
      })
      this.#own.submit((encoder) => (spent = fill(encoder, staging)))
      for (const each of spent! ?? []) each.destroy()
      mapping = staging.mapAsync(GPUMapMode.READ).then(
        () => undefined,
        () => 'the device was lost',
      )
    })
    const own = ownCalls(staging, true)
    try {
      const fault = (await mapping) ?? (error && `its target can't be read (${error})`)
      if (fault) throw new CannotReplay(String(fault))
      return new Uint8Array(own.getMappedRange().slice(0))
    } finally {
      own.destroy()
    }
  }

  #pipelineFor(
    { format, sampleCount, dimension }: GPUTexture,
    output: keyof typeof OUTPUTS,
  ): GPUComputePipeline {
    const { device } = this.#own
    const [scalar, multisampled] = [scalarOf(format), sampleCount > 1]
    const code = `
      @group(0) @binding(0) var image: texture_${multisampled ? 'multisampled_2d' : dimension}<${scalar}>;
      @group(0) @binding(1) var<storage, read_write> values: ${OUTPUTS[output].type};
      alias Texel = vec4<${scalar}>;
      @group(0) @binding(2) var<uniform> wanted: vec3u;
      @compute @workgroup_size(${WORKGROUP_SIDE}, ${WORKGROUP_SIDE})
      fn main(@builtin(global_invocation_id) id: vec3u) {
        if (any(id.xy >= wanted.xy)) { return; }
        let at = (id.xy * 2 + 1) * textureDimensions(image).xy / (wanted.xy * 2);
        let texel = textureLoad(image, ${dimension === '3d' ? 'vec3u(at, wanted.z)' : 'at'}, 0);
        let index = id.y * wanted.x + id.x;
        ${OUTPUTS[output].statement}
      }`
    if (this.#pipelines.has(code)) return this.#pipelines.get(code)!
    const visibility = GPUShaderStage.COMPUTE
    const group = device.createBindGroupLayout({
      entries: [
        {
          binding: 0,
          visibility,
          texture: { sampleType: SAMPLE_TYPES[scalar], multisampled, viewDimension: dimension },
        },
        { binding: 1, visibility, buffer: { type: 'storage' } },
        { binding: 2, visibility, buffer: { type: 'uniform' } },
      ],
    })
    const layout = device.createPipelineLayout({ bindGroupLayouts: [group] })
    const pipeline = device.createComputePipeline({
      layout,
      compute: { module: device.createShaderModule({ code }) },
    })
    return this.#pipelines.set(code, pipeline).get(code)!
  }
}

/** As it would be shown if nothing more were drawn. */
export function readCanvas(canvas: HTMLCanvasElement | OffscreenCanvas): Raster {
  const { width, height } = canvas
  const context = contextOf(width, height)
  asOwnCalls(() => context.drawImage(canvas, 0, 0))
  const values = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer)
  return { width, height, values, kind: 'bytes', channels: 4, isBottomUp: false }
}

function interpret(
  values: Raster['values'],
  format: string,
): Pick<Raster, 'values' | 'kind' | 'channels'> {
  if (format.startsWith('depth')) return { values, kind: 'depth', channels: 1 }
  const channels = new Set(format.replace(/(u?float|[us](norm|int)).*/, '').match(/[rgba]/g)).size
  if (scalarOf(format) !== 'f32') return { values, kind: 'integer', channels }
  if (!format.includes('unorm')) return { values, kind: 'float', channels }
  // Loading has decoded sRGB.
  const power = format.endsWith('srgb') ? 1 / GAMMA : 1
  const bytes = new Uint8Array(values.length)
  for (let at = 0; at < values.length; at++) {
    bytes[at] = 255 * (power === 1 || at % 4 === 3 ? values[at] : values[at] ** power) + 0.5
  }
  return { values: bytes, kind: 'bytes', channels }
}
