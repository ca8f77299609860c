// Checks the scene of a saved recording, and joins those of several. Times don't depend on a scene,
// so a bad part of one is left out and the rest is read.

import { z } from 'zod/v4'
import {
  ENGINE_CALLS,
  MAX_ALL_SHADER_CHARACTERS,
  MAX_MATERIALS_LISTED,
  MAX_PLACES,
  MAX_SHADER_CHARACTERS,
  type Place,
  type ScopeInfo,
  type Shader,
} from '../../model/scope-info.js'
import { MAX_STACK_FRAMES } from '../../model/stack.js'
import { isObject, type JsonObject } from './loose-json.js'
import * as schema from './key-schema.js'
import { fits } from './key-schema.js'

export const INFO_LOSS_NOTE =
  "Some of the file's stacks, shaders or targets were damaged or over a limit, and are left out."

const LIST = z.custom<unknown[]>(Array.isArray)
const FRAMES = z.array(schema.stackFrame)
const LINES = z.array(schema.codeLine.nullable())
const NAMES = z.array(schema.text)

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
    const shaders = this.#part(saved.shaders, LIST) ?? []
    const places = this.#part(saved.places, LIST) ?? []
    const indices = z.array(schema.whole.lt(shaders.length))
    const missing = this.#part(saved.missingCalls, LIST)
    return {
      ...saved,
      canvas: this.#part(saved.canvas, schema.canvas) ?? null,
      contextAt: this.#part(saved.contextAt, FRAMES)?.slice(0, MAX_STACK_FRAMES),
      places: this.#first(MAX_PLACES, places).flatMap((each) => this.#place(each, indices)),
      shaders: shaders.map((each) => this.#shader(each)),
      missingCalls: missing && ENGINE_CALLS.filter((call) => missing.includes(call)),
    }
  }

  #place(saved: unknown, indices: z.ZodType<number[]>): Place[] {
    if (!isObject(saved) || !fits(schema.path, saved.path)) {
      this.#onLoss()
      return []
    }
    // With a frame missing, a stack would name the wrong line, so it is whole or absent.
    const stack = this.#part(saved.stack, FRAMES)
    const madeAt = this.#part(saved.madeAt, FRAMES)
    const materials = this.#part(saved.materials, NAMES)
    const place = {
      ...saved,
      path: saved.path,
      stack: this.#first(MAX_STACK_FRAMES, stack ?? []),
      madeAt: madeAt && this.#first(MAX_STACK_FRAMES, madeAt),
      loadedFrom: this.#part(saved.loadedFrom, schema.text),
      shaders: this.#part(saved.shaders, indices),
      target: this.#part(saved.target, schema.target),
      materials: materials && this.#first(MAX_MATERIALS_LISTED, materials),
      materialsAt: this.#part(saved.materialsAt, LINES)?.slice(0, MAX_MATERIALS_LISTED),
    }
    return [place]
  }

  /** A damaged one stays, empty, so that the indices of the others hold. */
  #shader(saved: unknown): Shader {
    if (!fits(schema.shader, saved)) {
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
    const writtenAt = this.#part(saved.writtenAt, schema.codeLine)
    return { ...saved, stages, isCut: isCut || undefined, writtenAt }
  }

  /** An optional field, if it is sound. */
  #part<Part>(saved: unknown, shape: z.ZodType<Part>): Part | undefined {
    if (fits(shape, saved)) return saved
    if (saved !== undefined && saved !== null) this.#onLoss()
    return undefined
  }

  #first<Item>(count: number, items: Item[]): Item[] {
    if (items.length > count) this.#onLoss()
    return items.slice(0, count)
  }
}
