import type { Adapter, Engine, Foreign } from '../engine-names.js'

/** WebGLRenderer, and WebGPURenderer on its WebGL2 back end. */
const adapter: Adapter = (renderer, names) => {
  const describe = (material: Foreign, object: Foreign) =>
    names.set(material.name || material.type, object, material.name || material.type)
  const isHooked =
    names.during(renderer, 'renderBufferDirect', (_, args) => describe(args[3], args[4])) ||
    names.during(renderer.backend, 'draw', (_, [{ material, object }]) =>
      describe(material, object),
    )
  if (!isHooked) return false
  names.formerPass = () => {
    const target = renderer.getRenderTarget?.()
    return target?.texture?.name || target?.depthTexture?.name
  }
  names.namePasses(names.formerPass)
  return true
}

export const three: Engine = {
  name: 'three.js',
  adapter,
  contextPaths: ['getContext()', 'backend.gl'],
}
