// Finds what a three.js upload is for, by looking for its data in the scene that is being rendered.

import type { EngineNames, Foreign } from '../engine-names.js'
import { fileName } from '../stalls/upload-sizes.js'
import { materialName, nearestName } from './given-names.js'

export function nameThreeResources(
  renderer: Foreign,
  names: EngineNames,
  root: () => Foreign,
): void {
  let preloaded: Foreign
  const leave = () => (preloaded = undefined)
  names.during(renderer, 'initTexture', (_, [texture]) => (preloaded = texture), leave)
  names.nameResources((_, data) => {
    if (!data) return undefined
    if (preloaded) return textureName(preloaded)
    let name = inTextures(root(), data, 'the scene')
    root()?.traverse((object: Foreign) => {
      name ??= inMaterials(object, data) ?? inAttributes(object, data)
    })
    return name
  })
}

function textureName({ name, image }: Foreign): string | undefined {
  return name || fileName(image?.currentSrc)
}

/** `holder` is a scene, a material, or a material's uniforms. */
function inTextures(holder: Foreign, data: unknown, owner: string): string | undefined {
  for (const [slot, held] of Object.entries<Foreign>(holder ?? {})) {
    const texture = held?.isTexture ? held : held?.value
    if (!texture?.isTexture) continue
    const images = [texture.image, texture.mipmaps].flat()
    if (images.some((image) => image === data || image?.data === data)) {
      return textureName(texture) ?? `${slot} of ${owner}`
    }
  }
  return undefined
}

function inMaterials(object: Foreign, data: unknown): string | undefined {
  for (const material of [object.material ?? []].flat()) {
    const owner = materialName(material) ?? nearestName(object) ?? material.type
    const name = inTextures(material, data, owner) ?? inTextures(material.uniforms, data, owner)
    if (name) return name
  }
  return undefined
}

function inAttributes(object: Foreign, data: unknown): string | undefined {
  const { geometry, instanceMatrix, instanceColor } = object
  if (!geometry) return undefined
  const all = { ...geometry.attributes, index: geometry.index, instanceMatrix, instanceColor }
  const [slot, attribute] =
    Object.entries<Foreign>(all).find(([, each]) => each?.array === data) ?? []
  if (!attribute) return undefined
  const owner = geometry.name || nearestName(object) || materialName(object.material)
  return attribute.name || `${slot} of ${owner ?? geometry.type}`
}
