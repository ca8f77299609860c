// Follows each pass of one device from its beginning to its end, where it gets its final name. What
// it drew, with what and to what goes into the scene under that name.

import { findCallers } from '../hooks/callers.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import { MAX_PLACES, type Target } from '../../model/scope-info.js'
import type { LoggedCall, Origin } from '../../model/origin.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import type { Work } from '../../core/timers/webgpu/work.js'
import { STACK_DEPTH } from '../scopes/places.js'
import { colourAttachments, FORMAT_LABEL, listed, plainLabel, targetView } from './pass-names.js'
import type { PassDescriptor } from './pass-names.js'
import { PassPlaces } from './pass-places.js'
import type { GpuResources, PipelineFacts, TextureFacts, ViewFacts } from './resources.js'
import { shaderKey, UnlabelledPasses } from './unlabelled-passes.js'

const MAX_PIPELINES = 100
const MAX_MATERIALS = 100
const MAX_READS = 32
const MAX_OPEN_PASSES = 16

/** What a render bundle was recorded with. */
export type BundleContents = Set<PipelineFacts>

export interface OpenPass {
  work: Work
  kind: string
  /** The scopes around it. */
  parents: string[]
  /** Its own label, or its target texture's. */
  given: string | undefined
  viewLabel: string | undefined
  /** What the engine uses it for. */
  job: string | undefined
  result: ViewFacts | undefined
  attachments: (ViewFacts | undefined)[]
  hasDepth: boolean
  pipelines: Set<PipelineFacts>
  /** The labels of the pipelines that were set on the pass itself, and not in a bundle. */
  labels: string[]
  /** The engine's names, each with its number of draws. */
  materials: Map<string, number>
  reads: TextureFacts[]
  hasWorked: boolean
  /** Of its first work, if that may be its row's first. */
  call: LoggedCall | undefined
}

/** Of what is running. */
type Origins = Record<'ofPass' | 'ofDraw', () => Origin[] | undefined>

export class PassNotes {
  readonly #recorder: Recorder
  readonly #places: PassPlaces
  readonly #unlabelled: UnlabelledPasses
  /** three.js begins a pass inside another. The last one is being drawn to. */
  readonly #open: OpenPass[] = []
  #job: () => string | undefined = () => undefined
  #origins: Origins | undefined
  /** By the engine's name for a material, as of its first draw. */
  readonly #materialOrigins = new Map<string, Origin[] | undefined>()

  constructor(recorder: Recorder, log: ScopeLogEntry[]) {
    this.#recorder = recorder
    this.#places = new PassPlaces(recorder, log)
    this.#unlabelled = new UnlabelledPasses(log)
  }

  takeJobsFrom(job: () => string | undefined): void {
    this.#job = job
  }

  takeOriginsFrom(origins: Origins): void {
    this.#origins = origins
  }

  /** Its scope must be the innermost open one. */
  begin(
    start: Pick<OpenPass, 'work' | 'kind' | 'given'>,
    descriptor: PassDescriptor | undefined,
    resources: GpuResources,
  ): OpenPass {
    const views = [...colourAttachments(descriptor), descriptor?.depthStencilAttachment]
    const pass: OpenPass = {
      ...start,
      parents: this.#recorder.openPath().slice(0, -1),
      viewLabel: targetView(descriptor)?.label,
      job: this.#job(),
      result: resources.view(targetView(descriptor)),
      attachments: views.flatMap((each) => (each ? [resources.view(each.view)] : [])),
      hasDepth: Boolean(descriptor?.depthStencilAttachment),
      pipelines: new Set(),
      labels: [],
      materials: new Map(),
      reads: [],
      hasWorked: false,
      call: undefined,
    }
    this.#places.noteScopes(pass.parents)
    if (this.#open.push(pass) > MAX_OPEN_PASSES) this.#open.shift()
    return pass
  }

  setPipeline(pass: OpenPass, pipeline: PipelineFacts): void {
    if (pass.pipelines.has(pipeline) || pass.pipelines.size >= MAX_PIPELINES) return
    if (pipeline.label && !pass.given) pass.labels.push(plainLabel(pipeline.label))
    if (!pass.hasWorked) pass.job = this.#job() ?? pass.job
    this.#add(pass, pipeline)
  }

  executeBundle(pass: OpenPass, bundle: BundleContents): void {
    for (const pipeline of bundle) {
      if (pass.pipelines.size < MAX_PIPELINES) this.#add(pass, pipeline)
    }
  }

  read(pass: OpenPass, textures: TextureFacts[]): void {
    if (pass.reads.length < MAX_READS) pass.reads.push(...textures)
  }

  noteEngineDraw(material: string | undefined): void {
    const pass = this.#open.at(-1)
    if (!pass) return
    if (!pass.hasWorked) {
      pass.job = this.#job() ?? pass.job
      this.#noteFirstWork(pass, pass.given ?? material ?? '')
    }
    if (!material) return
    const known = this.#materialOrigins
    if (!known.has(material) && known.size < MAX_PLACES)
      known.set(material, this.#origins?.ofDraw())
    const draws = pass.materials.get(material) ?? 0
    if (draws > 0 || pass.materials.size < MAX_MATERIALS) pass.materials.set(material, draws + 1)
  }

  end(pass: OpenPass): void {
    const index = this.#open.lastIndexOf(pass)
    if (index >= 0) this.#open.splice(index, 1)
    const labelled = pass.given || listed(pass.labels) || pass.viewLabel
    const name = pass.job || labelled || this.#unlabelledRow(pass)
    pass.work.name = name
    if (!this.#recorder.writer) return
    this.#places.note([...pass.parents, name], {
      call: pass.call,
      pipelines: pass.pipelines,
      engineDraws: pass.materials,
      materialOrigins: this.#materialOrigins,
      labels: labelsOf(pass.pipelines),
      target: () => targetOf(pass),
      canvas: pass.result?.texture.canvas,
    })
  }

  afterFrame(): void {
    this.#unlabelled.afterFrame()
    this.#open.length = 0
  }

  /** Work that is outside frames goes by its submissions instead. */
  afterSubmit(): void {
    if (!this.#recorder.isInFrame()) this.#unlabelled.afterFrame()
  }

  #add(pass: OpenPass, pipeline: PipelineFacts): void {
    pass.pipelines.add(pipeline)
    if (pass.hasWorked) return
    this.#noteFirstWork(pass, pass.given ?? (pipeline.label || shaderKey(pipeline)))
  }

  /** Its name is not final yet, so whether its stack is wanted goes by the name so far. */
  #noteFirstWork(pass: OpenPass, nameSoFar: string): void {
    pass.hasWorked = true
    if (this.#places.isNewStart([...pass.parents, pass.job ?? nameSoFar])) {
      pass.call = { callers: findCallers(STACK_DEPTH), origins: this.#origins?.ofPass() }
    }
  }

  #unlabelledRow({ kind, pipelines, result, hasDepth, reads }: OpenPass): string {
    return this.#unlabelled.rowOf({ kind, pipelines, target: result?.texture, hasDepth, reads })
  }
}

function* labelsOf(pipelines: Set<PipelineFacts>): Generator<string> {
  for (const { label } of pipelines) {
    if (label && !FORMAT_LABEL.test(label)) yield plainLabel(label)
  }
}

function targetOf({ attachments }: OpenPass): Target | undefined {
  const [first] = attachments
  if (!first) return undefined
  const { texture, mipLevel } = first
  const [width, height] = [texture.width, texture.height].map((size) => size >> mipLevel || 1)
  const formats = attachments.flatMap((each) => each?.texture.format ?? [])
  return { width, height, formats, samples: texture.samples }
}
