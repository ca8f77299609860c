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
  /** Someone may have wrapped or kept a wrapper, so each has to go quiet as well as go away. */
  isUndone = false
  #undo: (() => void)[] = []

  /**
   * Puts in the very function that `make` returns, which then has to check `isUndone` itself.
   * This is for calls made on every draw: one wrapper shared by all can't be optimised for any.
   * Returns false if there is no such method.
   */
  install(
    owner: object | null | undefined,
    name: string,
    make: (original: Method) => Method,
  ): boolean {
    const methods = owner as Record<string, Method>
    const original = methods?.[name]
    if (typeof original !== 'function') return false
    const wasOwn = Object.hasOwn(methods, name)
    const value = make(original)
    // Many assignments by a computed name would turn the owner into a dictionary, slowing every call on it.
    Object.defineProperty(methods, name, { value, writable: true, configurable: true })
    this.add(() => {
      if (methods[name] !== value) return
      if (wasOwn) methods[name] = original
      else delete methods[name]
    })
    return true
  }

  replace(
    owner: object | null | undefined,
    name: string,
    make: (original: Method) => Replacement,
  ): boolean {
    const isUndone = () => this.isUndone
    return this.install(owner, name, (original) => {
      const replacement = make(original)
      return function (this: unknown, ...args) {
        return isUndone() ? original.apply(this, args) : replacement(this, args)
      }
    })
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
    this.isUndone = true
  }
}
