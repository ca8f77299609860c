// Logs one WebGPU frame as the page submits it, and works out what each submission reads and writes.

import { asOwnCalls } from '../../../core/timers/own-calls.js'
import { CANVAS, resourceOf } from '../../../model/flow.js'
import { numbered } from '../../../model/made-up-names.js'
import type { Args } from '../../hooks/calls.js'
import type { MemoryTracker } from '../../memory/memory-tracker.js'
import { listed, pipelineName } from '../../webgpu/pass-names.js'
import type { GpuResources } from '../../webgpu/resources.js'
import { type ImageCopies, copyImage, classOf } from '../copy-image.js'
import { type Fingerprint, FrameLog, CannotReplay, type Replay, type Drawing } from '../frame.js'
import type { Raster } from '../images/raster.js'
import { GpuCopier, type Resource, isBuffer } from './copier.js'
import { type Command, bytesOf, copyValue } from './copy-arguments.js'
import type { GpuDescriptors } from './descriptors.js'
import { GpuFlow } from './flow.js'
import { OwnDevice } from './own-device.js'
import {
  type Pass,
  type Encoded,
  UNREPLAYED,
  type EncodedPass,
  openCommands,
  isWork,
  coloursOf,
  type GpuWork,
  type GpuPlane,
} from './passes.js'
import { GpuReader, readCanvas } from './reader.js'
import { GpuReplay } from './replay.js'
import { StandIns } from './stand-ins.js'
import type { GpuUsage } from './usage.js'

const UNKNOWN_TARGET = 'its target was made before the profiler came'
const UNKNOWN_BINDINGS = 'its bind groups were made before the profiler came'
const UNKNOWN_SHADERS = 'its shaders were made before the profiler came, and might write to storage'
/** More would only be more of the same. */
const MAX_RESULT_BUFFERS = 8

/** The commands of each of its buffers, or else an upload. */
export type Step = (Command | Pass)[][] | Command

export interface DeviceParts {
  device: GPUDevice
  descriptors: GpuDescriptors
  resources: GpuResources
  usage: GpuUsage
  tracker: MemoryTracker
}

export class GpuFrameLog extends FrameLog {
  readonly steps: Step[] = []
  readonly own: OwnDevice
  readonly copier: GpuCopier
  readonly standIns: StandIns
  readonly reader: GpuReader
  readonly gpuFlow: GpuFlow
  readonly descriptors: GpuDescriptors
  readonly resources: GpuResources
  /** A bind group that is older than we are reads the page's textures, and never a stand-in. */
  hasUnknownGroups = false
  /** It reads something back, or draws to a further canvas. */
  hasOtherResults = false
  /** What the frame comes to: a canvas's texture, or else the last that it writes. */
  results: Resource[] = []
  readonly #images: ImageCopies = []
  readonly #destroyed: Resource[] = []
  readonly #names = new Map<object, string>()
  /** Views that are older than we are, and that a replayed pass has cleared. */
  readonly #clearedViews = new Set<object>()
  readonly #failures: Promise<string | undefined>[] = []
  #canvas: GPUCanvasContext | undefined
  /** The page's own canvas. Unset while that has changed since it was read. */
  #reference: Raster | undefined

  constructor(parts: DeviceParts) {
    super()
    const { device, descriptors, resources } = parts
    this.gpuFlow = new GpuFlow(this.flow, parts)
    this.descriptors = descriptors
    this.resources = resources
    this.own = new OwnDevice(device, this.reserve)
    this.copier = new GpuCopier(this.own)
    this.reader = new GpuReader(this.own)
    this.standIns = new StandIns(this.own, this.copier, descriptors)
  }

  /** A buffer is undefined if it was encoded before the log began. */
  beforeSubmit(buffers: (Encoded[] | undefined)[]): void {
    this.#use(() => {
      if (buffers.includes(undefined))
        throw new CannotReplay('it submits commands from before the frame')
      this.steps.push(
        buffers.map((commands) => commands!.flatMap((command) => this.#note(command))),
      )
    })
  }

  beforeUpload(name: string, args: Args): void {
    this.#use(() => {
      const [first, second, third, ...rest] = args
      const kept = (bytes: Uint8Array) => (this.reserve(bytes.length), bytes.slice())
      if (name === 'writeBuffer') {
        this.#addUpload(first, { name, args: [first, second, kept(bytesOf(third, ...rest))] })
        return this.standIns.beforeUpload(first)
      }
      if (name === 'writeTexture') {
        const [layout, size] = copyValue([third, rest[0]])
        const [, height = 1, depth = 1] = Array.isArray(size)
          ? size
          : [0, size.height, size.depthOrArrayLayers]
        // The data may be a whole WebAssembly heap.
        const rows = Math.max(layout.rowsPerImage ?? 0, height) * depth
        const bytes = bytesOf(second)
          .subarray(layout.offset)
          .subarray(0, layout.bytesPerRow && layout.bytesPerRow * rows)
        this.#addUpload(first.texture, {
          name,
          args: [copyValue(first), kept(bytes), { ...layout, offset: 0 }, size],
        })
        return this.standIns.beforeUpload(first.texture)
      }
      const source = { ...copyValue(first), source: copyImage(first.source, this, this.#images) }
      this.#addUpload(second.texture, { name, args: [source, ...copyValue([second, third])] })
      if (this.descriptors.canvases.has(second.texture)) this.#write(second.texture, [])
      else this.standIns.beforeUpload(second.texture)
    })
  }

  afterImport(descriptor: GPUExternalTextureDescriptor, texture: GPUExternalTexture): void {
    this.#use(() => {
      const source = copyImage(descriptor.source, this, this.#images) as VideoFrame
      this.standIns.replaceExternal(
        texture,
        this.own.device.importExternalTexture({ source, colorSpace: descriptor.colorSpace }),
      )
    })
  }

  /** A replay needs it, so it is destroyed only when the log is. Returns false if that can't wait. */
  putOffDestroying(resource: Resource): boolean {
    const isMappable =
      isBuffer(resource) && resource.usage & (GPUBufferUsage.MAP_READ | GPUBufferUsage.MAP_WRITE)
    return !isMappable && this.#destroyed.push(resource) > 0
  }

  /** `sources` are all that a call may be copying from. */
  beforeCanvasRead(sources: unknown[]): void {
    if (this.#canvas && sources.includes(this.#canvas.canvas)) this.flow.addEscape([CANVAS])
  }

  async fingerprint(image: string): Promise<Fingerprint> {
    const [, level, layer] = image.split('/').map(Number)
    const texture = this.gpuFlow.resources.get(resourceOf(image))!
    if (isBuffer(texture)) throw new CannotReplay('it is a buffer')
    return { rough: await this.reader.hash(texture, level, layer) }
  }

  /** Call before the browser may present it. */
  readCanvas(): void {
    if (this.#canvas) this.attempt(() => (this.#reference ??= readCanvas(this.#canvas!.canvas)))
  }

  close(): Replay {
    if (this.results.length === 0) {
      const reason = [...this.parts.values()].find(({ heldOut }) => heldOut)?.heldOut
      throw new CannotReplay(reason ?? 'the frame draws nothing that can be read')
    }
    this.readCanvas()
    const isAnyHeldOut = [...this.parts.values()].some(({ heldOut }) => heldOut)
    this.flow.hasGaps = this.hasUnknownGroups || isAnyHeldOut || !this.gpuFlow.hasOneCanvas()
    const canvas = this.#canvas && {
      picture: this.#reference!,
      configuration: this.#canvas.getConfiguration()!,
    }
    return new GpuReplay(this, canvas, this.#failures) as Replay
  }

  dispose(): void {
    this.fault ??= 'it is over'
    this.own.dispose()
    for (const image of this.#images) image.close()
    asOwnCalls(() => this.#destroyed.forEach((resource) => resource.destroy()))
  }

  #use(work: () => void): void {
    this.attempt(() => this.#failures.push(this.own.use(work)))
  }

  #addUpload(resource: Resource, upload: Command): void {
    this.steps.push(upload)
    this.gpuFlow.upload(resource, upload)
  }

  #note(command: Encoded): (Command | Pass)[] {
    const { name, args, pass } = command
    if (pass) return this.#notePass(command, pass)
    if (UNREPLAYED.test(name)) return []
    // A copy names its source, and then its destination.
    const resources = args
      .map((arg) => arg?.buffer ?? arg?.texture ?? arg)
      .filter((arg) => arg?.usage)
    if (resources.length > 1) this.standIns.noteRead(resources[0])
    this.hasOtherResults ||= isReadBack(resources)
    this.gpuFlow.copy(resources)
    this.#write(resources.at(-1), [], false, false)
    return [{ name, args }]
  }

  #notePass({ name, args }: Command, { path, commands: encoded }: EncodedPass): Pass[] {
    const commands = openCommands(encoded, this.descriptors, {
      partOf: (material) => this.partOf(path, material),
      pipeline: (pipeline) => this.#pipelineName(pipeline),
      bundle: (bundle, pipelines) =>
        bundle.label ||
        (pipelines.length > 0 ? `bundle of ${listed(pipelines)}` : 'render bundles'),
    })
    const isQueried = encoded.some((command) => command.name === 'beginOcclusionQuery')
    const pass: Pass = { name, args, path, commands, isQueried }
    const works = commands.filter(isWork)
    const unknown = works.filter(
      (work) =>
        work.name === 'executeBundles' ||
        work.groups.some((bound) => bound && !this.#isKnown(bound.group)),
    )
    const stages = unknown.map(({ pipeline }) => this.#stagesOf(pipeline))
    const writesUnknown =
      name === 'beginComputePass'
        ? unknown.length > 0
        : stages.flat().some(({ module }) => module.writesStorage())
    const heldOut = writesUnknown
      ? UNKNOWN_BINDINGS
      : name === 'beginRenderPass' && !this.#isTargetKnown(pass) && UNKNOWN_TARGET
    if (heldOut) {
      for (const { part } of works) part.heldOut = heldOut
      return []
    }
    this.hasUnknownGroups ||= unknown.length > 0
    if (stages.some(({ length }) => length === 0)) this.risk = UNKNOWN_SHADERS
    for (const command of commands) {
      for (const arg of command.args) if (arg?.mapState) this.standIns.noteRead(arg)
    }
    this.#noteBindings(works)
    this.gpuFlow.pass(pass, (work) => this.#boundTo(work))
    if (name === 'beginRenderPass')
      pass.drawing = this.#noteAttachments(pass, [...new Set(works.map(({ part }) => part.key))])
    return [pass]
  }

  #isKnown(group: GPUBindGroup): boolean {
    const isOldView = ({ resource }: GPUBindGroupEntry) =>
      classOf(resource) === 'GPUTextureView' && !this.descriptors.views.has(resource)
    return this.descriptors.groups.get(group)?.entries.some(isOldView) === false
  }

  /** Empty if it is older than we are. */
  #stagesOf(
    pipeline: GPURenderPipeline | undefined,
  ): ReturnType<GpuResources['pipeline']>['stages'] {
    return pipeline ? this.resources.pipeline(pipeline).stages : []
  }

  /** What it draws to must have a stand-in. Only depth, and samples that are resolved, may do without. */
  #isTargetKnown(pass: Pass): boolean {
    const isKnown = (view: object) => this.descriptors.viewOf(view) !== undefined
    const isScratch = (view: object, loadOp: string | undefined) => {
      if (loadOp === 'clear') this.#clearedViews.add(view)
      return isKnown(view) || loadOp === undefined || this.#clearedViews.has(view)
    }
    const colours = coloursOf(pass)
    const depth: GPURenderPassDepthStencilAttachment | undefined =
      pass.args[0].depthStencilAttachment
    if (colours.length === 0) return isKnown(depth!.view)
    return (
      colours.every(
        ({ view, resolveTarget, loadOp }) =>
          isKnown(resolveTarget ?? view) && isScratch(view, loadOp),
      ) &&
      (!depth || isScratch(depth.view, depth.depthLoadOp))
    )
  }

  /** Storage counts as written wherever the shader writes any. */
  #boundTo({ pipeline, groups }: GpuWork): { read: Resource[]; stored: Resource[] } {
    const stages = this.#stagesOf(pipeline)
    const mayWrite = stages.length === 0 || stages.some(({ module }) => module.writesStorage())
    const read = groups.flatMap((bound) => (bound ? this.#resourcesIn(bound.group) : []))
    const isStorage = (resource: Resource) =>
      resource.usage &
      (isBuffer(resource) ? GPUBufferUsage.STORAGE : GPUTextureUsage.STORAGE_BINDING)
    return { read, stored: mayWrite ? read.filter(isStorage) : [] }
  }

  #noteBindings(works: GpuWork[]): void {
    const written = new Set<Resource>()
    for (const work of works) {
      const { read, stored } = this.#boundTo(work)
      for (const resource of read) this.standIns.noteRead(resource)
      for (const resource of stored) {
        this.#write(resource, [work.part.key])
        written.add(resource)
      }
    }
    const buffers = [...written].filter(isBuffer).slice(-MAX_RESULT_BUFFERS)
    if (!this.#canvas && buffers.length > 0) this.results = buffers
  }

  #resourcesIn(group: GPUBindGroup): Resource[] {
    return (this.descriptors.groups.get(group)?.entries ?? []).flatMap(
      ({ resource }): Resource | [] => {
        if ('buffer' in resource) return resource.buffer
        if ('mapState' in resource) return resource as GPUBuffer
        const view = this.descriptors.viewOf(resource)
        return view ? this.standIns.noteView(view) : []
      },
    )
  }

  #noteAttachments(pass: Pass, keys: string[]): Drawing<GpuPlane> {
    const planeOf = (
      view: object,
      isCleared: boolean,
      depthSlice?: number,
    ): GpuPlane | undefined => {
      const source = this.descriptors.viewOf(view)
      if (!source) return undefined
      const texture = this.standIns.noteView(source)
      const { baseMipLevel: mipLevel = 0, baseArrayLayer = 0 } = source.descriptor
      const isWhole = texture.mipLevelCount === 1 && texture.depthOrArrayLayers === 1
      this.#write(texture, keys, isCleared && isWhole)
      const isCanvas = this.descriptors.canvases.has(texture)
      const surface = `${this.#nameOf(texture, () => '')} ${mipLevel}`
      return {
        texture,
        mipLevel,
        surface,
        slice: depthSlice ?? baseArrayLayer,
        isCubeFace: false,
        isCanvas,
      }
    }
    const depth: GPURenderPassDepthStencilAttachment | undefined =
      pass.args[0].depthStencilAttachment
    const depthPlane =
      depth && planeOf(depth.view, depth.depthLoadOp === 'clear' && depth.stencilLoadOp !== 'load')
    const colours = coloursOf(pass).map(({ view, resolveTarget, loadOp, depthSlice }) => {
      const drawn = planeOf(view, loadOp === 'clear', depthSlice)
      return (resolveTarget ? planeOf(resolveTarget, true) : drawn)!
    })
    return {
      path: pass.path,
      isBlit: false,
      colours,
      depth: depthPlane?.texture.format.startsWith('depth') ? depthPlane : undefined,
    }
  }

  #write(
    resource: Resource,
    keys: string[],
    isReplaced: boolean = false,
    isResult: boolean = true,
  ): void {
    this.standIns.beforeWrite(resource, keys, isReplaced)
    const canvas = this.descriptors.canvases.get(resource)
    if (canvas) {
      this.hasOtherResults ||= this.#canvas !== undefined && canvas !== this.#canvas
      this.#canvas = canvas
      this.#reference = undefined
      void Promise.resolve().then(() => this.readCanvas())
    }
    if (canvas || (!this.#canvas && isResult && this.copier.canCopy(resource)))
      this.results = [resource]
  }

  #pipelineName(pipeline: GPUObjectBase | undefined): string {
    if (!pipeline) return 'no pipeline'
    return this.#nameOf(pipeline, () =>
      pipelineName(this.resources.pipeline(pipeline), pipeline.label),
    )
  }

  /** Those that would read alike are numbered. */
  #nameOf(object: object, wordingOf: () => string): string {
    if (!this.#names.has(object)) {
      const taken = new Set(this.#names.values())
      this.#names.set(
        object,
        numbered(wordingOf(), (name) => taken.has(name)),
      )
    }
    return this.#names.get(object)!
  }
}

/** Of a copy's source and destination. The results of queries don't count. */
function isReadBack([from, to]: Resource[]): boolean {
  const isFor = (resource: Resource | undefined, usage: number) =>
    Boolean(resource && isBuffer(resource) && resource.usage & usage)
  return isFor(to, GPUBufferUsage.MAP_READ) && !isFor(from, GPUBufferUsage.QUERY_RESOLVE)
}
