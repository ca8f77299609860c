// Makes targets that stand in for the page's, at another size or with no samples.

import { CANVAS } from '../../../model/flow.js'
import { allLevels } from '../../memory/image-sizes.js'
import type { Undo } from '../../hooks/wraps.js'
import { CannotReplay } from '../frame.js'
import { type Size, scaled } from '../images/raster.js'
import type { TargetChange } from '../target-changes.js'
import { CANVAS_SAMPLES, type GlFlow } from './flow.js'
import { type GlPlane, type GlTarget, askRenderbuffer, attach, pointOf } from './target.js'
import type { GlWorkspace } from './workspace.js'

/** The filters and the wrapping, and in WebGL2, how depth is compared. */
const PARAMETERS = [0x2800, 0x2801, 0x2802, 0x2803]
const COMPARE_PARAMETERS = [0x884c, 0x884d]
/** Formats below it have no size. */
const FIRST_SIZED_FORMAT = 0x8000
const CUBE_FACES = 6

/** In the canvas's place. */
export interface OtherCanvas {
  framebuffer: WebGLFramebuffer
  /** What can be read of it, once `resolve` has run. */
  shown: GlTarget
  resolve(): void
}

/** Call its methods inside the workspace's `use`. */
export class OtherTargets {
  /** By texture of the page's. */
  readonly textures = new Map<object, { texture: WebGLTexture; kind: number }>()
  canvas: OtherCanvas | undefined
  readonly #workspace: GlWorkspace
  readonly #flow: GlFlow
  readonly #changes: Map<string, TargetChange>
  readonly #reserve: (bytes: number) => void
  readonly #renderbuffers = new Map<object, WebGLRenderbuffer>()
  readonly #framebuffers = new Map<GlTarget, WebGLFramebuffer>()
  /** By renderbuffer that has lost its samples: where it was resolved to, and is now drawn to. */
  readonly #resolved = new Map<object, [GlTarget, GlPlane]>()
  readonly #deletions: Undo[] = []

  /** `changes` are by resource. */
  constructor(
    workspace: GlWorkspace,
    flow: GlFlow,
    changes: Map<string, TargetChange>,
    reserve: (bytes: number) => void,
  ) {
    this.#workspace = workspace
    this.#flow = flow
    this.#changes = changes
    this.#reserve = reserve
  }

  /** Undefined if it stays as it is. */
  changeOf({ colours, depth }: GlTarget): TargetChange | undefined {
    const { object } = colours[0] ?? depth
    return this.#changes.get(object ? this.#flow.idOf(object) : CANVAS)
  }

  /** Makes a target that has lost its samples draw to where it was resolved. Returns whether it is one. */
  drawsStraight(source: GlTarget, destination: GlTarget): boolean {
    const [change, [colour]] = [this.changeOf(source), destination.colours]
    const isResolve =
      source.isMultisampled &&
      change?.hasSamples === false &&
      this.changeOf(destination)?.scale === change.scale &&
      source.colours.length === 1 &&
      colour?.isTexture
    if (!isResolve) return false
    this.#resolved.set(source.colours[0].object!, [destination, colour])
    if (source.depth && destination.depth)
      this.#resolved.set(source.depth.object!, [destination, destination.depth])
    return true
  }

  /** Only for one that changes. */
  framebufferFor(target: GlTarget): WebGLFramebuffer {
    if (!target.framebuffer) return (this.canvas ??= this.#makeCanvas(target)).framebuffer
    if (this.#framebuffers.has(target)) return this.#framebuffers.get(target)!
    const { gl, drawTarget, isWebGL2 } = this.#workspace
    const { colours, depth } = target
    const planes = [...colours, ...(depth ? [depth] : [])].map(
      (plane) => this.#resolved.get(plane.object!) ?? ([target, plane] as const),
    )
    const objects = planes.map(([owner, plane]) => this.#objectFor(owner, plane))
    const framebuffer = this.#makeFramebuffer()
    planes.forEach(([, plane], at) => {
      const point = at < colours.length ? colours[at].point : pointOf(gl, plane)
      attach(this.#workspace, [drawTarget, point], plane, objects[at])
    })
    const length = (colours.at(-1)?.point ?? 0) - gl.COLOR_ATTACHMENT0 + 1
    const points = Array.from({ length }, (_, index) => gl.COLOR_ATTACHMENT0 + index).map(
      (point) => (colours.some((plane) => plane.point === point) ? point : gl.NONE),
    )
    if (length > 1 && isWebGL2) gl.drawBuffers(points)
    else if (length > 1) gl.getExtension('WEBGL_draw_buffers')!.drawBuffersWEBGL(points)
    return this.#framebuffers.set(target, framebuffer).get(target)!
  }

  dispose(): void {
    for (const deletion of this.#deletions.splice(0)) deletion()
  }

  #objectFor(target: GlTarget, plane: GlPlane): object {
    const workspace = this.#workspace
    const { gl, context } = workspace
    const object = plane.object!
    const { scale, hasSamples } = this.changeOf(target)!
    const whole = { width: target.width << plane.level, height: target.height << plane.level }
    const size = scaled(context.surfaces.surfaceOf(object).storage ?? whole, scale)
    if (plane.isTexture) {
      if (!this.textures.has(object)) this.textures.set(object, this.#makeTexture(plane, size))
      return this.textures.get(object)!.texture
    }
    if (!this.#renderbuffers.has(object)) {
      const ask = (name: number) => askRenderbuffer(workspace, plane, name)
      const samples = hasSamples && target.isMultisampled ? ask(gl.RENDERBUFFER_SAMPLES) : 0
      const format = ask(gl.RENDERBUFFER_INTERNAL_FORMAT)
      this.#renderbuffers.set(object, this.#makeRenderbuffer(format, size, samples))
    }
    return this.#renderbuffers.get(object)!
  }

  #makeTexture(plane: GlPlane, { width, height }: Size): { texture: WebGLTexture; kind: number } {
    const workspace = this.#workspace
    const { gl, isWebGL2, context } = workspace
    const { storage, images } = context.surfaces.surfaceOf(plane.object!)
    if (storage ? storage.isVolume : !isWebGL2)
      throw new CannotReplay('it draws to a volume, or a target whose format is unknown')
    const layers = storage?.depth ?? 1
    const kind = plane.isCubeFace
      ? gl.TEXTURE_CUBE_MAP
      : layers > 1
        ? gl.TEXTURE_2D_ARRAY
        : gl.TEXTURE_2D
    const faces = plane.isCubeFace ? CUBE_FACES : 1
    this.#reserve(width * height * layers * faces * (storage?.block.bytes ?? 4))
    workspace.bindTexture(plane.object!, kind)
    const names = [...PARAMETERS, ...(isWebGL2 ? COMPARE_PARAMETERS : [])]
    const values = names.map((name) => gl.getTexParameter(kind, name))
    const texture = workspace.makeTexture(kind)
    this.#deletions.push(() => gl.deleteTexture(texture))
    names.forEach((name, at) => gl.texParameteri(kind, name, values[at]))
    if (!isWebGL2) {
      const { format, type } = storage!
      for (let face = 0; face < faces; face++) {
        const place = plane.isCubeFace ? gl.TEXTURE_CUBE_MAP_POSITIVE_X + face : kind
        gl.texImage2D(place, 0, format, width, height, 0, format, type!, null)
      }
      return { texture, kind }
    }
    const isSized = storage && storage.format > FIRST_SIZED_FORMAT && plane.kind !== 'depth'
    const format = isSized ? storage.format : (plane.exactFormat ?? plane.wideFormat!)
    const topBytes = storage
      ? storage.width * storage.height * layers * faces * storage.block.bytes
      : 0
    const hasMipmaps = storage && images!.bytes() > topBytes
    const levels = hasMipmaps ? allLevels({ width, height, depth: 1, isVolume: false }) : 1
    if (layers > 1) gl.texStorage3D(kind, levels, format, width, height, layers)
    else gl.texStorage2D(kind, levels, format, width, height)
    return { texture, kind }
  }

  #makeRenderbuffer(format: number, { width, height }: Size, samples: number): WebGLRenderbuffer {
    const { gl } = this.#workspace
    this.#reserve(width * height * 4 * Math.max(samples, 1))
    const renderbuffer = gl.createRenderbuffer()
    this.#deletions.push(() => gl.deleteRenderbuffer(renderbuffer))
    this.#workspace.keep(gl.RENDERBUFFER_BINDING, (bound) =>
      gl.bindRenderbuffer(gl.RENDERBUFFER, bound),
    )
    gl.bindRenderbuffer(gl.RENDERBUFFER, renderbuffer)
    if (samples > 0)
      gl.renderbufferStorageMultisample(gl.RENDERBUFFER, samples, format, width, height)
    else gl.renderbufferStorage(gl.RENDERBUFFER, format, width, height)
    return renderbuffer
  }

  /** It is bound for drawing. */
  #makeFramebuffer(): WebGLFramebuffer {
    const { gl, drawTarget } = this.#workspace
    const framebuffer = gl.createFramebuffer()
    this.#deletions.push(() => gl.deleteFramebuffer(framebuffer))
    gl.bindFramebuffer(drawTarget, framebuffer)
    return framebuffer
  }

  #makeCanvas(target: GlTarget): OtherCanvas {
    const workspace = this.#workspace
    const { gl, isWebGL2, drawTarget } = workspace
    const { scale, hasSamples } = this.changeOf(target)!
    const { antialias, alpha } = gl.getContextAttributes()!
    const samples = antialias && hasSamples ? CANVAS_SAMPLES : 0
    if ((samples > 0 && !isWebGL2) || target.colours[0].kind !== 'bytes')
      throw new CannotReplay('no target can be made that is like its canvas')
    const size = scaled(target, scale)
    const [sized, unsized] = alpha ? [gl.RGBA8, gl.RGBA] : [gl.RGB8, gl.RGB]
    const scratch = workspace.makeScratch(size, isWebGL2 ? sized : unsized)
    this.#deletions.push(scratch.dispose)
    const framebuffer = samples > 0 ? this.#makeFramebuffer() : scratch.framebuffer
    const add = (point: number, format: number) =>
      gl.framebufferRenderbuffer(
        drawTarget,
        point,
        gl.RENDERBUFFER,
        this.#makeRenderbuffer(format, size, samples),
      )
    if (samples > 0) add(gl.COLOR_ATTACHMENT0, sized)
    if (target.hasStencil || (target.hasDepth && !isWebGL2))
      add(gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8 ?? gl.DEPTH_STENCIL)
    else if (target.hasDepth) add(gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24)

    const plane = {
      ...target.colours[0],
      object: scratch.texture,
      isTexture: true,
      isCanvas: false,
    }
    const resolve = () => {
      if (samples === 0) return
      const { FRAMEBUFFER_BINDING, READ_FRAMEBUFFER_BINDING, SCISSOR_TEST } = gl
      const [draw, read] = [FRAMEBUFFER_BINDING, READ_FRAMEBUFFER_BINDING].map((name) =>
        gl.getParameter(name),
      )
      const [box, isScissored] = [
        [0, 0, size.width, size.height] as const,
        gl.isEnabled(SCISSOR_TEST),
      ]
      gl.disable(SCISSOR_TEST)
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer)
      gl.bindFramebuffer(drawTarget, scratch.framebuffer)
      gl.blitFramebuffer(...box, ...box, gl.COLOR_BUFFER_BIT, gl.NEAREST)
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, read)
      gl.bindFramebuffer(drawTarget, draw)
      if (isScissored) gl.enable(SCISSOR_TEST)
    }
    return { framebuffer, shown: { ...target, ...size, colours: [plane] }, resolve }
  }
}
