// Finds what a three.js texture or buffer is for, by looking for it or its data in what was last rendered.

import type { EngineNames, Foreign } from '../engine-names.js'
import { fileName } from '../stalls/upload-sizes.js'
import { materialName, nearestName } from './given-names.js'

const MAX_RECENT = 64

/** By array, image or resource of WebGL's. */
type Found = WeakMap<object, string>

export function nameThreeResources(
  renderer: Foreign,
  names: EngineNames,
  root: () => Foreign,
): void {
  const [scenes, targets] = [new Recent(), new Recent()]
  let preloaded: Foreign
  const leave = () => (preloaded = undefined)
  names.during(renderer, 'initTexture', (_, [texture]) => (preloaded = texture), leave)
  names.during(renderer, 'render', (_, [scene]) => scenes.add(scene))
  names.during(renderer, 'setRenderTarget', (_, [target]) => targets.add(target))
  const found: Found = new WeakMap()
  const reference = new WeakRef(renderer)
  // One walk names them all, and thousands may be made in a frame.
  const walkedAt = { buffers: '', textures: '', targets: '' }

  names.nameResources((resource, data) => {
    if (preloaded && data) return textureName(preloaded)
    const key = (data as object | undefined) ?? resource
    const isBuffer = /Buffer\]/.test(Object.prototype.toString.call(resource))
    const what = !data ? 'targets' : isBuffer ? 'buffers' : 'textures'
    scenes.add(root())
    if (what === 'textures' && names.object) addMaterials(found, names.object)
    const moment = `${names.frame} ${(data ? scenes : targets).additions}`
    if (found.has(key) || walkedAt[what] === moment) return found.get(key)
    walkedAt[what] = moment
    if (what === 'targets') {
      for (const target of targets.list()) addTarget(found, target, reference.deref()?.properties)
    } else
      for (const scene of scenes.list()) (isBuffer ? addBuffers : addSceneTextures)(found, scene)
    return found.get(key)
  })
}

/** The latest to be seen for the first time. It keeps none alive. */
class Recent {
  additions = 0
  readonly #seen = new WeakSet<object>()
  readonly #references: WeakRef<Foreign>[] = []

  add(object: Foreign): void {
    if (!object || this.#seen.has(object)) return
    this.#seen.add(object)
    this.additions++
    if (this.#references.push(new WeakRef(object)) <= MAX_RECENT) return
    this.#seen.delete(this.#references.shift()!.deref())
  }

  list(): Foreign[] {
    return this.#references.flatMap((reference) => reference.deref() ?? [])
  }
}

/** Its depth and samples go by its name too. An unnamed light's map is called `.shadowMap`. */
function addTarget(found: Found, target: Foreign, properties: Foreign): void {
  const given: string = target.texture?.name || target.depthTexture?.name
  if (!given) return
  const name = given.replace(/^\.shadowMap$/, 'shadow map')
  for (const part of [target, target.texture, target.depthTexture]) {
    const held = part && properties?.has?.(part) ? Object.values(properties.get(part)).flat() : []
    for (const each of held) if (each && typeof each === 'object') found.set(each, name)
  }
}

function textureName({ name, image }: Foreign): string | undefined {
  return name || fileName(image?.currentSrc)
}

function addSceneTextures(found: Found, scene: Foreign): void {
  const seen = new Set<object>()
  addTextures(found, scene, 'the scene')
  scene.traverse((object: Foreign) => {
    if (!seen.has(object.material)) addMaterials(found, object)
    seen.add(object.material)
  })
}

function addMaterials(found: Found, object: Foreign): void {
  for (const material of [object.material ?? []].flat()) {
    const owner = materialName(material) ?? nearestName(object) ?? material.type
    addTextures(found, material, owner)
    addTextures(found, material.uniforms, owner)
  }
}

/** `holder` is a scene, a material, or a material's uniforms. */
function addTextures(found: Found, holder: Foreign, owner: string): void {
  for (const [slot, held] of Object.entries<Foreign>(holder ?? {})) {
    const texture = held?.isTexture ? held : held?.value
    if (!texture?.isTexture) continue
    const name = textureName(texture) ?? `${slot} of ${owner}`
    const images = [texture.image, texture.mipmaps].flat()
    for (const data of images.flatMap((image) => [image, image?.data])) {
      if (data && typeof data === 'object' && !found.has(data)) found.set(data, name)
    }
  }
}

function addBuffers(found: Found, scene: Foreign): void {
  function add(object: Foreign, slot: string, attribute: Foreign): void {
    if (!attribute?.array || found.has(attribute.array)) return
    const { geometry, material } = object
    const owner = geometry.name || nearestName(object) || materialName(material)
    found.set(attribute.array, attribute.name || `${slot} of ${owner ?? geometry.type}`)
  }
  scene.traverse((object: Foreign) => {
    const { attributes, index } = object.geometry ?? {}
    if (!attributes) return
    for (const slot in attributes) add(object, slot, attributes[slot])
    add(object, 'index', index)
    add(object, 'instanceMatrix', object.instanceMatrix)
    add(object, 'instanceColor', object.instanceColor)
  })
}
