// Reads one plane of a WebGL target, at a small size. It only copies from the page's objects.

import { readSize, Unpictured, type Raster, type Size } from './readback.js'
import type { GlWorkspace } from './gl-workspace.js'
import { DepthPacker, unpackDepths } from './gl-depth.js'
import type { GlTarget, Plane } from './gl-target.js'

/** Each waits for the GPU, so a frame of very many targets would hold the page up. */
const MAX_READINGS = 600
/** What can't be shrunk on the GPU is read in strips of this many pixels. */
const STRIP_PIXELS = 1 << 20
/** FLOAT, HALF_FLOAT and HALF_FLOAT_OES. */
const FLOAT_TYPES = [0x1406, 0x140b, 0x8d61]

type Source = Pick<GlTarget, 'framebuffer' | 'width' | 'height' | 'isMultisampled'>

export class GlReader {
  readonly #workspace: GlWorkspace
  readonly #packer: DepthPacker
  readonly #isOffscreenFlipped: boolean
  /** Those read since anything was drawn: what one scope leaves is what the next one finds. */
  readonly #fresh = new Map<Plane, Raster>()
  #readings = 0

  constructor(workspace: GlWorkspace, isOffscreenFlipped: boolean) {
    this.#workspace = workspace
    this.#packer = new DepthPacker(workspace)
    this.#isOffscreenFlipped = isOffscreenFlipped
  }

  /** Don't change what it gives. */
  read(source: Source, plane: Plane): Raster {
    const known = this.#fresh.get(plane)
    if (known) return known
    if (++this.#readings > MAX_READINGS) throw new Unpictured('the frame has too much to read')
    const workspace = this.#workspace
    const size = readSize(source)
    const read = workspace.use(() => {
      workspace.reachAllPixels()
      workspace.packPlainly()
      workspace.gl.bindFramebuffer(workspace.readTarget, source.framebuffer)
      return plane.kind === 'depth'
        ? this.#readDepth(source, plane, size)
        : this.#readColour(source, plane, size)
    })
    // A cube's faces are laid out from the top, unlike all else in GL.
    const isFlipped = plane.isCubeFace || (plane.object !== null && this.#isOffscreenFlipped)
    const raster = { ...size, ...read, channels: plane.channels, isBottomUp: !isFlipped }
    this.#fresh.set(plane, raster)
    return raster
  }

  /** Call ahead of anything that may change a pixel. */
  forgetReadings(): void {
    this.#fresh.clear()
  }

  dispose(): void {
    this.forgetReadings()
    this.#packer.dispose()
  }

  #readColour(source: Source, plane: Plane, size: Size): Pick<Raster, 'values' | 'kind'> {
    const { gl, isWebGL2 } = this.#workspace
    let stored: Size = source
    if (isWebGL2) this.#chooseReadBuffer(source, plane)
    else if (plane.point > gl.COLOR_ATTACHMENT0) this.#attachAlone(plane)
    if (isWebGL2 && source.framebuffer) {
      if (source.isMultisampled) this.#blit(source, source, plane.exactFormat!)
      if (size.width < source.width || size.height < source.height) {
        this.#blit(source, (stored = size), plane.wideFormat!)
      }
    }
    const isFloat = () => FLOAT_TYPES.includes(gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_TYPE))
    const kind = plane.kind ?? (isFloat() ? 'float' : 'bytes')
    return { kind, values: this.#readPixels(stored, size, kind, plane.wideFormat) }
  }

  #readDepth(source: Source, plane: Plane, size: Size): Pick<Raster, 'values' | 'kind'> {
    let texture = plane.object as WebGLTexture
    // The copy has no compare mode, layers or samples, whatever the page's has.
    if (this.#workspace.isWebGL2) {
      if (source.isMultisampled) this.#blit(source, source, plane.exactFormat!, true)
      texture = this.#blit(source, size, plane.exactFormat!, true)
    } else if (!plane.isTexture) {
      throw new Unpictured("WebGL1 can't read a depth renderbuffer")
    }
    this.#packer.pack(texture, size)
    return { kind: 'depth', values: unpackDepths(this.#readPixels(size, size, 'bytes')) }
  }

  /** Which one is read is part of the page's framebuffer. */
  #chooseReadBuffer({ framebuffer }: Source, { point }: Plane): void {
    const { gl } = this.#workspace
    this.#workspace.keep(gl.READ_BUFFER, (theirs) => {
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer)
      gl.readBuffer(theirs)
    })
    gl.readBuffer(point)
  }

  /** WebGL1 reads only a framebuffer's first output. */
  #attachAlone({ object, isTexture, slice }: Plane): void {
    const { gl } = this.#workspace
    const framebuffer = gl.createFramebuffer()
    this.#workspace.afterwards(() => gl.deleteFramebuffer(framebuffer))
    const place = [gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0] as const
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer)
    if (isTexture) gl.framebufferTexture2D(...place, slice || gl.TEXTURE_2D, object, 0)
    else gl.framebufferRenderbuffer(...place, gl.RENDERBUFFER, object)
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
  #readPixels(from: Size, to: Size, kind: Raster['kind'], format?: number): Raster['values'] {
    const { gl } = this.#workspace
    const [Values, layout, type] =
      kind === 'bytes'
        ? [Uint8Array, gl.RGBA, gl.UNSIGNED_BYTE]
        : kind === 'float'
          ? [Float32Array, gl.RGBA, gl.FLOAT]
          : format === gl.RGBA32I
            ? [Int32Array, gl.RGBA_INTEGER, gl.INT]
            : [Uint32Array, gl.RGBA_INTEGER, gl.UNSIGNED_INT]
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
