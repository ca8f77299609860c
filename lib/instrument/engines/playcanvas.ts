import type { Adapter } from '../engine-names.js'

const given = (name: string | undefined) => (name === 'Untitled' ? undefined : name)

export const playcanvas: Adapter = (app, names) => {
  const isHooked = names.before(
    app.renderer,
    'setMeshInstanceMatrices',
    (_, [{ material, node }]) => names.set(given(material.name), node),
  )
  const device = app.graphicsDevice
  if (isHooked)
    names.pass = () =>
      device?.renderTarget === device?.backBuffer ? undefined : given(device.renderTarget?.name)
  return isHooked
}
