// PixiJS 7. It walks the scene in every frame, and each container either adds to a batch or draws.

import type { Adapter, Engine, EngineNames, Foreign } from '../scopes/engine-names.js'
import { BatchOwners, describeBatch, indexedArea, OTHER_BATCHES } from './support/batches.js'
import { FirstSight, watch } from './support/hooks.js'
import { hookFilters } from './support/pixi-filters.js'
import { labelOf, nameOf, setShadedMesh } from './support/pixi-objects.js'
import { SwitchBudget } from './support/words.js'

/** Takes an Application, or its renderer. */
function rendererOf(app: Foreign): Foreign {
  const renderer = app.renderer ?? app
  return renderer.plugins && renderer.batch && 'CONTEXT_UID' in renderer ? renderer : undefined
}

const adapter: Adapter = (app, names) => {
  const renderer = rendererOf(app)
  const batcher = renderer?.plugins.batch
  if (typeof batcher?.flush !== 'function' || !batcher._bufferedElements) return false
  names.noteCalls({ cacheAsTexture: false })
  const owners = new BatchOwners()
  const budget = new SwitchBudget()
  const seen = new FirstSight()
  watch(names, renderer, 'render', {
    enter(_, [root]) {
      if (!owners.current()) budget.startFrame()
      const owner = seen.newClassOf(root, 'renderAdvanced')
      if (owner) hookContainers(owner, names, new WeakMap([[renderer, owners]]))
    },
  })

  function describe(container: Foreign): void {
    const hasOwnShader = container.shader?.program && !container.shader.uvMatrix
    if (hasOwnShader && !labelOf(container))
      return setShadedMesh(names, container, container.shader)
    const name = nameOf(container)
    names.set(budget.allows(name) ? name : 'other objects', container)
  }
  function nameBatch({ _bufferedElements: elements, _bufferSize: count }: Foreign): void {
    if (count === 0) return
    const { name, thing } = describeBatch(
      count,
      (index) => owners.ownerAt(index),
      nameOf,
      (index) => {
        const { vertexData, indices } = elements[index]
        return indexedArea(vertexData, 2, indices, 0, indices.length)
      },
    )
    names.set(budget.allows(name) ? name : OTHER_BATCHES, thing)
  }
  for (const plugin of Object.values<Foreign>(renderer.plugins)) {
    if (plugin?._bufferedElements) {
      names.during(plugin, 'flush', nameBatch, () => owners.afterBatch())
    }
  }
  names.during(renderer.plugins.particle, 'render', (_, [container]) => describe(container))
  const passes = hookFilters(renderer.filter, names, ([container, filters]) => ({
    container,
    filters,
  }))
  // Whatever is neither batched nor a filter is drawn here, by the container that is running.
  names.during(renderer.geometry, 'draw', () => {
    if (passes.current() !== 'filters' && owners.current()) describe(owners.current())
  })
  return true
}

/** A hook on a class, which reaches what it keeps only through the renderer that is drawing. */
function hookContainers(owner: object, names: EngineNames, by: WeakMap<object, BatchOwners>): void {
  const countOf = (renderer: Foreign) => renderer.batch.currentRenderer._bufferSize ?? 0
  watch(names, owner, 'render', {
    enter: (container, args) => by.get(args[0])?.enter(container, countOf(args[0])),
    leave: (_, args) => by.get(args[0])?.leave(countOf(args[0])),
  })
}

export const pixi7: Engine = {
  name: 'PixiJS',
  adapter,
  contextPaths: ['gl'],
  isInstance: (app) => Boolean(rendererOf(app)),
}
