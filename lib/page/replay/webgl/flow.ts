// Adds a WebGL frame's calls to its flow.

import type { Recorder } from '../../../core/recorder/recorder.js'
import {
  CANVAS,
  type FlowResource,
  type FlowStep,
  type Write,
  imageOf,
  resourceOf,
} from '../../../model/flow.js'
import { OUTSIDE_FRAMES } from '../../../model/recording.js'
import type { Args } from '../../hooks/calls.js'
import { allLevels, levelBytes } from '../../memory/image-sizes.js'
import { blockOf } from '../../webgl/state/format-sizes.js'
import type { FlowLog } from '../flow-log.js'
import type { Effect } from './calls.js'
import type { DrawState } from './draw-states.js'
import type { GlPlane, GlTarget } from './target.js'
import type { GlUsage } from './usage.js'
import type { GlWorkspace } from './workspace.js'

const RGBA8 = 0x8058
/** Browsers choose this number. */
export const CANVAS_SAMPLES = 4

/** A plane, and whether a call replaces all of it. */
export type Written = [plane: GlPlane, isReplaced: boolean]

export class GlFlow {
  /** By id: its texture, renderbuffer or buffer. */
  readonly objects = new Map<string, object>()
  /** By image that is drawn to. */
  readonly planes = new Map<string, [GlTarget, GlPlane]>()
  readonly #flow: FlowLog
  readonly #workspace: GlWorkspace
  readonly #recorder: Recorder
  readonly #usage: GlUsage

  constructor(flow: FlowLog, workspace: GlWorkspace, recorder: Recorder, usage: GlUsage) {
    this.#flow = flow
    this.#workspace = workspace
    this.#recorder = recorder
    this.#usage = usage
    if (workspace.gl.getContextAttributes()?.preserveDrawingBuffer) return
    const writes: Write[] = [{ image: CANVAS, how: 'replaces' }]
    flow.add({ kind: 'clear', key: '', pass: [], reads: [], writes })
  }

  /** `fed` are the buffers that transform feedback fills. */
  draw(key: string, target: GlTarget | undefined, state: DrawState, fed: WebGLBuffer[]): Effect {
    const { textures, colourMask, isBlending, testsDepth, testsStencil, writesDepth } = state
    const reads = textures.flatMap(({ texture }) => (texture ? this.idOf(texture) : []))
    const writes = fed.map((buffer): Write => ({
      image: imageOf(this.idOf(buffer), 0),
      how: 'covers',
    }))
    const drawnTo = state.isDiscarded ? undefined : target
    for (const plane of drawnTo?.colours ?? []) {
      // The canvas's depth is a part of its one image.
      if (!colourMask.includes(true) && !plane.isCanvas) continue
      const how = isBlending || colourMask.includes(false) ? 'blends' : 'covers'
      writes.push({ image: this.#imageOf(drawnTo!, plane), how })
    }
    if (drawnTo?.depth && (testsDepth || testsStencil)) {
      const image = this.#imageOf(drawnTo, drawnTo.depth)
      reads.push(image)
      if (writesDepth || testsStencil) writes.push({ image, how: 'covers' })
    }
    const isOpaque = drawnTo?.hasDepth && testsDepth && writesDepth && !isBlending && !testsStencil
    const escapes = fed.length > 0 || this.#isQueried()
    const isTwoSided = state.idleCullMode !== null
    const step = { kind: 'draw', key, reads, writes, isOpaque, isTwoSided, escapes } as const
    return { ...this.#add(step, drawnTo), isOpaque, state }
  }

  clear(key: string, target: GlTarget, written: Written[], state: DrawState): Effect {
    const writes = this.#writesOf(target, written)
    return { ...this.#add({ kind: 'clear', key, reads: [], writes }, target), state }
  }

  blit(
    key: string,
    [source, read]: [GlTarget | undefined, GlPlane[]],
    [target, written]: [GlTarget, Written[]],
    state: DrawState,
  ): Effect {
    const reads = read.map((plane) => this.#imageOf(source!, plane))
    const writes = this.#writesOf(target, written)
    return { ...this.#add({ kind: 'copy', key, reads, writes }), state, source }
  }

  /** From a framebuffer or a buffer. */
  copyTo(key: string, object: object | null): Effect {
    const writes: Write[] = object ? [{ image: imageOf(this.idOf(object), 0), how: 'covers' }] : []
    return this.#add({ kind: 'copy', key, reads: [], writes, escapes: true })
  }

  /** Whatever samples them reads the base level too, so they need not. */
  mipmaps(key: string, texture: WebGLTexture): Effect {
    const writes: Write[] = [{ image: imageOf(this.idOf(texture), 'mipmaps'), how: 'replaces' }]
    return this.#add({ kind: 'mipmaps', key, reads: [], writes })
  }

  upload(object: object, args: Args): Effect {
    const id = this.idOf(object)
    this.#flow.addUpload(imageOf(id, 0), args)
    return { turn: '', pass: [], written: [id] }
  }

  escape(source: GlTarget | undefined): void {
    if (source) this.#flow.addEscape(this.#imagesOf(source))
  }

  discard(target: GlTarget | undefined, points: number[]): void {
    const { DEPTH_STENCIL_ATTACHMENT } = this.#workspace.gl
    const isListed = ({ point, kind }: GlPlane) =>
      points.includes(point) || (kind === 'depth' && points.includes(DEPTH_STENCIL_ATTACHMENT))
    if (target) this.#flow.discard(this.#imagesOf(target, isListed))
  }

  idOf(object: object, target?: GlTarget, plane?: GlPlane): string {
    const id = String(this.#workspace.context.surfaces.surfaceOf(object).id)
    this.objects.set(id, object)
    return this.#flow.resource(id, () => this.#describe(object, target, plane))
  }

  #add(step: Omit<FlowStep, 'calls' | 'turn' | 'pass'>, target?: GlTarget): Effect {
    const pass = this.#pass()
    const turn = this.#flow.add({ ...step, pass, target: target && this.#imagesOf(target) })
    return { turn, pass, written: step.writes.map(({ image }) => resourceOf(image)) }
  }

  /** The first automatic scope is the pass. */
  #pass(): string[] {
    const recorder = this.#recorder
    if (!recorder.writer) return []
    const [path, automatic] = [recorder.openPath(), recorder.session!.autoScopes.path]
    const inside = automatic.length - (automatic[0] === OUTSIDE_FRAMES ? 2 : 1)
    return inside > 0 ? path.slice(0, -inside) : path
  }

  #writesOf(target: GlTarget, written: Written[]): Write[] {
    return written.map(([plane, isReplaced]) => ({
      image: this.#imageOf(target, plane),
      how: isReplaced ? 'replaces' : 'covers',
    }))
  }

  #imagesOf(target: GlTarget, isWanted: (plane: GlPlane) => boolean = () => true): string[] {
    const planes = [...target.colours, ...(target.depth ? [target.depth] : [])]
    return planes.filter(isWanted).map((plane) => this.#imageOf(target, plane))
  }

  #imageOf(target: GlTarget, plane: GlPlane): string {
    const { object, level, slice } = plane
    const id = object
      ? this.idOf(object, target, plane)
      : this.#flow.resource(CANVAS, () => this.#describeCanvas(target))
    const image = imageOf(id, level, slice)
    this.planes.set(image, [target, plane])
    return image
  }

  #isQueried(): boolean {
    const { gl, isWebGL2 } = this.#workspace
    const kinds = isWebGL2 ? [gl.ANY_SAMPLES_PASSED, gl.ANY_SAMPLES_PASSED_CONSERVATIVE] : []
    return kinds.some((kind) => gl.getQuery(kind, gl.CURRENT_QUERY))
  }

  /** Its samples and its depth are the browser's, which need not store them. */
  #describeCanvas({ width, height }: GlTarget): FlowResource {
    const samples = this.#workspace.gl.getContextAttributes()?.antialias ? CANVAS_SAMPLES : 1
    const bytes = width * height * 4
    const readFrame = this.#usage.canvasReadFrame
    return { width, height, bytes, imageBytes: bytes, samples, spareLevels: 0, readFrame }
  }

  /** After a late attach, only a target's size is known. */
  #describe(object: object, target?: GlTarget, plane?: GlPlane): FlowResource {
    const { context, isWebGL2 } = this.#workspace
    const { images, storage } = context.surfaces.surfaceOf(object)
    const { width, height } = storage ?? target ?? { width: 0, height: 0 }
    const samples = storage?.samples || (target?.isMultisampled ? CANVAS_SAMPLES : 1)
    const block = storage?.block ?? blockOf(plane?.exactFormat ?? plane?.wideFormat ?? RGBA8)
    const imageBytes = levelBytes(block, { width, height, depth: 1, isVolume: false }, 0) * samples
    const bytes = images?.bytes() ?? imageBytes
    const isCube = images?.isCube || plane?.isCubeFace
    const topBytes = imageBytes * (isCube ? 6 : (storage?.depth ?? 1))
    const hasMipmaps = storage && !storage.isVolume && bytes > topBytes && images!.baseLevel === 0
    const spareLevels = isWebGL2 && hasMipmaps ? allLevels(storage) - 1 : 0
    const used = this.#usage.of(object)
    return { width, height, bytes, imageBytes, samples, spareLevels, isCube, ...used }
  }
}
