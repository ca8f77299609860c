// Brings observers to WebGL contexts, and to the extension objects that the page takes from them.

import { warn } from '../../../core/recorder/warnings.js'
import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'
import { CallObserver, type CallTable } from '../../hooks/calls.js'
import { findEarlierExtensions } from './earlier-extensions.js'
import { bindingCalls, GlBindings } from './bindings.js'
import { GlConstants } from './constants.js'
import { ERROR_CALLS, GlErrors } from './errors.js'
import { GlPrograms, programCalls } from './programs.js'
import { GlSurfaces, surfaceCalls } from './surfaces.js'

const RESTORED = 'webglcontextrestored'

const EXTENSION_CALLS: CallTable<WatchedContext> = {
  getExtension: { after: (context, _, extension) => extension && context.addExtension(extension) },
}

/** The prototypes of this page's or worker's contexts. */
export function contextClasses(): object[] {
  return [globalThis.WebGLRenderingContext, globalThis.WebGL2RenderingContext]
    .filter(Boolean)
    .map(({ prototype }) => prototype)
}

/** Whether its prototype's methods take it as their `this`, as a proxy's or a copy's don't. */
export function isRealContext(gl: object): boolean {
  try {
    Object.getPrototypeOf(gl).isContextLost.call(gl)
    return true
  } catch {
    return false
  }
}

/** Itself, or the one behind a proxy or a copy, unless the canvas gives out the same disguise. */
function realContextOf(gl: GL): GL | undefined {
  if (isRealContext(gl)) return gl
  const canvas = gl.canvas && ownCalls(gl.canvas as OffscreenCanvas, true)
  const found = canvas?.getContext?.('readBuffer' in gl ? 'webgl2' : 'webgl') as GL | null
  return found && isRealContext(found) ? found : undefined
}

/** One set of wrappers, for any number of contexts. It keeps none of them alive. */
export class GlCalls {
  readonly #bindings = new CallObserver(bindingCalls())
  readonly #surfaces = new CallObserver(surfaceCalls())
  readonly #programs = new CallObserver(programCalls())
  readonly #extensions = new CallObserver(EXTENSION_CALLS)
  readonly #errors = new CallObserver(ERROR_CALLS)
  readonly #always = [
    this.#bindings,
    this.#surfaces,
    this.#programs,
    this.#extensions,
    this.#errors,
  ]

  /** Wraps the browser's classes now, for these observers too, before the page can save a method. */
  prepare(observers: Pick<CallObserver<unknown>, 'prepare'>[]): void {
    for (const prototype of contextClasses()) {
      for (const observer of [...this.#always, ...observers]) {
        observer.prepare(prototype)
      }
    }
  }

  /** `isNew` says that the page has made no call on it yet. */
  watch(gl: GL, isNew: boolean): WatchedContext {
    const context = new WatchedContext(gl, isNew)
    if (!isNew) {
      const extensions = findEarlierExtensions(gl, realContextOf(gl))
      for (const extension of extensions) context.addExtension(extension)
    }
    context.observe(this.#bindings, context.bindings)
    context.observe(this.#surfaces, context.surfaces)
    context.observe(this.#programs, context.programs)
    context.observe(this.#extensions, context)
    context.observe(this.#errors, context.errors)
    return context
  }

  undo(): void {
    for (const observer of this.#always) observer.undo()
  }
}

/** One context, as observers see it. */
export class WatchedContext {
  readonly bindings: GlBindings
  readonly surfaces: GlSurfaces
  readonly programs: GlPrograms
  readonly constants: GlConstants
  readonly errors: GlErrors
  readonly #isBehindProxy: boolean
  readonly #watchers: ((extension: object) => void)[] = []
  readonly #restoreListeners: (() => void)[] = []
  /** By class, since a debugging wrapper makes a new object for every request. */
  readonly #extensions = new Map<string, object>()
  #hasWarned = false

  constructor(
    readonly gl: GL,
    readonly isNew: boolean,
  ) {
    this.bindings = new GlBindings(gl)
    this.surfaces = new GlSurfaces(gl, this.bindings)
    this.programs = new GlPrograms(gl)
    this.constants = new GlConstants(gl)
    this.errors = new GlErrors(gl)
    this.#isBehindProxy = !isRealContext(gl)
    gl.canvas?.addEventListener?.(RESTORED, this.#afterRestore, true)
  }

  /** Shows `observer` the page's calls on the context and on its extensions, present and future. */
  observe<State>(observer: CallObserver<State>, state: State): void {
    if (!observer.watch(this.gl, state, this.#isBehindProxy) && !this.#hasWarned) {
      this.#hasWarned = true
      warn("This context and its prototype are frozen, so its calls can't be seen.")
    }
    const watch = (extension: object) => observer.watch(extension, state)
    this.#watchers.push(watch)
    for (const extension of this.#extensions.values()) watch(extension)
  }

  /** Calls `listener` when a lost context has been restored, before the page hears of it. */
  onRestored(listener: () => void): void {
    this.#restoreListeners.push(listener)
  }

  addExtension(extension: object): void {
    const className = Object.prototype.toString.call(extension)
    if (this.#extensions.get(className) === extension) return
    this.#extensions.set(className, extension)
    for (const watch of this.#watchers) watch(extension)
  }

  /** Whether the page has been seen to get one whose class has such a name. */
  hasExtension(name: RegExp): boolean {
    return [...this.#extensions.keys()].some((className) => name.test(className))
  }

  detach(): void {
    this.errors.giveBack()
    this.gl.canvas?.removeEventListener?.(RESTORED, this.#afterRestore, true)
  }

  #afterRestore = (): void => {
    this.errors.afterLoss()
    this.bindings.useProgram(null)
    this.bindings.drawTo(null)
    for (const listener of this.#restoreListeners) listener()
  }
}
