// Finds which of the objects that it is offered are engines, and hooks each of those once. They come
// from the debugger where there is one, and otherwise from engine-finder.ts.

import type { Engine, Foreign } from '../scopes/engine-names.js'
import { ENGINES } from '../engines/index.js'

/** Returns the engine's name, if it could be hooked. */
export type UseEngine = (candidate: object, likely: Engine[]) => string | undefined

export interface EngineStatus {
  /** The engines that give it names. */
  engines: string[]
  /** Those that draw on it, and lack what their adapters hook. */
  unhookedEngines: string[]
}

/** The engines of one context. It keeps none of them alive. */
export class EngineHooks {
  readonly #status: EngineStatus
  readonly #use: UseEngine
  /** Each hooked object, and its parts that stand for the same engine, with the engine's name. */
  readonly #hooked = new WeakMap<object, string>()
  #tried = new WeakSet<object>()
  readonly #names = new Set<string>()
  readonly #recognised = new Set<string>()

  constructor(status: EngineStatus, use: UseEngine) {
    this.#status = status
    this.#use = use
  }

  /** An engine that was still starting up may do by now. */
  tryAgain(): void {
    this.#tried = new WeakSet()
  }

  /** `likely` are the engines that would have the context where `candidate` has it. Returns if it is newly hooked. */
  offer(candidate: object, likely: Engine[]): boolean {
    if (this.#hooked.has(candidate) || this.#tried.has(candidate)) return false
    this.#tried.add(candidate)
    // A map and its painter are one engine, but a composer and its renderer are two.
    const parts = partsOf(candidate)
    const isLikely = (name: string | undefined) => likely.some((engine) => engine.name === name)
    if (parts.some((part) => isLikely(this.#hooked.get(part)))) return false
    const name = quietly(() => this.#use(candidate, likely))
    if (name) {
      this.#names.add(name)
      const isSameEngine = (part: object) =>
        [...enginesByContext(part).values()].flat().some((engine) => engine.name === name)
      for (const each of [candidate, ...parts.filter(isSameEngine)]) this.#hooked.set(each, name)
    }
    for (const engine of name ? [] : likely) {
      if (quietly(() => engine.isInstance?.(candidate))) this.#recognised.add(engine.name)
    }
    // In a fixed order, so that every run says the same.
    const all = [...new Set(ENGINES.map((engine) => engine.name))]
    this.#status.engines = all.filter((each) => this.#names.has(each))
    this.#status.unhookedEngines = all.filter(
      (each) => this.#recognised.has(each) && !this.#names.has(each),
    )
    return Boolean(name)
  }
}

/** What `candidate` has where an engine would have its context, with the engines that would. */
export function enginesByContext(candidate: unknown): Map<object, Engine[]> {
  const found = new Map<object, Engine[]>()
  for (const engine of ENGINES) {
    for (const path of engine.contextPaths) {
      const context = quietly(() => follow(candidate, path))
      if (isObject(context)) found.set(context, [...(found.get(context) ?? []), engine])
    }
  }
  return found
}

/** The engines that have left their mark on this frame or worker by being loaded. */
export function markedEngines(): string[] {
  return ENGINES.filter(({ globalMark }) => globalMark && globalMark in globalThis).map(
    ({ name }) => name,
  )
}

/** Follows plain properties only: a getter on some unknown object of the page's could do anything. */
function follow(start: Foreign, path: string): unknown {
  return path.split('.').reduce((object, step) => {
    if (!isObject(object)) return undefined
    if (step !== 'getContext()') return Object.getOwnPropertyDescriptor(object, step)?.value
    // three.js keeps its context in a closure. Its older releases don't say what they are.
    const isRenderer = follow(object, 'isWebGLRenderer') ?? follow(object, 'renderBufferDirect')
    return isRenderer ? (object as Foreign).getContext() : undefined
  }, start)
}

function partsOf(candidate: object): object[] {
  const properties = quietly(() => Object.getOwnPropertyDescriptors(candidate)) ?? {}
  return Object.values<PropertyDescriptor>(properties)
    .map(({ value }) => value)
    .filter(isObject)
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null
}

/** For what touches an object of the page's, which may be anything. */
function quietly<Result>(work: () => Result): Result | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
