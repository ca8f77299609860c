// Finds which of Babylon.js's textures or vertex buffers an upload has filled.

import type { Foreign, ResourceNamer } from '../engine-names.js'
import { fileName } from '../stalls/upload-sizes.js'
import { nearestName } from './given-names.js'

export function babylonResources(engine: WeakRef<Foreign>): ResourceNamer {
  return (resource) => {
    for (const { textures, meshes } of engine.deref()?.scenes ?? []) {
      const name = inTextures(textures, resource) ?? inMeshes(meshes, resource)
      if (name) return name
    }
    return undefined
  }
}

function inTextures(textures: Foreign[], resource: object): string | undefined {
  const { name, url } =
    textures.find((each) => each._texture?._hardwareTexture?.underlyingResource === resource) ?? {}
  // A loaded texture is named by its whole address.
  return name && name !== url ? name : fileName(url ?? undefined)
}

function inMeshes(meshes: Foreign[], resource: object): string | undefined {
  for (const mesh of meshes) {
    const buffers = Object.entries<Foreign>(mesh.geometry?.getVertexBuffers() ?? {})
    const held = buffers.map(([kind, buffer]) => [kind, buffer.getBuffer()])
    held.push(['indices', mesh.geometry?.getIndexBuffer()])
    const [kind] = held.find(([, buffer]) => buffer?.underlyingResource === resource) ?? []
    if (kind) return `${kind} of ${nearestName(mesh) ?? mesh.getClassName()}`
  }
  return undefined
}
