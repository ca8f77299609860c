// Babylon.js is hooked on its classes, which outlive an engine. So each hook is made in a function
// that has no engine in scope, and can't keep one alive.

import type { Adapter, Engine, EngineNames, Foreign } from '../engine-names.js'

const adapter: Adapter = (engine, names) => {
  const hooked = new WeakSet<object>()
  /** Each class of an instance that defines the method, so that all instances are served. */
  function* newOwners(instance: Foreign, method: string): Generator<object> {
    let owner = instance && Object.getPrototypeOf(instance)
    for (; owner; owner = Object.getPrototypeOf(owner)) {
      if (!Object.hasOwn(owner, method) || hooked.has(owner)) continue
      hooked.add(owner)
      yield owner
    }
  }
  // The classes can be reached only through instances, and a new scene may have none yet.
  function hookClasses(): void {
    for (const { meshes, postProcesses } of engine.scenes) {
      for (const owner of newOwners(meshes?.[0], '_draw')) hookMeshes(owner, names)
      for (const owner of newOwners(postProcesses?.[0], 'apply')) hookPostProcesses(owner, names)
    }
  }
  if (!engine.scenes || !names.during(engine, 'clear', hookClasses)) return false
  hookClasses()
  names.formerPass = targetLabelOf(new WeakRef(engine))
  names.namePasses(names.formerPass)
  return true
}

function hookMeshes(owner: object, names: EngineNames): void {
  names.during(owner, '_draw', (mesh, [part]) =>
    names.set(part.getMaterial().name, mesh, part.getMaterial().name),
  )
}

function hookPostProcesses(owner: object, names: EngineNames): void {
  names.before(owner, 'apply', ({ name }) => names.set(name, undefined, name))
}

function targetLabelOf(engine: WeakRef<Foreign>): () => string | undefined {
  return () => engine.deref()?._currentRenderTarget?.label
}

export const babylon: Engine = { name: 'Babylon.js', adapter, contextPaths: ['_gl'] }
