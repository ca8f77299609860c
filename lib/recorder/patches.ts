/** Any method of a page's object, whose arguments we mostly pass along unread. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Method = (...args: any[]) => any

/** Receives the call that it replaces, ready to be made, and that call's arguments. */
export type Around = (call: Method, args: Parameters<Method>) => unknown

/** Method replacements that can be undone together. */
export class Patches {
  #undo: (() => void)[] = []

  /** `replace` is given the original. It suits hot paths, where `wrap` would allocate. */
  replace(
    owner: object | null | undefined,
    name: string,
    replace: (original: Method) => Method,
  ): boolean {
    const methods = owner as Record<string, Method>
    const original = methods?.[name]
    if (typeof original !== 'function') return false
    const wasOwn = Object.hasOwn(methods, name)
    let current = replace(original)
    const patched = (methods[name] = function (this: unknown, ...args: unknown[]) {
      return current.apply(this, args)
    })
    this.#undo.push(() => {
      // Someone may have wrapped or kept ours, so it has to go quiet as well as go away.
      current = original
      if (methods[name] !== patched) return
      if (wasOwn) methods[name] = original
      else delete methods[name]
    })
    return true
  }

  wrap(owner: object | null | undefined, name: string, around: Around): boolean {
    return this.replace(
      owner,
      name,
      (original) =>
        function (this: unknown, ...args: unknown[]) {
          return around((...passed) => original.apply(this, passed), args)
        },
    )
  }

  add(undo: () => void): void {
    this.#undo.push(undo)
  }

  undo(): void {
    for (const undo of this.#undo.splice(0).reverse()) undo()
  }
}
