// What an engine says about the work that it is issuing, and the hooks by which adapters learn it.

import type { Args } from '../hooks/calls.js'
import { Wraps } from '../hooks/wraps.js'
import { originsOf } from '../origins/origins.js'
import type { Owner } from '../../model/made-up-names.js'
import type { Origin } from '../../model/origin.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import type { EngineCall } from '../../model/scope-info.js'
import { Crowds, type Label } from './crowds.js'

/** An engine's object. Most of what adapters reach for is private, so any of it may be missing. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Foreign = any

/** Hooks one engine, and returns whether `engine` was that one and still had its hook. */
export type Adapter = (engine: Foreign, names: EngineNames) => boolean

export interface Engine {
  name: string
  adapter: Adapter
  /** How `record` gets from an object that is drawing to its context, to tell that it is this engine. */
  contextPaths: string[]
  /** Whether such an object is surely this engine, so that `record` can say if it has no hook. */
  isInstance?(candidate: Foreign): boolean
  /** A global that the engine sets as it loads, such as `__THREE__`. */
  globalMark?: string
}

/** A material that has no name of its own. Those with different shaders get different rows. */
export interface Unnamed {
  /** What it is, such as `ShaderMaterial`. Never a class's own name, which a minifier changes. */
  kind: string
  /** The name of its mesh, or else of that one's nearest named ancestor. */
  nearestName?: string
  /** What it is drawn on, such as `TorusKnotGeometry`. */
  shape?: string
  /** It keeps its row while this object stays the same, even if the engine changes its program. */
  material?: object
  /** The shader text that the user wrote for it, if any, whose uniforms go into the name. Asked once. */
  ownSourceOf?: (material: Foreign) => string | undefined
}

/** What an engine says of a draw. Draws that are alike can share one. */
export interface DrawName {
  material: string
  /** What the app made for it: a material, a filter, a layer. */
  thing?: object
  /** Both are set if `material` is made up. */
  unnamed?: Unnamed
  label?: Label
}

export interface PassTrace extends Omit<Owner, 'origins'> {
  /** What the app made for the pass, the most telling first. */
  things: unknown[]
  /** It draws one quad, which is therefore made where the pass is. */
  isOneDraw?: boolean
}

/** Given the `this` and the arguments of a hooked method. */
type Describe = (self: Foreign, args: Args) => void

/** Given a texture or buffer, and the array or image that has just been uploaded to it, if known. */
export type ResourceNamer = (resource: object, data: unknown) => NamedResource | undefined

export interface NamedResource {
  name: string | undefined
  /** What the app made, for an engine that makes the resource only as it draws. */
  origins?: Origin[]
}

/** An empty name falls back to GL's. */
export class EngineNames {
  readonly wraps = new Wraps()
  /** How many have ended. */
  frame = 0
  draw: DrawName | undefined
  /** What is being drawn. Its name is read only if each draw has a scope. */
  object: { name?: string } | undefined
  /** Set when the names hold for one draw only. */
  isForNextDraw = false
  /** When the engine last turned to another material. */
  materialSetMs = NaN
  #lastMaterial: string | undefined
  readonly #crowds = new Crowds()
  readonly #passNamers: (() => string | undefined)[] = []
  readonly #passTracers: (() => PassTrace)[] = []
  readonly #resourceNamers: ResourceNamer[] = []
  readonly #distinctNames = new WeakMap<object, string>()
  readonly #ownersByName = new Map<string, number>()

  readonly #log: ScopeLogEntry[] | undefined

  constructor(log?: ScopeLogEntry[]) {
    this.#log = log
  }

  /** Says which of the calls that advice may name this version of the engine has. */
  noteCalls(calls: Partial<Record<EngineCall, unknown>>): void {
    const missingCalls = (Object.keys(calls) as EngineCall[]).filter((call) => !calls[call])
    if (missingCalls.length > 0) this.#log?.push({ missingCalls })
  }

  /** `namer` is asked, at a clear and where a draw may open a scope, for the running pass's name. */
  namePasses(namer: () => string | undefined): void {
    this.#passNamers.unshift(namer)
  }

  /** `tracer` is asked about the running pass, as that or a draw in it gets its row. */
  tracePasses(tracer: () => PassTrace): void {
    this.#passTracers.unshift(tracer)
  }

  passOwner(): Owner {
    const { things, step, plainName } = this.#trace()
    return { origins: originsOf(things), step, plainName }
  }

  drawOrigins(): Origin[] | undefined {
    const { things, isOneDraw } = this.#trace()
    return originsOf([this.draw?.thing, this.object, ...(isOneDraw ? things : [])])
  }

  /** `namer` is asked, about each new texture or buffer, and after a slow or large upload. It must be quick. */
  nameResources(namer: ResourceNamer): void {
    this.#resourceNamers.push(namer)
  }

  namesResources(): boolean {
    return this.#resourceNamers.length > 0
  }

  /** `data` is what is put in it, which a loader may have fetched. */
  describeResource(resource: object, data: unknown): NamedResource | undefined {
    const named = this.#askNamers(resource, data)
    const loaded = originsOf([data])
    return loaded ? { name: named?.name, origins: [...loaded, ...(named?.origins ?? [])] } : named
  }

  #askNamers(resource: object, data: unknown): NamedResource | undefined {
    try {
      const found = this.#resourceNamers
        .map((namer) => namer(resource, data))
        .find((each) => each?.name || each?.origins)
      return found && { ...found, name: found.name ? String(found.name) : undefined }
    } catch {
      // The engine's private API has changed.
      return undefined
    }
  }

  /** What the engine is about to draw, in the user's words as far as it has any. */
  subject(): string | undefined {
    const subject = this.draw?.label?.nearestName ?? this.draw?.material
    return subject ? String(subject) : undefined
  }

  /** The engine that was hooked last is asked first. */
  pass(): string | undefined {
    for (const namer of this.#passNamers) {
      const name = namer()
      if (name) return name
    }
    return undefined
  }

  /** `name` for the first owner that asks for it, `name #2` for the next. Each keeps what it got. */
  distinct(owner: object, name: string): string {
    let given = this.#distinctNames.get(owner)
    if (given === undefined) {
      const count = (this.#ownersByName.get(name) ?? 0) + 1
      this.#ownersByName.set(name, count)
      given = count > 1 ? `${name} #${count}` : name
      this.#distinctNames.set(owner, given)
    }
    return given
  }

  /** The names that `describe` sets hold until the method returns, when `leave` is called. */
  during(owner: Foreign, method: string, describe: Describe, leave?: () => void): boolean {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    const names = this
    return this.wraps.add(owner, method, (wrap) => {
      return function (this: unknown, ...args) {
        const { draw, object } = names
        if (!wrap.isUndone) names.#describe(describe, this, args)
        try {
          return wrap.inner.apply(this, args)
        } finally {
          names.draw = draw
          names.object = object
          leave?.()
        }
      }
    })
  }

  /** The same, but the names hold for the first draw after the call. */
  before(owner: Foreign, method: string, describe: Describe): boolean {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    const names = this
    return this.wraps.add(owner, method, (wrap) => {
      return function (this: unknown, ...args) {
        if (!wrap.isUndone) {
          names.#describe(describe, this, args)
          names.isForNextDraw = true
        }
        return wrap.inner.apply(this, args)
      }
    })
  }

  /** After a draw that the names were for. */
  clear(): void {
    this.draw = undefined
    this.object = undefined
    this.isForNextDraw = false
  }

  use(draw: DrawName | undefined, object?: { name?: string }): void {
    if (draw?.material !== this.#lastMaterial) {
      this.#lastMaterial = draw?.material
      this.materialSetMs = performance.now()
    }
    this.draw = draw
    this.object = object
    this.isForNextDraw = false
  }

  /** For a draw that goes by the name of the one before. */
  repeat(draw: DrawName | undefined, object: { name?: string }): void {
    this.draw = draw
    this.object = object
  }

  set(material?: string, thing?: object, object?: { name?: string }): void {
    this.use(material === undefined ? undefined : { material, thing }, object)
  }

  setUnnamed(unnamed: Unnamed, thing?: object, object?: { name?: string }): void {
    const { kind, nearestName, shape } = unnamed
    // A user may have put a number in a name.
    const label = this.#crowds.labelOf(kind, nearestName ? String(nearestName) : undefined, shape)
    this.use({ material: label.text, thing, unnamed, label }, object)
  }

  afterFrame(): void {
    this.frame++
    this.#crowds.afterFrame()
  }

  #trace(): PassTrace {
    try {
      const traces = this.#passTracers.map((tracer) => tracer())
      return traces.find(({ things }) => things.some(Boolean)) ?? { things: [] }
    } catch {
      // The engine's private API has changed.
      return { things: [] }
    }
  }

  #describe(describe: Describe, self: unknown, args: Args): void {
    try {
      describe(self, args)
    } catch {
      // The engine's private API has changed. That must not break its frame.
      this.set()
    }
  }
}
