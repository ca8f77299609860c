// Follows each resource of one context or device, from its making until it is deleted, collected or
// lost. It keeps none of them alive.

import type { MemoryTally } from '../../model/memory-tally.js'
import type { ResourceKind } from '../../model/memory.js'
import type { Origin } from '../../model/origin.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import type { EngineNames } from '../scopes/engine-names.js'
import type { Logs } from '../stalls/stall-writer.js'
import { ResourceGroups, type Site } from './groups.js'
import { SiteSampler } from './site-sampler.js'

const MAX_UNNAMED = 20_000
const TOO_MANY =
  'Some resources are listed as "others", or with no line: 2,000 groups are kept, from 1,000 places and 1,000 from one.'

/** What a resource is called if it has no name: `256×256 RGBA8`, or in a crowd `RGBA8, other sizes`. */
export type Shape = [name: string, othersName: string]

interface Resource {
  kind: ResourceKind
  /** It may be left open until it has storage. */
  site: Site | undefined
  /** It went with its context unless this is the tracker's. -1 once deleted. */
  era: number
  /** -1 until it has storage. */
  groupId: number
  bytes: number
  shape: Shape
  name?: string
  /** What was first put in it, by which an engine may know it. */
  data?: WeakRef<object>
}

export class MemoryTracker implements RecorderObserver {
  readonly #recorder: Recorder
  readonly #tally: MemoryTally
  readonly #engine: EngineNames
  readonly #labelOf: (object: object) => string | undefined
  readonly #groups: ResourceGroups
  readonly #resources = new WeakMap<object, Resource>()
  readonly #collected = new FinalizationRegistry<Resource>((resource) => this.#free(resource))
  /** Names and labels are often given after a resource is filled, and engines are found later still. */
  readonly #fresh = new Map<Resource, WeakRef<object>>()
  readonly #awaitingEngine = new Map<Resource, WeakRef<object>>()
  #sampler: SiteSampler
  #framesWithEngine = 0
  #era = 0

  constructor(
    recorder: Recorder,
    logs: Logs,
    engine: EngineNames,
    labelOf: (object: object) => string | undefined,
    isNew: boolean,
  ) {
    this.#recorder = recorder
    this.#tally = logs.memory
    this.#tally.isPartial = !isNew
    this.#engine = engine
    this.#labelOf = labelOf
    this.#groups = new ResourceGroups(logs.scopeLog, () =>
      recorder.session?.omissions.noteLimit(TOO_MANY),
    )
    this.#sampler = new SiteSampler(this.#groups)
    if (recorder.writer) this.afterStart()
  }

  /** Call inside the call that makes it. Unless it is deleted, it lasts until `life` is collected. */
  create(object: object, kind: ResourceKind, life: object = object): void {
    this.#add(object, kind, this.#sampler.take(kind), life)
  }

  /** Gives it storage, in place of what it had. */
  define(object: object, kind: ResourceKind, bytes: number, shapeOf: () => Shape): void {
    if (!this.#resources.has(object)) this.#add(object, kind, this.#groups.older)
    const resource = this.#resources.get(object)!
    if (resource.era !== this.#era || !(bytes >= 0)) return
    const isFirst = resource.groupId < 0
    if (!isFirst && resource.bytes === bytes && kind === 'buffer') return
    resource.shape = shapeOf()
    if (isFirst && resource.site !== this.#groups.older && !resource.site?.origins) {
      resource.site = this.#sampler.settle(resource.site, kind, resource.shape)
    }
    if (kind !== 'canvas') resource.name ??= this.#labelOf(object)
    this.#place(resource, bytes)
    if (isFirst && kind !== 'canvas' && this.#fresh.size < MAX_UNNAMED) {
      this.#fresh.set(resource, new WeakRef(object))
    }
  }

  /** Some engines know a resource only by what is put in it, and best at that moment. */
  fill(object: object, data: unknown, file?: string): void {
    const resource = this.#resources.get(object)
    if (!resource || resource.data || !data || typeof data !== 'object') return
    resource.data = new WeakRef(data)
    const { name, origins } = this.#engine.describeResource(object, data) ?? {}
    if (name) this.#fresh.delete(resource)
    this.#rename(resource, name ?? resource.name ?? file, origins)
  }

  /** Undefined unless it is live, and has storage. */
  groupOf(object: object | undefined): number | undefined {
    const resource = this.#resources.get(object!)
    return resource?.era === this.#era && resource.groupId >= 0 ? resource.groupId : undefined
  }

  delete(object: object | null): void {
    const resource = this.#resources.get(object!)
    if (!resource) return
    this.#collected.unregister(resource)
    // A weak table that is left to the collector grows by megabytes, and never shrinks.
    this.#resources.delete(object!)
    this.#free(resource)
  }

  /** The context or device has gone, and all that it had. */
  clear(isLoss: boolean): void {
    this.#nameFresh()
    this.#era++
    this.#sampler = new SiteSampler(this.#groups)

    this.#awaitingEngine.clear()
    this.#tally.clear(isLoss)
  }

  afterStart(): void {
    this.#nameFresh()
    this.#tally.startRecording(this.#recorder.frameNumber)
  }

  afterFrame(): void {
    this.#sampler.afterFrame()
    if (this.#engine.namesResources()) this.#framesWithEngine++
    this.#nameFresh()
    this.#tally.afterFrame(this.#recorder.frameNumber)
  }

  afterStop(): void {
    this.#nameFresh()
    this.#tally.stopRecording()
  }

  #add(object: object, kind: ResourceKind, site: Site | undefined, life: object = object): void {
    const resource: Resource = {
      kind,
      site,
      era: this.#era,
      groupId: -1,
      bytes: 0,
      shape: ['', ''],
    }
    this.#resources.set(object, resource)
    this.#collected.register(life, resource, resource)
  }

  #nameFresh(): void {
    // An engine that is found in the middle of a frame shows its scenes in the next.
    const hasNamer = this.#framesWithEngine > 1
    for (const unnamed of hasNamer ? [this.#awaitingEngine, this.#fresh] : [this.#fresh]) {
      if (unnamed.size === 0) continue
      for (const [resource, reference] of unnamed) {
        const object = reference.deref()
        if (!object || resource.kind === 'program') continue
        const { name, origins } =
          this.#engine.describeResource(object, resource.data?.deref()) ?? {}
        this.#rename(resource, name ?? this.#labelOf(object), origins)
        const isKept = !hasNamer && this.#awaitingEngine.size < MAX_UNNAMED
        if (isKept) this.#awaitingEngine.set(resource, reference)
      }
      unnamed.clear()
    }
  }

  #rename(resource: Resource, name: string | undefined, origins?: Origin[]): void {
    const { site = this.#groups.nowhere } = resource
    const isTraced = origins && !site.origins && !site.isOlder
    if ((!isTraced && (!name || name === resource.name)) || resource.era !== this.#era) return
    resource.name = name || resource.name
    if (isTraced) resource.site = this.#groups.siteFor(site, origins)
    if (resource.groupId >= 0) this.#place(resource, resource.bytes)
  }

  #place(resource: Resource, bytes: number): void {
    const { site = this.#groups.nowhere, kind, name, shape } = resource
    const groupId = name
      ? this.#groups.idOf(site, kind, name)
      : this.#groups.idOf(site, kind, ...shape)
    if (groupId === resource.groupId && bytes === resource.bytes) return
    if (resource.groupId >= 0) this.#tally.add(resource.groupId, -1, -resource.bytes)
    this.#tally.add(groupId, 1, bytes)
    Object.assign(resource, { groupId, bytes })
  }

  #free(resource: Resource): void {
    if (resource.era === this.#era) {
      if (resource.groupId >= 0) this.#tally.add(resource.groupId, -1, -resource.bytes)
      if (resource.site !== this.#groups.older) this.#sampler.free(resource.kind)
    }
    resource.era = -1
    this.#fresh.delete(resource)
    this.#awaitingEngine.delete(resource)
  }
}
