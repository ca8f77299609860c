// What to call the game objects of Phaser 3 and 4.

import type { Foreign } from '../../scopes/engine-names.js'
import { givenName, withDetail } from './words.js'

/** Takes a Game, a Scene or the renderer. */
export function rendererOf(engine: Foreign): Foreign {
  const renderer = engine.renderer ?? engine
  return renderer.gl && renderer.game?.renderer === renderer ? renderer : undefined
}

/** Its name or its nearest container's, or else its type and texture, as in `Image (smoke)`. */
export function nameOf(object: Foreign): string {
  // Backgrounds, fades and flashes are drawn by no object.
  if (!object) return 'camera background'
  for (let at = object; at; at = at.parentContainer) if (at.name) return String(at.name)
  if ('scrollX' in object && 'renderList' in object) return 'camera'
  return withDetail(object.type, keyOf(object))
}

function keyOf(object: Foreign): string | undefined {
  const key =
    object.displayTexture?.key ?? object.layer?.name ?? object.shader?.key ?? object.texture?.key
  // Phaser's own textures are called `__DEFAULT` and the like.
  return /^__/.test(key) ? undefined : givenName(key)
}
