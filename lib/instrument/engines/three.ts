import type { Adapter, Foreign } from '../engine-names.js'

/** WebGLRenderer, and WebGPURenderer on its WebGL2 back end. */
export const three: Adapter = (renderer, names) => {
  const describe = (material: Foreign, object: Foreign) =>
    names.set(material.name || material.type, object)
  const isHooked =
    names.during(renderer, 'renderBufferDirect', (_, args) => describe(args[3], args[4])) ||
    names.during(renderer.backend, 'draw', (_, [{ material, object }]) =>
      describe(material, object),
    )
  if (!isHooked) return false
  names.pass = () => {
    const target = renderer.getRenderTarget?.()
    return target?.texture?.name || target?.depthTexture?.name
  }
  return true
}
