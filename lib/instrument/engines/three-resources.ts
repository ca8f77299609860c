// Finds what a three.js texture or buffer is for, by looking for its data in the scene that is being rendered.

import type { EngineNames, Foreign } from '../engine-names.js'
import { fileName } from '../stalls/upload-sizes.js'
import { materialName, nearestName } from './given-names.js'

/** A texture that the drawn object doesn't have takes a walk through every material. */
const SEARCHES_IN_FRAME = 8

export function nameThreeResources(
  renderer: Foreign,
  names: EngineNames,
  root: () => Foreign,
): void {
  let preloaded: Foreign
  let target: Foreign
  const leave = () => (preloaded = target = undefined)
  names.during(renderer, 'initTexture', (_, [texture]) => (preloaded = texture), leave)
  for (const method of ['setRenderTarget', 'initRenderTarget']) {
    names.during(renderer, method, (_, [given]) => (target = given), leave)
  }
  const attributes = new AttributeNames()
  let searches = { frame: -1, count: 0 }
  names.nameResources((resource, data) => {
    if (!data) return targetName(target)
    if (preloaded) return textureName(preloaded)
    if (/Buffer/.test(Object.prototype.toString.call(resource))) {
      return attributes.nameOf(data, root(), names.frame)
    }
    let name =
      (names.object && inMaterials(names.object, data)) ?? inTextures(root(), data, 'the scene')
    if (searches.frame !== names.frame) searches = { frame: names.frame, count: 0 }
    if (name || searches.count++ >= SEARCHES_IN_FRAME) return name
    root()?.traverse((object: Foreign) => {
      name ??= inMaterials(object, data)
    })
    return name
  })
}

/** An unnamed light's map is called `.shadowMap`. */
function targetName(target: Foreign): string | undefined {
  return target?.texture?.name.replace(/^\.shadowMap$/, 'shadow map') || undefined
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

/** One walk names all of a scene's arrays, of which thousands may be uploaded in a frame. */
class AttributeNames {
  readonly #byArray = new WeakMap<object, string>()
  readonly #walkedInFrame = new WeakMap<object, number>()

  nameOf(array: object, root: Foreign, frame: number): string | undefined {
    if (root && !this.#byArray.has(array) && this.#walkedInFrame.get(root) !== frame) {
      this.#walkedInFrame.set(root, frame)
      root.traverse((object: Foreign) => object.geometry && this.#addAll(object))
    }
    return this.#byArray.get(array)
  }

  #addAll(object: Foreign): void {
    const { attributes, index } = object.geometry
    for (const slot in attributes) this.#add(object, slot, attributes[slot])
    this.#add(object, 'index', index)
    this.#add(object, 'instanceMatrix', object.instanceMatrix)
    this.#add(object, 'instanceColor', object.instanceColor)
  }

  #add(object: Foreign, slot: string, attribute: Foreign): void {
    if (!attribute?.array || this.#byArray.has(attribute.array)) return
    const { geometry, material } = object
    const owner = geometry.name || nearestName(object) || materialName(material)
    this.#byArray.set(attribute.array, attribute.name || `${slot} of ${owner ?? geometry.type}`)
  }
}
