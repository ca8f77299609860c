// Hooks that follow what an engine is doing, beside those of `EngineNames`, which set names.

import type { Args } from '../../hooks/calls.js'
import { holderOf } from '../../hooks/wraps.js'
import type { EngineNames, Foreign } from '../../scopes/engine-names.js'

/** An app that makes new effects in every frame would otherwise grow the list of hooks for ever. */
const MAX_LATE_HOOKS = 1000

interface Watcher {
  enter?(self: Foreign, args: Args): void
  /** `result` is undefined if the method threw. */
  leave?(self: Foreign, args: Args, result: Foreign): void
}

/** Notifies `watcher` of each call of a method. Returns whether there is such a method. */
export function watch(
  names: EngineNames,
  owner: Foreign,
  method: string,
  watcher: Watcher,
): boolean {
  return names.wraps.add(owner, method, (wrap) => {
    return function (this: unknown, ...args) {
      if (wrap.isUndone) return wrap.inner.apply(this, args)
      let result
      try {
        watcher.enter?.(this, args)
      } catch {
        // The engine's private API has changed. That must not break its frame.
      }
      try {
        return (result = wrap.inner.apply(this, args))
      } finally {
        try {
          watcher.leave?.(this, args, result)
        } catch {
          // As above.
        }
      }
    }
  })
}

/** For objects and classes that an engine shows only as it runs, and that are to be hooked once. */
export class FirstSight {
  readonly #seen = new WeakSet<object>()
  #count = 0

  isNew(object: object | null | undefined): object is object {
    if (!object || this.#seen.has(object) || this.#count >= MAX_LATE_HOOKS) return false
    this.#seen.add(object)
    this.#count++
    return true
  }

  /** The prototype that gives `instance` this method, the first time that it is seen. */
  newClassOf(instance: object | undefined, method: string): object | undefined {
    const holder = holderOf(instance ?? null, method)
    return this.isNew(holder) ? holder : undefined
  }
}

/**
 * The running pass of one engine. It holds only text, because any engine's hook on a class keeps
 * every namer of its context alive.
 */
export class Passes {
  readonly #names: EngineNames
  readonly #open: (string | undefined)[] = []

  constructor(names: EngineNames) {
    this.#names = names
    names.namePasses(() => this.current())
  }

  current(): string | undefined {
    return this.#open.at(-1)
  }

  /** What `nameOf` returns holds until the method does. Undefined leaves the name to the target. */
  during(
    owner: Foreign,
    method: string,
    nameOf: (self: Foreign, args: Args) => string | undefined,
  ): boolean {
    return watch(this.#names, owner, method, {
      enter: (self, args) => {
        // Opened first, so that it is there to close if `nameOf` throws.
        const outer = this.current()
        this.open(outer)
        this.rename(nameOf(self, args))
      },
      leave: () => this.close(),
    })
  }

  open(name: string | undefined): void {
    this.#open.push(name)
  }

  rename(name: string | undefined): void {
    if (this.#open.length > 0) this.#open[this.#open.length - 1] = name
  }

  close(): void {
    this.#open.pop()
  }

  /** At the start of a frame, in case an error of the app's left a pass open. */
  closeAll(): void {
    this.#open.length = 0
  }
}
