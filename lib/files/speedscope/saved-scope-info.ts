// Checks the scene of a saved recording, and joins those of several. Times don't depend on a scene,
// so a bad part of one is left out and the rest is read.

import {
  ENGINE_CALLS,
  MAX_ALL_SHADER_CHARACTERS,
  MAX_MATERIALS_LISTED,
  MAX_PLACES,
  MAX_SHADER_CHARACTERS,
  type CanvasSize,
  type Place,
  type ScopeInfo,
  type Shader,
  type Target,
} from '../../model/scope-info.js'
import { MAX_STACK_FRAMES } from '../../model/stack.js'
import { isObject, type JsonObject } from './loose-json.js'
import {
  isCodeLine,
  isPath,
  isStackFrame,
  isText,
  isWhole,
  isWord,
  listOf,
} from './saved-values.js'

export const INFO_LOSS_NOTE =
  "Some of the file's stacks, shaders or targets were damaged or over a limit, and are left out."

const MAX_FORMATS = 32

/** Keeps fields that it doesn't know. `onLoss` is called for each part that is left out. */
export function readScopeInfo(saved: unknown, onLoss: () => void): ScopeInfo | undefined {
  if (saved === undefined) return undefined
  if (!isObject(saved)) return void onLoss()
  return new ScopeInfoReader(onLoss).scene(saved)
}

/** A path that several scenes have keeps its first place. Equal shaders become one. */
export function joinScopeInfos(scenes: ScopeInfo[], onLoss: () => void): ScopeInfo | undefined {
  if (scenes.length === 0) return undefined
  const places = new Map<string, Place>()
  const shaders: Shader[] = []
  const indexByJson = new Map<string, number>()
  for (const scene of scenes) {
    const newIndices = new Map<number, number>()
    const newIndexOf = (index: number) => {
      if (!newIndices.has(index)) {
        const json = JSON.stringify(scene.shaders[index])
        if (!indexByJson.has(json)) indexByJson.set(json, shaders.push(scene.shaders[index]) - 1)
        newIndices.set(index, indexByJson.get(json)!)
      }
      return newIndices.get(index)!
    }
    for (const place of scene.places) {
      const key = JSON.stringify(place.path)
      if (!places.has(key)) places.set(key, { ...place, shaders: place.shaders?.map(newIndexOf) })
    }
  }
  const isOneCanvas = new Set(scenes.map(({ canvas }) => JSON.stringify(canvas))).size === 1
  const canvas = isOneCanvas ? scenes[0].canvas : null
  // Together they may be over the limits.
  return readScopeInfo({ ...scenes[0], canvas, places: [...places.values()], shaders }, onLoss)
}

class ScopeInfoReader {
  readonly #onLoss: () => void
  #roomCharacters = MAX_ALL_SHADER_CHARACTERS

  constructor(onLoss: () => void) {
    this.#onLoss = onLoss
  }

  scene(saved: JsonObject): ScopeInfo {
    const shaders = this.#part(saved.shaders, Array.isArray) ?? []
    const places = this.#part(saved.places, Array.isArray) ?? []
    const missing = this.#part(saved.missingCalls, Array.isArray)
    return {
      ...saved,
      canvas: this.#part(saved.canvas, isCanvas) ?? null,
      places: this.#first(MAX_PLACES, places).flatMap((each) => this.#place(each, shaders.length)),
      shaders: shaders.map((each) => this.#shader(each)),
      missingCalls: missing && ENGINE_CALLS.filter((call) => missing.includes(call)),
    }
  }

  #place(saved: unknown, shaderCount: number): Place[] {
    if (!isObject(saved) || !isPath(saved.path)) {
      this.#onLoss()
      return []
    }
    const isShaderIndex = (index: unknown): index is number => isWhole(index) && index < shaderCount
    // With a frame missing, a stack would name the wrong line, so it is whole or absent.
    const stack = this.#part(saved.stack, listOf(isStackFrame))
    const materials = this.#part(saved.materials, listOf(isText))
    const place = {
      ...saved,
      path: saved.path,
      stack: this.#first(MAX_STACK_FRAMES, stack ?? []),
      shaders: this.#part(saved.shaders, listOf(isShaderIndex)),
      target: this.#part(saved.target, isTarget),
      materials: materials && this.#first(MAX_MATERIALS_LISTED, materials),
    }
    return [place]
  }

  /** A damaged one stays, empty, so that the indices of the others hold. */
  #shader(saved: unknown): Shader {
    if (!isObject(saved) || !listOf(isStage)(saved.stages)) {
      this.#onLoss()
      return { stages: [], isCut: true }
    }
    let isCut = saved.isCut === true
    const stages = saved.stages.map((stage) => {
      const source = stage.source.slice(0, Math.min(MAX_SHADER_CHARACTERS, this.#roomCharacters))
      this.#roomCharacters -= source.length
      if (source.length < stage.source.length) {
        isCut = true
        this.#onLoss()
      }
      return { ...stage, source }
    })
    const writtenAt = this.#part(saved.writtenAt, isCodeLine)
    return { ...saved, stages, isCut: isCut || undefined, writtenAt }
  }

  /** An optional field, if it is sound. */
  #part<Part>(saved: unknown, isPart: (value: unknown) => value is Part): Part | undefined {
    if (isPart(saved)) return saved
    if (saved !== undefined && saved !== null) this.#onLoss()
    return undefined
  }

  #first<Item>(count: number, items: Item[]): Item[] {
    if (items.length > count) this.#onLoss()
    return items.slice(0, count)
  }
}

function isStage(value: unknown): value is Shader['stages'][number] {
  return isObject(value) && isWord(value.stage) && isText(value.source)
}

function hasSize(value: unknown): value is JsonObject {
  return isObject(value) && isWhole(value.width) && isWhole(value.height)
}

function isCanvas(value: unknown): value is CanvasSize {
  return hasSize(value) && (value.pixelRatio === null || Number.isFinite(value.pixelRatio))
}

function isTarget(value: unknown): value is Target {
  return (
    hasSize(value) &&
    listOf(isWord)(value.formats) &&
    value.formats.length <= MAX_FORMATS &&
    (value.samples === null || isWhole(value.samples))
  )
}
