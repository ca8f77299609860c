// Takes pictures of a WebGPU device's render passes. The page's descriptors and textures stay as they
// are, so what it has not allowed to be read gets no picture.

import { CallObserver } from '../hooks/calls.js'
import { colourAttachments, type PassDescriptor } from '../webgpu/pass-names.js'
import type { PassObserver, PassScopes } from '../webgpu/pass-scopes.js'
import type { GpuResources } from '../webgpu/resources.js'
import { readSize, reasonOf, Unpictured } from './readback.js'
import type { Readback, Raster, TargetImage, Subject } from './readback.js'
import { GpuReader, isReadable, Plate, shapeOf, type Attachment } from './gpu-reader.js'
import { contextOf } from './thumbnail.js'

const MAX_PLATES = 64
const MAX_TILES = 6

type Canvas = HTMLCanvasElement | OffscreenCanvas

/** One pass of the page's. */
interface PassRun {
  encoder: GPUCommandEncoder
  /** A string says why its result can't be read. */
  attachments: Attachment[] | string
  subject?: Subject
  /** Set once they are in its encoder, or for a canvas, once it is submitted. */
  sources?: (Plate | Raster)[]
}

/** A subject's passes in this frame. */
interface TargetCapture {
  /** In the order of submission. */
  submitted: PassRun[]
  encoded: number
}

export class GpuReadback implements Readback, PassObserver {
  readonly #reader: GpuReader
  readonly #scopes: PassScopes
  readonly #resources: GpuResources
  readonly #isOffscreenFlipped: boolean
  /** By the JSON of their paths. */
  readonly #wanted: Map<string, Subject>
  readonly #captures = new Map<Subject, TargetCapture>()
  readonly #targetImages = new Map<Subject, Promise<TargetImage> | string>()
  readonly #seen = new Set<Subject>()
  readonly #plates = new Map<string, Plate>()
  readonly #runsByPass = new WeakMap<object, PassRun>()
  /** By encoder, and then by its command buffer. */
  readonly #encoded = new WeakMap<object, PassRun[]>()
  /** By the facts of their current textures. */
  readonly #canvases = new WeakMap<object, Canvas>()
  readonly #calls = new CallObserver<true>('readback', {
    beginRenderPass: {
      after: (_, [descriptor], pass, encoder) => {
        const attachments = this.#attachmentsOf(descriptor)
        this.#runsByPass.set(pass, { encoder: encoder as GPUCommandEncoder, attachments })
      },
    },
    finish: {
      after: (_, _args, buffer, encoder) =>
        this.#encoded.set(buffer, this.#encoded.get(encoder) ?? []),
    },
    // An earlier observer has made a list of them.
    submit: { after: (_, [buffers]) => Array.isArray(buffers) && this.#afterSubmit(buffers) },
    getCurrentTexture: {
      after: (_, _args, texture, context) =>
        this.#canvases.set(
          this.#resources.view(texture)!.texture,
          (context as GPUCanvasContext).canvas,
        ),
    },
  })

  constructor(
    device: GPUDevice,
    scopes: PassScopes,
    resources: GpuResources,
    { subjects, isOffscreenFlipped }: { subjects: Subject[]; isOffscreenFlipped: boolean },
  ) {
    this.#reader = new GpuReader(device)
    this.#scopes = scopes
    this.#resources = resources
    this.#isOffscreenFlipped = isOffscreenFlipped
    this.#wanted = new Map(subjects.map((subject) => [JSON.stringify(subject.path), subject]))
    for (const { prototype } of [GPUCommandEncoder, GPUQueue, GPUCanvasContext]) {
      this.#calls.watchClass(prototype, true)
    }
    scopes.passObserver = this
  }

  afterPassBegin(): void {}

  afterPassEnd(pass: object, path: string[]): void {
    const run = this.#runsByPass.get(pass)
    if (!run) return
    const { encoder, attachments } = run
    if (!this.#encoded.has(encoder)) this.#encoded.set(encoder, [])
    this.#encoded.get(encoder)!.push(run)
    const subject = (run.subject = this.#wanted.get(JSON.stringify(path)))
    if (!subject) return
    this.#seen.add(subject)
    if (!this.#captures.has(subject)) this.#captures.set(subject, { submitted: [], encoded: 0 })
    this.#captures.get(subject)!.encoded++
    if (typeof attachments === 'string' || !attachments.every(isReadable)) return
    try {
      const plates = attachments.map((each, index) => this.#plateFor(subject, each, index))
      const refusal = plates.find(({ outcome }) => typeof outcome === 'string')
      if (refusal) run.attachments = refusal.outcome as string
      if (!plates.every(({ outcome }) => outcome === true)) return
      plates.forEach((plate, index) => plate.expose(encoder, attachments[index]))
      run.sources = plates
    } catch (error) {
      run.attachments = reasonOf(error)
    }
  }

  afterFrame(): void {
    for (const [subject, { submitted, encoded }] of this.#captures) {
      const last = submitted.at(-1)
      if (!last || submitted.length < encoded) continue
      this.#captures.delete(subject)
      // With no sources, its plates are still on trial, and a later frame will do.
      if (typeof last.attachments === 'string') this.#settle(subject, last.attachments)
      else if (last.sources) this.#settle(subject, this.#develop(submitted))
    }
  }

  isDone(): boolean {
    return this.#wanted.size === 0
  }

  isPreparing(): boolean {
    return [...this.#wanted.values()].some((subject) => this.#seen.has(subject))
  }

  async finish(): Promise<Map<Subject, TargetImage | string>> {
    this.#calls.undo()
    this.#scopes.passObserver = undefined
    const targetImages = [...this.#targetImages].map(
      async ([subject, targetImage]) =>
        [subject, await Promise.resolve(targetImage).catch(reasonOf)] as const,
    )
    return new Map(await Promise.all(targetImages))
  }

  /** Now, since the page may use the descriptor again. */
  #attachmentsOf(descriptor: PassDescriptor): PassRun['attachments'] {
    const colours = colourAttachments(descriptor).slice(0, MAX_TILES)
    const depth = descriptor.depthStencilAttachment
    const views =
      colours.length > 0
        ? colours.flatMap(
            (each) => each.resolveTarget ?? (each.storeOp === 'store' ? each.view : []),
          )
        : depth && depth.depthStoreOp !== 'discard'
          ? [depth.view]
          : []
    if (views.length === 0) return 'it keeps nothing of what it draws'
    const attachments = views.map((view) => ({ view, facts: this.#resources.view(view) }))
    if (attachments.some(({ facts }) => !facts))
      return 'its target was made before the profiler came'
    const readable = (attachments as Attachment[]).filter(isReadable)
    if (readable.length > 0) return readable
    const [first] = attachments as Attachment[]
    return first.facts.texture.canvas
      ? [first]
      : 'its target has neither TEXTURE_BINDING nor COPY_SRC in its usage'
  }

  #plateFor({ path }: Subject, attachment: Attachment, output: number): Plate {
    const key = JSON.stringify([path, output, attachment.facts.layer, shapeOf(attachment)])
    if (!this.#plates.has(key)) {
      if (this.#plates.size >= MAX_PLATES) throw new Unpictured('the frame has too much to read')
      this.#plates.set(key, new Plate(this.#reader, attachment))
    }
    return this.#plates.get(key)!
  }

  #afterSubmit(buffers: object[]): void {
    const runs = buffers.flatMap((buffer) => this.#encoded.get(buffer)?.splice(0) ?? [])
    const texturesOf = ({ attachments }: PassRun) =>
      typeof attachments === 'string' ? [] : attachments.map(({ facts }) => facts.texture)
    const drawnOn = runs.map(texturesOf)
    runs.forEach((run, index) => {
      const { subject, attachments } = run
      this.#captures.get(subject!)?.submitted.push(run)
      if (!subject || typeof attachments === 'string' || attachments.every(isReadable)) return
      const { texture } = attachments[0].facts
      const canvas = this.#canvases.get(texture)
      if (drawnOn.findLastIndex((textures) => textures.includes(texture)) > index) {
        run.attachments = 'a later pass draws over its canvas, which lacks COPY_SRC in its usage'
      } else if (canvas) run.sources = [readCanvas(canvas)]
    })
  }

  /** The last run's outputs, or the layers that the runs drew of its texture. */
  async #develop(runs: PassRun[]): Promise<TargetImage> {
    const firstOf = ({ attachments }: PassRun) => (attachments as Attachment[])[0].facts
    const read = runs.filter(({ sources }) => sources)
    const last = read.at(-1)!
    const { texture, mipLevel } = firstOf(last)
    const byLayer = new Map(
      read
        .filter((run) => firstOf(run).texture === texture && firstOf(run).mipLevel === mipLevel)
        .map((run) => [firstOf(run).layer, run.sources![0]]),
    )
    const hasOutputs = last.sources!.length > 1
    const sources = hasOutputs ? last.sources! : [...byLayer.values()].slice(-MAX_TILES)
    const isBottomUp = this.#isOffscreenFlipped && !texture.canvas
    const rasters = sources.map(async (source) =>
      source instanceof Plate ? { ...(await source.develop()), isBottomUp } : source,
    )
    const targets = new Set(read.map((run) => firstOf(run).texture)).size
    const remarks = [
      ...(targets > 1 ? [`the last of its ${targets} targets`] : []),
      ...(sources.length > 1 ? [`${sources.length} ${hasOutputs ? 'outputs' : 'layers'}`] : []),
    ]
    return { rasters: await Promise.all(rasters), remarks }
  }

  #settle(subject: Subject, targetImage: Promise<TargetImage> | string): void {
    // Its failure is reported by `finish`, and must not reach the page meanwhile.
    if (typeof targetImage !== 'string') targetImage.catch(() => {})
    this.#targetImages.set(subject, targetImage)
    this.#wanted.delete(JSON.stringify(subject.path))
  }
}

/** As it would be shown if nothing more were drawn. */
function readCanvas(canvas: Canvas): Raster {
  const { width, height } = readSize(canvas)
  const context = contextOf(width, height)
  context.drawImage(canvas, 0, 0, width, height)
  const values = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer)
  // They come with their alpha divided out, unlike any target's.
  for (let at = 0; at < values.length; at++) if (at % 4 < 3) values[at] *= values[at | 3] / 255
  return { width, height, values, kind: 'bytes', channels: 4, isBottomUp: false }
}
