import type { Method, Patches } from '../recorder/patches.js'

/** An engine's object. Most of what adapters reach for is private, so any of it may be missing. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Foreign = any

/** Hooks one engine, and returns whether `engine` was that one and still had its hook. */
export type Adapter = (engine: Foreign, names: EngineNames) => boolean

/** What an engine says about the work that it is issuing. An empty name falls back to GL's. */
export class EngineNames {
  material: string | undefined
  /** What is being drawn. Its name is read only if each draw has a scope. */
  object: { name?: string } | undefined
  /** Set when the names hold for one draw only. */
  isForNextDraw = false
  pass: () => string | undefined = () => undefined

  constructor(readonly patches: Patches) {}

  /** `describe` is given the method's `this` and arguments. Its names hold until the method returns. */
  during(owner: Foreign, method: string, describe: Method): boolean {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    const names = this
    return this.patches.install(
      owner,
      method,
      (original) =>
        function (this: unknown, ...args) {
          const { material, object } = names
          if (!names.patches.isUndone) names.#describe(describe, this, args)
          try {
            return original.apply(this, args)
          } finally {
            names.material = material
            names.object = object
          }
        },
    )
  }

  /** The same, but the names hold for the first draw after the call. */
  before(owner: Foreign, method: string, describe: Method): boolean {
    return this.patches.replace(owner, method, (original) => (self, args) => {
      this.#describe(describe, self, args)
      this.isForNextDraw = true
      return original.apply(self, args)
    })
  }

  set(material?: string, object?: { name?: string }): void {
    this.material = material
    this.object = object
    this.isForNextDraw = false
  }

  #describe(describe: Method, self: unknown, args: unknown[]): void {
    try {
      describe(self, args)
    } catch {
      // The engine's private API has changed. That must not break its frame.
      this.set()
    }
  }
}
