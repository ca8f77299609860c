// Marks the GL and WebGPU calls that the profiler itself makes, so that our wrappers let them by.

/** Above 0 during one of them. */
export let ownCallDepth = 0

const untouched = new WeakSet<object>()

/**
 * Says that the object has no methods of its own yet. Any that it gets later are some tool's of the
 * page, which then never sees our calls.
 */
export function noteUntouched(target: object): void {
  untouched.add(target)
}

/** A view of `target` whose method calls count as ours. `isUnseen` passes over its own methods. */
export function ownCalls<Target extends object>(
  target: Target,
  isUnseen: boolean = untouched.has(target),
): Target {
  const methods = isUnseen ? Object.getPrototypeOf(target) : target
  const calls = new Map<string | symbol, unknown>()
  function read(key: string | symbol): unknown {
    const value = Reflect.get(methods, key, target)
    if (typeof value !== 'function') return value
    const call = (...args: unknown[]) => {
      ownCallDepth++
      try {
        return value.apply(target, args)
      } finally {
        ownCallDepth--
      }
    }
    calls.set(key, call)
    return call
  }
  // On an empty object, since a proxy may not differ from a frozen one.
  return new Proxy({} as Target, {
    has: (_, key) => key in target,
    get: (_, key) => calls.get(key) ?? read(key),
  })
}

/** Every call that `work` makes counts as ours. */
export function asOwnCalls(work: () => void): void {
  ownCallDepth++
  try {
    work()
  } finally {
    ownCallDepth--
  }
}
