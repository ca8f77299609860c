// Copies of a plane or a buffer, which can be put back. Each function uses the workspace itself.

import { CannotReplay } from '../frame.js'
import type { Raster, Size } from '../images/raster.js'
import type { GlReader } from './reader.js'
import { type GlPlane, type GlTarget, bindAlone, pointOf } from './target.js'
import type { TextureDrawer } from './texture-drawer.js'
import type { GlWorkspace } from './workspace.js'

export interface Copy {
  restore(): void
  dispose(): void
}

/** Roughly, for the limit on memory. */
const bytesPerPixel = ({ kind }: GlPlane) => (kind === 'float' || kind === 'integer' ? 8 : 4)

export class GlCopies {
  readonly #workspace: GlWorkspace
  readonly #reader: GlReader
  readonly #drawer: TextureDrawer
  readonly #reserve: (bytes: number) => void

  constructor(
    workspace: GlWorkspace,
    reader: GlReader,
    drawer: TextureDrawer,
    reserve: (bytes: number) => void,
  ) {
    this.#workspace = workspace
    this.#reader = reader
    this.#drawer = drawer
    this.#reserve = reserve
  }

  /** Undefined if GL has no way to copy it, or to put it back. */
  ofPlane(target: GlTarget, plane: GlPlane): Copy | undefined {
    const { gl, isWebGL2 } = this.#workspace
    const isPossible = plane.isCanvas
      ? !gl.getContextAttributes()!.antialias
      : isWebGL2
        ? !target.isMultisampled
        : plane.isTexture && plane.kind !== 'depth'
    if (!isPossible) return undefined
    this.#reserve(target.width * target.height * bytesPerPixel(plane))
    try {
      if (plane.isCanvas) return this.ofCanvas(this.#reader.read(target, plane, target))
      return this.#workspace.use(() =>
        isWebGL2 ? this.#byBlit(target, plane) : this.#byCopy(target, plane),
      )
    } catch (error) {
      if (error instanceof CannotReplay) return undefined
      throw error
    }
  }

  /** Of what has been read from it. */
  ofCanvas(raster: Raster): Copy {
    const workspace = this.#workspace
    const { gl } = workspace
    const { width, height, values, kind } = raster
    const [format, type] = kind === 'float' ? [gl.RGBA16F, gl.FLOAT] : [gl.RGBA, gl.UNSIGNED_BYTE]
    const restore = () => {
      const texture = workspace.makeTexture()
      workspace.afterwards(() => gl.deleteTexture(texture))
      workspace.unpackPlainly()
      gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, gl.RGBA, type, values)
      workspace.reachAllPixels()
      gl.bindFramebuffer(workspace.drawTarget, null)
      this.#drawer.draw('colour', texture, raster)
    }
    return { restore: () => workspace.use(restore), dispose() {} }
  }

  /** Undefined in WebGL1, which can't read one. `wipe` fills it with zeros. */
  ofBuffer(buffer: WebGLBuffer): (Copy & { bytes: Uint8Array; wipe(): void }) | undefined {
    const workspace = this.#workspace
    const { gl } = workspace
    if (!workspace.isWebGL2) return undefined
    const place = gl.COPY_WRITE_BUFFER
    const bound = <Result>(work: () => Result) =>
      workspace.use(() => {
        workspace.keep(gl.COPY_WRITE_BUFFER_BINDING, (theirs) => gl.bindBuffer(place, theirs))
        gl.bindBuffer(place, buffer)
        // It can't be used while the bound transform feedback has it.
        if (!gl.getParameter(gl.TRANSFORM_FEEDBACK_ACTIVE)) {
          const empty = gl.createTransformFeedback()
          workspace.afterwards(() => gl.deleteTransformFeedback(empty))
          workspace.keep(gl.TRANSFORM_FEEDBACK_BINDING, (theirs) =>
            gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, theirs),
          )
          gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, empty)
        }
        return work()
      })
    return bound(() => {
      const [size, usage] = [gl.BUFFER_SIZE, gl.BUFFER_USAGE].map((name) =>
        gl.getBufferParameter(place, name),
      )
      this.#reserve(size)
      const bytes = new Uint8Array(size)
      if (size > 0) gl.getBufferSubData(place, 0, bytes)
      const fill = (data: Uint8Array) => bound(() => gl.bufferData(place, data, usage))
      return {
        bytes,
        restore: () => fill(bytes),
        wipe: () => fill(new Uint8Array(size)),
        dispose() {},
      }
    })
  }

  /** Clears a colour plane that holds no integers. */
  fill(plane: GlPlane, colour: readonly [number, number, number, number]): void {
    const workspace = this.#workspace
    const { gl } = workspace
    workspace.use(() => {
      gl.bindFramebuffer(workspace.drawTarget, bindAlone(workspace, plane))
      workspace.reachAllPixels()
      workspace.writePlainColours()
      workspace.keep(gl.COLOR_CLEAR_VALUE, (theirs: typeof colour) => gl.clearColor(...theirs))
      gl.clearColor(...colour)
      gl.clear(gl.COLOR_BUFFER_BIT)
    })
  }

  #byBlit({ width, height }: Size, plane: GlPlane): Copy {
    const workspace = this.#workspace
    const { gl } = workspace
    const isDepth = plane.kind === 'depth'
    const mask = isDepth ? gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT : gl.COLOR_BUFFER_BIT
    const blit = () => {
      workspace.reachAllPixels()
      gl.blitFramebuffer(0, 0, width, height, 0, 0, width, height, mask, gl.NEAREST)
    }
    bindAlone(workspace, plane)
    const format = isDepth ? plane.exactFormat : plane.wideFormat
    const { framebuffer, dispose } = workspace.makeScratch(
      { width, height },
      format,
      pointOf(gl, plane),
    )
    blit()
    const restore = () => {
      gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, bindAlone(workspace, plane))
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer)
      blit()
    }
    return { restore: () => workspace.use(restore), dispose }
  }

  #byCopy({ width, height }: Size, plane: GlPlane): Copy {
    const workspace = this.#workspace
    const { gl, context } = workspace
    const theirs = bindAlone(workspace, plane)
    const format = gl.getParameter(gl.ALPHA_BITS) > 0 ? gl.RGBA : gl.RGB
    const type =
      context.surfaces.surfaceOf(plane.object!).storage?.type ??
      gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_TYPE)
    const { framebuffer, dispose } = workspace.makeScratch(
      { width, height },
      format,
      undefined,
      type,
    )
    gl.bindFramebuffer(gl.FRAMEBUFFER, theirs)
    gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, width, height)
    const restore = () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
      workspace.bindTexture(plane.object!, plane.isCubeFace ? gl.TEXTURE_CUBE_MAP : gl.TEXTURE_2D)
      gl.copyTexSubImage2D(plane.slice || gl.TEXTURE_2D, plane.level, 0, 0, 0, 0, width, height)
    }
    return { restore: () => workspace.use(restore), dispose }
  }
}
