// Reads one plane of a WebGL target. It only copies from the page's objects.

import { readSize, type Raster, type Size } from '../images/raster.js'
import type { GlWorkspace } from './workspace.js'
import { unpackDepths, type TextureDrawer } from './texture-drawer.js'
import { type GlTarget, type GlPlane, bindAlone, pixelLayout, type PixelLayout } from './target.js'
import { CannotReplay } from '../frame.js'
import { hashOf } from '../hash.js'

/** What can't be shrunk on the GPU is read in strips of this many pixels. */
const STRIP_PIXELS = 1 << 20

type Values = Pick<Raster, 'values' | 'kind'>

export class GlReader {
  readonly #workspace: GlWorkspace
  readonly #drawer: TextureDrawer

  constructor(workspace: GlWorkspace, drawer: TextureDrawer) {
    this.#workspace = workspace
    this.#drawer = drawer
  }

  read(target: GlTarget, plane: GlPlane, size: Size = readSize(target)): Raster {
    const read = this.#staged(target, plane, size, (stored, layout): Values => {
      const values = this.#readPixels(stored, size, layout)
      return plane.kind === 'depth'
        ? { kind: 'depth', values: unpackDepths(values) }
        : { kind: layout.kind, values }
    })
    const { channels, isCubeFace } = plane
    const { isSizeGuessed } = target
    // A cube's faces are laid out from the top, unlike all else in GL.
    return {
      width: size.width,
      height: size.height,
      ...read,
      channels,
      isBottomUp: !isCubeFace,
      isSizeGuessed,
    }
  }

  /** Of all its pixels, or of a sample of about that size. */
  hash(target: GlTarget, plane: GlPlane, size: Size = target): number {
    const { gl } = this.#workspace
    const fitted = {
      width: Math.min(size.width, target.width),
      height: Math.min(size.height, target.height),
    }
    return this.#staged(target, plane, fitted, ({ width, height }, { Values, format, type }) => {
      // WebGL1 can't shrink a colour target, so its sample is a band across the middle.
      const rows = Math.min(height, fitted.height)
      const firstRow = (height - rows) >> 1
      const stripRows = Math.min(Math.ceil(STRIP_PIXELS / width), rows)
      const strip = new Values(width * stripRows * 4)
      let hash = 0
      for (let row = 0; row < rows; row += stripRows) {
        gl.readPixels(
          0,
          firstRow + row,
          width,
          Math.min(stripRows, rows - row),
          format,
          type,
          strip,
        )
        hash = hashOf(strip, hash)
      }
      return hash
    })
  }

  /** `read` finds it bound for reading as colours, shrunk to `size` if the GPU can do that. */
  #staged<Result>(
    target: GlTarget,
    plane: GlPlane,
    size: Size,
    read: (stored: Size, layout: PixelLayout) => Result,
  ): Result {
    const workspace = this.#workspace
    return workspace.use(() => {
      workspace.reachAllPixels()
      workspace.packPlainly()
      bindAlone(workspace, plane)
      if (plane.kind !== 'depth')
        return read(this.#stageColour(target, plane, size), pixelLayout(workspace.gl, plane))
      this.#stageDepth(target, plane, size)
      return read(size, pixelLayout(workspace.gl, { kind: 'bytes' }))
    })
  }

  #stageColour(source: GlTarget, plane: GlPlane, size: Size): Size {
    if (!this.#workspace.isWebGL2 || plane.isCanvas) return source
    if (source.isMultisampled) this.#blit(source, source, plane.exactFormat!)
    if (size.width >= source.width && size.height >= source.height) return source
    this.#blit(source, size, plane.wideFormat!)
    return size
  }

  #stageDepth(source: GlTarget, plane: GlPlane, size: Size): void {
    let texture = plane.object as WebGLTexture
    // The copy has no compare mode, layers or samples, whatever the page's has.
    if (this.#workspace.isWebGL2) {
      if (source.isMultisampled) this.#blit(source, source, plane.exactFormat!, true)
      texture = this.#blit(source, size, plane.exactFormat!, true)
    } else if (!plane.isTexture) {
      throw new CannotReplay("WebGL1 can't read a depth renderbuffer")
    }
    const workspace = this.#workspace
    const { framebuffer, dispose } = workspace.makeScratch(size)
    workspace.afterwards(dispose)
    this.#drawer.draw('depth', texture, size)
    workspace.gl.bindFramebuffer(workspace.readTarget, framebuffer)
  }

  /** Copies what is bound for reading, and binds the copy in its place. */
  #blit(from: Size, to: Size, format: number, isDepth: boolean = false): WebGLTexture {
    const { gl } = this.#workspace
    const point = isDepth ? gl.DEPTH_ATTACHMENT : gl.COLOR_ATTACHMENT0
    const { framebuffer, texture, dispose } = this.#workspace.makeScratch(to, format, point)
    this.#workspace.afterwards(dispose)
    const mask = isDepth ? gl.DEPTH_BUFFER_BIT : gl.COLOR_BUFFER_BIT
    gl.blitFramebuffer(0, 0, from.width, from.height, 0, 0, to.width, to.height, mask, gl.NEAREST)
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer)
    return texture
  }

  /** Takes the nearest pixel, as a blit does. */
  #readPixels(
    from: Size,
    to: Size,
    { Values, format: layout, type }: PixelLayout,
  ): Raster['values'] {
    const { gl } = this.#workspace
    const values = new Values(to.width * to.height * 4)
    if (from.width === to.width && from.height === to.height) {
      gl.readPixels(0, 0, to.width, to.height, layout, type, values)
      return values
    }
    const stripRows = Math.min(Math.ceil(STRIP_PIXELS / from.width), from.height)
    const strip = new Values(from.width * stripRows * 4)
    let firstRow = -Infinity
    for (let row = 0, at = 0; row < to.height; row++) {
      const sourceRow = Math.floor(((row + 0.5) * from.height) / to.height)
      if (sourceRow >= firstRow + stripRows) {
        firstRow = sourceRow
        const rows = Math.min(stripRows, from.height - firstRow)
        gl.readPixels(0, firstRow, from.width, rows, layout, type, strip)
      }
      const rowStart = (sourceRow - firstRow) * from.width
      for (let column = 0; column < to.width; column++) {
        const pixel = rowStart + Math.floor(((column + 0.5) * from.width) / to.width)
        for (let channel = 0; channel < 4; channel++) values[at++] = strip[pixel * 4 + channel]
      }
    }
    return values
  }
}
