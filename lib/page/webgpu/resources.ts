// What is known of the page's textures, shaders and pipelines. WebGPU can't be asked afterwards, so
// it is noted as they are made. The facts keep none of those objects alive.

import type { CallTable } from '../hooks/calls.js'
import type { CanvasSize } from '../../model/scope-info.js'
import { MODES } from '../counts/primitives.js'
import { WgslModule } from './wgsl.js'

/** One for each texture, so it also stands for it. */
export interface TextureFacts {
  width: number
  height: number
  format: string
  samples: number

  /** Set for a canvas's texture. The object stays the same while the size does. */
  canvas?: CanvasSize
}

export interface ViewFacts {
  texture: TextureFacts
  textureLabel: string
  mipLevel: number
}

export interface PipelineFacts {
  /** The stage that does most comes first. Empty if the pipeline was made before we came. */
  stages: { stage: string; module: WgslModule; entryPoint: string | undefined }[]
  /** The values of its overridable constants, as one text. */
  constants: string
  /** Its topology, among `MODES`. -1 if it was made before we came. */
  mode: number
  /** As of its first use. */
  label?: string
  /** Kept by `shaderKey`. */
  key?: string
}

type PipelineDescriptor = Partial<GPURenderPipelineDescriptor & GPUComputePipelineDescriptor>
const STAGES = ['compute', 'fragment', 'vertex'] as const

export class GpuResources {
  /** Only then does it matter which textures a pass reads. */
  hasUnlabelledPipelines = false
  /** That of the running call, which may not have made it yet. */
  newestPipeline: PipelineFacts | undefined
  readonly #textures = new WeakMap<object, TextureFacts>()
  readonly #views = new WeakMap<object, ViewFacts>()
  readonly #canvases = new WeakMap<object, CanvasSize>()
  readonly #modules = new WeakMap<object, WgslModule>()
  readonly #pipelines = new WeakMap<object, PipelineFacts>()
  readonly #boundTextures = new WeakMap<object, TextureFacts[]>()

  /** For textures and canvas contexts. */
  textureCalls(): CallTable<unknown> {
    return {
      createView: {
        after: (_, [descriptor], view, texture) =>
          this.#views.set(view, this.#wholeView(texture as GPUTexture, descriptor)),
      },
      getCurrentTexture: {
        after: (_, _args, texture, context) => {
          this.#texture(texture).canvas = this.#canvasSize(context as GPUCanvasContext, texture)
        },
      },
    }
  }

  deviceCalls(): CallTable<unknown> {
    const made: CallTable<unknown>[string] = {
      after: (_, [descriptor], pipeline) => this.#pipelines.set(pipeline, this.#read(descriptor)),
    }
    const promised: CallTable<unknown>[string] = {
      around: (_, args, proceed) => {
        // Now, since an engine may use the descriptor again.
        const facts = this.#read(args[0])
        // A new promise, so that a rejection which the page ignores is still reported to it.
        return proceed(...args).then((pipeline: object) => {
          this.#pipelines.set(pipeline, facts)
          return pipeline
        })
      },
    }
    return {
      createShaderModule: {
        after: (_, [{ code }], module) =>
          this.#modules.set(module, new WgslModule(String(code), module.label)),
      },
      createRenderPipeline: made,
      createComputePipeline: made,
      createRenderPipelineAsync: promised,
      createComputePipelineAsync: promised,
      createBindGroup: {
        after: (_, [{ entries }], group) => {
          // Any other iterable has been used up.
          if (!Array.isArray(entries)) return
          const textures = entries.flatMap(({ resource }) => this.view(resource)?.texture ?? [])
          if (textures.length > 0) this.#boundTextures.set(group, textures)
        },
      },
    }
  }

  /** A texture may stand where a view does. */
  view(view: object | undefined): ViewFacts | undefined {
    if (!view) return undefined
    return this.#views.get(view) ?? ('createView' in view ? this.#wholeView(view) : undefined)
  }

  module(module: object): WgslModule | undefined {
    return this.#modules.get(module)
  }

  pipeline(pipeline: GPUObjectBase): PipelineFacts {
    let facts = this.#pipelines.get(pipeline)
    if (!facts) this.#pipelines.set(pipeline, (facts = { stages: [], constants: '', mode: -1 }))
    facts.label ??= pipeline.label ?? ''
    this.hasUnlabelledPipelines ||= !facts.label
    return facts
  }

  texturesIn(bindGroup: object): TextureFacts[] | undefined {
    return this.#boundTextures.get(bindGroup)
  }

  #read(descriptor: PipelineDescriptor | undefined): PipelineFacts {
    this.hasUnlabelledPipelines ||= !descriptor?.label
    const stages = STAGES.flatMap((stage) => {
      const given = descriptor?.[stage]
      const module = given && this.#modules.get(given.module)
      return module ? { stage, module, entryPoint: given.entryPoint } : []
    })
    const constants = STAGES.map((stage) => descriptor?.[stage]?.constants)
    const mode = MODES.indexOf(descriptor?.primitive?.topology ?? 'triangle-list')
    return (this.newestPipeline = { stages, constants: JSON.stringify(constants), mode })
  }

  #wholeView(texture: object, descriptor?: GPUTextureViewDescriptor): ViewFacts {
    return {
      texture: this.#texture(texture as GPUTexture),
      textureLabel: (texture as GPUTexture).label,
      mipLevel: descriptor?.baseMipLevel ?? 0,
    }
  }

  #texture(texture: GPUTexture): TextureFacts {
    let facts = this.#textures.get(texture)
    if (!facts) {
      const { width, height, format, sampleCount: samples } = texture
      facts = { width, height, format, samples }
      this.#textures.set(texture, facts)
    }
    return facts
  }

  #canvasSize(context: GPUCanvasContext, { width, height }: GPUTexture): CanvasSize {
    const known = this.#canvases.get(context)
    if (known?.width === width && known.height === height) return known
    // Only at a change of size, since it may force a layout.
    const cssWidth = (context.canvas as HTMLCanvasElement).clientWidth
    const pixelRatio = cssWidth ? Math.round((100 * width) / cssWidth) / 100 : null
    const size = { width, height, pixelRatio }
    this.#canvases.set(context, size)
    return size
  }
}
