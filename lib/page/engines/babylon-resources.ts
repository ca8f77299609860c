// Finds which of Babylon.js's textures or vertex buffers a resource of the GPU's is.

import { fileOf } from '../../model/addresses.js'
import type { EngineNames, Foreign, ResourceNamer } from '../scopes/engine-names.js'
import { nearestName } from './given-names.js'

type Found = WeakMap<object, string>

/** One walk names all that the scenes have, of which thousands may be made in a frame. */
export function babylonResources(engine: WeakRef<Foreign>, names: EngineNames): ResourceNamer {
  const found: Found = new WeakMap()
  let walkedInFrame = -1
  return (resource) => {
    if (!found.has(resource) && walkedInFrame !== names.frame) {
      walkedInFrame = names.frame
      for (const { textures, meshes } of engine.deref()?.scenes ?? []) {
        for (const texture of textures) addTexture(found, texture)
        for (const mesh of meshes) if (mesh.geometry) addBuffers(found, mesh)
      }
    }
    return { name: found.get(resource) }
  }
}

function addTexture(found: Found, { name, url, _texture }: Foreign): void {
  const resource = _texture?._hardwareTexture?.underlyingResource
  if (!resource || found.has(resource)) return
  // A loaded texture is named by its whole address.
  const given = name && name !== url ? name : fileOf(url)
  if (given) found.set(resource, given)
}

function addBuffers(found: Found, mesh: Foreign): void {
  const add = (kind: string, buffer: Foreign) => {
    const resource = buffer?.underlyingResource
    if (!resource || found.has(resource)) return
    found.set(resource, `${kind} of ${nearestName(mesh) ?? mesh.getClassName()}`)
  }
  const buffers = mesh.geometry.getVertexBuffers()
  for (const kind in buffers) add(kind, buffers[kind].getBuffer())
  add('indices', mesh.geometry.getIndexBuffer())
}
