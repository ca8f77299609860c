// Adds a WebGPU frame's passes, copies and uploads to its flow.

import { CANVAS, type FlowResource, type Write, imageOf } from '../../../model/flow.js'
import { levelBytes } from '../../memory/image-sizes.js'
import { gpuBlockOf } from '../../webgpu/format-sizes.js'
import { textureBytes } from '../../webgpu/memory.js'
import type { FlowLog } from '../flow-log.js'
import { type Resource, isBuffer } from './copier.js'
import type { Command } from './copy-arguments.js'
import type { DeviceParts } from './log.js'
import { type GpuWork, type Pass, coloursOf, isWork } from './passes.js'

/** The same in every frame. */
const ids = new WeakMap<object, string>()
let lastId = 0

export class GpuFlow {
  /** By id. */
  readonly resources = new Map<string, Resource>()
  readonly #flow: FlowLog
  readonly #parts: DeviceParts
  readonly #canvases = new Set<object>()

  constructor(flow: FlowLog, parts: DeviceParts) {
    this.#flow = flow
    this.#parts = parts
    const writes: Write[] = [{ image: CANVAS, how: 'replaces' }]
    flow.add({ kind: 'clear', key: '', pass: [], reads: [], writes })
  }

  /** Gives the pass and its works their turns. `boundOf` gives what a work can read, and what it may write as storage. */
  pass(pass: Pass, boundOf: (work: GpuWork) => { read: Resource[]; stored: Resource[] }): void {
    const isRender = pass.name === 'beginRenderPass'
    const colours = isRender ? coloursOf(pass) : []
    const depth: GPURenderPassDepthStencilAttachment | undefined =
      pass.args[0]?.depthStencilAttachment
    const imagesOf = (views: (object | undefined | false)[]) =>
      views.flatMap((view) => (view && this.#imageOfView(view)) || [])
    const writesOf = (images: string[], how: Write['how']) =>
      images.map((image) => ({ image, how }))
    const [drawn, depths] = [imagesOf(colours.map(({ view }) => view)), imagesOf([depth?.view])]
    const target = [...drawn, ...depths]
    const cleared = imagesOf([
      ...colours.map(({ view, loadOp }) => loadOp === 'clear' && view),
      depth?.depthLoadOp === 'clear' && depth.view,
    ])
    const common = { key: JSON.stringify([pass.path]), pass: pass.path, target }
    const opening = { ...common, reads: [], writes: writesOf(cleared, 'replaces'), opens: true }
    pass.turn = this.#flow.add({ kind: 'clear', ...opening })

    for (const work of pass.commands.filter(isWork)) {
      const { read, stored } = boundOf(work)
      const source = work.pipeline && this.#parts.descriptors.pipelines.get(work.pipeline)
      const { depthWriteEnabled = !source, depthCompare = 'always' } = source?.depthStencil ?? {}
      const blends = [...(source?.fragment?.targets ?? [])].some((each) => each?.blend) || !source
      const hasStencil = Boolean(depth?.stencilLoadOp)
      work.isOpaque = depthWriteEnabled && depthCompare !== 'always' && !blends
      work.turn = this.#flow.add({
        ...common,
        kind: 'draw',
        key: work.part.key,
        // Whatever the GPU writes to a buffer escapes, so its readers don't matter.
        reads: [...read.flatMap((each) => (isBuffer(each) ? [] : this.idOf(each))), ...depths],
        writes: [
          ...writesOf(drawn, blends ? 'blends' : 'covers'),
          ...writesOf(depthWriteEnabled || hasStencil ? depths : [], 'covers'),
          ...writesOf(
            stored.map((each) => imageOf(this.idOf(each), 0)),
            'blends',
          ),
        ],
        isOpaque: work.isOpaque,
        isTwoSided: (source?.primitive?.cullMode ?? 'none') === 'none',
        escapes: stored.length > 0 || !isRender || pass.isQueried,
      })
    }
    const resolving = colours.filter(({ resolveTarget }) => resolveTarget)
    if (resolving.length > 0) {
      const reads = imagesOf(resolving.map(({ view }) => view))
      const resolved = imagesOf(resolving.map(({ resolveTarget }) => resolveTarget))
      this.#flow.add({ ...common, kind: 'copy', reads, writes: writesOf(resolved, 'replaces') })
    }
    this.#flow.discard(
      imagesOf([
        ...colours.map(({ view, storeOp }) => storeOp === 'discard' && view),
        depth?.depthStoreOp === 'discard' && depth.view,
      ]),
    )
    pass.written = [...target, ...imagesOf(resolving.map(({ resolveTarget }) => resolveTarget))]
  }

  /** Its source, if it has one, and its destination. */
  copy(resources: Resource[]): void {
    const [written, ...read] = resources.toReversed().map((each) => this.idOf(each))
    if (!written) return
    const writes: Write[] = [{ image: imageOf(written, 0), how: 'covers' }]
    this.#flow.add({ kind: 'copy', key: '', pass: [], reads: read, writes, escapes: true })
  }

  upload(resource: Resource, { args }: Command): void {
    const data = args.map((arg) => arg?.source ?? arg)
    this.#flow.addUpload(imageOf(this.idOf(resource), 0), data)
  }

  /** What a further canvas shows is in no picture of ours. */
  hasOneCanvas(): boolean {
    return this.#canvases.size <= 1
  }

  idOf(resource: Resource): string {
    const canvas = this.#parts.descriptors.canvases.get(resource)
    if (canvas) this.#canvases.add(canvas)
    if (!canvas && !ids.has(resource)) ids.set(resource, String(++lastId))
    const id = canvas ? CANVAS : ids.get(resource)!
    this.resources.set(id, resource)
    return this.#flow.resource(id, () => this.#describe(resource))
  }

  #imageOfView(view: object): string | undefined {
    const source = this.#parts.descriptors.viewOf(view)
    const { baseMipLevel = 0, baseArrayLayer = 0 } = source?.descriptor ?? {}
    return source && imageOf(this.idOf(source.texture), baseMipLevel, baseArrayLayer)
  }

  #describe(resource: Resource): FlowResource {
    const { usage, tracker, descriptors } = this.#parts
    const used = usage.of(resource, tracker)
    if (isBuffer(resource)) {
      const bytes = resource.size
      return { width: 0, height: 0, bytes, imageBytes: bytes, samples: 1, spareLevels: 0, ...used }
    }
    const { width, height, format, sampleCount: samples, mipLevelCount, dimension } = resource
    const top = { width, height, depth: 1, isVolume: false }
    const imageBytes = levelBytes(gpuBlockOf(format), top, 0) * samples
    const spareLevels = dimension === '2d' ? mipLevelCount - 1 : 0
    return {
      width,
      height,
      bytes: textureBytes(resource),
      imageBytes,
      samples,
      spareLevels,
      isCube: descriptors.cubes.has(resource),
      ...used,
    }
  }
}
