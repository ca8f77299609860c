// Shows the page's calls to observers. A method has one wrapper, on its prototype where that can
// be, however many observers watch it. Each observer states what it wants as a table of calls.

import { warnOfOwnError } from '../../core/recorder/warnings.js'
import { ownCallDepth } from '../../core/timers/own-calls.js'
import { holderOf, wrapMethod, type Method, type Undo, type Wrap } from './wraps.js'

export type Args = Parameters<Method>

/** One row of a table. `state` is what the observer keeps for the object that was called. */
export interface CallHook<State> {
  before?(state: State, args: Args, name: string, target: object): void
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

/** One observer's row for one method. */
class Listener {
  /** For targets that have no state of their own. */
  classState: unknown
  isUndone = false
  readonly before: CallHook<unknown>['before']
  readonly after: CallHook<unknown>['after']
  readonly around: CallHook<unknown>['around']

  constructor(
    readonly states: WeakMap<object, unknown>,
    hook: CallHook<unknown>,
  ) {
    this.before = hook.before
    this.after = hook.after
    this.around = hook.around
  }
}

/** One wrapped method. */
interface Site {
  owner: object
  name: string
  wrap: Wrap
  undo: Undo
  /** Appended to in place and shortened by copying, so a call in progress skips none. */
  listeners: Listener[]
  /** Some listener has more to do than look at the call before it is made. */
  isEnclosed: boolean
}

const sitesByOwner = new WeakMap<object, Map<string, Site>>()
/** The wrapper on an instance that the running call has already passed through. */
let passedSite: Site | null = null

/** Applies one table to any number of objects, and keeps none of them alive. */
export class CallObserver<State> {
  readonly #states = new WeakMap<object, State>()
  readonly #listeners: [name: string, listener: Listener][]
  /** For each prototype seen, the methods that it wouldn't let us wrap. */
  #frozenNames = new WeakMap<object, Set<string>>()
  readonly #joined: [site: WeakRef<Site>, listener: Listener][] = []

  constructor(table: CallTable<State>) {
    this.#listeners = Object.entries(table).map(([name, hook]) => [
      name,
      new Listener(this.#states, hook),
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
    for (const [reference, listener] of this.#joined.splice(0)) leave(reference.deref(), listener)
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
      const site = join(target, name, listener, true)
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
      const site = holder && join(holder, name, listener, false)
      if (site) this.#joined.push([new WeakRef(site), listener])
      else if (holder) frozenNames.add(name)
    }
    return frozenNames
  }
}

/**
 * A method that the page put on the object before we came may have saved the native one. One that it
 * put there since goes on to ours, and a newcomer that wrapped it would be notified ahead of earlier listeners.
 */
function leadsToClass(target: object, name: string, newcomer: Listener): boolean {
  if (!Object.hasOwn(target, name)) return true
  if (sitesByOwner.get(target)?.has(name)) return false
  const holder = holderOf(Object.getPrototypeOf(target), name)
  const listeners = (holder && sitesByOwner.get(holder)?.get(name)?.listeners) ?? []
  return listeners.some((earlier) => earlier !== newcomer && earlier.states.has(target))
}

function join(owner: object, name: string, listener: Listener, isInstance: boolean): Site | null {
  const sites = sitesByOwner.get(owner) ?? new Map<string, Site>()
  sitesByOwner.set(owner, sites)
  const site = sites.get(name) ?? createSite(owner, name, isInstance)
  if (!site) return null
  sites.set(name, site)
  if (!site.listeners.includes(listener)) site.listeners.push(listener)
  site.isEnclosed ||= Boolean(listener.around ?? listener.after)
  return site
}

function leave(site: Site | undefined, listener: Listener): void {
  if (!site?.listeners.includes(listener)) return
  site.listeners = site.listeners.filter((other) => other !== listener)
  if (site.listeners.length > 0) return
  site.undo()
  sitesByOwner.get(site.owner)!.delete(site.name)
}

function createSite(owner: object, name: string, isInstance: boolean): Site | null {
  let wrap!: Wrap
  const undo = wrapMethod(owner, name, (made) => {
    wrap = made
    return function (this: object, ...args) {
      if (ownCallDepth === 0) {
        if (site.isEnclosed || passedSite !== null) {
          return dispatch(site, site.listeners, 0, isInstance ? owner : this, this, args)
        }
        tellBefore(site, this, args)
      }
      return made.inner.apply(this, args)
    }
  })
  if (!undo) return null
  const site: Site = { owner, name, wrap, undo, listeners: [], isEnclosed: isInstance }
  return site
}

/** The short way, for a method of a class whose listeners have only `before`. */
function tellBefore({ listeners, name }: Site, target: object, args: Args): void {
  for (let index = 0; index < listeners.length; index++) {
    const listener = listeners[index]
    const state = listener.states.get(target) ?? listener.classState
    try {
      if (state !== undefined) listener.before!(state, args, name, target)
    } catch (error) {
      warnOfOwnError(error)
    }
  }
}

/** Notifies the listeners from `first` on, and makes the call. Only the method's own errors get out. */
function dispatch(
  site: Site,
  listeners: Listener[],
  first: number,
  target: object,
  self: unknown,
  args: Args,
): unknown {
  const notified =
    passedSite?.owner === target && site.owner !== target ? passedSite.listeners : null
  for (let index = first; index < listeners.length; index++) {
    const listener = listeners[index]
    const state = listener.states.get(target) ?? listener.classState
    if (state === undefined || listener.isUndone || notified?.includes(listener)) continue
    try {
      listener.before?.(state, args, site.name, target)
    } catch (error) {
      warnOfOwnError(error)
    }
    if (!listener.around && !listener.after) continue
    const result = listener.around
      ? enclose(listener.around, state, args, target, (...passed) =>
          dispatch(site, listeners, index + 1, target, self, passed),
        )
      : dispatch(site, listeners, index + 1, target, self, args)
    try {
      listener.after?.(state, args, result, target)
    } catch (error) {
      warnOfOwnError(error)
    }
    return result
  }
  return site.owner === target ? callPast(site, self, args) : site.wrap.inner.apply(self, args)
}

/** The page's own method may go on to the prototype's, where the call must not be notified again. */
function callPast(site: Site, self: unknown, args: Args): unknown {
  const outerSite = passedSite
  passedSite = site
  try {
    return site.wrap.inner.apply(self, args)
  } finally {
    passedSite = outerSite
  }
}

/** Runs an `around`. If that fails by itself, the page still gets its call, once. */
function enclose(
  around: NonNullable<CallHook<unknown>['around']>,
  state: unknown,
  args: Args,
  target: object,
  proceed: Method,
): unknown {
  let stage = 'not called' as 'not called' | 'calling' | 'returned'
  let result: unknown
  const tracked: Method = (...passed) => {
    stage = 'calling'
    result = proceed(...passed)
    stage = 'returned'
    return result
  }
  try {
    return around(state, args, tracked, target)
  } catch (error) {
    if (stage === 'calling') throw error
    warnOfOwnError(error)
    return stage === 'returned' ? result : proceed(...args)
  }
}
