// WebGL refuses to draw to several views at once while a timer query runs. So ours stops for as long
// as such a framebuffer is bound, as in an XR session.

import type { Recorder } from '../../core/recorder/recorder.js'
import { contextState, type ContextState } from '../../core/timers/gl-context.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import { QueryTimer } from '../../core/timers/query-timer.js'
import { rowsFor, type CallTable } from '../hooks/calls.js'
import type { GlState } from './state/gl-state.js'

const NUM_VIEWS = 0x9630

export function multiviewCalls(): CallTable<MultiviewGuard> {
  return {
    ...rowsFor<MultiviewGuard>(['bindFramebuffer', 'deleteFramebuffer'], {
      after: (guard) => guard.update(),
    }),
    ...rowsFor<MultiviewGuard>(
      ['framebufferTextureMultiviewOVR', 'framebufferTextureMultisampleMultiviewOVR'],
      { after: (guard, args) => guard.attach(args[0], args.at(-1)) },
    ),
  }
}

export class MultiviewGuard {
  readonly #state: GlState
  readonly #context: ContextState
  readonly #recorder: Recorder
  readonly #views = new WeakMap<WebGLFramebuffer, number>()
  /** Some may have been set up before we came. */
  readonly #mustAsk: boolean

  constructor(state: GlState, recorder: Recorder) {
    this.#state = state
    this.#context = contextState(state.gl)
    this.#recorder = recorder
    this.#mustAsk = !state.isNew && state.hasExtension(/multiview/i)
    this.update()
  }

  attach(target: number, views: number): void {
    const framebuffer = this.#state.bindings.framebufferAt(target)
    if (framebuffer) this.#views.set(framebuffer, views)
    this.update()
  }

  update(): void {
    const { framebuffer } = this.#state.bindings
    const isMultiview = framebuffer !== null && this.#viewsOf(framebuffer) > 1
    if (isMultiview === this.#context.isMultiview) return
    this.#context.isMultiview = isMultiview
    const { writer, session } = this.#recorder
    if (session?.timer instanceof QueryTimer) writer?.split()
  }

  detach(): void {
    this.#context.isMultiview = false
  }

  #viewsOf(framebuffer: WebGLFramebuffer): number {
    if (this.#mustAsk && !this.#views.has(framebuffer))
      this.#views.set(framebuffer, this.#askViews())
    return this.#views.get(framebuffer) ?? 1
  }

  #askViews(): number {
    const gl = ownCalls(this.#state.gl as WebGL2RenderingContext)
    const ask = (point: number, name: number) =>
      gl.getFramebufferAttachmentParameter(gl.DRAW_FRAMEBUFFER, point, name)
    const point = [gl.COLOR_ATTACHMENT0, gl.DEPTH_ATTACHMENT].find(
      (each) => ask(each, gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) === gl.TEXTURE,
    )
    return point ? ask(point, NUM_VIEWS) : 1
  }
}
