// What a recording knows of its scopes beside their times: where each is drawn, with what, and to what.

import type { WrittenLines } from './shader-split.js'
import type { CodeLine, Stack } from './stack.js'

/** Beyond these, scopes are still timed, and a note says what is missing. */
export const MAX_PLACES = 4000
export const MAX_SHADER_CHARACTERS = 200_000
export const MAX_ALL_SHADER_CHARACTERS = 4_000_000
export const MAX_MATERIALS_LISTED = 50

export interface CanvasSize {
  /** Of the drawing buffer, in pixels. */
  width: number
  height: number
  /** Those pixels for each CSS pixel. Null if the canvas is not on the page. */
  pixelRatio: number | null
}

export interface Target {
  width: number
  height: number
  /** Of its attachments, colours first, such as `RGBA16F`. Empty if they were made before we attached. */
  formats: string[]
  /** Null if unknown. */
  samples: number | null
}

export interface Shader {
  /** `vertex` and `fragment` on WebGL; on WebGPU, a module with the stages that it serves. */
  stages: { stage: string; source: string; written?: WrittenLines[] }[]
  /** Some of the text was left out, at a limit. */
  isCut?: true
  /** Where the user's code has that text. */
  writtenAt?: CodeLine
}

/** One scope, as it was first drawn. */
export interface Place {
  path: string[]
  stack: Stack
  /** Where the app made its mesh, material, pass, filter or layer, or asked a loader for it. */
  madeAt?: Stack
  /** That loader's file, and the node in it. */
  loadedFrom?: string
  /** Indices into the scene's `shaders`. */
  shaders?: number[]
  target?: Target
  /** WebGPU: what the pass drew, by the engine's names or its pipelines' labels. */
  materials?: string[]
  /** Where the app made each of those. */
  materialsAt?: (CodeLine | null)[]
}

/** What advice names, and some versions of an engine lack. */
export const ENGINE_CALLS = [
  'compileAsync',
  'readRenderTargetPixelsAsync',
  'addUpdateRange',
  'BatchedMesh',
  'EffectComposer',
  'texture.read',
  'pickAsync',
  'transmissionResolutionScale',
  'cacheAsTexture',
  'setPixelRatio',
] as const
export type EngineCall = (typeof ENGINE_CALLS)[number]

export interface ScopeInfo {
  canvas: CanvasSize | null
  /** Where the app asked for the context, or made the renderer that did. */
  contextAt?: Stack
  places: Place[]
  shaders: Shader[]
  /** Those that its engines lack. */
  missingCalls?: EngineCall[]
}

/** @internal Places by path, a level at a time. */
export interface PlaceTree {
  place?: Place
  children: Map<string, PlaceTree>
}

/** @internal */
export function placeTree(scene: ScopeInfo | undefined): PlaceTree {
  const top: PlaceTree = { children: new Map() }
  for (const place of scene?.places ?? []) {
    let node = top
    for (const name of place.path) {
      if (!node.children.has(name)) node.children.set(name, { children: new Map() })
      node = node.children.get(name)!
    }
    node.place = place
  }
  return top
}

/** @internal */
export function placeAt(top: PlaceTree, path: string[]): Place | undefined {
  return path.reduce<PlaceTree | undefined>((node, name) => node?.children.get(name), top)?.place
}

/** @internal Where a change to it would begin. */
export function editableStackOf(place: Place | undefined): Stack {
  return place?.madeAt ?? place?.stack ?? []
}
