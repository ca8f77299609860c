// One wrapped method, and how a call to it passes through its listeners.

import { warnOfOwnError } from '../../core/recorder/warnings.js'
import { ownCallDepth } from '../../core/timers/own-calls.js'
import type { Args, CallHook } from './calls.js'
import { HOT_WRAPPERS, type HotSite } from './hot-calls.js'
import { wrapMethod, type Method, type Undo, type Wrap } from './wraps.js'

type Hook = CallHook<unknown>

/** One observer's row for one method. */
export class Listener {
  /** For targets that have no state of their own. */
  classState: unknown
  isUndone = false
  readonly beforeHot: Hook['beforeHot']
  readonly before: Hook['before']
  readonly after: Hook['after']
  readonly around: Hook['around']

  constructor(
    /** Its observer's place in `OBSERVER_ORDER`. */
    readonly rank: number,
    readonly states: WeakMap<object, unknown>,
    { beforeHot, before, after, around }: Hook,
  ) {
    this.beforeHot = beforeHot
    this.before = beforeHot ? (state, args, _, target) => beforeHot(state, target, ...args) : before
    this.after = after
    this.around = around
  }
}

const sitesByOwner = new WeakMap<object, Map<string, Site>>()
/** The wrapper on an instance that the running call has already passed through. */
let passedSite: Site | null = null

export class Site implements HotSite {
  wrap!: Wrap
  /** By rank. Replaced rather than changed, since a listener may come or go during a call. */
  listeners: Listener[] = []
  /** It is on a class, and all its listeners have `beforeHot`. */
  #isHot = false
  #undo!: Undo

  private constructor(
    readonly owner: object,
    readonly name: string,
    readonly isOnInstance: boolean,
  ) {}

  static at(owner: object, name: string): Site | undefined {
    return sitesByOwner.get(owner)?.get(name)
  }

  /** Wraps the method if need be. Null if its owner won't have that. */
  static join(owner: object, name: string, listener: Listener, isOnInstance: boolean): Site | null {
    const site = Site.at(owner, name) ?? new Site(owner, name, isOnInstance).#install()
    if (site && !site.listeners.includes(listener))
      site.#setListeners([...site.listeners, listener])
    return site
  }

  leave(listener: Listener): void {
    if (!this.listeners.includes(listener)) return
    this.#setListeners(this.listeners.filter((other) => other !== listener))
    if (this.listeners.length > 0) return
    this.#undo()
    sitesByOwner.get(this.owner)!.delete(this.name)
  }

  notifyHot(
    target: object,
    a: unknown,
    b: unknown,
    c?: unknown,
    d?: unknown,
    e?: unknown,
  ): boolean {
    if (!this.#isHot || ownCallDepth > 0 || passedSite !== null) return false
    const { listeners } = this
    for (let index = 0; index < listeners.length; index++) {
      const listener = listeners[index]
      const state = listener.states.get(target) ?? listener.classState
      try {
        if (state !== undefined) listener.beforeHot!(state, target, a, b, c, d, e)
      } catch (error) {
        warnOfOwnError(error)
      }
    }
    return true
  }

  call(self: object, args: Args): unknown {
    if (ownCallDepth > 0) return this.wrap.inner.apply(self, args)
    return this.#dispatch(this.listeners, 0, this.isOnInstance ? this.owner : self, self, args)
  }

  #install(): Site | null {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    const site = this
    const undo = wrapMethod(this.owner, this.name, (wrap) => {
      site.wrap = wrap
      return (
        HOT_WRAPPERS[site.name]?.(site) ??
        function (this: object, ...args) {
          return site.call(this, args)
        }
      )
    })
    if (!undo) return null
    this.#undo = undo
    const sites = sitesByOwner.get(this.owner) ?? new Map<string, Site>()
    sitesByOwner.set(this.owner, sites.set(this.name, this))
    return this
  }

  #setListeners(listeners: Listener[]): void {
    this.listeners = listeners.sort((a, b) => a.rank - b.rank)
    this.#isHot = !this.isOnInstance && listeners.every(({ beforeHot }) => beforeHot)
  }

  /** Notifies the listeners from `first` on, and makes the call. Only the method's own errors get out. */
  #dispatch(
    listeners: Listener[],
    first: number,
    target: object,
    self: object,
    args: Args,
  ): unknown {
    const notified =
      passedSite?.owner === target && this.owner !== target ? passedSite.listeners : null
    for (let index = first; index < listeners.length; index++) {
      const listener = listeners[index]
      const state = listener.states.get(target) ?? listener.classState
      if (state === undefined || listener.isUndone || notified?.includes(listener)) continue
      try {
        listener.before?.(state, args, this.name, target)
      } catch (error) {
        warnOfOwnError(error)
      }
      if (!listener.around && !listener.after) continue
      const result = listener.around
        ? enclose(
            listener.around,
            state,
            args,
            target,
            this.#rest(listeners, index + 1, target, self),
          )
        : this.#dispatch(listeners, index + 1, target, self, args)
      try {
        listener.after?.(state, args, result, target)
      } catch (error) {
        warnOfOwnError(error)
      }
      return result
    }
    return this.owner === target ? callPast(this, self, args) : this.wrap.inner.apply(self, args)
  }

  /** Apart from `dispatch`, whose every call would otherwise allocate this closure's variables. */
  #rest(listeners: Listener[], first: number, target: object, self: object): Method {
    return (...args) => this.#dispatch(listeners, first, target, self, args)
  }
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
  around: NonNullable<Hook['around']>,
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
