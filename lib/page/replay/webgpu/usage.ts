// Follows, from a device's first call, whether its textures are ever used. It keeps none alive.

import type { FlowResource, Unused } from '../../../model/flow.js'
import { CallObserver, rowsFor } from '../../hooks/calls.js'
import type { MemoryTracker } from '../../memory/memory-tracker.js'
import { textureBytes } from '../../webgpu/memory.js'
import { colourAttachments } from '../../webgpu/pass-names.js'
import { LEAST_FOLLOWED_BYTES, MAX_FOLLOWED } from '../frame.js'
import type { GpuDescriptors } from './descriptors.js'

/** One set of wrappers, for any number of devices. */
export class GpuUsage {
  readonly #descriptors: GpuDescriptors
  readonly #made = new WeakMap<object, WeakRef<GPUTexture>[]>()
  readonly #bound = new WeakSet<object>()
  readonly #copied = new WeakSet<object>()
  readonly #drawnTo = new WeakSet<object>()
  /** A list that is given as an iterator can't be read, so any texture may be in it. */
  #isBlind = false
  #observer: CallObserver<true> | undefined

  constructor(descriptors: GpuDescriptors) {
    this.#descriptors = descriptors
  }

  /** Call once WebGPU's classes are there. */
  watch(): void {
    if (this.#observer) return
    this.#observer = new CallObserver<true>('replay', {
      createTexture: { after: (_, _args, texture, device) => this.#follow(texture, device) },
      createBindGroup: {
        after: (_, [{ entries }]) => {
          this.#isBlind ||= !Array.isArray(entries)
          for (const { resource } of entries) this.#note(this.#bound, resource)
        },
      },
      beginRenderPass: {
        after: (_, [descriptor]) => {
          for (const { view, resolveTarget } of colourAttachments(descriptor))
            for (const each of [view, resolveTarget]) this.#note(this.#drawnTo, each)
          this.#note(this.#drawnTo, descriptor.depthStencilAttachment?.view)
        },
      },
      ...rowsFor<true>(['copyTextureToBuffer', 'copyTextureToTexture'], {
        after: (_, [{ texture }]) => this.#copied.add(texture),
      }),
    })
    for (const { prototype } of [GPUDevice, GPUCommandEncoder])
      this.#observer.watchClass(prototype, true)
  }

  of(
    texture: object,
    tracker: MemoryTracker,
  ): Pick<FlowResource, 'groupId' | 'wasCopied' | 'isInReach'> {
    const groupId = tracker.groupOf(texture)
    // One that is older than we are may be in any bind group.
    const isInReach = this.#bound.has(texture) || this.#isBlind || groupId === undefined
    return { groupId, wasCopied: this.#copied.has(texture), isInReach }
  }

  unused(device: object, tracker: MemoryTracker): Unused[] {
    return (this.#isBlind ? [] : (this.#made.get(device) ?? [])).flatMap((reference) => {
      const texture = reference.deref()!
      const groupId = tracker.groupOf(texture)
      const isUsed = [this.#bound, this.#copied, this.#drawnTo].some((set) => set.has(texture))
      if (groupId === undefined || isUsed) return []
      const { width, height, usage } = texture
      const isTarget =
        !(usage & GPUTextureUsage.COPY_DST) || Boolean(usage & GPUTextureUsage.COPY_SRC)
      return { width, height, bytes: textureBytes(texture), groupId, isTarget }
    })
  }

  undo(): void {
    this.#observer?.undo()
  }

  #follow(texture: GPUTexture, device: object): void {
    const made = this.#made.get(device) ?? []
    if (made.length < MAX_FOLLOWED && textureBytes(texture) >= LEAST_FOLLOWED_BYTES)
      this.#made.set(device, made).get(device)!.push(new WeakRef(texture))
  }

  #note(set: WeakSet<object>, view: object | undefined): void {
    const texture = view && this.#descriptors.viewOf(view)?.texture
    if (texture) set.add(texture)
  }
}
