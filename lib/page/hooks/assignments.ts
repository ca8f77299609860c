// Sees which objects are given a property of a certain name, for a moment. An engine that no global
// leads to shows itself that way, as it stores the context that it has just been handed.

import type { Undo } from './wraps.js'

/** Only an object's first assignment is seen, and none to a declared field. Each still takes effect. */
export function watchAssignments(names: string[], onAssigned: (owner: object) => void): Undo {
  const undos = names
    .filter((name) => !(name in Object.prototype))
    .map((name) => {
      function set(this: object, value: unknown): void {
        const plain = { value, writable: true, enumerable: true, configurable: true }
        if (Object(this) === this && Reflect.defineProperty(this, name, plain)) onAssigned(this)
      }
      Reflect.defineProperty(Object.prototype, name, { set, configurable: true })
      return () => {
        const isOurs = Object.getOwnPropertyDescriptor(Object.prototype, name)?.set === set
        if (isOurs) Reflect.deleteProperty(Object.prototype, name)
      }
    })
  return () => undos.forEach((undo) => undo())
}
