import type { Adapter, Foreign } from '../engine-names.js'

/** The prototype that defines a method, so that one hook serves every instance. */
function ownerOf(instance: Foreign, method: string): Foreign {
  return !instance || Object.hasOwn(instance, method)
    ? instance
    : ownerOf(Object.getPrototypeOf(instance), method)
}

export const babylon: Adapter = (engine, names) => {
  let hasMeshHook = false
  let hasEffectHook = false
  // The classes can be reached only through instances, and a new scene may have none yet.
  const hookClasses = () => {
    for (const { meshes, postProcesses } of engine.scenes) {
      hasMeshHook ||= names.during(ownerOf(meshes?.[0], '_draw'), '_draw', (mesh, [part]) =>
        names.set(part.getMaterial().name, mesh.name),
      )
      hasEffectHook ||= names.before(ownerOf(postProcesses?.[0], 'apply'), 'apply', ({ name }) =>
        names.set(name),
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
