// three.js: WebGLRenderer, and WebGPURenderer on either of its back ends.

import { MAX_MATERIALS_LISTED } from '../../model/scope-info.js'
import type { Adapter, Engine, EngineNames, Foreign } from '../scopes/engine-names.js'
import { GpuEngineNames } from '../webgpu/engine-names.js'
import { ThreeDraws } from './three-draws.js'
import { ThreePasses } from './three-passes.js'
import { nameThreeResources } from './three-resources.js'

/** A renderer's hooks, and what a library on top of three.js can add to them. */
export interface HookedRenderer {
  passes: ThreePasses
  /** Names that say more than the one that the library gave its material. */
  materialNames: WeakMap<object, string>
}

const hookedRenderers = new WeakMap<EngineNames, WeakMap<object, HookedRenderer>>()

/** Hooks a renderer once, though both it and its composer may be offered. */
export function hookRenderer(renderer: Foreign, names: EngineNames): HookedRenderer | undefined {
  const known = hookedRenderers.get(names) ?? new WeakMap<object, HookedRenderer>()
  hookedRenderers.set(names, known)
  if (!renderer || known.has(renderer)) return known.get(renderer)

  const draws = new ThreeDraws(names)
  const isHooked =
    draws.hook(renderer) ||
    names.during(renderer.backend, 'draw', (_, [{ material, object }]) => {
      draws.describe(material, object)
      if (names instanceof GpuEngineNames) names.noteDraw()
    })
  if (!isHooked) return undefined
  if (names instanceof GpuEngineNames) hookBundles(renderer.backend, names, draws)
  const passes = new ThreePasses(renderer, names, () => draws.forgetLast())
  const hooked = { passes, materialNames: draws.materialNames }
  nameThreeResources(renderer, names, () => passes.root())
  noteCalls(renderer, names)
  known.set(renderer, hooked)
  return hooked
}

function noteCalls(renderer: Foreign, names: EngineNames): void {
  const { compileAsync, readRenderTargetPixelsAsync, backend } = renderer
  // The node renderer has all the rest, though what was hooked may be only a part of it.
  if (backend) return names.noteCalls({ EffectComposer: false })
  // Update ranges and BatchedMesh don't show on the renderer. They came one release after `compileAsync`.
  const isFrom159 = compileAsync && parseInt((globalThis as Foreign).__THREE__) !== 158
  names.noteCalls({
    compileAsync,
    readRenderTargetPixelsAsync,
    addUpdateRange: isFrom159,
    BatchedMesh: isFrom159,
    transmissionResolutionScale: renderer.transmissionResolutionScale,
    setPixelRatio: renderer.setPixelRatio,
  })
}

/** A BundleGroup is drawn once, perhaps before we came, and replayed from then on. */
function hookBundles(backend: Foreign, names: GpuEngineNames, draws: ThreeDraws): void {
  const materialsByBundle = new WeakMap<object, Set<string | undefined>>()
  names.during(backend, 'addBundle', (_, [, bundle]) => {
    const { bundleGPU, renderObjects } = backend.get(bundle)
    let materials = materialsByBundle.get(bundleGPU)
    if (!materials) {
      materialsByBundle.set(bundleGPU, (materials = new Set()))
      for (const { material, object } of renderObjects) {
        draws.describe(material, object)
        if (materials.size <= MAX_MATERIALS_LISTED) materials.add(names.draw?.material)
      }
    }
    for (const material of materials) names.noteDraw(material)
  })
}

/** Takes the renderer, or three.js's own EffectComposer. */
const adapter: Adapter = (engine, names) =>
  hookRenderer(engine.renderTarget1 ? engine.renderer : engine, names) !== undefined

export const three: Engine = {
  name: 'three.js',
  adapter,
  contextPaths: ['getContext()', 'backend.gl', 'backend.device'],
  isInstance: (renderer) => renderer.isWebGLRenderer || renderer.isWebGPURenderer,
  globalMark: '__THREE__',
}
