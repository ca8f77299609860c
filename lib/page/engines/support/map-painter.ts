// Mapbox GL and its fork MapLibre GL draw through a "painter", which is still much the same in both.

import type { Origin } from '../../../model/origin.js'
import { originFinders, originsOf } from '../../origins/origins.js'
import type { EngineNames, Foreign } from '../../scopes/engine-names.js'
import { FirstSight, Passes, watch } from './hooks.js'
import { wordsOf } from './words.js'

export const MAP_CONTEXT_PATHS = ['painter.context.gl', 'context.gl']

/** What a layer of each type draws to a texture of its own, before the map is drawn. */
const OFFSCREEN_PASSES: Record<string, string> = {
  heatmap: 'heatmap density',
  hillshade: 'hillshade slopes',
}

/** Takes a map, or its painter. */
export function painterOf(map: Foreign): Foreign {
  const painter = map.painter ?? map
  return painter.context?.gl && 'tileExtentBuffer' in painter ? painter : undefined
}

/** MapLibre's first versions put both classes on their canvas. */
export function isMapbox(painter: Foreign): boolean {
  const classes = painter.context.gl.canvas?.classList
  return Boolean(classes?.contains('mapboxgl-canvas') && !classes.contains('maplibregl-canvas'))
}

export function hookPainter(painter: Foreign, names: EngineNames): boolean {
  let layerDepth = 0
  const enterLayer = (_: Foreign, [, , layer]: Foreign[]) => {
    layerDepth++
    names.set(layer.id, layer)
  }
  if (!names.during(painter, 'renderLayer', enterLayer, () => layerDepth--)) return false
  originFinders.set('style layers', findInStyle)

  // What is no layer (terrain, the sky, tiles' stencils) has the name that its program is asked by.
  let isRendering = false
  const nameByProgram = {
    enter(_: Foreign, [request]: Foreign[]) {
      const name = request.name ?? request
      if (isRendering && layerDepth === 0 && typeof name === 'string') names.set(wordsOf(name))
    },
  }
  watch(names, painter, 'useProgram', nameByProgram)
  watch(names, painter, 'getOrCreateProgram', nameByProgram)
  watch(names, painter.programCache, 'getProgram', nameByProgram)

  const hookTerrain = hookPasses(painter, names)
  const enterFrame = () => {
    isRendering = true
    hookTerrain()
  }
  names.during(painter, 'render', enterFrame, () => (isRendering = false))
  return true
}

/** A layer of a style is made once that has loaded, so it is looked up by its id and type. Failing that, the map was given it. */
function findInStyle(layer: Foreign): Origin[] {
  if (!Object.hasOwn(layer, '_featureFilter')) return []
  const field = (key: string) =>
    `\\b${key}["']?\\s*:\\s*["']${layer[key].replace(/\W/g, '\\$&')}["']`
  const text = `${field('id')}(?=[^{}]{0,300}${field('type')})`
  const ofMap = originsOf([layer._eventedParent?.map]) ?? []
  return [{ snippets: [{ text, isPattern: true }] }, ...ofMap]
}

/** Returns what to call in each frame, since terrain can be turned on at any time. */
function hookPasses(painter: Foreign, names: EngineNames): () => void {
  const passes = new Passes(names)
  const isOffCanvas = () => Boolean(painter.context.bindFramebuffer.current)
  passes.during(painter, 'renderLayer', (_, [, , layer, , frame]) => {
    const phase = frame?.currentPass ?? painter.renderPass
    if (phase === 'offscreen') return OFFSCREEN_PASSES[layer.type]
    return passes.current()
  })
  passes.during(painter, 'maybeDrawDepth', () => 'terrain depth')
  const seen = new FirstSight()
  return () => {
    const { renderToTexture, _terrain: terrain, _shadowRenderer: shadows } = painter
    if (seen.isNew(shadows)) passes.during(shadows, 'drawShadowPass', () => 'shadow map')
    if (seen.isNew(terrain)) {
      passes.during(terrain, 'drawDepth', () => 'terrain depth')
      hookDrape(terrain, 'renderBatch')
    }
    if (seen.isNew(renderToTexture)) hookDrape(renderToTexture, 'renderLayer')
  }

  /** One call draws layers to the tiles' textures, and then the terrain to the canvas. */
  function hookDrape(owner: object, method: string): void {
    const framebuffer = painter.context.bindFramebuffer
    let isDraping = false
    const name = () => (isOffCanvas() ? 'terrain drape' : undefined)
    passes.during(owner, method, name)
    watch(names, owner, method, {
      enter: () => (isDraping = true),
      leave: () => (isDraping = false),
    })
    watch(names, framebuffer, 'set', { leave: () => isDraping && passes.rename(name()) })
  }
}
