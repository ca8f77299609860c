// deck.gl makes new layer objects at every update, so it is hooked on its classes. Each such hook
// is made in a function that has no Deck in scope, and can't keep one alive.

import type { Adapter, Engine, EngineNames, Foreign } from '../scopes/engine-names.js'
import { FirstSight, Passes, watch } from './support/hooks.js'
import { SwitchBudget, withDetail } from './support/words.js'

/** Takes a Deck, or the overlay that puts one on a map. */
function deckOf(engine: Foreign): Foreign {
  const deck = engine._deck ?? engine
  return 'layerManager' in deck && 'deckRenderer' in deck ? deck : undefined
}

const adapter: Adapter = (engine, names) => {
  const deck = deckOf(engine)
  if (typeof deck?._drawLayers !== 'function') return false
  const passes = new Passes(names)
  const budget = new SwitchBudget()
  const seen = new FirstSight()
  // A new Deck has none of these yet.
  function hookClasses(): void {
    const layerClass = seen.newClassOf(deck.layerManager?.layers[0], '_drawLayer')
    if (layerClass) hookLayers(layerClass, names, budget)
    const passClass = seen.newClassOf(deck.deckRenderer?.drawLayersPass, '_drawLayersInViewport')
    if (passClass) hookLayerPasses(passClass, passes, budget)
    for (const effect of deck.effectManager?.getEffects() ?? []) {
      const effectClass = seen.newClassOf(effect, 'postRender')
      if (effectClass) hookEffects(effectClass, names, passes)
    }
  }
  watch(names, deck, '_drawLayers', { enter: hookClasses })
  try {
    hookClasses()
  } catch {
    // Its private API has changed, and names will come from shaders.
  }
  return true
}

function hookLayers(owner: object, names: EngineNames, budget: SwitchBudget): void {
  const nameByLayer = new WeakMap<object, string>()
  names.during(owner, '_drawLayer', (layer) => {
    let name = nameByLayer.get(layer)
    if (name === undefined) nameByLayer.set(layer, (name = nameOf(layer)))
    const shown = budget.allows(name)
      ? name
      : withDetail('other layers', layer.constructor.layerName)
    names.set(shown, layer.root)
  })
}

/** The id of the user's layer, and for a sublayer which part of that it is. */
function nameOf(layer: Foreign): string {
  const { id, parent } = layer
  if (!parent) return String(id)
  let root = parent
  while (root.parent) root = root.parent
  const part = id.startsWith(`${parent.id}-`) ? id.slice(parent.id.length + 1) : id
  // Tiles have their coordinates in their ids, and come and go. `layerName` survives a minifier.
  return withDetail(root.id, /\d/.test(part) ? layer.constructor.layerName : part)
}

function hookLayerPasses(owner: object, passes: Passes, budget: SwitchBudget): void {
  passes.during(owner, '_render' in owner ? '_render' : 'render', (_, [{ pass, target }]) => {
    budget.startFrame()
    if (pass === 'screen') return /^deck-renderbuffer/.test(target?.id) ? 'effect input' : undefined
    if (pass === 'shadow') return 'shadow map'
    // Such as `picking:hover`, `mask`, `collision` and `terrain-cover-<tile>`.
    return pass?.replace(/:.*|(?<=^terrain-cover).*/, '')
  })
}

function hookEffects(owner: object, names: EngineNames, passes: Passes): void {
  passes.during(owner, 'postRender', (effect) => effect.id)
  names.during(owner, 'postRender', (effect) => names.set(effect.module?.name))
}

export const deck: Engine = {
  name: 'deck.gl',
  adapter,
  contextPaths: ['device.gl'],
  isInstance: (engine) => Boolean(deckOf(engine)),
}
