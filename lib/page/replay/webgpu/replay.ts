// Replays a logged frame on the page's own device. It writes only to stand-ins, so there is nothing to put back.

import {
  UNALTERED,
  type CountingShader,
  type Edit,
  type FrameShader,
  type Reordering,
} from '../../../model/edits.js'
import {
  type Counters,
  type Replay,
  type Drawing,
  type Layers,
  type Playable,
  CannotReplay,
  handled,
  type Probes,
  type Read,
  MARK,
  shadersOf,
} from '../frame.js'
import type { Raster } from '../images/raster.js'
import { type Resource, isBuffer, copyAll } from './copier.js'
import type { Command } from './copy-arguments.js'
import { GpuEditor, STAGES } from './editor.js'
import { GpuFixes, inOrder } from './fixes.js'
import type { GpuFrameLog } from './log.js'
import { type OwnDevice, scalarOf } from './own-device.js'
import {
  type Pass,
  type GpuPlane,
  type GpuWork,
  type Prepared,
  WORK_CALL,
  destinationOf,
  encode,
  isWork,
} from './passes.js'
import { type GpuReader, readCanvas } from './reader.js'
import type { Mapping } from './stand-ins.js'
import { countersIn, layersIn } from './tallies.js'

/** Of one query set, and so for one pass. */
const MAX_QUERIES = 4096
const QUERY_BYTES = 8
const LEAST_TIMED_UPLOAD_BYTES = 2 ** 18

/** The canvas that the frame comes to, as the page left it. */
export interface ShownCanvas {
  picture: Raster
  configuration: GPUCanvasConfiguration
}

/** An upload is `isOnPages` if what it writes has no stand-in. */
type PreparedStep = Prepared[][] | (Command & { isOnPages: boolean })

export class GpuReplay implements Replay<GpuPlane> {
  readonly reference: Promise<Raster>
  readonly isOnCanvas: boolean
  readonly drawings: Drawing<GpuPlane>[]
  readonly unaltered: Playable
  readonly #log: GpuFrameLog
  readonly #own: OwnDevice
  readonly #reader: GpuReader
  readonly #canvas: ShownCanvas | undefined
  /** Of saving the frame's start, and of making the stand-ins. */
  readonly #failures: Promise<string | undefined>[]
  #steps: PreparedStep[] = []
  /** A replay repeats what the page had rejected. */
  #ownError: Promise<string | undefined> | undefined
  #ownCanvas: GPUCanvasContext | undefined
  #blind: Set<GpuWork> | undefined

  constructor(
    log: GpuFrameLog,
    canvas: ShownCanvas | undefined,
    failures: Promise<string | undefined>[],
  ) {
    this.#log = log
    this.#own = log.own
    this.#reader = log.reader
    this.isOnCanvas = canvas !== undefined
    this.#canvas = canvas
    let results: Resource[] = []
    const preparing = this.#own.use(() => {
      this.#steps = this.#prepared(new GpuEditor(log, UNALTERED))
      if (!canvas) results = log.results.map((resource) => log.copier.copy(resource))
    })
    this.#failures = [...failures, preparing]
    this.reference = canvas ? Promise.resolve(canvas.picture) : this.#read(results)
    this.drawings = this.#passes().flatMap(({ drawing }) => drawing ?? [])
    this.unaltered = this.#playable(this.#steps, log.standIns)
  }

  async check(isEqual: (picture: Raster) => Promise<boolean>): Promise<boolean> {
    if (await isEqual((await this.unaltered.picture())!)) return true
    const failure = (await Promise.all([...this.#failures, this.#ownError])).find(Boolean)
    if (failure) throw new CannotReplay(`its replay failed (${failure})`)
    return false
  }

  async prepare(edit: Edit): Promise<Playable | null> {
    let editor!: GpuEditor
    let steps: PreparedStep[] = []
    const failure = await this.#own.use(() => {
      const fixes = edit.steps && new GpuFixes(this.#log, edit.steps, this.#blind)
      steps = this.#prepared((editor = new GpuEditor(this.#log, edit, fixes)))
    })
    if (failure) throw new CannotReplay(`the altered pipeline was refused (${failure})`)
    if (!editor.isAnyAltered) return null
    // A first draw may compile, which is not to be timed.
    const error = edit.variant !== 'leftOut' && (await this.#play(steps))
    if (error && error !== (await this.#ownError))
      throw new CannotReplay(`the frame failed (${error})`)
    return this.#playable(steps, editor.mapping)
  }

  showsChangesTo(keys: string[]): boolean {
    const { results, hasUnknownGroups, hasOtherResults } = this.#log
    const isOnResult = ({ drawing }: Pass) =>
      drawing?.colours.some(({ texture }) => texture === results[0])
    return (
      !(hasUnknownGroups || hasOtherResults || this.#isAnyHeldOut()) ||
      this.#passes(keys).every(isOnResult)
    )
  }

  async count(
    keys: string[],
    onLayers: (layers: Layers) => void,
    order?: Reordering,
  ): Promise<void> {
    const editor = new GpuEditor(this.#log, { variant: 'counted', keys })
    await this.#aheadOfDrawings(keys, async (pass) => {
      const commands = order ? inOrder(pass.commands, order) : pass.commands
      onLayers(await layersIn(this.#log, { ...pass, commands }, editor))
    })
  }

  async countRuns(
    counting: CountingShader,
    onCounters: (counters: Counters) => void,
  ): Promise<void> {
    const keys = counting.swap.keys!
    const editor = new GpuEditor(this.#log, { variant: 'counted', keys, counting })
    await this.#aheadOfDrawings(keys, async (pass) =>
      onCounters(await countersIn(this.#log, pass, editor)),
    )
  }

  shaders(keys: string[]): FrameShader[] {
    const { descriptors, resources } = this.#log
    const works = this.#passes().flatMap(({ commands }) => commands.filter(isWork))
    const uses = works.flatMap(({ pipeline, part }) =>
      STAGES.flatMap((stage) => {
        const used = descriptors.pipelines.get(pipeline!)?.[stage]
        const module = used && resources.module(used.module)
        if (!module) return []
        const entryPoint = used.entryPoint ?? module.onlyEntryPoint(stage)
        return { stage, source: module.source, entryPoint, keys: [part.key] }
      }),
    )
    return shadersOf(uses, keys)
  }

  async blindDraws(): Promise<string[]> {
    const finding: Promise<GpuWork[]>[] = []
    await this.#playInPieces((prepared) => {
      if (prepared.pass?.drawing && prepared.pass.commands.some(isWork))
        finding.push(handled(this.#blindIn(prepared)))
      else this.#submit(prepared)
    })
    this.#blind = new Set((await Promise.all(finding)).flat())
    return [...this.#blind].map(({ part }) => part.key)
  }

  async inspect({ marked, after }: Probes<GpuPlane>): Promise<void> {
    const read: Read<GpuPlane> = ({ texture, mipLevel, slice }) =>
      this.#reader.readTexture(this.#log.standIns.of(texture), mipLevel, slice)
    await this.#playInPieces((prepared) => {
      const drawing = prepared.pass?.drawing
      if (!drawing) return this.#submit(prepared)
      const args = [
        keepingAll(
          prepared.args[0],
          marked.has(drawing) && scalarOf(drawing.colours[0]?.texture.format ?? 'uint') === 'f32',
        ),
      ]
      if (marked.has(drawing)) this.#submit({ ...prepared, args, commands: [] })
      marked.get(drawing)?.(read)
      this.#submit({ ...prepared, args })
      after.get(drawing)?.(read)
    })
  }

  drain(): Promise<unknown> {
    return this.#own.queue.onSubmittedWorkDone()
  }

  settle(): void {}

  /** Replays the frame, and begins `work` ahead of each pass in which those parts draw. */
  async #aheadOfDrawings(keys: string[], work: (pass: Pass) => Promise<void>): Promise<void> {
    const passes = new Set(
      this.#passes(keys).filter(({ drawing }) => drawing?.colours[0] ?? drawing?.depth),
    )
    const working: Promise<void>[] = []
    const failure = await this.#playInPieces((prepared) => {
      if (passes.has(prepared.pass!)) working.push(handled(work(prepared.pass!)))
      this.#submit(prepared)
    })
    await Promise.all(working)
    if (failure && !(await this.#ownError)) throw new CannotReplay(`the frame failed (${failure})`)
  }

  #isAnyHeldOut(): boolean {
    return [...this.#log.parts.values()].some(({ heldOut }) => heldOut)
  }

  /**
   * Those of the page's own that must be uploaded to again, as a submission comes between two uploads,
   * or as that takes time which a fix could save.
   * Any other still holds what was drawn with, or what a pass that is held out made of that.
   */
  #reuploaded(): Set<Resource> {
    const [earlier, all, again] = [new Set<Resource>(), new Set<Resource>(), new Set<Resource>()]
    for (const step of this.#log.steps) {
      if (Array.isArray(step)) all.forEach((resource) => earlier.add(resource))
      else {
        const isLarge = step.args.some((arg) => arg?.byteLength >= LEAST_TIMED_UPLOAD_BYTES)
        ;(isLarge || earlier.has(destinationOf(step)) ? again : all).add(destinationOf(step))
      }
    }
    return this.#isAnyHeldOut() ? new Set([...again].filter((each) => !isWritable(each))) : again
  }

  /** Those with any of these parts, or all. */
  #passes(keys?: string[]): Pass[] {
    const hasAny = ({ commands }: Pass) =>
      !keys || commands.some((each) => isWork(each) && keys.includes(each.part.key))
    return this.#log.steps
      .flat(2)
      .filter((command): command is Pass => 'commands' in command && hasAny(command as Pass))
  }

  #prepared(editor: GpuEditor): PreparedStep[] {
    const { standIns } = this.#log
    const { mapping, steps } = editor
    const prepare = (command: Command | Pass): Prepared => ({
      name: command.name,
      args: mapping.of(command.args),
      ...('commands' in command && { pass: command, commands: editor.commandsOf(command) }),
    })
    const reuploaded = this.#reuploaded()
    return steps.flatMap((step): PreparedStep[] => {
      if (Array.isArray(step)) return [step.map((commands) => commands.map(prepare))]
      const isOnPages = !standIns.has(destinationOf(step))
      return isOnPages && !reuploaded.has(destinationOf(step))
        ? []
        : [{ ...prepare(step), isOnPages }]
    })
  }

  #playable(steps: PreparedStep[], mapping: Mapping): Playable {
    return {
      stage: (repeats) => {
        let actions: (() => void)[] = []
        // Encoding is the script's work, and no part of the GPU's.
        void this.#own.use(() => {
          this.#rewind()
          actions = Array.from({ length: repeats }, () => this.#actionsOf(steps)).flat()
        })
        return () => void this.#own.use(() => actions.forEach((action) => action()))
      },
      picture: (wiped) => {
        const error = this.#play(steps, wiped)
        this.#ownError ??= error
        let picture!: Promise<Raster>
        void this.#own.use(() => (picture = this.#read(mapping.of(this.#log.results))))
        return picture
      },
    }
  }

  #play(steps: PreparedStep[], wiped?: string[]): Promise<string | undefined> {
    return this.#own.use(() => {
      this.#rewind(wiped)
      for (const action of this.#actionsOf(steps)) action()
    })
  }

  /** `submit` is given each command of each encoder in turn. */
  #playInPieces(submit: (prepared: Prepared) => void): Promise<string | undefined> {
    return this.#own.use(() => {
      this.#rewind()
      for (const step of this.#steps) {
        if (Array.isArray(step)) step.flat().forEach(submit)
        else this.#upload(step)
      }
    })
  }

  #rewind(wiped?: string[]): void {
    this.#own.submit((encoder) => this.#log.standIns.rewind(encoder, wiped))
  }

  #actionsOf(steps: PreparedStep[]): (() => void)[] {
    return steps.map((step) => {
      if (!Array.isArray(step)) return () => this.#upload(step)
      const buffers = step.map((commands) =>
        this.#own.encode((encoder) => commands.forEach((each) => encode(encoder, each))),
      )
      return () => this.#own.queue.submit(buffers)
    })
  }

  #submit(prepared: Prepared): void {
    this.#own.submit((encoder) => encode(encoder, prepared))
  }

  #upload({ name, args, isOnPages }: Command & { isOnPages: boolean }): void {
    // A page that can't be held back may have put something newer there.
    if (!isOnPages || !this.#log.isStale) Reflect.get(this.#own.queue, name)(...args)
  }

  /** The canvas is read through one of ours, so that it goes through the same conversions as the page's did. */
  async #read(results: Resource[]): Promise<Raster> {
    const [first] = results
    if (isBuffer(first)) return this.#reader.readBuffers(results as GPUBuffer[])
    if (!this.#canvas) return this.#reader.readTexture(first)
    if (this.#ownCanvas?.canvas.width !== first.width) {
      this.#ownCanvas?.unconfigure()
      this.#ownCanvas = new OffscreenCanvas(first.width, first.height).getContext('webgpu')!
      this.#ownCanvas.configure({
        ...this.#canvas.configuration,
        usage: GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT,
      })
    }
    this.#own.submit((encoder) => copyAll(encoder, first, this.#ownCanvas!.getCurrentTexture()))
    return readCanvas(this.#ownCanvas.canvas)
  }

  /** Submits the pass, with a query around each draw. */
  async #blindIn({ name, args, pass, commands }: Prepared): Promise<GpuWork[]> {
    const { device } = this.#own
    const works = pass!.commands.filter(isWork).slice(0, MAX_QUERIES)
    let count = 0
    const queried = commands!.flatMap((command) =>
      WORK_CALL.test(command.name) && count < works.length
        ? [
            { name: 'beginOcclusionQuery', args: [count++] },
            command,
            { name: 'endOcclusionQuery', args: [] },
          ]
        : command,
    )
    const bytes = await this.#reader.readBytes(count * QUERY_BYTES, (encoder, staging) => {
      const occlusionQuerySet = device.createQuerySet({ type: 'occlusion', count })
      const usage = GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC
      const results = device.createBuffer({ size: staging.size, usage })
      encode(encoder, { name, args: [{ ...args[0], occlusionQuerySet }], commands: queried })
      encoder.resolveQuerySet(occlusionQuerySet, 0, count, results, 0)
      copyAll(encoder, results, staging)
      return [occlusionQuerySet, results]
    })
    const samples = new BigUint64Array(bytes.buffer)
    return works.filter((_, at) => samples[at] === 0n)
  }
}

/** By a pass. */
function isWritable(resource: Resource): boolean {
  const { STORAGE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage
  return Boolean(
    resource.usage &
    (isBuffer(resource) ? GPUBufferUsage.STORAGE : STORAGE_BINDING | RENDER_ATTACHMENT),
  )
}

/** The same pass, which discards nothing. */
function keepingAll(
  descriptor: GPURenderPassDescriptor,
  isMarked: boolean,
): GPURenderPassDescriptor {
  const depth = descriptor.depthStencilAttachment
  const mark = isMarked && ({ loadOp: 'clear', clearValue: [...MARK] } as const)
  return {
    colorAttachments: [...descriptor.colorAttachments].map(
      (each, index) => each && { ...each, storeOp: 'store', ...(index === 0 && mark) },
    ),
    depthStencilAttachment: depth && { ...depth, depthStoreOp: depth.depthStoreOp && 'store' },
  }
}
