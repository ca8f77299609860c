// Sees which objects are given a property of a certain name. An engine that no global leads to shows
// itself that way, as it stores the context that it has just been handed.

import type { Undo } from './wraps.js'

/** For all objects. */
export function watchAssignments(names: string[], onAssigned: (owner: object) => void): Undo {
  const undos = names.map((name) => interceptAssignment(Object.prototype, name, onAssigned))
  return () => undos.forEach((undo) => undo())
}

/**
 * For those that inherit from `holder`, unless it has such a property. Only an object's first
 * assignment is seen, and none to a declared field. Each still takes effect.
 */
export function interceptAssignment(
  holder: object,
  name: string,
  onAssigned: (owner: object) => void,
): Undo {
  function set(this: object, value: unknown): void {
    const plain = { value, writable: true, enumerable: true, configurable: true }
    try {
      if (Object(this) !== this || !Reflect.defineProperty(this, name, plain)) return
    } catch {
      // A proxy, such as Immer's, may take only plain assignments.
      return assignUnseen(this, value)
    }
    onAssigned(this)
  }
  function assignUnseen(owner: object, value: unknown): void {
    undo()
    try {
      Reflect.set(owner, name, value)
    } finally {
      install()
    }
  }
  function install(): void {
    if (!Object.hasOwn(holder, name))
      Reflect.defineProperty(holder, name, { set, configurable: true })
  }
  function undo(): void {
    if (Object.getOwnPropertyDescriptor(holder, name)?.set === set)
      Reflect.deleteProperty(holder, name)
  }
  install()
  return undo
}
