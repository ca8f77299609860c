// Phaser 3. Game objects put their triangles into the batch of a "pipeline". An object's FX and post
// pipelines run as soon as it is drawn.

import type { Adapter, Engine, EngineNames, Foreign } from '../scopes/engine-names.js'
import { BatchOwners, describeBatch, OTHER_BATCHES, triangleArea } from './support/batches.js'
import { FirstSight, Passes, watch } from './support/hooks.js'
import { nameOf, rendererOf } from './support/phaser-objects.js'
import { Numbering, SwitchBudget } from './support/words.js'

/** By Phaser's number for each. */
const FX_KINDS: Record<string, string> = {
  4: 'glow',
  5: 'shadow',
  6: 'pixelate',
  7: 'vignette',
  8: 'shine',
  9: 'blur',
  12: 'gradient',
  13: 'bloom',
  14: 'color matrix',
  15: 'circle',
  16: 'barrel',
  17: 'displacement',
  18: 'wipe',
  19: 'bokeh',
}
/** Those that objects have unless the user chose another. */
const USUAL_PIPELINE = /^(Multi|Mobile|Single|Rope|PointLight|Fx)Pipeline$/

const adapter: Adapter = (game, names) => {
  const renderer = rendererOf(game)
  const manager = renderer?.pipelines
  if (typeof manager?.preBatch !== 'function') return false
  const owners = new BatchOwners()
  const passes = new Passes(names)
  const budget = new SwitchBudget()
  const numbering = new Numbering(names)
  const seen = new FirstSight()
  watch(names, renderer, 'postRender', {
    leave() {
      budget.startFrame()
      owners.afterFrame()
      passes.closeAll()
    },
  })

  function nameBatch(pipeline: Foreign): void {
    if (pipeline.vertexCount === 0) return
    const stride = pipeline.currentShader.vertexComponentCount
    const { name: objects, thing } = describeBatch(
      Math.ceil(pipeline.vertexCount / 3),
      (triangle) => owners.ownerAt(3 * triangle),
      nameOf,
      (triangle) => {
        const start = 3 * triangle * stride
        return triangleArea(pipeline.vertexViewF32, start, start + stride, start + 2 * stride)
      },
    )
    const name = budget.allows(objects) ? objects : OTHER_BATCHES
    names.set(USUAL_PIPELINE.test(pipeline.name) ? name : `${name} with ${pipeline.name}`, thing)
  }
  function hookPipeline(pipeline: Foreign): void {
    if (!seen.isNew(pipeline)) return
    names.during(pipeline, 'flush', nameBatch, () => owners.afterBatch())
    hookPreFx(pipeline, names, passes, numbering)
  }
  hookPipeline(manager.current)

  // `preBatch` and `postBatch` come around every object but a Shader. Both first draw what is
  // waiting, if the object has post pipelines.
  const vertexCount = () => manager.current?.vertexCount ?? 0
  const cameras: Foreign[] = []
  function beforeEffects(object: Foreign): void {
    if (!object.hasPostPipeline) return
    for (const pipeline of object.postPipelines) {
      const owner = seen.newClassOf(pipeline, 'postBatch')
      if (owner) hookPostPipelines(owner, names, passes, numbering)
    }
  }
  watch(names, manager, 'preBatch', {
    enter: (_, args) => beforeEffects(args[0]),
    leave(_, args) {
      hookPipeline(manager.current)
      owners.enter(args[0], vertexCount())
    },
  })
  watch(names, manager, 'postBatch', { leave: () => owners.leave(vertexCount()) })
  watch(names, manager, 'preBatchCamera', { enter: (_, [camera]) => beforeEffects(camera) })
  names.during(manager.BITMAPMASK_PIPELINE, 'endMask', () => names.set('bitmap mask'))

  // A Shader puts itself on the camera's list, and then sets the pipelines aside to draw.
  watch(names, renderer, 'render', {
    enter: (_, [, , camera]) => cameras.push(camera),
    leave: () => cameras.pop(),
  })
  watch(names, manager, 'clear', {
    enter() {
      const last = cameras.at(-1)?.renderList.at(-1)
      const owner = last?.type === 'Shader' && seen.newClassOf(last, 'flush')
      if (owner) hookShaders(owner, names)
    },
  })
  return true
}

function hookPreFx(
  pipeline: Foreign,
  names: EngineNames,
  passes: Passes,
  numbering: Numbering,
): void {
  if (!pipeline.isPreFX) return
  passes.during(pipeline, 'batchQuad', () => 'FX input')
  passes.during(pipeline, 'onDraw', () => 'FX')
  names.during(pipeline, 'onDraw', ({ tempSprite, fxHandlers, name }) =>
    names.set(fxHandlers ? nameOf(tempSprite) : `${name} on ${nameOf(tempSprite)}`, tempSprite),
  )
  for (const [type, kind] of Object.entries(FX_KINDS)) {
    names.during(pipeline.fxHandlers, type, ({ tempSprite }, [effect]) =>
      names.set(numbering.nameOf(effect, `${kind} FX on ${nameOf(tempSprite)}`), tempSprite),
    )
  }
}

// These two are hooks on classes, so they have no game in scope.

function hookPostPipelines(
  owner: object,
  names: EngineNames,
  passes: Passes,
  numbering: Numbering,
): void {
  watch(names, owner, 'preBatch', { enter: () => passes.open('FX input') })
  watch(names, owner, 'postBatch', {
    enter: () => passes.rename('FX'),
    leave: () => passes.close(),
  })
  names.during(owner, 'postBatch', (pipeline, [object]) =>
    names.set(numbering.nameOf(pipeline, `${kindOf(pipeline)} on ${nameOf(object)}`), object),
  )
}

function hookShaders(owner: object, names: EngineNames): void {
  names.during(owner, 'flush', (shader) => names.set(nameOf(shader), shader))
}

/** The key that its class was registered by. Its `name` may be the class's, after a minifier. */
function kindOf(pipeline: Foreign): string {
  const classes = pipeline.manager.postPipelineClasses.entries
  const key = Object.keys(classes).find((one) => classes[one] === pipeline.constructor)
  return key === undefined ? 'post pipeline' : key in FX_KINDS ? `${FX_KINDS[key]} FX` : key
}

export const phaser3: Engine = {
  name: 'Phaser',
  adapter,
  contextPaths: ['gl', 'renderer.gl'],
  isInstance: (game) => Boolean(rendererOf(game)),
}
