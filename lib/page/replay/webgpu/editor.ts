// Turns a pass into the commands of a replay: around the stand-ins, and with an edit made.

import {
  type CountingShader,
  type Edit,
  type ShaderStage,
  type Variant,
  culledKeys,
  swappedSource,
} from '../../../model/edits.js'
import { CannotReplay, MAX_KEPT_TEXELS, SHARED_TEXTURE } from '../frame.js'
import type { Command } from './copy-arguments.js'
import type { PipelineSource } from './descriptors.js'
import type { GpuFixes } from './fixes.js'
import type { GpuFrameLog, Step } from './log.js'
import { scalarOf } from './own-device.js'
import { type GpuWork, type Pass, sizeOf, isWork } from './passes.js'
import { skipping, choosesItsDepth, sampledTextures } from './shader-edits.js'
import type { Mapping } from './stand-ins.js'

const SMALL_SIDE = 2
const UNKNOWN_PIPELINE = 'its pipeline was made before the profiler came'
export const COUNT_FORMAT = 'depth24plus-stencil8'
export const RUNS_FORMAT = 'rgba32uint'
export const STAGES: ShaderStage[] = ['vertex', 'fragment', 'compute']

/** `counted` draws add 1 to a stencil of ours for each fragment, or with `counting`, write its counters. */
export type GpuEdit = Omit<Edit, 'variant'> & {
  variant: Variant | 'counted'
  counting?: CountingShader
}

interface Twin {
  pipeline: GPURenderPipeline
  /** By the page's. */
  groups: Map<object, GPUBindGroup>
}

/** What a fix puts into a pipeline: the text of some stages, and the faces to cull. */
type Swapped = Partial<Record<ShaderStage, string>> & { cullMode?: GPUCullMode }

/** A work as it is to be drawn. */
type Drawn = Pick<GpuWork, 'pipeline' | 'groups' | 'scissor'>

/** For one edit. Use it inside the device's `use`. */
export class GpuEditor {
  readonly mapping: Mapping
  /** Those of the frame, with any fixes made. */
  readonly steps: Step[]
  isAnyAltered: boolean
  readonly #fixes: GpuFixes | undefined
  readonly #log: GpuFrameLog
  readonly #edit: GpuEdit
  readonly #chosen: Set<string>
  readonly #culled: Set<string>
  /** By the page's pipeline, and by what is changed in it. */
  readonly #twins = new Map<object, Map<string, Twin>>()
  /** By the page's pipeline, and by part. */
  readonly #swapped = new Map<object, Map<string, Swapped | undefined>>()
  readonly #smallViews = new Map<string, GPUTextureView>()

  constructor(log: GpuFrameLog, edit: GpuEdit, fixes?: GpuFixes) {
    this.mapping = fixes?.mapping ?? log.standIns
    this.steps = (fixes ?? log).steps
    this.isAnyAltered = fixes?.isAnyMade ?? false
    this.#fixes = fixes
    this.#log = log
    this.#edit = edit
    this.#chosen = new Set(edit.keys)
    this.#culled = new Set(culledKeys(edit.steps ?? []))
  }

  commandsOf(pass: Pass): Command[] {
    const { variant } = this.#edit
    const commands: Command[] = []
    const plane = pass.drawing?.colours[0] ?? pass.drawing?.depth
    const whole = plane && [0, 0, ...Object.values(sizeOf(plane))]
    let set: Drawn = { pipeline: undefined, groups: [], scissor: whole }
    for (const command of pass.commands) {
      if (isWork(command)) {
        const isChosen = this.#fixes?.singleSampled.has(pass) ?? this.#chosen.has(command.part.key)
        const shaders = this.#swappedOf(command)
        const isCulled = this.#culled.has(command.part.key)
        const swapped: Swapped | undefined = isCulled ? { ...shaders, cullMode: 'back' } : shaders
        this.isAnyAltered ||= isChosen && variant === 'leftOut'
        if (isChosen ? variant === 'leftOut' : variant === 'counted') continue
        if (this.#edit.counting && !swapped) continue
        const isAltered = isChosen && plane !== undefined
        const drawn =
          isAltered || swapped
            ? this.#altered(command, isAltered, swapped)
            : this.#unaltered(command)
        drawn.scissor ??= whole
        commands.push(...changes(set, drawn))
        set = drawn
        if (isChosen && variant === 'oneTriangle' && /^draw(Indexed)?$/.test(command.name)) {
          const [count, ...others] = command.args
          commands.push({ name: command.name, args: [Math.min(count, 3), ...others] })
          continue
        }
      }
      commands.push({ name: command.name, args: this.mapping.of(command.args) })
    }
    return commands
  }

  #unaltered({ pipeline, groups, scissor }: GpuWork): Drawn {
    return {
      pipeline,
      scissor,
      groups: groups.map((bound) => bound && { ...bound, group: this.mapping.of(bound.group) }),
    }
  }

  /** The text of each stage that gets another. Undefined if none does. */
  #swappedOf({ pipeline, part: { key } }: GpuWork): Swapped | undefined {
    const { counting, steps = counting ? [counting.swap] : [] } = this.#edit
    const swaps = steps.filter((step) => step.kind === 'swapShader')
    if (swaps.length === 0) return undefined
    const source = pipeline && this.#log.descriptors.pipelines.get(pipeline)
    if (!source && swaps.some((swap) => !swap.sourceKey && swap.keys?.includes(key)))
      throw new CannotReplay(UNKNOWN_PIPELINE)
    if (!source) return undefined
    return cached(this.#swapped, pipeline, key, () => {
      const texts = STAGES.flatMap((stage) => {
        const old =
          source[stage] && (this.#log.resources.module(source[stage].module)?.source ?? '')
        const text = old !== undefined && swappedSource(swaps, key, stage, old)
        return text ? [[stage, text]] : []
      })
      return texts.length > 0 ? Object.fromEntries(texts) : undefined
    })
  }

  /** Without `isChosen`, only its shaders change. */
  #altered(work: GpuWork, isChosen: boolean, swapped: Swapped = {}): Drawn {
    const { descriptors } = this.#log
    const { variant } = this.#edit
    if (variant === 'unaltered') return this.#unaltered(work)
    if (variant === 'scissored' || variant === 'oneTriangle') {
      this.isAnyAltered = true
      return { ...this.#unaltered(work), scissor: [0, 0, 1, 1] }
    }
    const source = work.pipeline && descriptors.pipelines.get(work.pipeline)
    if (!source) throw new CannotReplay(UNKNOWN_PIPELINE)
    const twin = cached(this.#twins, work.pipeline!, isChosen + JSON.stringify(swapped), () => ({
      pipeline: this.#twinOf(source, isChosen, swapped) ?? work.pipeline!,
      groups: new Map(),
    }))
    const groups = work.groups.map((bound, index) => {
      if (!bound) return undefined
      if (!twin.groups.has(bound.group))
        twin.groups.set(bound.group, this.#groupFor(bound.group, index, source, twin.pipeline))
      return { ...bound, group: twin.groups.get(bound.group)! }
    })
    return { pipeline: twin.pipeline, groups, scissor: work.scissor }
  }

  /** Undefined if the edit leaves the pipeline as it is. */
  #twinOf(
    source: PipelineSource,
    isChosen: boolean,
    swapped: Swapped,
  ): GPURenderPipeline | undefined {
    const { device } = this.#log.own
    const { variant, counting } = this.#edit
    const { vertex, fragment, depthStencil } = source
    const withCode = <Stage extends GPUProgrammableStage>(stage: Stage, code: string) => ({
      ...stage,
      module: device.createShaderModule({ code }),
    })
    const skipped = <Stage extends GPUProgrammableStage>(
      stage: Stage,
      kind: 'vertex' | 'fragment',
    ) => {
      const { code, entryPoint } = this.#codeOf(stage, kind)
      return withCode(stage, skipping(code, kind, entryPoint))
    }
    const writesDepth = () =>
      depthStencil?.depthWriteEnabled &&
      !(fragment && choosesItsDepth(this.#codeOf(fragment, 'fragment').code))
    let changed: PipelineSource | undefined
    if (variant === 'fixed' && isChosen) changed = { multisample: undefined }
    if (variant === 'noVertexShader') changed = { vertex: skipped(vertex!, 'vertex') }
    if (variant === 'noShader' && fragment) {
      changed = {
        fragment: skipped(fragment, 'fragment'),
        depthStencil: depthStencil && { ...depthStencil, depthWriteEnabled: writesDepth() },
      }
    }
    if (variant === 'counted') {
      const adding = { passOp: 'increment-clamp' } as const
      const depthCompare =
        writesDepth() && /less|greater/.test(depthStencil!.depthCompare!)
          ? depthStencil!.depthCompare
          : 'always'
      changed = {
        fragment: counting
          ? { ...fragment!, targets: [{ format: RUNS_FORMAT }] }
          : fragment && { ...skipped(fragment, 'fragment'), targets: [] },
        depthStencil: {
          format: COUNT_FORMAT,
          depthWriteEnabled: depthCompare !== 'always',
          depthCompare,
          stencilFront: adding,
          stencilBack: adding,
        },
        multisample: undefined,
      }
    }
    if (swapped.cullMode)
      changed = { ...changed, primitive: { ...source.primitive, cullMode: swapped.cullMode } }
    for (const stage of STAGES.filter((each) => swapped[each]))
      changed = {
        ...changed,
        [stage]: withCode((changed?.[stage] ?? source[stage])!, swapped[stage]!),
      }
    if (!changed) return undefined
    this.isAnyAltered = true
    const create = source.compute ? 'createComputePipeline' : 'createRenderPipeline'
    return device[create]({ ...source, ...changed } as never) as GPURenderPipeline
  }

  #groupFor(
    group: GPUBindGroup,
    index: number,
    source: PipelineSource,
    pipeline: GPURenderPipeline,
  ): GPUBindGroup {
    const { descriptors, own } = this.#log
    const { variant } = this.#edit
    const made = descriptors.groups.get(group)
    const isShrinking = variant === 'smallTextures' || variant === 'emptyTextures'
    const isAutomatic = source.layout === 'auto'
    if (!made && (isShrinking || isAutomatic))
      throw new CannotReplay('its bind groups were made before the profiler came')
    // One that an earlier pipeline has left there is not used.
    const isItsOwn = isAutomatic && descriptors.layoutOwners.get(made!.layout) === source
    if (!isShrinking && !isItsOwn) return this.mapping.of(group)
    const entries = made!.entries.map((entry) => {
      const small = isShrinking && this.#smallViewFor(entry, index, source)
      return small ? { ...entry, resource: small } : this.mapping.of(entry)
    })
    return own.device.createBindGroup({
      layout: isItsOwn ? pipeline.getBindGroupLayout(index) : made!.layout,
      entries,
    })
  }

  #smallViewFor(
    { binding, resource }: GPUBindGroupEntry,
    index: number,
    { vertex, fragment }: PipelineSource,
  ): GPUTextureView | undefined {
    const view = this.#log.descriptors.viewOf(resource)
    const samples = (stage: GPUProgrammableStage, kind: string) => {
      const { code, entryPoint } = this.#codeOf(stage, kind)
      return sampledTextures(code, entryPoint).has(`${index} ${binding}`)
    }
    if (!view || !fragment) return undefined
    const { width, height, sampleCount, format, dimension, depthOrArrayLayers } = view.texture
    if (
      sampleCount > 1 ||
      width * height <= MAX_KEPT_TEXELS ||
      dimension === '1d' ||
      !samples(fragment, 'fragment')
    )
      return undefined
    if (samples(vertex!, 'vertex')) throw new CannotReplay(SHARED_TEXTURE)
    this.isAnyAltered = true
    const shape =
      view.descriptor.dimension ??
      (dimension === '2d' && depthOrArrayLayers > 1 ? '2d-array' : dimension)
    const kind =
      view.descriptor.aspect === 'stencil-only'
        ? 'u32'
        : format.startsWith('depth')
          ? 'depth'
          : scalarOf(format)
    const key = `${shape} ${kind}`
    if (!this.#smallViews.has(key)) this.#smallViews.set(key, this.#makeSmallView(shape, kind))
    return this.#smallViews.get(key)
  }

  #makeSmallView(
    shape: GPUTextureViewDimension,
    kind: 'depth' | 'f32' | 'i32' | 'u32',
  ): GPUTextureView {
    const { own } = this.#log
    const format = (
      { depth: 'depth16unorm', f32: 'rgba8unorm', i32: 'rgba8sint', u32: 'rgba8uint' } as const
    )[kind]
    const size = {
      width: SMALL_SIDE,
      height: SMALL_SIDE,
      depthOrArrayLayers: shape.startsWith('cube') ? 6 : 1,
    }
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST
    const texture = own.makeTexture(
      { ...size, format, dimension: shape === '3d' ? '3d' : '2d' },
      usage,
    )
    if (this.#edit.variant === 'smallTextures' && (kind === 'f32' || kind === 'depth')) {
      const layout = { bytesPerRow: SMALL_SIDE * 4, rowsPerImage: SMALL_SIDE }
      own.queue.writeTexture(
        { texture },
        new Uint8Array(SMALL_SIDE * SMALL_SIDE * 4 * 6).fill(255),
        layout,
        size,
      )
    }
    return texture.createView({ dimension: shape })
  }

  #codeOf(
    { module, entryPoint }: GPUProgrammableStage,
    stage: string,
  ): { code: string; entryPoint: string } {
    const known = this.#log.resources.module(module)
    if (!known) throw new CannotReplay('its shader was made before the profiler came')
    return { code: known.source, entryPoint: entryPoint ?? known.onlyEntryPoint(stage)! }
  }
}

/** The commands that lead from one work's state to the next one's. */
function changes(from: Drawn, to: Drawn): Command[] {
  const commands: Command[] = []
  if (to.pipeline && to.pipeline !== from.pipeline)
    commands.push({ name: 'setPipeline', args: [to.pipeline] })
  to.groups.forEach((bound, index) => {
    const old = from.groups[index]
    if (bound && (bound.group !== old?.group || bound.offsets !== old.offsets)) {
      commands.push({ name: 'setBindGroup', args: [index, bound.group, bound.offsets] })
    }
  })
  if (String(to.scissor) !== String(from.scissor))
    commands.push({ name: 'setScissorRect', args: to.scissor! })
  return commands
}

function cached<Value>(
  cache: Map<object, Map<string, Value>>,
  owner: object,
  key: string,
  make: () => Value,
): Value {
  if (!cache.has(owner)) cache.set(owner, new Map())
  const known = cache.get(owner)!
  if (!known.has(key)) known.set(key, make())
  return known.get(key)!
}
