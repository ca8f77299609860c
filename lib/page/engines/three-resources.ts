// Finds what a three.js texture or buffer is for, by looking for it or its data in what was last rendered.

import { fileOf } from '../../model/addresses.js'
import { originsOf } from '../origins/origins.js'
import type { EngineNames, Foreign, NamedResource } from '../scopes/engine-names.js'
import { materialName, nearestName } from './given-names.js'

const MAX_RECENT = 64

/** By array, texture of three.js's, or resource of the GPU's. Not by image, which textures may share. */
type Found = WeakMap<object, NamedResource>
/** Where a renderer keeps the GPU's resources for each texture and target. */
type Store = Foreign

export function nameThreeResources(
  renderer: Foreign,
  names: EngineNames,
  root: () => Foreign,
): void {
  const [scenes, targets] = [new Recent(), new Recent()]
  let uploading: Foreign
  const enter = (_: Foreign, [texture]: Foreign[]) => (uploading = texture)
  const leave = () => (uploading = undefined)
  names.during(renderer, 'initTexture', enter, leave)
  names.during(renderer.backend, 'updateTexture', enter, leave)
  names.during(renderer, 'render', (_, [scene]) => scenes.add(scene))
  names.during(renderer, 'setRenderTarget', (_, [target]) => targets.add(target))
  const reference = new WeakRef(renderer)
  // One walk names them all, and thousands may be made in a frame.
  const [buffers, textures, ofTargets] = [newSearch(), newSearch(), newSearch()]

  names.nameResources((resource, data) => {
    const given = uploading && data && textureName(uploading)
    if (given) return { name: given, origins: originsOf([uploading]) }
    const { properties, backend } = reference.deref() ?? {}
    const store: Store = properties ?? backend
    const isBuffer = /Buffer\]/.test(Object.prototype.toString.call(resource))
    const search = !data ? ofTargets : isBuffer ? buffers : textures
    const key = !data ? resource : isBuffer ? data : (uploading ?? resource)
    const { found } = search
    scenes.add(root())
    if (search === textures && names.object) addMaterials(found, names.object, store)
    const moment = `${names.frame} ${(data ? scenes : targets).additions}`
    if (found.has(key) || search.walkedAt === moment) return found.get(key)
    search.walkedAt = moment
    if (!data) for (const target of targets.list()) addTarget(found, target, properties)
    else
      for (const scene of scenes.list())
        (isBuffer ? addBuffers : addSceneTextures)(found, scene, store)
    return found.get(key)
  })
}

function newSearch(): { found: Found; walkedAt: string } {
  return { found: new WeakMap(), walkedAt: '' }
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
function addTarget(found: Found, target: Foreign, store: Store): void {
  const given: string = target.texture?.name || target.depthTexture?.name
  const name = given?.replace(/^\.shadowMap$/, 'shadow map')
  const named = { name, origins: originsOf([target.texture, target]) }
  for (const part of [target, target.texture, target.depthTexture]) {
    for (const resource of resourcesOf(part, store)) found.set(resource, named)
  }
}

/** Among other objects. Empty until the renderer has made them. */
function resourcesOf(owner: Foreign, store: Store): object[] {
  // Early versions have no `has`, and make an empty entry that does no harm.
  if (!owner || store?.has?.(owner) === false) return []
  const held = Object.values<Foreign>(store?.get(owner) ?? {}).flat()
  return held.filter((each) => each && typeof each === 'object')
}

function textureName({ name, image }: Foreign): string | undefined {
  return name || fileOf(image?.currentSrc)
}

function addSceneTextures(found: Found, scene: Foreign, store: Store): void {
  const seen = new Set<object>()
  addTextures(found, scene, 'the scene', store)
  scene.traverse((object: Foreign) => {
    if (!seen.has(object.material)) addMaterials(found, object, store)
    seen.add(object.material)
  })
}

function addMaterials(found: Found, object: Foreign, store: Store): void {
  for (const material of [object.material ?? []].flat()) {
    const owner = materialName(material) ?? nearestName(object) ?? material.type
    addTextures(found, material, owner, store)
    addTextures(found, material.uniforms, owner, store)
  }
}

/** `holder` is a scene, a material, or a material's uniforms. */
function addTextures(found: Found, holder: Foreign, owner: string, store: Store): void {
  for (const [slot, held] of Object.entries<Foreign>(holder ?? {})) {
    const texture = held?.isTexture ? held : held?.value
    if (!texture?.isTexture) continue
    const name = textureName(texture) ?? `${slot} of ${owner}`
    const named = found.get(texture) ?? { name, origins: originsOf([texture]) }
    for (const key of [texture, ...resourcesOf(texture, store)]) {
      if (!found.has(key)) found.set(key, named)
    }
  }
}

function addBuffers(found: Found, scene: Foreign): void {
  function add(object: Foreign, slot: string, attribute: Foreign): void {
    if (!attribute?.array || found.has(attribute.array)) return
    const { geometry, material } = object
    const owner = geometry.name || nearestName(object) || materialName(material)
    const name = attribute.name || `${slot} of ${owner ?? geometry.type}`
    found.set(attribute.array, { name, origins: originsOf([geometry, object]) })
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
