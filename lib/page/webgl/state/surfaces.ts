// A copy of what each framebuffer draws into. GL can't be asked for a texture's size, and asking about
// WebXR's framebuffer is an error. It keeps no texture or renderbuffer alive.

import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'
import { rowsFor, type Args, type CallTable } from '../../hooks/calls.js'
import type { GlBindings } from './bindings.js'
import { boundTexture } from './bound.js'
import { imageSize } from '../../hooks/image-size.js'

const READ_FRAMEBUFFER = 0x8ca8
const DRAW_FRAMEBUFFER = 0x8ca9
const UNSIGNED_BYTE = 0x1401
const RENDERBUFFER_BINDING = 0x8ca7
export const DEPTH_ATTACHMENT = 0x8d00
export const DEPTH_STENCIL_ATTACHMENT = 0x821a
/** With fewer, `texImage2D` is given an image and no size. */
const SIZED_IMAGE_ARGUMENTS = 9

/** What a texture or renderbuffer was last defined as. */
export interface Storage {
  width: number
  height: number
  format: number
  /** Goes with an unsized format. */
  type?: number
  samples: number
}

/** A texture or a renderbuffer. */
export class Surface {
  /** Null if it was defined before we attached. */
  storage: Storage | null = null
  /** On the count of `GlSurfaces.definitions`. */
  definedAt = 0
  /** Set when it is bound as a texture, for whoever cleared this to find. */
  wasBound = false

  constructor(readonly id: number) {}
}

/** By attachment point. */
export type Attachments = Map<number, Surface>

export class GlSurfaces {
  definitions = 0
  /** Rises with each bind of a texture. */
  textureBinds = 0
  readFramebuffer: WebGLFramebuffer | null = null
  #lastId = 0
  #bindsHash = 0
  readonly #bindings: GlBindings
  readonly #gl: GL
  readonly #surfaces = new WeakMap<object, Surface>()
  readonly #attachments = new WeakMap<WebGLFramebuffer, Attachments>()

  constructor(gl: GL, bindings: GlBindings) {
    this.#gl = ownCalls(gl)
    this.#bindings = bindings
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

  forget(object: object): void {
    this.#surfaces.delete(object)
  }

  bindTexture(texture: WebGLTexture): void {
    this.textureBinds++
    if (typeof texture !== 'object' || !texture) return
    const surface = this.surfaceOf(texture)
    surface.wasBound = true
    this.#bindsHash = (Math.imul(this.#bindsHash, 8191) + surface.id) & 0x3fffffff
  }

  /** Stands for the textures that were bound since it was last taken. 0 if none was. */
  takeBindsHash(): number {
    const hash = this.#bindsHash
    this.#bindsHash = 0
    return hash
  }

  bindFramebuffer(target: number, framebuffer: WebGLFramebuffer | null): void {
    if (target !== DRAW_FRAMEBUFFER) this.readFramebuffer = framebuffer
  }

  attach(target: number, point: number, object: object | null): void {
    const framebuffer =
      target === READ_FRAMEBUFFER ? this.readFramebuffer : this.#bindings.framebuffer
    if (!framebuffer) return
    const attachments = this.#attachments.get(framebuffer) ?? new Map()
    this.#attachments.set(framebuffer, attachments)
    if (object) attachments.set(point, this.surfaceOf(object))
    else attachments.delete(point)
  }

  defineTexture(target: number, is3D: boolean, storage: Storage): void {
    this.#define(boundTexture(this.#gl, target, is3D), storage)
  }

  defineRenderbuffer(storage: Storage): void {
    this.#define(this.#gl.getParameter(RENDERBUFFER_BINDING), storage)
  }

  #define(object: object | null, storage: Storage): void {
    if (!object) return
    const surface = this.surfaceOf(object)
    surface.storage = storage
    surface.definedAt = ++this.definitions
  }
}

export function surfaceCalls(): CallTable<GlSurfaces> {
  const storageRow = (is3D: boolean): CallTable<GlSurfaces>[string] => ({
    before: (surfaces, [target, , format, width, height]) =>
      surfaces.defineTexture(target, is3D, { width, height, format, samples: 0 }),
  })
  // Every call that defines a texture needs a row, or one that began as a placeholder keeps that size.
  const imageRow = (
    is3D: boolean,
    read: (args: Args) => Partial<Storage>,
  ): CallTable<GlSurfaces>[string] => ({
    before(surfaces, args) {
      const [target, level, format] = args
      if (level !== 0) return
      const { width, height, type } = read(args)
      if (width === undefined || height === undefined) return
      surfaces.defineTexture(target, is3D, { width, height, format, type, samples: 0 })
    },
  })
  return {
    bindTexture: { before: (surfaces, args) => surfaces.bindTexture(args[1]) },
    bindFramebuffer: {
      before: (surfaces, [target, bound]) => surfaces.bindFramebuffer(target, bound),
    },
    ...rowsFor<GlSurfaces>(['framebufferTexture2D', 'framebufferRenderbuffer'], {
      before: (surfaces, [target, point, , object]) => surfaces.attach(target, point, object),
    }),
    framebufferTextureLayer: {
      before: (surfaces, [target, point, texture]) => surfaces.attach(target, point, texture),
    },
    ...rowsFor<GlSurfaces>(['deleteTexture', 'deleteRenderbuffer'], {
      before: (surfaces, [object]) => surfaces.forget(object),
    }),
    texImage2D: imageRow(false, (args) =>
      args.length < SIZED_IMAGE_ARGUMENTS
        ? { ...imageSize(args[5] ?? {}), type: args[4] }
        : { width: args[3], height: args[4], type: args[7] },
    ),
    texImage3D: imageRow(true, (args) => ({ width: args[3], height: args[4], type: args[8] })),
    copyTexImage2D: imageRow(false, (args) => ({
      width: args[5],
      height: args[6],
      type: UNSIGNED_BYTE,
    })),
    compressedTexImage2D: imageRow(false, (args) => ({ width: args[3], height: args[4] })),
    compressedTexImage3D: imageRow(true, (args) => ({ width: args[3], height: args[4] })),
    texStorage2D: storageRow(false),
    texStorage3D: storageRow(true),
    renderbufferStorage: {
      before: (surfaces, [, format, width, height]) =>
        surfaces.defineRenderbuffer({ width, height, format, samples: 0 }),
    },
    renderbufferStorageMultisample: {
      before: (surfaces, [, samples, format, width, height]) =>
        surfaces.defineRenderbuffer({ width, height, format, samples }),
    },
  }
}
