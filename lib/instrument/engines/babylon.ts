import type { Adapter, Foreign } from '../engine-names.js'

export const babylon: Adapter = (engine, names) => {
  const hooked = new Set<object>()
  /** Hooks each class of an instance that defines the method, so that all instances are served. */
  const eachOwner = (instance: Foreign, method: string, hook: (owner: object) => void) => {
    for (let owner = instance; owner && (owner = Object.getPrototypeOf(owner));) {
      if (Object.hasOwn(owner, method) && !hooked.has(owner) && hooked.add(owner)) hook(owner)
    }
  }
  // The classes can be reached only through instances, and a new scene may have none yet.
  const hookClasses = () => {
    for (const { meshes, postProcesses } of engine.scenes) {
      eachOwner(meshes?.[0], '_draw', (owner) =>
        names.during(owner, '_draw', (mesh, [part]) => names.set(part.getMaterial().name, mesh)),
      )
      eachOwner(postProcesses?.[0], 'apply', (owner) =>
        names.before(owner, 'apply', ({ name }) => names.set(name)),
      )
    }
  }
  if (
    !engine.scenes ||
    !names.patches.wrap(engine, 'clear', (call, args) => (hookClasses(), call(...args)))
  ) {
    return false
  }
  hookClasses()
  names.pass = () => engine._currentRenderTarget?.label
  return true
}
