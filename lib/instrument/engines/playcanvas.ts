import type { Adapter, Engine } from '../engine-names.js'

const given = (name: string | undefined) => (name === 'Untitled' ? undefined : name)

const adapter: Adapter = (app, names) => {
  const isHooked = names.before(
    app.renderer,
    'setMeshInstanceMatrices',
    (_, [{ material, node }]) => names.set(given(material.name), node),
  )
  const device = app.graphicsDevice
  if (isHooked)
    names.formerPass = () =>
      device?.renderTarget === device?.backBuffer ? undefined : given(device.renderTarget?.name)
  if (isHooked) names.namePasses(names.formerPass)
  return isHooked
}

export const playcanvas: Engine = {
  name: 'PlayCanvas',
  adapter,
  contextPaths: ['graphicsDevice.gl'],
}
