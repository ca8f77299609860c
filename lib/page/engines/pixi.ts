// PixiJS 8. It builds a list of instructions when the scene's structure changes, and then hands each
// to the `execute` of a "pipe".

import { fileOfLabel } from '../../model/addresses.js'
import { FILTERS } from '../../model/made-up-names.js'
import { originsOf } from '../origins/origins.js'
import type {
  Adapter,
  Engine,
  EngineNames,
  Foreign,
  ResourceNamer,
} from '../scopes/engine-names.js'
import { GpuEngineNames } from '../webgpu/engine-names.js'
import { type BatchName, describeBatch, indexedArea, OTHER_BATCHES } from './support/batches.js'
import { FirstSight, type Passes, watch } from './support/hooks.js'
import { hookFilters } from './support/pixi-filters.js'
import { labelOf, nameOf, setShadedMesh } from './support/pixi-objects.js'
import { SwitchBudget } from './support/words.js'

const PIPES = ['mesh', 'graphics', 'smoothGraphics', 'tilingSprite', 'particle', 'customRender']

type PixiBatch = BatchName & { isLabelled: boolean }

/** Takes an Application, or its renderer. */
function rendererOf(app: Foreign): Foreign {
  const renderer = app.renderPipes ? app : app.renderer
  return renderer?.renderPipes ? renderer : undefined
}

const adapter: Adapter = (app, names) => {
  const renderer = rendererOf(app)
  if (typeof renderer?.renderPipes.batch?.execute !== 'function') return false
  const budget = new SwitchBudget()
  const namesOfOldBatches = followOldBatches(renderer, names)
  // It came along with this part of the system.
  names.noteCalls({ cacheAsTexture: renderer.renderGroup?._updateCachedRenderGroups })
  watch(names, renderer.renderGroup, 'render', { enter: () => budget.startFrame() })

  names.during(renderer.renderPipes.batch, 'execute', (_, [batch]) => {
    const { name, thing, isLabelled } = batch.elements
      ? nameOfElements(batch.elements, batch.batcher)
      : namesOfOldBatches(batch)
    if (isLabelled) names.set(name, thing)
    else names.setUnnamed({ kind: budget.allows(name) ? name : OTHER_BATCHES }, thing)
  })
  for (const pipe of PIPES) {
    names.during(renderer.renderPipes[pipe], 'execute', (_, [instruction]) => {
      // In early versions, a mesh's instruction is an object of its own.
      const container = instruction.mesh ?? instruction
      const label = labelOf(container)
      if (label) return names.set(label, container)
      if (pipe === 'mesh' && container._shader)
        return setShadedMesh(names, container, container._shader)
      const name = nameOf(container)
      names.setUnnamed({ kind: budget.allows(name) ? name : 'other objects' }, container)
    })
  }
  const filterPasses = hookFilters(renderer.filter, names, ([{ container, filterEffect }]) => ({
    container,
    filters: filterEffect.filters,
  }))
  if (names instanceof GpuEngineNames) hookWebGPU(renderer, names, filterPasses)
  else names.nameResources(textureNamer(new WeakRef(renderer)))
  return true
}

/** A pass can't be split there, so each filter's goes by the name that its row has on WebGL. */
function hookWebGPU(renderer: Foreign, names: GpuEngineNames, filterPasses: Passes): void {
  watch(names, renderer.encoder, 'setPipeline', { enter: () => names.noteDraw() })
  const reference = new WeakRef(renderer)
  const isFiltering = () => filterPasses.current() === FILTERS
  names.namePasses(() => {
    const { renderTarget: system, view } = reference.deref()
    const target = system.renderTarget
    // A filter's last step shares its pass with what is drawn after it.
    if (target === view.renderTarget) return 'canvas'
    if (isFiltering()) return names.draw?.material
    return filterPasses.current() ?? target?.label ?? 'render texture'
  })
  names.tracePasses(() => ({ things: isFiltering() ? [names.draw?.thing] : [] }))
}

function textureNamer(renderer: WeakRef<Foreign>): ResourceNamer {
  return (resource, data) => {
    const { texture: system, uid } = renderer.deref()
    const sources: Foreign[] = data ? system.managedTextures : []
    // Not by its image, which sources may share. Early versions keep these in the system.
    const isIt = (source: Foreign) =>
      (source?._gpuData?.[uid] ?? system._glTextures?.[source?.uid])?.texture === resource
    const source = sources.find(isIt)
    // A loaded texture is labelled with its whole address.
    return { name: fileOfLabel(source?.label), origins: originsOf([source]) }
  }
}

const containerOf = (element: Foreign) => element.renderable ?? element.mesh

/** A batch with a label at each end is named for those. Any other, for what it mostly holds. */
function nameOfElements(elements: Foreign[], batcher: Foreign): PixiBatch {
  const first = labelOf(containerOf(elements[0]))
  const last = labelOf(containerOf(elements.at(-1)))
  const floats = batcher.attributeBuffer.float32View
  const floatsPerVertex = batcher.vertexSize ?? batcher._vertexSize
  if (first && last)
    return { name: span(first, last), thing: containerOf(elements[0]), isLabelled: true }
  const described = describeBatch(
    elements.length,
    (index) => containerOf(elements[index]),
    nameOf,
    (index) => {
      const { _indexStart, indexStart = _indexStart, indexSize } = elements[index]
      return indexedArea(floats, floatsPerVertex, batcher.indexBuffer, indexStart, indexSize)
    },
  )
  return { ...described, isLabelled: false }
}

const span = (first: string, last: string) => (first === last ? first : `${first} … ${last}`)

/** Batches are pooled, so each has its `thing` by a WeakRef. */
type OldBatches = WeakMap<object, PixiBatch>

/** In early versions a batch doesn't keep its elements, so it is named as it is built. */
function followOldBatches(renderer: Foreign, names: EngineNames): (batch: object) => PixiBatch {
  const nameByBatch: OldBatches = new WeakMap()
  const batcherClasses = new FirstSight()
  watch(names, renderer.renderPipes.batch, 'buildStart', {
    leave(pipe) {
      const owner = batcherClasses.newClassOf(pipe._activeBatch, 'break')
      if (owner) hookBatchers(owner, names, nameByBatch)
    },
  })
  const seenRoots = new WeakSet<object>()
  watch(names, renderer.renderGroup, 'render', {
    enter(_, [{ container }]) {
      if (!seenRoots.has(container) && container.renderGroup) rebuildOld(container.renderGroup)
      seenRoots.add(container)
    },
  })
  return (batch) => {
    const { thing, ...rest } = nameByBatch.get(batch)!
    return { ...rest, thing: thing?.deref() }
  }
}

/** Has batches from before the hook built once more, as adding any child would. They come out the same. */
function rebuildOld(group: Foreign): void {
  const { instructions, instructionSize } = group.instructionSet
  const isOld = (one: Foreign) => one.renderPipeId === 'batch' && !one.elements
  if (instructions.slice(0, instructionSize).some(isOld)) group.structureDidChange = true
  group.renderGroupChildren.forEach(rebuildOld)
}

/** A hook on a class, so it keeps nothing of a renderer's but text. */
function hookBatchers(owner: object, names: EngineNames, named: OldBatches): void {
  const batchOf = (element: Foreign) => element._batch ?? element.batch
  let keepsElements = false
  let waiting: Foreign[] = []
  watch(names, owner, 'break', {
    enter({ _elements, elementStart, elementSize }) {
      if (!keepsElements) waiting = _elements.slice(elementStart, elementSize)
    },
    leave(batcher) {
      const elements = waiting
      waiting = []
      for (let start = 0, end = 1; start < elements.length; end++) {
        const batch = batchOf(elements[start])
        if (batch.elements) keepsElements = true
        if (keepsElements) return
        if (end < elements.length && batchOf(elements[end]) === batch) continue
        const { thing, ...rest } = nameOfElements(elements.slice(start, end), batcher)
        named.set(batch, { ...rest, thing: thing && new WeakRef(thing) })
        start = end
      }
    },
  })
}

export const pixi: Engine = {
  name: 'PixiJS',
  adapter,
  contextPaths: ['gl', 'gpu.device'],
  isInstance: (app) => Boolean(rendererOf(app)),
  globalMark: 'PIXI',
}
