// Keeps each pass's place in the scene. Unlike a draw's, it grows: later frames may draw more in it.

import { findCallers } from '../hooks/callers.js'
import type { LoggedPlace, ScopeLogEntry } from '../../model/scope-log.js'
import {
  MAX_MATERIALS_LISTED,
  MAX_PLACES,
  type CanvasSize,
  type Target,
} from '../../model/scope-info.js'
import type { LoggedCall, Origin } from '../../model/origin.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { Places, STACK_DEPTH } from '../scopes/places.js'
import type { PipelineFacts } from './resources.js'
import type { WgslModule } from './wgsl.js'

const MAX_SHADERS_LISTED = 50
const MAX_SHADERS = 2000
const TOO_MANY_PASSES = 'Only the first 4,000 passes have a stack.'
const TOO_MUCH_IN_PASS = 'Only the first 50 materials and shaders of a pass are listed.'
const TOO_MANY_SHADERS = 'Only the first 2,000 shaders are kept.'

export interface EndedPass {
  /** Of its first work, if that was noted. */
  call: LoggedCall | undefined
  pipelines: Iterable<PipelineFacts>
  /** By material. Empty if no engine named any, and then its pipelines' labels stand in. */
  engineDraws: Map<string, number>
  materialOrigins: Map<string, Origin[] | undefined>
  labels: Iterable<string>
  target(): Target | undefined
  canvas: CanvasSize | undefined
}

interface KnownPass {
  place: LoggedPlace
  shaders: Set<number>
  materials: Set<string>
  isByEngine: boolean
}

export class PassPlaces {
  readonly #recorder: Recorder
  readonly #log: ScopeLogEntry[]
  readonly #places: Places
  readonly #passes = new Map<string, KnownPass>()
  readonly #starts = new Set<string>()
  readonly #shaderIndices = new Map<string, number>()
  readonly #canvases = new WeakSet<CanvasSize>()

  constructor(recorder: Recorder, log: ScopeLogEntry[]) {
    this.#recorder = recorder
    this.#log = log
    this.#places = new Places(recorder, log)
  }

  /** Gives the scopes along `path` the running call's stack, if they have none. */
  noteScopes(path: string[]): void {
    this.#places.note(path, true, () => ({}))
  }

  /** True once for each path. */
  isNewStart(path: string[]): boolean {
    const key = keyOf(path)
    if (this.#starts.has(key) || this.#starts.size >= MAX_PLACES) return false
    this.#starts.add(key)
    return true
  }

  note(path: string[], pass: EndedPass): void {
    if (pass.canvas && !this.#canvases.has(pass.canvas)) {
      this.#canvases.add(pass.canvas)
      this.#places.noteCanvas(pass.canvas)
    }
    const key = keyOf(path)
    let hasChanged = !this.#passes.has(key)
    const known = this.#passes.get(key) ?? this.#add(key, path, pass)
    if (!known) return
    const { engineDraws } = pass
    if (engineDraws.size > 0 && !known.isByEngine) {
      // The engine has been found since, and the labels may have named the wrong materials.
      known.materials.clear()
      known.isByEngine = true
    }
    for (const material of known.isByEngine ? engineDraws.keys() : pass.labels) {
      hasChanged = this.#list(known.materials, material, MAX_MATERIALS_LISTED) || hasChanged
    }
    for (const { stages } of pass.pipelines) {
      for (const { module } of stages) {
        const index = this.#indexOf(module, known)
        hasChanged = this.#list(known.shaders, index, MAX_SHADERS_LISTED) || hasChanged
      }
    }
    if (!hasChanged) return
    const place = { ...known.place }
    if (known.shaders.size > 0) place.shaders = [...known.shaders]
    // Their times can't be distinguished, so the most drawn is the best guess to put first.
    const draws = (material: string) => engineDraws.get(material) ?? 0
    const materials = [...known.materials].sort((a, b) => draws(b) - draws(a))
    if (materials.length > 0) place.materials = materials
    const materialOrigins = materials.map((material) => pass.materialOrigins.get(material) ?? [])
    if (materialOrigins.flat().length > 0) place.materialOrigins = materialOrigins
    this.#log.push({ place })
  }

  #add(key: string, path: string[], pass: EndedPass): KnownPass | undefined {
    if (this.#passes.size >= MAX_PLACES) return this.#noteLimit(TOO_MANY_PASSES)
    const place: LoggedPlace = { path, ...(pass.call ?? { callers: findCallers(STACK_DEPTH) }) }
    const target = pass.target()
    if (target) place.target = target

    const known: KnownPass = { place, shaders: new Set(), materials: new Set(), isByEngine: false }
    this.#passes.set(key, known)
    return known
  }

  /** Returns whether the list has grown. */
  #list<Item>(list: Set<Item>, item: Item | undefined, limit: number): boolean {
    if (item === undefined || list.has(item)) return false
    if (list.size >= limit) return this.#noteLimit(TOO_MUCH_IN_PASS) ?? false
    list.add(item)
    return true
  }

  #indexOf(module: WgslModule, { shaders }: KnownPass): number | undefined {
    let index = this.#shaderIndices.get(module.key())
    if (index !== undefined) return index
    if (shaders.size >= MAX_SHADERS_LISTED) return this.#noteLimit(TOO_MUCH_IN_PASS)
    if (this.#shaderIndices.size >= MAX_SHADERS) return this.#noteLimit(TOO_MANY_SHADERS)
    index = this.#places.addShader([{ stage: module.stages(), source: module.source }])
    this.#shaderIndices.set(module.key(), index)
    return index
  }

  #noteLimit(message: string): undefined {
    this.#recorder.session!.omissions.noteLimit(message)
  }
}

function keyOf(path: string[]): string {
  return path.join('\0')
}
