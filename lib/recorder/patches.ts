/** Any method of a page's object, whose arguments we mostly pass along unread. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Method = (...args: any[]) => any

/** Receives the call that it replaces, ready to be made, and that call's arguments. */
export type Around = (call: Method, args: Parameters<Method>) => unknown

type Replacement = (self: ReturnType<Method>, args: Parameters<Method>) => unknown

/** Wraps a method of an object that is soon thrown away, which takes the wrapper with it. */
export function wrapForLife(owner: object, name: string, around: Around): void {
  const methods = owner as Record<string, Method>
  const call = methods[name]?.bind(owner)
  if (call) methods[name] = (...args) => around(call, args)
}

/** Method replacements that can be undone together. */
export class Patches {
  #undo: (() => void)[] = []

  /** For hot paths, where `wrap` would allocate. Returns false if there is no such method. */
  replace(
    owner: object | null | undefined,
    name: string,
    replace: (original: Method) => Replacement,
  ): boolean {
    const methods = owner as Record<string, Method>
    const original = methods?.[name]
    if (typeof original !== 'function') return false
    const before = Object.getOwnPropertyDescriptor(methods, name)
    let replacement: Replacement | null = replace(original)
    const patched = function (this: unknown, ...args: unknown[]) {
      return replacement ? replacement(this, args) : original.apply(this, args)
    }
    // Many assignments by a computed name would turn the owner into a dictionary, slowing every call on it.
    Object.defineProperty(methods, name, {
      value: patched,
      writable: true,
      configurable: true,
      enumerable: before?.enumerable ?? true,
    })
    this.#undo.push(() => {
      // Someone may have wrapped or kept ours, so it has to go quiet as well as go away.
      replacement = null
      if (methods[name] !== patched) return
      if (before) methods[name] = original
      else delete methods[name]
    })
    return true
  }

  wrap(owner: object | null | undefined, name: string, around: Around): boolean {
    return this.replace(
      owner,
      name,
      (original) => (self, args) => around(original.bind(self), args),
    )
  }

  add(undo: () => void): void {
    this.#undo.push(undo)
  }

  undo(): void {
    for (const undo of this.#undo.splice(0).reverse()) undo()
  }
}
