// Describes what a framebuffer draws into.

import type { GlState } from '../state/gl-state.js'
import type { GlConstants } from '../state/constants.js'
import { DEPTH_ATTACHMENT, DEPTH_STENCIL_ATTACHMENT, type GlSurfaces } from '../state/surfaces.js'
import type { Target } from '../../../model/scope-info.js'
import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'
import { formatName } from './gl-formats.js'
import type { Destination } from './target-rows.js'

export class Destinations {
  readonly #gl: GL
  readonly #surfaces: GlSurfaces
  readonly #constants: GlConstants

  constructor({ gl, surfaces, constants }: GlState) {
    this.#gl = ownCalls(gl)
    this.#constants = constants
    this.#surfaces = surfaces
  }

  /** Where its size is unknown, the viewport's is taken, which is sure to be its own only at a draw. */
  describe(framebuffer: WebGLFramebuffer): Destination & { target: Target } {
    const rank = (point: number) => (point === DEPTH_STENCIL_ATTACHMENT ? DEPTH_ATTACHMENT : point)
    const attached = [...(this.#surfaces.attachmentsOf(framebuffer) ?? [])]
      .map(([point, surface]) => ({ point: rank(point), surface }))
      .sort((a, b) => a.point - b.point)
    const isUnknown = attached.length === 0
    const surfaces = isUnknown
      ? [this.#surfaces.surfaceOf(framebuffer)]
      : attached.map(({ surface }) => surface)
    const { storage } = surfaces[0]
    const formats = surfaces.flatMap((each) =>
      each.storage ? formatName(this.#constants, each.storage) : [],
    )
    const [, , width = 0, height = 0] = storage
      ? [0, 0, storage.width, storage.height]
      : (this.#gl.getParameter(this.#gl.VIEWPORT) ?? [])
    return {
      surface: surfaces[0],
      surfaces,
      shape: `${width} ${height} ${formats}`,
      hasColour: isUnknown || attached[0].point < DEPTH_ATTACHMENT,
      hasDepth: isUnknown || attached.some(({ point }) => point === DEPTH_ATTACHMENT),
      formats,
      isUnknown,
      target: { width, height, formats, samples: storage ? Math.max(storage.samples, 1) : null },
    }
  }
}
