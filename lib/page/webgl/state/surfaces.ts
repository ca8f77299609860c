// A copy of each texture's and renderbuffer's images, and of what each framebuffer draws into. GL
// can't be asked for a texture's size, and asking about WebXR's framebuffer is an error. It keeps no
// texture or renderbuffer alive.

import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'
import { boundTexture } from './bound.js'
import { blockOf } from './format-sizes.js'
import { TextureImages, type Image } from './texture-images.js'

const TEXTURE_3D = 0x806f
const TEXTURE_2D_ARRAY = 0x8c1a
const RENDERBUFFER_BINDING = 0x8ca7
export const DEPTH_ATTACHMENT = 0x8d00
export const DEPTH_STENCIL_ATTACHMENT = 0x821a
/** The parameter that gives each limit, and how much every context allows without being asked. */
const LIMITS = {
  side: [0x0d33, 2048],
  depth: [0x8073, 256],
  layers: [0x88ff, 256],
  samples: [0x8d57, 4],
}

/** An image as a call gives it. */
export type ImageSize = Pick<Image, 'format' | 'type' | 'width' | 'height'> &
  Partial<Pick<Image, 'depth' | 'samples'>>

export type SurfaceKind = 'texture' | 'renderbuffer'

/** A texture or a renderbuffer. */
export class Surface {
  /** Undefined until we have seen a call that defines or limits them. */
  images: TextureImages | undefined
  /** On the count of `GlSurfaces.definitions`. */
  definedAt = 0
  /** Set when it is bound as a texture, for whoever cleared this to find. */
  wasBound = false
  /** When it was last bound as a texture: on the count of `GlSurfaces.textureBinds`, and in frames. */
  boundAt = 0
  boundFrame = -1

  constructor(readonly id: number) {}

  /** Its largest image. Undefined if it was defined before we attached. */
  get storage(): Image | undefined {
    return this.images?.top
  }
}

/** By attachment point. */
export type Attachments = Map<number, Surface>

export class GlSurfaces {
  /** Rises whenever one of them gets another size or format. */
  definitions = 0
  /** Rises with each bind of a texture. */
  textureBinds = 0
  /** How many frames have been drawn, if anyone keeps it up to date. */
  frame = 0
  /** Stands for the textures that were bound since it was last set to 0. */
  bindsHash = 0
  /** Notified when the images of one have changed. */
  onChange: ((object: object, kind: SurfaceKind, images: TextureImages) => void) | undefined

  #lastId = 0
  readonly #gl: GL
  readonly #has3D: boolean
  readonly #surfaces = new WeakMap<object, Surface>()
  readonly #attachments = new WeakMap<WebGLFramebuffer, Attachments>()

  constructor(gl: GL) {
    this.#gl = ownCalls(gl)
    this.#has3D = 'texImage3D' in gl
  }

  /** Undefined if they were all attached before we came. */
  attachmentsOf(framebuffer: WebGLFramebuffer): Attachments | undefined {
    return this.#attachments.get(framebuffer)
  }

  /** The record of a texture or renderbuffer, or one that stands for a framebuffer's unknown ones. */
  surfaceOf(object: object): Surface {
    let surface = this.#surfaces.get(object)
    if (!surface) this.#surfaces.set(object, (surface = new Surface(++this.#lastId)))
    return surface
  }

  /** Null too for a target that this context lacks. */
  textureAt(target: number): WebGLTexture | null {
    const is3D = this.#has3D && (target === TEXTURE_3D || target === TEXTURE_2D_ARRAY)
    return boundTexture(this.#gl, target, is3D)
  }

  forget(object: object): void {
    this.#surfaces.delete(object)
  }

  bindTexture(texture: WebGLTexture | null): void {
    this.textureBinds++
    if (typeof texture !== 'object' || !texture) return
    const surface = this.surfaceOf(texture)
    surface.wasBound = true
    surface.boundAt = this.textureBinds
    surface.boundFrame = this.frame
    this.bindsHash = (Math.imul(this.bindsHash, 8191) + surface.id) & 0x3fffffff
  }

  attach(framebuffer: WebGLFramebuffer | null, point: number, object: object | null): void {
    if (!framebuffer) return
    const attachments = this.#attachments.get(framebuffer) ?? new Map()
    this.#attachments.set(framebuffer, attachments)
    if (object) attachments.set(point, this.surfaceOf(object))
    else attachments.delete(point)
  }

  defineLevel(target: number, level: number, size: ImageSize): void {
    const image = this.#imageOf(size, target)
    if (image) this.#changeTexture(target, (images) => images.define(target, level, image))
  }

  /** As `texStorage` does. */
  allocate(target: number, levels: number, size: ImageSize): void {
    const image = this.#imageOf(size, target)
    if (!image) return
    this.#changeTexture(target, (images) => images.allocate(target, Math.trunc(levels), image))
  }

  generateMipmaps(target: number): void {
    this.#changeTexture(target, (images) => images.generateMipmaps(target))
  }

  limitLevels(target: number, limit: 'baseLevel' | 'maxLevel', level: number): void {
    if (level >= 0) this.#changeTexture(target, (images) => ((images[limit] = level), false))
  }

  defineRenderbuffer(size: ImageSize): void {
    const image = this.#imageOf(size, 0)
    const renderbuffer = image && this.#gl.getParameter(RENDERBUFFER_BINDING)
    this.#change(renderbuffer, 'renderbuffer', (images) => images.define(0, 0, image!))
  }

  #changeTexture(target: number, change: (images: TextureImages) => boolean): void {
    this.#change(this.textureAt(target), 'texture', change)
  }

  /** `change` returns whether it changed anything. */
  #change(
    object: object | null,
    kind: SurfaceKind,
    change: (images: TextureImages) => boolean,
  ): void {
    if (!object) return
    const surface = this.surfaceOf(object)
    const images = (surface.images ??= new TextureImages())
    const { top } = images
    if (!change(images)) return
    if (images.top !== top) surface.definedAt = ++this.definitions
    this.onChange?.(object, kind, images)
  }

  /** Null if GL must have refused it. GL drops the fraction of a size, as of one scaled by a pixel ratio. */
  #imageOf(size: ImageSize, target: number): Image | null {
    const { format, type, samples = 0 } = size
    const [width, height, depth] = [size.width, size.height, size.depth ?? 1].map(Math.trunc)
    const isVolume = target === TEXTURE_3D
    const isAllowed =
      this.#isWithin('side', width) &&
      this.#isWithin('side', height) &&
      this.#isWithin(isVolume ? 'depth' : 'layers', depth) &&
      this.#isWithin('samples', samples)
    if (!isAllowed) return null
    return { width, height, depth, isVolume, format, type, samples, block: blockOf(format, type) }
  }

  #isWithin(limit: keyof typeof LIMITS, amount: number): boolean {
    const [parameter, surely] = LIMITS[limit]
    return amount >= 0 && (amount <= surely || amount <= this.#gl.getParameter(parameter))
  }
}
