// Shows the page's calls to observers. A method has one wrapper, on its prototype where that can
// be, however many observers watch it. Each observer states what it wants as a table of calls.

import { type ObserverRole, OBSERVER_ORDER } from './order.js'
import { Listener, Site } from './sites.js'
import { holderOf, type Method } from './wraps.js'

export type Args = Parameters<Method>

/** One row of a table. `state` is what the observer keeps for the object that was called. */
export interface CallHook<State> {
  before?(state: State, args: Args, name: string, target: object): void
  /** In place of `before`, for a call of hot-calls.ts. It gets the first arguments one by one. */
  beforeHot?(state: State, target: object, ...args: Args): void
  /** Not called if the method throws. */
  after?(state: State, args: Args, result: ReturnType<Method>, target: object): void
  /** Answers the call itself, and may make the real one through `proceed`. */
  around?(state: State, args: Args, proceed: Method, target: object): unknown
}

/** By method name. A name that an object doesn't have is passed over. */
export type CallTable<State> = Record<string, CallHook<State>>

/** The same row for several methods. */
export function rowsFor<State>(names: readonly string[], hook: CallHook<State>): CallTable<State> {
  return Object.fromEntries(names.map((name) => [name, hook]))
}

/** Applies one table to any number of objects, and keeps none of them alive. */
export class CallObserver<State> {
  readonly #states = new WeakMap<object, State>()
  readonly #listeners: [name: string, listener: Listener][]
  /** For each prototype seen, the methods that it wouldn't let us wrap. */
  #frozenNames = new WeakMap<object, Set<string>>()
  readonly #joined: [site: WeakRef<Site>, listener: Listener][] = []

  constructor(role: ObserverRole, table: CallTable<State>) {
    this.#listeners = Object.entries(table).map(([name, hook]) => [
      name,
      new Listener(OBSERVER_ORDER.indexOf(role), this.#states, hook),
    ])
  }

  /** Wraps a class ahead of its instances, so that methods which the page saves are ours. */
  prepare(prototype: object | undefined): void {
    if (prototype) this.#wrapClass(prototype)
  }

  /** Watches every instance of a class. */
  watchClass(prototype: object | undefined, state: State): void {
    for (const [, listener] of this.#listeners) listener.classState = state
    this.prepare(prototype)
  }

  /**
   * Watches one object. Returns false if some of its calls can't be seen.
   * `isBehindProxy` says that its prototype's methods are called on some other object.
   */
  watch(target: object, state: State, isBehindProxy: boolean = false): boolean {
    return this.#watch(target, state, isBehindProxy, true)
  }

  /** The same for an object that is soon thrown away, and takes any wrapper on it along. */
  watchBriefly(target: object, state: State): void {
    this.#watch(target, state, false, false)
  }

  undo(): void {
    for (const [reference, listener] of this.#joined.splice(0)) reference.deref()?.leave(listener)
    // What `watchBriefly` wrapped is not listed, and goes quiet with the rest.
    for (const [, listener] of this.#listeners.splice(0)) listener.isUndone = true
    this.#frozenNames = new WeakMap()
  }

  #watch(target: object, state: State, isBehindProxy: boolean, isListed: boolean): boolean {
    this.#states.set(target, state)
    const frozenNames = isBehindProxy ? null : this.#wrapClass(Object.getPrototypeOf(target) ?? {})
    let isWhole = true
    for (const [name, listener] of this.#listeners) {
      const isSeenOnClass =
        frozenNames && !frozenNames.has(name) && leadsToClass(target, name, listener)
      if (isSeenOnClass || typeof Reflect.get(target, name) !== 'function') continue
      const site = Site.join(target, name, listener, true)
      if (!site) isWhole = false
      else if (isListed) this.#joined.push([new WeakRef(site), listener])
    }
    return isWhole
  }

  #wrapClass(prototype: object): Set<string> {
    let frozenNames = this.#frozenNames.get(prototype)
    if (frozenNames) return frozenNames
    frozenNames = new Set()
    this.#frozenNames.set(prototype, frozenNames)
    for (const [name, listener] of this.#listeners) {
      const holder = holderOf(prototype, name)
      const site = holder && Site.join(holder, name, listener, false)
      if (site) this.#joined.push([new WeakRef(site), listener])
      else if (holder) frozenNames.add(name)
    }
    return frozenNames
  }
}

/**
 * A method that the page put on the object before we came may have saved the native one. One that it
 * put there since goes on to ours, and a newcomer that wrapped it would be notified out of order.
 */
function leadsToClass(target: object, name: string, newcomer: Listener): boolean {
  if (!Object.hasOwn(target, name)) return true
  if (Site.at(target, name)) return false
  const holder = holderOf(Object.getPrototypeOf(target), name)
  const listeners = (holder && Site.at(holder, name)?.listeners) ?? []
  return listeners.some((other) => other !== newcomer && other.states.has(target))
}
