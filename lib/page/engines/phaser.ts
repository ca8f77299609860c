// Phaser 4. Game objects hand their quads to "render nodes", most of which batch them. A filtered
// object is drawn through a camera of its own, which then runs the filters.

import type { Adapter, Engine, EngineNames, Foreign } from '../scopes/engine-names.js'
import { BatchOwners, describeBatch, OTHER_BATCHES, triangleArea } from './support/batches.js'
import { FirstSight, Passes, watch } from './support/hooks.js'
import { nameOf, rendererOf } from './support/phaser-objects.js'
import { Numbering, SwitchBudget, withDetail, wordsOf } from './support/words.js'

const adapter: Adapter = (game, names) => {
  const renderer = rendererOf(game)
  if (typeof renderer?.renderNodes?.setCurrentBatchNode !== 'function') return false
  const owners = new BatchOwners()
  const passes = new Passes(names)
  const budget = new SwitchBudget()
  const seen = new FirstSight()
  watch(names, renderer, 'preRender', { enter: () => budget.startFrame() })
  watch(names, renderer, 'render', {
    enter(_, [, children]) {
      const owner = seen.newClassOf(children[0], 'renderWebGLStep')
      if (owner) hookGameObjects(owner, names, new WeakMap([[renderer, owners]]))
    },
  })

  // A batch may be drawn after the next pass has begun, but belongs to the one that it began in.
  let passOfBatch: string | undefined
  let isInBatch = false
  function nameBatch(node: Foreign): void {
    isInBatch = true
    if (node.instanceCount === 0) return
    const { name, thing } = describeBatch(
      node.instanceCount,
      (index) => owners.ownerAt(index),
      nameOf,
      (index) => areaOf(node, index),
    )
    names.set(budget.allows(name) ? name : OTHER_BATCHES, thing)
  }
  function afterBatch(): void {
    isInBatch = false
    owners.afterBatch()
  }
  watch(names, renderer.renderNodes, 'setCurrentBatchNode', {
    leave(_, [node]) {
      passOfBatch = passes.current()
      if (!seen.isNew(node)) return
      names.during(node, 'run', nameBatch, afterBatch)
      passes.during(node, 'run', () => passOfBatch)
    },
  })

  function describeLoneDraw(): void {
    const object = owners.current()
    if (isInBatch || passes.current() === 'filters' || !object) return
    if (object.type === 'Shader' && nameOf(object) === 'Shader')
      return describeShader(object, names)
    const name = nameOf(object)
    names.set(budget.allows(name) ? name : 'other objects', object)
  }
  names.during(renderer, 'drawElements', describeLoneDraw)
  names.during(renderer, 'drawInstancedArrays', describeLoneDraw)
  hookFilters(renderer, names, passes, owners)
  return true
}

/** A hook on a class, which reaches what it keeps only through the renderer that is drawing. */
function hookGameObjects(
  owner: object,
  names: EngineNames,
  by: WeakMap<object, BatchOwners>,
): void {
  const countOf = (renderer: Foreign) => renderer.renderNodes.currentBatchNode?.instanceCount ?? 0
  watch(names, owner, 'renderWebGLStep', {
    enter: (_, args) => by.get(args[0])?.enter(args[1], countOf(args[0])),
    leave: (_, args) => by.get(args[0])?.leave(countOf(args[0])),
  })
}

/** Instances that aren't quads all count the same. */
function areaOf(node: Foreign, index: number): number {
  const { floatsPerInstance, verticesPerInstance, vertexBufferLayout } = node
  if (verticesPerInstance !== 4) return 1
  const [start, stride] = [index * floatsPerInstance, floatsPerInstance / 4]
  return (
    2 * triangleArea(vertexBufferLayout.buffer.viewF32, start, start + stride, start + 2 * stride)
  )
}

const programOf = (shader: Foreign) => shader.renderNode.programManager.currentConfig.base
const ownSourceOf = (program: Foreign) => program.fragmentShader

function describeShader(shader: Foreign, names: EngineNames): void {
  const program = programOf(shader)
  if (program.name !== 'ShaderQuad') names.set(withDetail('Shader', program.name), shader)
  else names.setUnnamed({ kind: 'Shader', material: program, ownSourceOf }, shader)
}

function hookFilters(
  renderer: Foreign,
  names: EngineNames,
  passes: Passes,
  owners: BatchOwners,
): void {
  const { renderNodes, cameraRenderNode } = renderer
  const numbering = new Numbering(names)
  const seen = new FirstSight()
  const filtersOf = (camera: Foreign): Foreign[] =>
    [...camera.filters.internal.list, ...camera.filters.external.list].filter((one) => one.active)
  /** The cameras that are running, with their filters. */
  const cameras: { camera: Foreign; filters: Foreign[] }[] = []
  passes.during(cameraRenderNode, 'run', () =>
    cameras.at(-1)!.filters.length > 0 ? 'filter input' : passes.current(),
  )
  watch(names, cameraRenderNode, 'run', {
    enter: (_, [, , camera]) => cameras.push({ camera, filters: filtersOf(camera) }),
    leave: () => cameras.pop(),
  })

  function describeFilter(node: Foreign, [filter]: Foreign[]): void {
    const { camera, filters } = cameras.at(-1)!
    // A filter may run others as its steps.
    if (!filters.includes(filter)) return
    const subject = nameOf(camera.isObjectInversion ? owners.current() : camera)
    const kind = wordsOf(node.name.replace(/^Filter|Filters?$/g, ''))
    names.set(numbering.nameOf(filter, `${kind} filter on ${subject}`), filter)
  }
  // A camera asks for each filter's node just before it runs it, once its children are drawn.
  watch(names, renderNodes, 'getNode', {
    leave(_, [name], node) {
      if (!cameras.at(-1)?.filters.some((filter) => filter.renderNode === name)) return
      passes.rename('filters')
      if (seen.isNew(node)) names.during(node, 'run', describeFilter)
    },
  })
}

export const phaser: Engine = {
  name: 'Phaser',
  adapter,
  contextPaths: ['gl', 'renderer.gl'],
  isInstance: (game) => Boolean(rendererOf(game)),
  globalMark: 'Phaser',
}
