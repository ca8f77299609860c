// The fields by which each engine's objects are seen as they are made. Each is assigned in a base
// constructor, in all versions. A setter shows to `in`, so each has a name that no app would choose.

import type { Wraps } from '../hooks/wraps.js'
import type { Foreign } from '../scopes/engine-names.js'
import { followComponents, followPasses } from './calls.js'
import { followGraphics, followInvalidation } from './habits.js'
import {
  followBabylonLoader,
  followPhaserLoader,
  followPixiAssets,
  followPlayCanvasAssets,
  followThreeLoader,
} from './loaders.js'
import { followReactRoot } from './react.js'

/** `isNewKind` says that it is the first of its class. Its constructor is still running. */
export type OnBirth = (thing: Foreign, isNewKind: boolean, wraps: Wraps) => void

export const BIRTHMARKS: Record<string, Record<string, OnBirth | null>> = {
  'three.js': {
    matrixWorldNeedsUpdate: null, // Object3D
    stencilFuncMask: followInvalidation, // Material
    unpackAlignment: null, // Texture, and so each target
    morphTargetsRelative: null, // BufferGeometry
    setURLModifier: null, // LoadingManager, which comes ahead of any loader
    needsSwap: followPasses, // Pass, also postprocessing's
    resourcePath: followThreeLoader,
  },
  React: { pingedLanes: followReactRoot },
  'Babylon.js': {
    reservedDataStore: null, // Node, Material and BaseTexture
    alwaysForcePOT: null, // PostProcess
    preWarmStepOffset: null, // ParticleSystem
    _packedAndReady: null, // SpriteManager
    renderOnlyInRenderTargetTextures: null, // Layer
    onMeshLoadedObservable: followBabylonLoader,
  },
  PixiJS: { _backgroundLoader: followPixiAssets },
  'PixiJS 8': {
    groupColorAlpha: followGraphics, // Container
    _uniformBindMap: null, // Shader and Filter
    uploadMethodId: null, // TextureSource
  },
  'PixiJS 7': {
    _lastSortedIndex: followGraphics, // DisplayObject
    disposeRunner: null, // Shader and Filter
  },
  Phaser: {
    ignoreDestroy: followGraphics, // GameObject
    multiKeyIndex: followPhaserLoader,
    paddingOverride: null, // A filter's Controller
  },
  PlayCanvas: {
    defaultLayerUi: (...birth) => (followComponents(...birth), followPlayCanvasAssets(...birth)),
  },
  'MapLibre GL and Mapbox GL': {
    _featureFilter: null, // StyleLayer
    _renderTaskQueue: null, // Map
  },
  'deck.gl': {
    LOG_THROTTLE_TIMEOUT: null, // Its log, which comes ahead of any layer
    internalState: null, // Layer
  },
  CesiumJS: {
    _polylineVolumeSubscription: null, // Entity
    _instanceIds: null, // Primitive
    _texturesLoaded: null, // Model
    _forcePowerOfTwo: null, // PostProcessStage
    _cacheBytes: null, // Cesium3DTileset
    _billboardsToUpdate: null, // BillboardCollection
    _pointPrimitivesToUpdate: null, // PointPrimitiveCollection
    _polylinesToUpdate: null, // PolylineCollection
  },
}

/** An app might choose these. They are watched only once their engine has shown itself, and while the page loads. */
export const PLAIN_FIELDS = new Set([
  'needsSwap',
  'resourcePath',
  'uploadMethodId',
  'paddingOverride',
  'internalState',
])

/** Those that are costly to make in every frame. deck.gl's layers are meant to be. */
export const NOUNS: Record<string, string | undefined> = {
  matrixWorldNeedsUpdate: 'object',
  stencilFuncMask: 'material',
  unpackAlignment: 'texture',
  morphTargetsRelative: 'geometry',
  reservedDataStore: 'object',
  groupColorAlpha: 'object',
  uploadMethodId: 'texture',
  _lastSortedIndex: 'object',
  ignoreDestroy: 'object',
}
