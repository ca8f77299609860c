// CesiumJS. Everything that it draws is a command that goes through its context's `draw`.

import type { Adapter, Engine, EngineNames, Foreign } from '../scopes/engine-names.js'
import { contentOf, madeFor, scenePartOf, type Content } from './support/cesium-owners.js'
import { Passes, watch } from './support/hooks.js'
import { SwitchBudget } from './support/words.js'

const SUN_BLOOM = 'sun bloom'
const COMPUTE = 'compute'

/** Takes a Viewer, a CesiumWidget or a Scene. */
function sceneOf(engine: Foreign): Foreign {
  const scene = engine._cesiumWidget?._scene ?? engine._scene ?? engine
  return scene._frameState && scene._context?._gl ? scene : undefined
}

const adapter: Adapter = (engine, names) => {
  const scene = sceneOf(engine)
  if (typeof scene?._context.draw !== 'function') return false
  names.noteCalls({ pickAsync: scene.pickAsync })
  const passes = hookPasses(scene, names)
  const budget = new SwitchBudget()
  const contents = new WeakMap<object, Content | undefined>()
  watch(names, scene._context, 'endFrame', { enter: () => budget.startFrame() })

  function describe(owner: Foreign): void {
    if (passes.current() === SUN_BLOOM) return names.set(SUN_BLOOM)
    // A compute command has been named already.
    if (!owner) return
    const part = scenePartOf(owner, scene)
    if (part) return names.set(part)
    if (!contents.has(owner) || contents.get(owner)?.isCollection) {
      contents.set(owner, contentOf(owner))
    }
    const content = contents.get(owner)
    if (!content) return names.set()
    const { kind, name, unnamed } = content
    // A shader of its own makes a switch whatever it is called.
    const isOwnShader = kind === 'PostProcessStage' || unnamed?.ownSourceOf
    if (!isOwnShader && !budget.allows(name)) names.set(`other objects (${kind})`)
    else if (unnamed) names.setUnnamed(unnamed, madeFor(owner))
    else names.set(name, madeFor(owner))
  }
  names.during(scene._context, 'draw', (_, [command]) => describe(command.owner))
  names.during(scene._computeEngine, 'execute', (_, [command]) => describe(command.owner))
  return true
}

function hookPasses(scene: Foreign, names: EngineNames): Passes {
  const passes = new Passes(names)
  const isPicking = () => !scene._frameState.passes.render
  const named = (name: string) => () => (isPicking() ? 'picking' : name)
  const hookAll = (owner: Foreign, methods: string[], name: string) => {
    for (const method of methods) passes.during(owner, method, named(name))
  }
  hookAll(scene, ['updateAndExecuteCommands', 'resolveFramebuffers'], 'scene')
  hookAll(scene._defaultView?.oit, ['clear', 'executeCommands', 'execute'], 'translucent (OIT)')
  hookAll(scene.postProcessStages, ['clear', 'execute', 'copy'], 'post-processing')
  hookAll(scene._computeEngine, ['execute'], COMPUTE)

  // It is made anew whenever `sunBloom` is turned on.
  const hookedBlooms = new WeakSet<object>()
  watch(names, scene, 'updateAndExecuteCommands', {
    enter({ _sunPostProcess: bloom }) {
      if (!bloom || hookedBlooms.has(bloom)) return
      hookedBlooms.add(bloom)
      hookAll(bloom, ['clear', 'execute', 'copy'], SUN_BLOOM)
    },
  })

  function passOf(_: Foreign, [command, state]: Foreign[]): string | undefined {
    const outer = passes.current()
    if (outer !== 'scene') return outer
    if (!(command.framebuffer ?? state?.framebuffer)) return undefined
    if (command.owner && '_copyDepthCommand' in command.owner && command.shaderProgram) {
      return 'depth copy'
    }
    return state !== scene._view.passState && isForShadows(scene, state) ? 'shadow map' : outer
  }
  passes.during(scene._context, 'draw', passOf)
  passes.during(scene._context, 'clear', passOf)
  return passes
}

function isForShadows(scene: Foreign, state: Foreign): boolean {
  return scene._frameState.shadowState.shadowMaps.some(
    (map: Foreign) =>
      map._clearPassState === state || map._passes.some((one: Foreign) => one.passState === state),
  )
}

export const cesium: Engine = {
  name: 'CesiumJS',
  adapter,
  contextPaths: ['_context._gl'],
  isInstance: (engine) => Boolean(sceneOf(engine)),
  globalMark: 'CESIUM_VERSION',
}
