// Reports to the tracker what a WebGPU device's calls allocate and free.

import { CallObserver, rowsFor, type CallHook } from '../hooks/calls.js'
import type { ResourceKind } from '../../model/memory.js'
import { sum } from '../../model/statistics.js'
import { OWN_LABEL } from '../../core/timers/webgpu/timestamp-reader.js'
import { describeSource } from '../stalls/upload-sizes.js'
import { gpuBlockOf } from './format-sizes.js'
import { bufferShape, imageShape, levelBytes, type Extent } from '../memory/image-sizes.js'
import type { MemoryTracker } from '../memory/memory-tracker.js'

/** By flag of `GPUBufferUsage`. */
const BUFFER_USES: [flag: number, use: string][] = [
  [0x20, 'vertex'],
  [0x10, 'index'],
  [0x40, 'uniform'],
  [0x80, 'storage'],
  [0x03, 'staging'],
]

/** One set of wrappers, for any number of devices. It keeps none of them alive. */
export class GpuMemory {
  /** By device, and by each of its resources and canvas contexts. */
  readonly #ledgers = new WeakMap<object, MemoryTracker>()
  readonly #canvasTextures = new WeakMap<object, Pick<GPUTexture, 'width' | 'height' | 'format'>>()
  /**
   * A view, bind group or bundle keeps a resource on the GPU after its own object is collected. So
   * each resource has a token, which they hold too, and it is freed when that is collected.
   */
  readonly #lives = new WeakMap<object, object>()

  readonly #devices = new CallObserver<MemoryTracker>('memory', {
    createTexture: this.#made('texture', (tracker, texture: GPUTexture) => {
      const { format, sampleCount } = texture
      tracker.define(texture, 'texture', textureBytes(texture), () =>
        imageShape(extentOf(texture), format, sampleCount),
      )
    }),
    createBuffer: this.#made('buffer', (tracker, buffer: GPUBuffer) => {
      const [, use = 'buffer'] = BUFFER_USES.find(([flag]) => buffer.usage & flag) ?? []
      tracker.define(buffer, 'buffer', buffer.size, () => bufferShape(buffer.size, use))
    }),
    ...rowsFor(
      ['createRenderPipeline', 'createComputePipeline'],
      this.#made('program', definePipeline),
    ),
    createBindGroup: {
      after: (_, [{ entries }], group) => {
        // An iterator has been used up, and gives nothing.
        const bound = Array.from(entries as GPUBindGroupEntry[], ({ resource }) => resource)
        const lifeOf = (each: object) =>
          this.#lives.get(each) ?? this.#lives.get((each as GPUBufferBinding).buffer)
        this.#lives.set(group, bound.map(lifeOf))
      },
    },
    createRenderBundleEncoder: {
      after: (_, _args, encoder) => this.#bundleEncoders.watchBriefly(encoder, new Set()),
    },
  })

  readonly #bundleEncoders = new CallObserver<Set<object | undefined>>('memory', {
    ...rowsFor<Set<object | undefined>>(['setBindGroup', 'setVertexBuffer'], {
      before: (held, args) => held.add(this.#lives.get(args[1])),
    }),
    ...rowsFor<Set<object | undefined>>(
      ['setPipeline', 'setIndexBuffer', 'drawIndirect', 'drawIndexedIndirect'],
      { before: (held, args) => held.add(this.#lives.get(args[0])) },
    ),
    finish: { after: (held, _args, bundle) => this.#lives.set(bundle, held) },
  })

  readonly #queues = new CallObserver<MemoryTracker>('memory', {
    copyExternalImageToTexture: {
      after: (tracker, [{ source }, { texture }]) =>
        tracker.fill(texture, source, describeSource(source).file),
    },
    writeBuffer: { before: (tracker, args) => tracker.fill(args[0], args[2]) },
    writeTexture: { after: (tracker, [{ texture }, data]) => tracker.fill(texture, data) },
  })

  readonly #resources = new CallObserver<true>('memory', {
    destroy: { after: (_, _args, _result, object) => this.#ledgers.get(object)?.delete(object) },
    createView: {
      after: (_, _args, view, texture) => {
        const life = this.#lives.get(texture)
        if (life) this.#lives.set(view, life)
      },
    },
  })

  readonly #canvases = new CallObserver<true>('memory', {
    ...rowsFor<true>(['configure', 'unconfigure'], {
      after: (_, [configuration], _result, context) => {
        this.#ledgers.get(context)?.delete(this.#canvasTextures.get(context) ?? null)
        this.#canvasTextures.delete(context)
        const tracker = this.#ledgers.get(configuration?.device)
        if (tracker) this.#ledgers.set(context, tracker)
        else this.#ledgers.delete(context)
      },
    }),
    getCurrentTexture: {
      after: (_, _args, texture, context) =>
        this.#defineCanvas(context as GPUCanvasContext, texture),
    },
  })

  prepare(): void {
    this.#devices.prepare(globalThis.GPUDevice?.prototype)
    this.#bundleEncoders.prepare(globalThis.GPURenderBundleEncoder?.prototype)
    this.#queues.prepare(globalThis.GPUQueue?.prototype)
    this.#resources.watchClass(globalThis.GPUTexture?.prototype, true)
    this.#resources.watchClass(globalThis.GPUBuffer?.prototype, true)
    this.#canvases.watchClass(globalThis.GPUCanvasContext?.prototype, true)
  }

  watch(device: GPUDevice, tracker: MemoryTracker, isBehindProxy: boolean): void {
    this.#ledgers.set(device, tracker)
    this.#devices.watch(device, tracker, isBehindProxy)
    this.#queues.watch(device.queue, tracker, isBehindProxy)
    void device.lost?.then(clearerOf(new WeakRef(tracker)))
  }

  undo(): void {
    for (const each of [this.#devices, this.#queues, this.#resources, this.#canvases]) each.undo()
    this.#bundleEncoders.undo()
  }

  #made<Made extends GPUObjectBase>(
    kind: ResourceKind,
    define: (tracker: MemoryTracker, made: Made) => void,
  ): CallHook<MemoryTracker> {
    return {
      after: (tracker, [descriptor], made) => {
        if (descriptor?.label === OWN_LABEL) return
        this.#ledgers.set(made, tracker)
        const life = {}
        this.#lives.set(made, life)
        tracker.create(made, kind, life)
        define(tracker, made)
      },
    }
  }

  #defineCanvas(context: GPUCanvasContext, texture: GPUTexture): void {
    const { width, height, format } = texture
    const known = this.#canvasTextures.get(context)
    if (known?.width === width && known.height === height) return
    // It may have been configured before we came.
    const tracker =
      this.#ledgers.get(context) ??
      this.#ledgers.get(context.getConfiguration?.()?.device as object)
    if (!tracker) return
    const canvas = Object.assign(known ?? {}, { width, height, format })
    this.#ledgers.set(context, tracker)
    this.#canvasTextures.set(context, canvas)
    tracker.define(canvas, 'canvas', textureBytes(texture), () =>
      imageShape(extentOf(texture), format),
    )
  }
}

/** Apart from `watch`, so that a pending promise holds nothing of the device. */
function clearerOf(tracker: WeakRef<MemoryTracker>): (info: GPUDeviceLostInfo) => void {
  return ({ reason }) => tracker.deref()?.clear(reason !== 'destroyed')
}

function definePipeline(tracker: MemoryTracker, pipeline: GPUObjectBase): void {
  tracker.define(pipeline, 'program', 0, () => ['unnamed', 'unnamed'])
}

function extentOf({ width, height, depthOrArrayLayers: depth, dimension }: GPUTexture): Extent {
  return { width, height, depth, isVolume: dimension === '3d' }
}

export function textureBytes(texture: GPUTexture): number {
  const block = gpuBlockOf(texture.format)
  // A texture that failed validation keeps the count that it was asked for.
  const length = Math.min(texture.mipLevelCount, 32)
  const levels = Array.from({ length }, (_, level) => levelBytes(block, extentOf(texture), level))
  return sum(levels) * texture.sampleCount
}
