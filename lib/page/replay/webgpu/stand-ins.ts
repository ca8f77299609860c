// A replay never lets the GPU write to the page's buffers and textures. Each that the frame writes
// gets a stand-in, which starts every replay with what the page's held as the frame began.

import { isImage } from '../copy-image.js'
import { type Resource, type GpuCopier, isBuffer, copyAll } from './copier.js'
import { isGpuObject } from './copy-arguments.js'
import type { GpuDescriptors, ViewSource } from './descriptors.js'
import type { OwnDevice } from './own-device.js'

interface Written {
  /** With `replaced`, the frame makes all that it uses. With `empty`, it began as zeros, or can't be read. */
  start: Resource | 'replaced' | 'empty'
  /** The parts that write to it. */
  keys: Set<string>
  standIn?: Resource
  /** Nothing is ever written to it. */
  zeros?: GPUTexture
}

/** What a fix puts in place of a texture, and how many levels its views leave off the top. */
export type Swaps = Map<object, { texture: GPUTexture; levels: number }>

/** What the page's objects become in a replay. */
export interface Mapping {
  of<Value>(value: Value): Value
}

/** Use it inside the device's `use`. */
export class StandIns implements Mapping {
  readonly #own: OwnDevice
  readonly #copier: GpuCopier
  readonly #descriptors: GpuDescriptors
  readonly #read = new Set<Resource>()
  readonly #written = new Map<Resource, Written>()
  readonly #viewFormats = new Map<GPUTexture, Set<GPUTextureFormat>>()
  /** By view, bind group or external texture of the page's. */
  readonly #remade = new Map<object, object>()

  constructor(own: OwnDevice, copier: GpuCopier, descriptors: GpuDescriptors) {
    this.#own = own
    this.#copier = copier
    this.#descriptors = descriptors
  }

  /** Gives the texture. */
  noteView({ texture, descriptor: { format } }: ViewSource): GPUTexture {
    if (format && /unorm/.test(format) && format !== texture.format) {
      this.#viewFormats.set(
        texture,
        (this.#viewFormats.get(texture) ?? new Set<GPUTextureFormat>()).add(format),
      )
    }
    return texture
  }

  noteRead(resource: Resource): void {
    this.#read.add(resource)
    // The page will have mapped it again by the time of a replay.
    if (isBuffer(resource) && resource.usage & GPUBufferUsage.MAP_WRITE) this.beforeWrite(resource)
  }

  /** Call ahead of the submission. `isReplaced` says that all of it is, by a clear. */
  beforeWrite(resource: Resource, keys: string[] = [], isReplaced: boolean = false): void {
    if (!this.#written.has(resource)) {
      const isCopied = !this.#descriptors.canvases.has(resource) && this.#copier.canCopy(resource)
      const isUnneeded = isReplaced && !this.#read.has(resource)
      const start = isUnneeded ? 'replaced' : isCopied ? this.#copier.copy(resource) : 'empty'
      this.#written.set(resource, { start, keys: new Set() })
    }
    for (const key of keys) this.#written.get(resource)!.keys.add(key)
  }

  /** An upload is repeated on the page's own, to no effect, unless the frame first reads what it replaces. */
  beforeUpload(resource: Resource): void {
    if (this.#read.has(resource) && this.#copier.canCopy(resource)) this.beforeWrite(resource)
  }

  has(resource: Resource): boolean {
    return this.#written.has(resource)
  }

  /** It lasts only for the page's task. */
  replaceExternal(theirs: GPUExternalTexture, ours: GPUExternalTexture): void {
    this.#remade.set(theirs, ours)
  }

  /** A copy of some arguments, with stand-ins wherever there are any. */
  of<Value>(value: Value): Value {
    return mapped(value, (object) => this.#objectFor(object))
  }

  /** The same, with some textures swapped. */
  with(swaps: Swaps): Mapping {
    const remade = new Map<object, object>()
    const swapOf = (object: object) =>
      swaps.get(this.#descriptors.viewOf(object)?.texture as object)
    const remake = (object: object): object => {
      const [view, group] = [
        this.#descriptors.views.get(object),
        this.#descriptors.groups.get(object),
      ]
      if (group?.entries.some(({ resource }) => swapOf(resource)))
        return this.#own.device.createBindGroup(mapping.of(group))
      const { texture, levels } = swapOf(object) ?? {}
      if (!texture || !view) return texture ?? this.#objectFor(object)
      const { baseMipLevel = 0, mipLevelCount } = view.descriptor
      const [first, end] = [baseMipLevel + levels!, baseMipLevel + (mipLevelCount ?? Infinity)]
      const count = Math.min(end, texture.mipLevelCount) - first
      return texture.createView({ ...view.descriptor, baseMipLevel: first, mipLevelCount: count })
    }
    const mapping: Mapping = {
      of: (value) =>
        mapped(
          value,
          (object) => remade.get(object) ?? remade.set(object, remake(object)).get(object)!,
        ),
    }
    return swaps.size > 0 ? mapping : this
  }

  /** Like the stand-in of a texture, but for what `changes` says. */
  makeLike(texture: GPUTexture, changes: Partial<GPUTexture> = {}): GPUTexture {
    const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } =
      GPUTextureUsage
    const usage =
      (texture.usage & (STORAGE_BINDING | RENDER_ATTACHMENT)) |
      COPY_SRC |
      COPY_DST |
      TEXTURE_BINDING
    const { width, height, depthOrArrayLayers, dimension, format, mipLevelCount, sampleCount } =
      texture
    const shape = {
      width,
      height,
      depthOrArrayLayers,
      dimension,
      format,
      mipLevelCount,
      sampleCount,
    }
    return this.#own.makeTexture({ ...shape, ...changes }, usage, [
      ...(this.#viewFormats.get(texture) ?? []),
    ])
  }

  /** What the parts in `wiped` write to starts empty. */
  rewind(encoder: GPUCommandEncoder, wiped: string[] = []): void {
    for (const [resource, written] of this.#written) {
      const { start, keys } = written
      if (start === 'replaced') continue
      const standIn = this.of(resource)
      if (start !== 'empty' && !wiped.some((key) => keys.has(key))) copyAll(encoder, start, standIn)
      else if (isBuffer(standIn)) encoder.clearBuffer(standIn, 0, standIn.size - (standIn.size % 4))
      else
        copyAll(encoder, (written.zeros ??= this.#own.makeTexture(standIn, standIn.usage)), standIn)
    }
  }

  #objectFor(object: object): object {
    const written = this.#written.get(object as Resource)
    if (written) return (written.standIn ??= this.#make(object as Resource))
    if (!this.#remade.has(object)) this.#remade.set(object, this.#remake(object))
    return this.#remade.get(object)!
  }

  #remake(object: object): object {
    const view = this.#descriptors.views.get(object)
    if (view && this.has(view.texture)) return this.of(view.texture).createView(view.descriptor)
    const group = this.#descriptors.groups.get(object)
    const isAffected = group?.entries.some(({ resource }) => {
      const bound = 'buffer' in resource ? resource.buffer : resource
      return this.of(bound) !== bound
    })
    return isAffected ? this.#own.device.createBindGroup(this.of(group!)) : object
  }

  #make(resource: Resource): Resource {
    if (isBuffer(resource)) {
      const { MAP_READ, MAP_WRITE, COPY_SRC, COPY_DST } = GPUBufferUsage
      return this.#own.makeBuffer(
        resource.size,
        (resource.usage & ~(MAP_READ | MAP_WRITE)) | COPY_SRC | COPY_DST,
      )
    }
    return this.makeLike(resource)
  }
}

function mapped<Value>(value: Value, objectFor: (object: object) => object): Value {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value
  if (Array.isArray(value)) return value.map((each) => mapped(each, objectFor)) as Value
  if (isImage(value)) return value
  if (isGpuObject(value)) return objectFor(value) as Value
  return Object.fromEntries(
    Object.entries(value).map(([name, each]) => [name, mapped(each, objectFor)]),
  ) as Value
}
