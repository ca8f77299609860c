// Our own work on the page's device, whose errors the page never hears of.

import { ownCalls, asOwnCalls } from '../../../core/timers/own-calls.js'
import { OWN_LABEL } from '../../../core/timers/webgpu/timestamp-reader.js'
import { levelBytes } from '../../memory/image-sizes.js'
import { gpuBlockOf } from '../../webgpu/format-sizes.js'

const ERROR_FILTERS = ['validation', 'out-of-memory', 'internal'] as const
const MAX_ERROR_CHARACTERS = 160

export class OwnDevice {
  readonly device: GPUDevice
  readonly queue: GPUQueue
  readonly #made: { destroy(): void }[] = []
  readonly #reserve: (bytes: number) => void

  constructor(device: GPUDevice, reserve: (bytes: number) => void) {
    this.device = ownCalls(device)
    this.queue = ownCalls(device.queue)
    this.#reserve = reserve
  }

  /** Gives the first error. The scopes are closed before the page runs, so it can't pop one of ours. */
  use(work: () => void): Promise<string | undefined> {
    const popped: Promise<GPUError | null>[] = []
    for (const filter of ERROR_FILTERS) this.device.pushErrorScope(filter)
    try {
      asOwnCalls(work)
    } finally {
      for (let left = ERROR_FILTERS.length; left > 0; left--)
        popped.push(this.device.popErrorScope().catch(() => null))
    }
    return Promise.all(popped).then((errors) =>
      errors.find(Boolean)?.message.split('\n')[0].slice(0, MAX_ERROR_CHARACTERS),
    )
  }

  /** The rest are for `work`. */
  submit(encode: (encoder: GPUCommandEncoder) => void): void {
    this.queue.submit([this.encode(encode)])
  }

  encode(encode: (encoder: GPUCommandEncoder) => void): GPUCommandBuffer {
    const encoder = this.device.createCommandEncoder({ label: OWN_LABEL })
    encode(encoder)
    return encoder.finish()
  }

  /** It lasts until `dispose`. */
  makeBuffer(size: number, usage: number): GPUBuffer {
    this.#reserve(size)
    return this.#keep(this.device.createBuffer({ label: OWN_LABEL, size, usage }))
  }

  /** The same. It has the shape and format of `like`. */
  makeTexture(like: TextureShape, usage: number, viewFormats: GPUTextureFormat[] = []): GPUTexture {
    const {
      width,
      height,
      depthOrArrayLayers: depth = 1,
      dimension,
      format,
      mipLevelCount = 1,
      sampleCount = 1,
    } = like
    const topBytes = levelBytes(
      gpuBlockOf(format),
      { width, height, depth, isVolume: dimension === '3d' },
      0,
    )
    this.#reserve(topBytes * sampleCount * (mipLevelCount > 1 ? 4 / 3 : 1))
    const shape = { size: [width, height, depth], dimension, format, mipLevelCount, sampleCount }
    return this.#keep(this.device.createTexture({ label: OWN_LABEL, ...shape, usage, viewFormats }))
  }

  dispose(): void {
    asOwnCalls(() => this.#made.splice(0).forEach((each) => each.destroy()))
  }

  #keep<Made extends { destroy(): void }>(made: Made): Made {
    this.#made.push(made)
    return made
  }
}

type TextureShape = Pick<GPUTexture, 'width' | 'height' | 'format'> &
  Partial<Pick<GPUTexture, 'depthOrArrayLayers' | 'dimension' | 'mipLevelCount' | 'sampleCount'>>

export function scalarOf(format: string): 'f32' | 'i32' | 'u32' {
  return format.endsWith('uint') ? 'u32' : format.endsWith('sint') ? 'i32' : 'f32'
}

export const SAMPLE_TYPES = { f32: 'unfilterable-float', i32: 'sint', u32: 'uint' } as const
