// What to call the "owner" of a CesiumJS draw command. Its class's name is lost to a minifier, so
// each kind is known by a field.

import { fileOf } from '../../../model/addresses.js'
import type { Foreign, Unnamed } from '../../scopes/engine-names.js'
import { givenName, withDetail, wordsOf } from './words.js'

/** One draw may hold any number of entities. A primitive is read once, a collection at each draw. */
const MAX_INSTANCES_READ = 10_000
const MAX_ITEMS_READ = 256
const MAX_IDS_LISTED = 3
const GRAPHICS =
  /* @__PURE__ */ 'box corridor cylinder ellipse ellipsoid plane polygon polyline polylineVolume rectangle wall model billboard point label path'.split(
    ' ',
  )
/** The field of each collection that lists its items. */
const COLLECTIONS = /* @__PURE__ */ Object.entries({
  _billboards: 'BillboardCollection',
  _pointPrimitives: 'PointPrimitiveCollection',
  _polylines: 'PolylineCollection',
  _clouds: 'CloudCollection',
})

export interface Content {
  /** Such as `Model`, for when there are too many to name each. */
  kind: string
  name: string
  /** Set if the user wrote a shader for it, and gave it no name. */
  unnamed?: Unnamed
  /** What it holds may change. */
  isCollection?: boolean
}

/** The parts of the scene that are Cesium's own. */
export function scenePartOf(owner: Foreign, scene: Foreign): string | undefined {
  if (owner._tilingScheme) return 'globe'
  if (owner === scene.skyAtmosphere) return 'atmosphere'
  if (owner === scene.skyBox || owner === scene.skyBox?._panorama) return 'sky box'
  if (owner === scene.sun) return 'sun'
  if (owner === scene.moon) return 'moon'
  if (owner === scene._depthPlane) return 'depth plane'
  if (owner === scene._view.oit) return 'OIT composite'
  if (owner === scene._view.globeDepth || '_copyDepthCommand' in owner) return 'copy'
  if (owner === scene.postProcessStages) return 'copy'
  return undefined
}

/** What the user added to the scene. Undefined for anything else, which keeps its shader's name. */
export function contentOf(owner: Foreign): Content | undefined {
  if ('_textureScale' in owner) return stageOf(owner)
  const tileset = tilesetOf(owner)
  if (tileset) {
    // Most are called tileset.json, so the folder says more.
    const name = nameOfId(tileset.id) ?? withDetail('Cesium3DTileset', fileOf(tileset._url, 2))
    return { kind: 'Cesium3DTileset', name }
  }
  if ('_loader' in owner) {
    const name = nameOfId(owner._id) ?? withDetail('Model', fileOf(owner._resource?.url))
    return { kind: 'Model', name }
  }
  for (const [field, kind] of COLLECTIONS) {
    if (owner[field]) return collectionOf(owner[field], kind)
  }
  if ('_traversal' in owner) return { kind: 'VoxelPrimitive', name: 'VoxelPrimitive' }
  return 'appearance' in owner || 'material' in owner ? primitiveOf(owner) : undefined
}

/** CesiumJS makes the primitives of entities by itself. */
export function madeFor(owner: Foreign): object {
  const [item] = COLLECTIONS.flatMap(([field]) => owner[field]?.[0] ?? [])
  const id = (owner._primitive ?? owner)._instanceIds?.[0] ?? (item ?? owner)._id
  return id?.entityCollection ? id : (tilesetOf(owner) ?? owner)
}

function tilesetOf(owner: Foreign): Foreign {
  return owner._tileset ?? (owner._content ?? owner._batchTable?._content)?.tileset
}

function stageOf(stage: Foreign): Content {
  const kind = 'PostProcessStage'
  const builtIn = /^czm_(.+?)(_[xy]_direction|_[0-9a-f-]{36})?$/.exec(stage._name)?.[1]
  const name = builtIn ? builtIn.replaceAll('_', ' ') : givenName(stage._name)
  if (name) return { kind, name }
  return { kind, name: kind, unnamed: { kind, material: stage, ownSourceOf: sourceOfStage } }
}

const sourceOfStage = (stage: Foreign) =>
  stage._fragmentShader.replace(/uniform[^;]*\b(color|depth)Texture\s*;/g, '')

function collectionOf(items: Foreign[], itemsKind: string): Content {
  const present = items.slice(0, MAX_ITEMS_READ).filter(Boolean)
  // A label is drawn as a billboard for each letter.
  const kind = present[0]?._pickPrimitive?._labelCollection ? 'LabelCollection' : itemsKind
  const ids = present.map((item) => item._id)
  const listed = listOf(ids, items.length > MAX_ITEMS_READ)
  return { kind, name: withDetail(kind, listed), isCollection: true }
}

function primitiveOf(primitive: Foreign): Content {
  // One that lies on the ground wraps another, or two.
  let inner = primitive
  while (inner._primitive) inner = inner._primitive
  const ids: Foreign[] = inner._instanceIds ?? [primitive.id]
  const kind = inner === primitive ? 'Primitive' : 'GroundPrimitive'
  const listed = listOf(ids.slice(0, MAX_INSTANCES_READ), ids.length > MAX_INSTANCES_READ)
  if (listed) return { kind, name: listed }
  const material = primitive.appearance?.material ?? primitive.material
  const graphics = ids[0]?.entityCollection && GRAPHICS.find((field) => ids[0][field])
  const what = graphics ? `${wordsOf(graphics)} entity` : kind
  const shape = givenName(material?.type)
  // A fabric with no type is the user's own.
  const ownSourceOf = material && !shape ? sourceOfMaterial : undefined
  const unnamed = { kind: what, shape, material: material ?? primitive, ownSourceOf }
  return { kind, name: withDetail(what, shape), unnamed }
}

/** Cesium numbers the uniforms in `shaderSource`, so they are taken from the fabric. */
const sourceOfMaterial = (material: Foreign) =>
  Object.keys(material.uniforms)
    .map((name) => `uniform float ${name};`)
    .join('\n')

/** An `id` is an entity, or anything that the user likes. */
function nameOfId(id: Foreign): string | undefined {
  return givenName(id) ?? givenName(id?.name) ?? givenName(id?.id)
}

function listOf(ids: Foreign[], hasMore: boolean): string | undefined {
  const distinct = new Set(ids.map(nameOfId))
  const hasUnnamed = distinct.delete(undefined)
  if (distinct.size === 0) return undefined
  const listed = [...distinct].slice(0, MAX_IDS_LISTED).join(', ')
  return hasMore || hasUnnamed || distinct.size > MAX_IDS_LISTED ? `${listed} and others` : listed
}
