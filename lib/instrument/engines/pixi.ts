import type { Adapter, Engine, Foreign } from '../engine-names.js'

/** The nearest label that the user gave. Sprites and the like carry their class's name by default. */
function labelOf(container: Foreign): string | undefined {
  const label = container?.label
  return label && !/^(Sprite|Graphics|Mesh|Text)$/.test(label)
    ? label
    : container && labelOf(container.parent)
}

const adapter: Adapter = (app, names) => {
  const { renderPipes, filter } = app.renderPipes ? app : (app.renderer ?? {})
  const isHooked = names.during(renderPipes?.batch, 'execute', (_, [{ elements }]) => {
    // One draw may hold many containers, whose times can't be told apart.
    const [first, last] = [0, -1].map((index) => labelOf(elements.at(index).renderable) ?? 'batch')
    names.set(first === last ? first : `${first} … ${last}`)
  })
  if (!isHooked) return false
  for (const pipe of ['mesh', 'graphics', 'tilingSprite', 'particle', 'customRender']) {
    names.during(renderPipes[pipe], 'execute', (_, [container]) => names.set(labelOf(container)))
  }
  // Filters draw to pooled targets, whose identity and size change from frame to frame.
  const filtered: Foreign[] = []
  let isFiltering = false
  names.during(filter, 'push', (_, [{ container }]) => filtered.push(container))
  const beginFiltering = () => {
    isFiltering = true
    names.set(labelOf(filtered.pop()))
  }
  names.during(filter, 'pop', beginFiltering, () => (isFiltering = false))
  names.formerPass = () =>
    isFiltering ? 'filters' : filtered.length > 0 ? 'filter input' : undefined
  names.namePasses(names.formerPass)
  return true
}

export const pixi: Engine = { name: 'PixiJS', adapter, contextPaths: ['gl'] }
