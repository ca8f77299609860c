// The one copy of a context's state, which every observer reads. It also brings observers to the
// context, and to the extension objects that the page takes from it.

import { warn } from '../../../core/recorder/warnings.js'
import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'
import { CallObserver } from '../../hooks/calls.js'
import { findEarlierExtensions } from './earlier-extensions.js'
import { GlBindings } from './bindings.js'
import { GlConstants } from './constants.js'
import { GlErrors } from './errors.js'
import { GlPrograms } from './programs.js'
import { GlSurfaces } from './surfaces.js'
import type { Undo } from '../../hooks/wraps.js'

const RESTORED = 'webglcontextrestored'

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

/** `STATE_CALLS` keep it up to date. */
export class GlState {
  readonly bindings: GlBindings
  readonly surfaces: GlSurfaces
  readonly programs: GlPrograms
  readonly constants: GlConstants
  readonly errors: GlErrors
  readonly #isBehindProxy: boolean
  readonly #watchers = new Set<(extension: object) => void>()
  readonly #restoreListeners: (() => void)[] = []
  /** By class, since a debugging wrapper makes a new object for every request. */
  readonly #extensions = new Map<string, object>()
  #hasWarned = false
  #unitCount = 0

  constructor(
    readonly gl: GL,
    /** The page has made no call on it yet. */
    readonly isNew: boolean,
  ) {
    this.bindings = new GlBindings(gl)
    this.surfaces = new GlSurfaces(gl)
    this.programs = new GlPrograms(gl)
    this.constants = new GlConstants(gl)
    this.errors = new GlErrors(gl)
    this.#isBehindProxy = !isRealContext(gl)
    gl.canvas?.addEventListener?.(RESTORED, this.#afterRestore, true)
    if (isNew) return
    for (const extension of findEarlierExtensions(gl, realContextOf(gl)))
      this.addExtension(extension)
  }

  /** Shows `observer` the page's calls on the context and on its extensions, present and future. The undo ends the latter. */
  observe<State>(observer: CallObserver<State>, state: State): Undo {
    if (!observer.watch(this.gl, state, this.#isBehindProxy) && !this.#hasWarned) {
      this.#hasWarned = true
      warn("This context and its prototype are frozen, so its calls can't be seen.")
    }
    const watch = (extension: object) => observer.watch(extension, state)
    this.#watchers.add(watch)
    for (const extension of this.#extensions.values()) watch(extension)
    return () => void this.#watchers.delete(watch)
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

  /** Of texture units. Asking may wait for the GPU process. */
  unitCount(): number {
    return (this.#unitCount ||= ownCalls(this.gl).getParameter(
      this.gl.MAX_COMBINED_TEXTURE_IMAGE_UNITS,
    ))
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
