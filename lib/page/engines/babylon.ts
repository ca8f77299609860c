// Babylon.js is hooked on its classes, which outlive an engine. So each hook is made in a function
// that has no engine in scope, and can't keep one alive.

import type { Adapter, Engine, EngineNames, Foreign } from '../scopes/engine-names.js'
import { GpuEngineNames } from '../webgpu/engine-names.js'
import { BabylonPasses } from './babylon-passes.js'
import { babylonResources } from './babylon-resources.js'
import { materialName, nearestName, nodeName } from './given-names.js'

type Hook = (owner: object, names: EngineNames, passes: BabylonPasses) => void

/** A scene's lists of things that draw, and the method in which each of them does. */
const HOOKS: { list: string; method: string; hook: Hook }[] = [
  { list: 'meshes', method: '_draw', hook: hookMeshes },
  { list: 'postProcesses', method: 'apply', hook: hookPostProcesses },
  { list: 'textures', method: 'render', hook: (owner, _, passes) => passes.hookTextures(owner) },
  {
    list: 'particleSystems',
    method: 'render',
    hook: /* @__PURE__ */ hookSelfDrawing('ParticleSystem'),
  },
  {
    list: 'spriteManagers',
    method: 'render',
    hook: /* @__PURE__ */ hookSelfDrawing('SpriteManager'),
  },
  { list: 'layers', method: 'render', hook: /* @__PURE__ */ hookSelfDrawing('Layer') },
  { list: 'effectLayers', method: 'render', hook: /* @__PURE__ */ hookSelfDrawing('EffectLayer') },
]

const adapter: Adapter = (engine, names) => {
  const passes = new BabylonPasses(new WeakRef(engine), names)
  /** Instances and classes that have been looked at. */
  const seen = new WeakSet<object>()
  /** Each class of an instance that defines the method, so that all instances are served. */
  function* newOwners(instance: Foreign, method: string): Generator<object> {
    let owner = instance && Object.getPrototypeOf(instance)
    for (; owner; owner = Object.getPrototypeOf(owner)) {
      if (!Object.hasOwn(owner, method) || seen.has(owner)) continue
      seen.add(owner)
      yield owner
    }
  }
  function hookNew(instances: Foreign[], method: string, hook: Hook): void {
    // New ones are added at the end.
    for (let index = instances.length - 1; index >= 0 && !seen.has(instances[index]); index--) {
      seen.add(instances[index])
      for (const owner of newOwners(instances[index], method)) hook(owner, names, passes)
    }
  }
  // The classes can be reached only through instances, and a new scene may have none yet.
  function hookClasses(): void {
    for (const scene of engine.scenes) {
      for (const { list, method, hook } of HOOKS) hookNew(scene[list] ?? [], method, hook)
      for (const owner of newOwners(scene.postProcessManager, '_finalizeFrame')) {
        passes.hookPostProcessManagers(owner)
      }
    }
    // Those of pipelines and glow layers have no camera, and so no scene.
    hookNew(engine.postProcesses ?? [], 'apply', hookPostProcesses)
  }
  if (!engine.scenes || !names.during(engine, 'clear', hookClasses)) return false
  hookClasses()
  passes.startNaming()
  names.nameResources(babylonResources(new WeakRef(engine), names))
  if (names instanceof GpuEngineNames) {
    // Afterwards, since the draw itself may begin the pass.
    names.during(
      engine,
      '_draw',
      () => {},
      () => names.noteDraw(),
    )
  }
  return true
}

function hookMeshes(owner: object, names: EngineNames): void {
  names.during(owner, '_draw', (mesh, [part, , instanceCount]) => {
    const material = part.getMaterial()
    const name = materialName(material)
    if (name) return names.set(name, material, mesh)
    const unnamed = {
      kind: material.getClassName(),
      nearestName: nearestName(mesh),
      shape: shapeOf(mesh, instanceCount),
      material,
      ownSourceOf,
    }
    names.setUnnamed(unnamed, material, mesh)
  })
}

/** A mesh doesn't remember its builder, so only a few shapes can be known. */
function shapeOf(mesh: Foreign, instanceCount: number | undefined): string | undefined {
  if (mesh.hasThinInstances) return 'thin instances'
  if (instanceCount) return 'instances'
  const kind = mesh.getClassName()
  return kind === 'Mesh' ? undefined : kind
}

function ownSourceOf(material: Foreign): string | undefined {
  const path = material._shaderPath
  if (!path || path === 'color') return undefined
  if (path.fragmentSource) return `${path.fragmentSource}\n${path.vertexSource ?? ''}`
  const effect = material.getEffect?.()
  return effect ? `${effect.rawFragmentSourceCode}\n${effect.rawVertexSourceCode}` : undefined
}

function hookPostProcesses(owner: object, names: EngineNames, passes: BabylonPasses): void {
  names.before(owner, 'apply', (postProcess) => {
    passes.noteApplied(postProcess)
    const { name } = postProcess
    names.set(name || names.distinct(postProcess, postProcess.getClassName()), postProcess)
  })
}

/** For what draws without a mesh. Its row is such as `sparks (ParticleSystem)`. */
function hookSelfDrawing(baseKind: string): Hook {
  return (owner, names) => {
    names.during(owner, 'render', (drawer) => {
      const kind = drawer.getClassName?.() ?? (drawer.isBackground ? 'background Layer' : baseKind)
      const name = nodeName(drawer)
      // An effect layer makes its texture as it is made.
      names.set(
        name ? `${name} (${kind})` : names.distinct(drawer, kind),
        drawer._mainTexture,
        drawer,
      )
    })
  }
}

export const babylon: Engine = {
  name: 'Babylon.js',
  adapter,
  contextPaths: ['_gl', '_device'],
  isInstance: (engine) => Array.isArray(engine.scenes),
  globalMark: 'BABYLON',
}
