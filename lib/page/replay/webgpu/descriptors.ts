// What views, bind groups, pipelines and bundles were made from. WebGPU can't be asked afterwards, and
// a replay must make them again around its stand-ins. Each entry refers only to what its object holds.

import { CallObserver, type CallTable, rowsFor } from '../../hooks/calls.js'
import { classOf } from '../copy-image.js'
import { type Command, copyValue, copyCommand } from './copy-arguments.js'

export interface ViewSource {
  texture: GPUTexture
  descriptor: GPUTextureViewDescriptor
}

export type PipelineSource = Partial<GPURenderPipelineDescriptor & GPUComputePipelineDescriptor>

export function methodsOf(...classes: ({ prototype: object } | undefined)[]): string[] {
  return classes.flatMap((each) =>
    Object.entries(Object.getOwnPropertyDescriptors(each?.prototype ?? {})).flatMap(
      ([name, { value }]) => (typeof value === 'function' && name !== 'constructor' ? name : []),
    ),
  )
}

/** One set of wrappers, for any number of devices. */
export class GpuDescriptors {
  readonly views = new WeakMap<object, ViewSource>()
  /** Textures that have been viewed as cube maps. */
  readonly cubes = new WeakSet<GPUTexture>()
  readonly groups = new WeakMap<object, GPUBindGroupDescriptor & { entries: GPUBindGroupEntry[] }>()
  readonly pipelines = new WeakMap<object, PipelineSource>()
  /** For a layout that a pipeline made for itself, and that fits no other. */
  readonly layoutOwners = new WeakMap<object, PipelineSource | undefined>()
  readonly bundles = new WeakMap<object, Command[]>()
  /** By its current texture. */
  readonly canvases = new WeakMap<object, GPUCanvasContext>()
  #observers: CallObserver<true>[] = []

  /** Call once WebGPU's classes are there. */
  watch(): void {
    if (this.#observers.length > 0) return
    const tables: [classes: { prototype: object }[], CallTable<true>][] = [
      [
        [GPUDevice, GPUTexture, GPUCanvasContext, GPURenderPipeline, GPUComputePipeline],
        this.#makingCalls(),
      ],
      [[GPURenderBundleEncoder], this.#bundleCalls()],
    ]
    this.#observers = tables.map(([classes, table]) => {
      const observer = new CallObserver('replay', table)
      for (const { prototype } of classes) observer.watchClass(prototype, true)
      return observer
    })
  }

  /** A texture may stand where a view does. */
  viewOf(view: object): ViewSource | undefined {
    return classOf(view) === 'GPUTexture'
      ? { texture: view as GPUTexture, descriptor: {} }
      : this.views.get(view)
  }

  undo(): void {
    for (const observer of this.#observers) observer.undo()
  }

  #makingCalls(): CallTable<true> {
    return {
      createView: {
        after: (_, [given], view, texture) => {
          const descriptor: GPUTextureViewDescriptor = copyValue(given) ?? {}
          this.views.set(view, { texture: texture as GPUTexture, descriptor })
          if (descriptor.dimension?.startsWith('cube')) this.cubes.add(texture as GPUTexture)
        },
      },
      createBindGroup: {
        after: (_, [descriptor], group) => this.groups.set(group, copyValue(descriptor)),
      },
      getBindGroupLayout: {
        after: (_, _args, layout, pipeline) =>
          this.layoutOwners.set(layout, this.pipelines.get(pipeline)),
      },
      getCurrentTexture: {
        after: (_, _args, texture, context) =>
          this.canvases.set(texture, context as GPUCanvasContext),
      },
      ...rowsFor<true>(['createRenderPipeline', 'createComputePipeline'], {
        after: (_, [descriptor], pipeline) => this.pipelines.set(pipeline, copyValue(descriptor)),
      }),
      ...rowsFor<true>(['createRenderPipelineAsync', 'createComputePipelineAsync'], {
        around: (_, args, proceed) => {
          const source = copyValue(args[0])
          return proceed(...args).then(
            (pipeline: object) => (this.pipelines.set(pipeline, source), pipeline),
          )
        },
      }),
    }
  }

  #bundleCalls(): CallTable<true> {
    const { bundles } = this
    const commandsOf = (encoder: object) =>
      bundles.get(encoder) ?? bundles.set(encoder, []).get(encoder)!
    return {
      ...rowsFor<true>(methodsOf(GPURenderBundleEncoder), {
        before: (_, args, name, encoder) => commandsOf(encoder).push(copyCommand(name, args)),
      }),
      finish: { after: (_, _args, bundle, encoder) => bundles.set(bundle, commandsOf(encoder)) },
    }
  }
}
