// Finds the page's engines with no debugger: those that announce themselves, those that are seen to
// store a new context, and those that a global leads to. It keeps none of them alive.

import type { Foreign } from '../scopes/engine-names.js'
import { watchAssignments } from '../hooks/assignments.js'
import { isObject } from './engine-hooks.js'

/** What engines first assign just after they are handed a context. */
const INFORMATIVE_KEYS = [
  ...['_gl', '_device'], // Babylon.js
  '_context', // CesiumJS
  'painter', // MapLibre GL and Mapbox GL
  'defaultLayerWorld', // PlayCanvas
  'glFormats', // Phaser
]
const MAX_NOTED = 200
/** A global with more properties than this is a library or a table, and no part of an engine. */
const MAX_PARTS = 100

export class EngineFinder {
  #noted: WeakRef<object>[] = []

  constructor() {
    const page: Foreign = globalThis
    // The hooks of these engines' own browser extensions, which must go on working.
    page.__THREE_DEVTOOLS__ ??= new EventTarget()
    page.__THREE_DEVTOOLS__.addEventListener?.('observe', ({ detail }: CustomEvent) => {
      if (detail && !detail.isScene) this.#note(detail)
    })
    const earlier = page.__PIXI_RENDERER_INIT__
    page.__PIXI_RENDERER_INIT__ = (renderer: object, ...rest: unknown[]) => {
      this.#note(renderer)
      return earlier?.(renderer, ...rest)
    }
  }

  /** Call as the page is handed a context or a device. */
  watchWhoStoresIt(): void {
    setTimeout(watchAssignments(INFORMATIVE_KEYS, (owner) => this.#note(owner)))
  }

  /** Objects that may be engines. */
  candidates(): Set<object> {
    const page: Foreign = globalThis
    const globals = valuesOf(page)
    return new Set(
      [
        ...this.#noted.map((reference) => reference.deref()),
        ...valuesOf(page.BABYLON?.EngineStore?.Instances),
        ...globals,
        ...globals.map(valuesOf).flatMap((parts) => (parts.length > MAX_PARTS ? [] : parts)),
      ].filter(isObject),
    )
  }

  #note(candidate: object): void {
    if (!isObject(candidate)) return
    if (this.#noted.push(new WeakRef(candidate)) > MAX_NOTED) this.#noted.shift()
  }
}

/** Of plain properties only: a getter on some unknown object of the page's could do anything. */
function valuesOf(owner: unknown): object[] {
  try {
    // Listing the keys of a mesh's data would take seconds.
    if (!isObject(owner) || ArrayBuffer.isView(owner)) return []
    if (Array.isArray(owner) && owner.length > MAX_PARTS) return []
    return Object.keys(owner)
      .map((key) => Object.getOwnPropertyDescriptor(owner, key)?.value)
      .filter(isObject)
  } catch {
    // A frame from another origin, or a proxy that has been revoked.
    return []
  }
}
