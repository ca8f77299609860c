// Puts a function of ours in place of a method of the page's or the browser's, and takes it out
// again. Nothing else in the library replaces a method.

/** Any method of a page's object, whose arguments we mostly pass along unread. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Method = (...args: any[]) => any

export type Undo = () => void

/** What a wrapper reads on each call. */
export interface Wrap {
  /** The method beneath. It changes if that was a wrapper of ours, and is undone first. */
  readonly inner: Method
  /** Someone may have wrapped or kept the wrapper, so once this is set it must only pass calls on. */
  readonly isUndone: boolean
}

interface InstalledWrap {
  inner: Method
  isUndone: boolean
  owner: object
  name: string
  /** Undefined if the method was inherited. */
  replaced: PropertyDescriptor | undefined
}

const wrapByWrapper = new WeakMap<Method, InstalledWrap>()

/** The object on the prototype chain that has the property as its own. */
export function holderOf(object: object | null, name: string): object | null {
  let holder = object
  while (holder && !Object.hasOwn(holder, name)) holder = Object.getPrototypeOf(holder)
  return holder
}

/**
 * Replaces a method with what `make` returns, which `for…in` and the like can't distinguish from it.
 * Returns null if there is no such method, or its owner is frozen.
 */
export function wrapMethod(
  owner: object | null | undefined,
  name: string,
  make: (wrap: Wrap) => Method,
): Undo | null {
  const inner: unknown = owner && Reflect.get(owner, name)
  if (!owner || typeof inner !== 'function') return null
  const replaced = Object.getOwnPropertyDescriptor(owner, name)
  const wrap = { inner: inner as Method, isUndone: false, owner, name, replaced }
  const value = make(wrap)
  Object.defineProperties(value, { name: { value: inner.name }, length: { value: inner.length } })
  const enumerable = Object.prototype.propertyIsEnumerable.call(holderOf(owner, name) ?? {}, name)
  const isPlain = replaced && 'value' in replaced
  const descriptor = isPlain ? { value } : { value, enumerable, writable: true, configurable: true }
  if (!Reflect.defineProperty(owner, name, descriptor)) return null
  wrapByWrapper.set(value, wrap)
  return undoOf(new WeakRef(wrap))
}

/** Apart from `wrapMethod`, so that keeping the undo doesn't keep the owner alive. */
function undoOf(reference: WeakRef<InstalledWrap>): Undo {
  return () => {
    const wrap = reference.deref()
    if (wrap && !wrap.isUndone) unwrap(wrap)
  }
}

function unwrap(wrap: InstalledWrap): void {
  const { owner, name, replaced } = wrap
  wrap.isUndone = true
  let above = wrapByWrapper.get(Object.getOwnPropertyDescriptor(owner, name)?.value)
  if (above === wrap) {
    if (replaced) Reflect.defineProperty(owner, name, replaced)
    else Reflect.deleteProperty(owner, name)
    return
  }
  // Under a wrapper of ours it can be cut out of the chain. Under anyone else's it stays, silent.
  while (above && wrapByWrapper.get(above.inner) !== wrap) above = wrapByWrapper.get(above.inner)
  if (!above) return
  above.inner = wrap.inner
  above.replaced = replaced
}

/** The same for one half of an accessor. */
export function wrapAccessor(
  owner: object | null | undefined,
  name: string,
  half: 'get' | 'set',
  make: (wrap: Wrap) => Method,
): Undo | null {
  const holder = holderOf(owner ?? null, name)
  const accessor = holder && Object.getOwnPropertyDescriptor(holder, name)
  const inner = accessor?.[half]
  if (!owner || !inner) return null
  const wrap = { inner, isUndone: false }
  const wrapper = make(wrap)
  Object.defineProperty(wrapper, 'name', { value: inner.name })
  if (!Reflect.defineProperty(owner, name, { ...accessor, [half]: wrapper, configurable: true }))
    return null
  return () => {
    wrap.isUndone = true
    if (Object.getOwnPropertyDescriptor(owner, name)?.[half] !== wrapper) return
    if (holder === owner) Reflect.defineProperty(owner, name, { [half]: inner })
    else Reflect.deleteProperty(owner, name)
  }
}

/** Wrappers that are undone together. It keeps none of their owners alive. */
export class Wraps {
  readonly #undos: Undo[] = []

  /** Returns whether the method could be wrapped. */
  add(owner: object | null | undefined, name: string, make: (wrap: Wrap) => Method): boolean {
    const undo = wrapMethod(owner, name, make)
    if (undo) this.#undos.push(undo)
    return undo !== null
  }

  /** For a class, which its undo keeps alive. */
  addAccessor(...wrapping: Parameters<typeof wrapAccessor>): void {
    const undo = wrapAccessor(...wrapping)
    if (undo) this.#undos.push(undo)
  }

  undo(): void {
    for (const undo of this.#undos.splice(0).reverse()) undo()
  }
}

/** Runs `install` for the first caller of what it returns, and that one's undo after the last has left. */
export function sharedBetweenCallers(install: () => (Undo | null)[]): () => Undo {
  let callers = 0
  let undos: (Undo | null)[] = []
  return () => {
    if (callers++ === 0) undos = install()
    let hasLeft = false
    return () => {
      if (!hasLeft && --callers === 0) for (const undo of undos.splice(0)) undo?.()
      hasLeft = true
    }
  }
}

let abandoned: FinalizationRegistry<{ undo: Undo }> | undefined

/** For wrappers on classes, which outlive the object they served. They must not refer to it. */
export function undoWhenCollected(target: object, wrappers: { undo: Undo }): void {
  abandoned ??= new FinalizationRegistry((left) => left.undo())
  abandoned.register(target, wrappers)
}
