// Names three.js's draws. They come sorted by material, so most can take the name of the one before.

import type { DrawName, EngineNames, Foreign } from '../scopes/engine-names.js'
import { materialName, nearestName, nodeName } from './given-names.js'

export class ThreeDraws {
  /** Names that say more than the one that a library gave its material. */
  readonly materialNames = new WeakMap<object, string>()

  readonly #names: EngineNames
  /** The latest draw that was named afresh. */
  #draw: DrawName | undefined
  #material: Foreign
  #object: Foreign

  constructor(names: EngineNames) {
    this.#names = names
  }

  /** Does for WebGLRenderer what `EngineNames.during` would, with no list of arguments. */
  hook(renderer: Foreign): boolean {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    const draws = this
    const names = this.#names
    return names.wraps.add(renderer, 'renderBufferDirect', (wrap) => {
      return function (this: unknown, _camera, scene, _geometry, material, object) {
        const { draw: outerDraw, object: outerObject } = names
        try {
          if (!wrap.isUndone) draws.describe(material, object, scene)
        } catch {
          // The engine's private API has changed. That must not break its frame.
          names.set()
        }
        try {
          // eslint-disable-next-line prefer-rest-params
          return Reflect.apply(wrap.inner, this, arguments)
        } finally {
          names.draw = outerDraw
          names.object = outerObject
        }
      }
    })
  }

  describe(material: Foreign, object: Foreign, scene?: Foreign): void {
    const draw = this.#draw
    if (material === this.#material && (!draw!.unnamed || goesBySameName(object, this.#object))) {
      return this.#names.repeat(draw, object)
    }
    // It stands in for the materials of all meshes, which would have a row each.
    if (scene?.overrideMaterial === material && !materialName(material))
      this.#names.set(`${material.type} (override)`, material, object)
    else this.#nameAfresh(material, object)
    this.#draw = this.#names.draw
    this.#material = material
    this.#object = object
  }

  /** Call as a render ends: the app may then rename the material, or let go of it. */
  forgetLast(): void {
    this.#draw = this.#material = this.#object = undefined
  }

  #nameAfresh(material: Foreign, object: Foreign): void {
    const name = this.materialNames.get(material) ?? materialName(material)
    // The node renderer draws every shadow with one material of this name.
    const isShadow = material.isShadowPassMaterial || material.isShadowNodeMaterial
    const isStandIn = isShadow || material.isMeshDepthMaterial || material.isMeshDistanceMaterial
    const thing = isStandIn && material !== object.material ? undefined : material
    if (name && !isShadow) return this.#names.set(name, thing, object)
    const unnamed = {
      kind: name ?? material.type,
      // A depth material stands in for the mesh's own, which may have a name.
      nearestName: nodeName(object) ?? materialName(object.material) ?? nearestName(object.parent),
      shape: shapeOf(object),
      material,
      ownSourceOf,
    }
    this.#names.setUnnamed(unnamed, thing, object)
  }
}

/** Whether they agree in all that an unnamed material takes its name from. */
function goesBySameName(a: Foreign, b: Foreign): boolean {
  return (
    a.name === b.name &&
    a.parent === b.parent &&
    a.material === b.material &&
    a.el === b.el &&
    a.constructor === b.constructor &&
    a.geometry?.type === b.geometry?.type
  )
}

/** Such as `BoxGeometry`, `Points` or `InstancedMesh of BoxGeometry`. */
function shapeOf(object: Foreign): string | undefined {
  const geometry = object.geometry?.type
  const shape = geometry === 'BufferGeometry' ? undefined : geometry
  const kind = object.isInstancedMesh
    ? 'InstancedMesh'
    : object.isBatchedMesh
      ? 'BatchedMesh'
      : object.type
  if (kind === 'Mesh') return shape
  return shape ? `${kind} of ${shape}` : kind
}

function ownSourceOf({ isShaderMaterial, fragmentShader, vertexShader }: Foreign) {
  return isShaderMaterial ? `${fragmentShader}\n${vertexShader}` : undefined
}
