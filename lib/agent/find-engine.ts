import type { Foreign } from '../instrument/engine-names.js'
import { ENGINES } from '../instrument/engines/index.js'
import type { Instrumentation } from '../instrument/instrumentation.js'

/** Follows plain properties only: a getter on some unknown object of the page's could do anything. */
function follow(start: Foreign, path: string): unknown {
  return path.split('.').reduce((object, step) => {
    if (typeof object !== 'object' || object === null) return undefined
    if (step !== 'getContext()') return Object.getOwnPropertyDescriptor(object, step)?.value
    // three.js keeps its context in a closure.
    return follow(object, 'isWebGLRenderer') === true ? object.getContext() : undefined
  }, start)
}

/** Hooks the first of the heap's objects that is an engine drawing to `gl`. Returns its name. */
export function findEngine(
  objects: object[],
  gl: object,
  instrumentation: Instrumentation,
): string | null {
  const paths = ENGINES.flatMap(([, , ...contextPaths]) => contextPaths)
  for (const object of objects) {
    try {
      const name =
        paths.some((path) => follow(object, path) === gl) && instrumentation.useEngine(object)
      if (name) return name
    } catch {
      // A revoked proxy, or a window of another origin.
    }
  }
  return null
}
