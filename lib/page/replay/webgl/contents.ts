// What a frame's textures, renderbuffers and buffers held as it began. Each is saved just ahead of its
// first change, unless nothing has read it yet and the change replaces all of it.

import type { Image } from '../../webgl/state/texture-images.js'
import { idOf, CannotReplay } from '../frame.js'
import type { Copy, GlCopies } from './copies.js'
import { type GlTarget, type GlPlane, describeTarget, bindAlone } from './target.js'
import type { GlWorkspace } from './workspace.js'

/** A plane that the frame changes. */
interface Written {
  target: GlTarget
  plane: GlPlane
  /** With `lost`, each replay finds it as the one before left it. */
  start: Copy | 'replaced' | 'lost'
  /** The parts that draw to it. */
  keys: Set<string>
  /** A page that clears only a part is taken to draw only there. */
  isCleared?: boolean
  /** Its size and format, if we saw them given. */
  storage: Image | undefined
}

/** With `covers`, it sets some pixels, whatever they held. With `blends`, what they held may matter. */
export type Writing = 'replaces' | 'clearsPart' | 'covers' | 'blends'

type BufferCopy = NonNullable<ReturnType<GlCopies['ofBuffer']>>

export class StartContents {
  /** Whether the frame counts on the browser having cleared the canvas. */
  needsCanvasCleared = false
  readonly #workspace: GlWorkspace
  readonly #copies: GlCopies
  readonly #used: Set<object | null>
  readonly #isCanvasKept: boolean
  readonly #planes = new Map<string, Written>()
  readonly #buffers = new Map<WebGLBuffer, BufferCopy | undefined>()
  /** By buffer that transform feedback fills: the parts that do. */
  readonly #feeders = new Map<WebGLBuffer, Set<string>>()
  /** Mipmaps are made again from the base level. */
  readonly #mipmapped = new Map<WebGLTexture, number>()

  constructor(workspace: GlWorkspace, copies: GlCopies, used: Set<object | null>) {
    this.#workspace = workspace
    this.#copies = copies
    this.#used = used
    this.#isCanvasKept = workspace.gl.getContextAttributes()!.preserveDrawingBuffer!
  }

  /** Ahead of a draw, clear or blit to it. */
  beforeWrite(
    target: GlTarget,
    plane: GlPlane,
    key: string,
    how: Writing,
    mayDiscard?: () => boolean,
  ): void {
    if (!this.#planes.has(idOf(plane))) {
      const isBlank = plane.isCanvas && !this.#isCanvasKept
      const isReplaced =
        isBlank || (how === 'replaces' && !(plane.object && this.#used.has(plane.object)))
      const start = isReplaced ? 'replaced' : (this.#copies.ofPlane(target, plane) ?? 'lost')
      this.#planes.set(idOf(plane), {
        target,
        plane,
        start,
        keys: new Set(),
        storage: this.#storageOf(plane),
      })
    }
    const written = this.#planes.get(idOf(plane))!
    written.keys.add(key)
    written.isCleared ||= how === 'clearsPart' || how === 'replaces'
    // The last replay must cover whatever any other has drawn there.
    if (written.start === 'lost' && !written.isCleared && (how === 'blends' || mayDiscard?.())) {
      throw new CannotReplay(
        "it draws over what the last frame left in a target that can't be copied, such as an antialiased one",
      )
    }
  }

  /** Ahead of the first work on the canvas. */
  beforeCanvas(isAllCleared: boolean): void {
    this.needsCanvasCleared = !isAllCleared && !this.#isCanvasKept
  }

  /** Ahead of an upload or a copy. Repeating one changes nothing, unless the old image is read first. */
  beforeUpload(place: number, level: number, key: string): void {
    const workspace = this.#workspace
    const { gl, context } = workspace
    const texture = context.surfaces.textureAt(place)
    const isFlat = place !== gl.TEXTURE_3D && place !== gl.TEXTURE_2D_ARRAY
    if (!texture || !isFlat || !this.#used.has(texture)) return
    const isCubeFace = place !== gl.TEXTURE_2D
    const surface = `${context.surfaces.surfaceOf(texture).id} ${level}`
    const wanted = {
      object: texture,
      isTexture: true,
      surface,
      isCubeFace,
      slice: isCubeFace ? place : 0,
      level,
    } as GlPlane
    if (this.#planes.has(idOf(wanted))) return
    // A format that can't be drawn to makes the framebuffer incomplete.
    const target = workspace.use(() => describeTarget(workspace, bindAlone(workspace, wanted)))
    if (target?.colours[0]) this.beforeWrite(target, target.colours[0], key, 'covers')
  }

  beforeMipmaps(place: number): void {
    const texture = this.#workspace.context.surfaces.textureAt(place)
    const isRestored = [...this.#planes.values()].some(
      ({ plane, start }) => plane.object === texture && typeof start === 'object',
    )
    if (texture && isRestored) this.#mipmapped.set(texture, place)
  }

  beforeBufferUpload(buffer: WebGLBuffer | null): void {
    if (buffer && !this.#buffers.has(buffer)) {
      this.#buffers.set(buffer, this.#used.has(buffer) ? this.#copies.ofBuffer(buffer) : undefined)
    }
  }

  /** Ahead of `beginTransformFeedback`, after which they can't be read. Gives them. */
  beforeFeedback(): WebGLBuffer[] {
    const { gl } = this.#workspace
    const length = gl.getParameter(gl.MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS)
    const bound = Array.from({ length }, (_, index) =>
      gl.getIndexedParameter(gl.TRANSFORM_FEEDBACK_BUFFER_BINDING, index),
    )
    const buffers = bound.filter(Boolean)
    for (const buffer of buffers) {
      if (!this.#feeders.has(buffer)) this.#feeders.set(buffer, new Set())
      if (!this.#buffers.get(buffer)) this.#buffers.set(buffer, this.#copies.ofBuffer(buffer))
    }
    return buffers
  }

  noteFeeding(buffers: WebGLBuffer[], key: string): void {
    for (const buffer of buffers) this.#feeders.get(buffer)!.add(key)
  }

  /** Throws if a copy no longer fits. */
  afterFrame(): void {
    for (const { plane, start, storage } of this.#planes.values()) {
      const now = this.#storageOf(plane)
      if (
        typeof start === 'object' &&
        storage &&
        now &&
        (now.width !== storage.width || now.height !== storage.height)
      ) {
        throw new CannotReplay('it gives a texture another size after using it')
      }
    }
  }

  isWritten(texture: WebGLTexture): boolean {
    return [...this.#planes.values()].some(({ plane }) => plane.object === texture)
  }

  /** Whether a replay may spoil it, as the next will put that right. */
  canPutBack(plane: GlPlane): boolean {
    return plane.kind !== 'integer' && this.#planes.get(idOf(plane))?.start !== 'lost'
  }

  restore(): void {
    const workspace = this.#workspace
    for (const { start } of this.#planes.values()) if (typeof start === 'object') start.restore()
    for (const copy of this.#buffers.values()) copy?.restore()
    for (const [texture, place] of this.#mipmapped) {
      workspace.use(
        () => (workspace.bindTexture(texture, place), workspace.gl.generateMipmap(place)),
      )
    }
  }

  /** Empties what these parts write to, and the frame doesn't. Null if it can't. */
  wiper(keys: string[]): (() => void) | null {
    const isTheirs = (writers: Set<string>) => keys.some((key) => writers.has(key))
    const planes = [...this.#planes.values()].flatMap(({ plane, start, keys }) =>
      start !== 'replaced' && plane.kind !== 'depth' && isTheirs(keys) ? plane : [],
    )
    if (!planes.every((plane) => this.canPutBack(plane))) return null
    return () => {
      for (const plane of planes) this.#copies.fill(plane, [0, 0, 0, 0])
      for (const [buffer, writers] of this.#feeders)
        if (isTheirs(writers)) this.#buffers.get(buffer)!.wipe()
    }
  }

  /** Of all that a later frame could take from this one, as it is now. */
  copyResults(): Copy[] {
    const planes = [...this.#planes.values()].filter(
      ({ plane, start }) => !plane.isCanvas && (plane.isTexture || start !== 'replaced'),
    )
    const copies: Copy[] = []
    try {
      for (const { target, plane } of planes) copies.push(this.#copies.ofPlane(target, plane)!)
      for (const buffer of this.#feeders.keys()) copies.push(this.#copies.ofBuffer(buffer)!)
    } catch (error) {
      for (const copy of copies) copy?.dispose()
      throw error
    }
    return copies.filter(Boolean)
  }

  dispose(): void {
    for (const { start } of this.#planes.values()) if (typeof start === 'object') start.dispose()
  }

  #storageOf({ object }: GlPlane): Image | undefined {
    return object ? this.#workspace.context.surfaces.surfaceOf(object).storage : undefined
  }
}
