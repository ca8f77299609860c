// Logs one WebGL frame as the page draws it: its calls, and what a replay must start from.

import type { Recorder } from '../../../core/recorder/recorder.js'
import type { FramePart } from '../../../model/edits.js'
import type { Args } from '../../hooks/calls.js'
import type { Method } from '../../hooks/wraps.js'
import { boundBuffer } from '../../webgl/state/bound.js'
import {
  TEXTURE_UPLOAD_CALLS,
  COPY_CALLS,
  DRAW_CALLS,
  CLEAR_CALLS,
  BUFFER_UPLOAD_CALLS,
} from '../../webgl/state/call-names.js'
import type { GlState } from '../../webgl/state/gl-state.js'
import { type ImageCopies, isImage } from '../copy-image.js'
import { CANVAS } from '../../../model/flow.js'
import { type Fingerprint, FrameLog, type Replay, CannotReplay } from '../frame.js'
import { rasterOfBytes } from '../images/difference.js'
import type { Raster, Size } from '../images/raster.js'
import { BindingGuard } from './binding-guard.js'
import { type Call, callOn, UNIFORM_CALL, stepOf, play, type GlWork } from './calls.js'
import { StartContents, type Writing } from './contents.js'
import { GlCopies } from './copies.js'
import { copyArguments } from './copy-arguments.js'
import { DrawStates, type DrawState } from './draw-states.js'
import { GlFlow, type Written } from './flow.js'
import { GlReader } from './reader.js'
import { GlReplay } from './replay.js'
import { StartState } from './start-state.js'
import { type GlTarget, type GlPlane, describeTarget } from './target.js'
import { TextureDrawer } from './texture-drawer.js'
import { UnseenUniforms } from './unseen-uniforms.js'
import type { GlUsage } from './usage.js'
import { GlWorkspace } from './workspace.js'

/** Each may change what a framebuffer draws into. */
const TARGET_CALL =
  /^(framebuffer|drawBuffers|renderbufferStorage|drawingBufferStorage|(copyT|t)exImage)/
const TEXTURE_WRITES = [
  ...TEXTURE_UPLOAD_CALLS,
  'copyTexImage2D',
  'copyTexSubImage2D',
  'copyTexSubImage3D',
]
const ROUGH_SIZE = { width: 96, height: 96 }
const TRANSFERS = [...COPY_CALLS, 'generateMipmap']

/** What the frame comes to. */
export interface Result {
  /** It must be read ahead of this call, if the frame goes on to lose it. */
  lostAt?: Call
  isOnCanvas: boolean
  read(): Raster
}

export class GlFrameLog extends FrameLog {
  calls: Call[] = []
  /** The parts whose work the page may have read back or copied, to effects that no replay shows. */
  readonly readBack = new Set<string>()
  readonly workspace: GlWorkspace
  readonly drawer: TextureDrawer
  readonly reader: GlReader
  readonly copies: GlCopies
  readonly start: StartState
  readonly contents: StartContents
  readonly glFlow: GlFlow
  /** Of the locations that the frame itself asks for. */
  readonly uniformNames = new Map<WebGLUniformLocation, string>()
  readonly #recorder: Recorder
  /** All that the frame has drawn with, or read, so far. */
  readonly #used = new Set<object | null>()
  readonly #states: DrawStates
  readonly #guard: BindingGuard
  readonly #unseen: UnseenUniforms
  readonly #targets = new Map<WebGLFramebuffer | null, GlTarget | undefined>()
  readonly #images: ImageCopies = []
  /** A replay needs the objects, so they are deleted only when the log is. */
  readonly #deletions: Call[] = []
  /** Those that take an image from the page, and those that are changed after they have been used. */
  readonly #uploaded = { images: new Set<WebGLTexture>(), again: new Set<WebGLTexture>() }
  #isCanvasRead = false
  #fedBuffers: WebGLBuffer[] = []
  #result: Result | undefined
  /** The page's own canvas. Unset while that has changed since it was read. */
  #reference: Raster | undefined
  #replay: GlReplay | undefined

  constructor(context: GlState, recorder: Recorder, usage: GlUsage) {
    super()
    this.#recorder = recorder
    const workspace = (this.workspace = new GlWorkspace(context))
    this.drawer = new TextureDrawer(workspace)
    this.reader = new GlReader(workspace, this.drawer)
    this.copies = new GlCopies(workspace, this.reader, this.drawer, this.reserve)
    this.start = new StartState(workspace, this.#used)
    this.contents = new StartContents(workspace, this.copies, this.#used)
    this.glFlow = new GlFlow(this.flow, workspace, recorder, usage)
    this.#states = new DrawStates(workspace, this.#used)
    this.#guard = new BindingGuard(workspace)
    this.#unseen = new UnseenUniforms(workspace)
    this.attempt(() => (this.start.beforeFrame(), this.#guard.assertReplayable(false)))
  }

  /** Makes the page's call through `proceed`. */
  onCall(target: object, name: string, args: Args, proceed: Method): unknown {
    if (name.startsWith('delete') && !this.fault) return this.#putOff(callOn(target, name, ...args))
    this.attempt(() => {
      if (UNIFORM_CALL.test(name)) this.#unseen.noteSeenCall()
      else this.#catchUp()
      const { program } = this.workspace.context.bindings
      if (DRAW_CALLS.includes(name))
        for (const call of this.#unseen.beforeDraw(program)) this.#note(call)
      this.#note(
        callOn(target, name, ...copyArguments(this.workspace.gl, name, args, this, this.#images)),
      )
    })
    const { length } = this.calls
    const result = proceed(...args)
    // An engine may give a WebGL1 context the methods of its extensions, whose own calls are then enough.
    if (this.calls.length > length && !(name in Object.getPrototypeOf(target)))
      this.calls.splice(length - 1, 1)
    if (!UNIFORM_CALL.test(name)) this.#guard.afterCall()
    return result
  }

  beforeReadBack(): void {
    const framebuffer = this.#readFramebuffer()
    if (!framebuffer) return this.beforeCanvasRead()
    this.#noteReadBack()
    this.attempt(() => this.glFlow.escape(this.#target(framebuffer)))
  }

  beforeCanvasRead(): void {
    this.#isCanvasRead = true
    this.flow.addEscape([CANVAS])
  }

  async fingerprint(image: string, previous?: Fingerprint): Promise<Fingerprint> {
    const [target, plane] = this.glFlow.planes.get(image)!
    const rough = this.reader.hash(target, plane, ROUGH_SIZE)
    return { rough, exact: rough === previous?.rough ? this.reader.hash(target, plane) : undefined }
  }

  /** As the page sees it. */
  isDeleted(object: unknown): boolean {
    return this.#deletions.some(({ args }) => args[0] === object)
  }

  /** The canvas is about to be cleared, as its picture is taken away. */
  beforeTransfer(): void {
    this.attempt(() => {
      this.#readCanvas()
      const clearing = stepOf(() => this.#replay!.clearCanvas())
      if (this.#result) this.#result.lostAt ??= clearing
      this.calls.push(clearing)
    })
  }

  afterResize(): void {
    this.#targets.delete(null)
    if (this.#result?.isOnCanvas) this.fault ??= 'the canvas was resized as soon as it was drawn'
  }

  close(): Replay {
    if (!this.#result) throw new CannotReplay('the frame draws nothing')
    this.#catchUp()
    this.#guard.assertReplayable(true)
    this.#dropImageUploads()
    this.calls.push(...this.#unseen.afterFrame())
    this.contents.afterFrame()
    this.#reference ??= this.#result.read()
    return (this.#replay = new GlReplay(this, this.#result, this.#reference)) as Replay
  }

  dispose(): void {
    this.fault ??= 'it is over'
    for (const image of this.#images) image.close()
    // What was made before a loss is refused once the context has been restored.
    this.workspace.setErrorsAside()
    for (const each of [this.#replay, this.contents, this.drawer]) each?.dispose()
    play(this.#deletions)
    this.workspace.context.errors.takeOurs()
  }

  /** Adds what the page has bound unseen, or throws if that can't be done. */
  #catchUp(): void {
    const missed = this.#guard.missedCall()
    if (missed) this.#note(missed)
  }

  #note(call: Call): void {
    const { name } = call
    if (UNIFORM_CALL.test(name)) call.program = this.workspace.context.bindings.program
    if (DRAW_CALLS.includes(name)) {
      const { key, target, state } = (call.work = this.#beforeDraw())
      call.effect = this.glFlow.draw(key, target, state!, this.#fedBuffers)
    } else {
      this.start.beforeCall(call)
      call.work = this.#beforeOther(call)
      this.#states.beforeCall(call)
    }
    if (TARGET_CALL.test(name)) this.#targets.clear()
    this.calls.push(call)
  }

  #beforeDraw(): GlWork {
    const state = this.#states.beforeDraw()
    const part = this.#part()
    const target = this.#target()
    part.draws++
    if (this.#fedBuffers.length > 0) this.#noteFeeding(part.key)
    if (!target || state.isDiscarded) return { key: part.key, target, state }
    const colours = state.colourMask.includes(true) ? target.colours : []
    const depth = state.testsDepth || state.testsStencil ? target.depth : undefined
    this.#beforeUncleared([...colours, ...(depth ? [depth] : [])])
    const mayDiscard = () => mayDiscardIn(this.workspace.gl, state.program)
    this.#write(
      target,
      part.key,
      colours,
      state.isBlending || depth ? 'blends' : 'covers',
      mayDiscard,
    )
    this.#write(target, part.key, depth ? [depth] : [], 'covers')
    return {
      key: part.key,
      target,
      state,
      drawing: { path: part.path, isBlit: false, colours, depth },
    }
  }

  #beforeOther(call: Call): GlWork | undefined {
    const { name, args } = call
    const { gl } = this.workspace
    if (CLEAR_CALLS.includes(name)) return this.#beforeClear(call)
    if (name === 'blitFramebuffer') return this.#beforeBlit(call)
    if (name === 'invalidateFramebuffer') {
      const isForReading = args[0] === gl.READ_FRAMEBUFFER
      this.glFlow.discard(this.#target(isForReading ? this.#readFramebuffer() : undefined), args[1])
    }
    if (name.startsWith('copyTex')) this.glFlow.escape(this.#noteReadFramebuffer())
    if (name === 'copyBufferSubData') this.#used.add(boundBuffer(gl, args[0]))
    if (TEXTURE_WRITES.includes(name)) this.#beforeUpload(call)
    if (name === 'readPixels') {
      this.#noteReadFramebuffer()
      this.contents.beforeBufferUpload(boundBuffer(gl, gl.PIXEL_PACK_BUFFER))
    }
    if (name === 'generateMipmap') this.contents.beforeMipmaps(args[0])
    if (BUFFER_UPLOAD_CALLS.includes(name))
      this.contents.beforeBufferUpload(boundBuffer(gl, args[0]))
    if (name === 'copyBufferSubData') this.contents.beforeBufferUpload(boundBuffer(gl, args[1]))
    if (name === 'beginTransformFeedback') {
      this.#used.add(gl.getParameter(gl.TRANSFORM_FEEDBACK_BINDING))
      this.#fedBuffers = this.contents.beforeFeedback()
    }
    if (name === 'endTransformFeedback') this.#fedBuffers = []
    call.effect = this.#effectOfTransfer(call)
    return TRANSFERS.includes(name) ? { key: this.#part().key, target: undefined } : undefined
  }

  #effectOfTransfer({ name, args, texture }: Call): Call['effect'] {
    const { gl, context } = this.workspace
    if (name === 'generateMipmap') {
      const bound = context.surfaces.textureAt(args[0])
      return bound ? this.glFlow.mipmaps(this.#part().key, bound) : undefined
    }
    if (COPY_CALLS.includes(name))
      return this.glFlow.copyTo(this.#part().key, texture ?? boundBuffer(gl, args[1]))
    const filled = BUFFER_UPLOAD_CALLS.includes(name) ? boundBuffer(gl, args[0]) : texture
    return filled ? this.glFlow.upload(filled, args) : undefined
  }

  #beforeUpload(call: Call): void {
    const { gl, context, isWebGL2 } = this.workspace
    const [place, level] = call.args
    const texture = (call.texture = context.surfaces.textureAt(place) ?? undefined)
    if (isWebGL2) this.#used.add(boundBuffer(gl, gl.PIXEL_UNPACK_BUFFER))
    this.contents.beforeUpload(place, level, '')
    if (!texture) return
    if (isImage(call.args.at(-1))) this.#uploaded.images.add(texture)
    if (this.#used.has(texture) || TRANSFERS.includes(call.name)) this.#uploaded.again.add(texture)
  }

  /** Our copy of an image may differ in its last bit. It isn't needed if the texture still holds what was drawn with. */
  #dropImageUploads(): void {
    const { images, again } = this.#uploaded
    const kept = new Set(
      [...images].filter((each) => !again.has(each) && !this.contents.isWritten(each)),
    )
    this.calls = this.calls.filter(({ texture }) => !texture || !kept.has(texture))
  }

  #noteReadBack(): void {
    for (const key of this.parts.keys()) this.readBack.add(key)
  }

  #beforeClear(call: Call): GlWork {
    const {
      name,
      args: [what, index],
    } = call
    const { gl } = this.workspace
    const [{ key }, target, state] = [this.#part(), this.#target(), this.#states.current()]
    if (!target || state.isDiscarded) return { key, target }
    const isPlain = name === 'clear'
    const clears = (bit: number, ...kinds: number[]) =>
      isPlain ? (what & bit) !== 0 : kinds.includes(what)
    const clearsColour = clears(gl.COLOR_BUFFER_BIT, gl.COLOR)
    const clearsDepth = clears(gl.DEPTH_BUFFER_BIT, gl.DEPTH, gl.DEPTH_STENCIL) && state.writesDepth
    const clearsStencil = clears(gl.STENCIL_BUFFER_BIT, gl.STENCIL, gl.DEPTH_STENCIL)
    const isWhole = reachesAll(target, state)
    const replacesColour = isWhole && clearsColour && !state.colourMask.includes(false)
    const replacesDepth =
      isWhole && (clearsDepth || !target.hasDepth) && (clearsStencil || !target.hasStencil)
    const colours = target.colours.filter(
      ({ point, isCanvas }) =>
        clearsColour && (isPlain || isCanvas || point === gl.COLOR_ATTACHMENT0 + index),
    )
    if (!target.framebuffer && !this.#result?.isOnCanvas)
      this.contents.beforeCanvas(replacesColour && replacesDepth)
    this.#write(target, key, colours, replacesColour ? 'replaces' : 'clearsPart')
    const written: Written[] = target.framebuffer
      ? colours.map((plane) => [plane, replacesColour])
      : [[target.colours[0], replacesColour && (clearsDepth || !target.hasDepth)]]
    if (target.depth && (clearsDepth || clearsStencil)) {
      this.#write(target, key, [target.depth], replacesDepth ? 'replaces' : 'covers')
      // Engines leave alone a stencil that they never use.
      written.push([target.depth, isWhole && clearsDepth])
    }
    call.effect = this.glFlow.clear(key, target, written, state)
    return { key, target }
  }

  #beforeBlit(call: Call): GlWork {
    const [, , , , left, bottom, right, top, mask] = call.args
    const { gl } = this.workspace
    const [{ key, path }, target] = [this.#part(), this.#target()]
    const source = this.#noteReadFramebuffer()
    if (!target) return { key, target }
    const covers = Math.abs(right - left) >= target.width && Math.abs(top - bottom) >= target.height
    const how = covers && reachesAll(target, this.#states.current()) ? 'replaces' : 'covers'
    const colours = mask & gl.COLOR_BUFFER_BIT ? target.colours : []
    this.#beforeUncleared(colours)
    this.#write(target, key, colours, how)
    if (target.depth && mask & ~gl.COLOR_BUFFER_BIT) this.#write(target, key, [target.depth], how)
    const planesOf = (each?: GlTarget) => [
      ...(each && mask & gl.COLOR_BUFFER_BIT ? each.colours : []),
      ...(each?.depth && mask & ~gl.COLOR_BUFFER_BIT ? [each.depth] : []),
    ]
    const written = planesOf(target).map((plane): Written => [plane, how === 'replaces'])
    const state = this.#states.current()
    call.effect = this.glFlow.blit(key, [source, planesOf(source)], [target, written], state)
    return { key, target, drawing: { path, isBlit: true, colours, depth: undefined } }
  }

  #beforeUncleared([plane]: GlPlane[]): void {
    if (plane?.isCanvas && !this.#result?.isOnCanvas) this.contents.beforeCanvas(false)
  }

  #write(
    target: GlTarget,
    key: string,
    planes: GlPlane[],
    how: Writing,
    mayDiscard?: () => boolean,
  ): void {
    const [plane] = planes
    if (!plane) return
    if (plane.isCanvas && this.#isCanvasRead) {
      this.#noteReadBack()
      this.#isCanvasRead = false
    }
    for (const each of planes) this.contents.beforeWrite(target, each, key, how, mayDiscard)
    const isBetter =
      plane.isCanvas || !this.#result || (!this.#result.isOnCanvas && plane.kind !== 'depth')
    if (!isBetter) return
    const size = plane.isCanvas ? target : undefined
    const read = () => this.reader.read(target, plane, size)
    const isReadQueued = this.#result?.isOnCanvas && !this.#reference
    this.#result = { isOnCanvas: plane.isCanvas, read }
    this.#reference = undefined
    // Once the script is over, the browser may present the canvas and clear it.
    if (plane.isCanvas && !isReadQueued)
      void Promise.resolve().then(() => this.attempt(() => this.#readCanvas()))
  }

  #noteFeeding(key: string): void {
    const [buffer] = this.#fedBuffers
    this.contents.noteFeeding(this.#fedBuffers, key)
    if (this.#result?.isOnCanvas) return
    this.#result = {
      isOnCanvas: false,
      read: () => rasterOfBytes(this.copies.ofBuffer(buffer)!.bytes),
    }
  }

  #readCanvas(): void {
    if (this.#result?.isOnCanvas) this.#reference ??= this.#result.read()
  }

  #readFramebuffer(): WebGLFramebuffer | null {
    const { gl } = this.workspace
    return gl.getParameter(gl.READ_FRAMEBUFFER_BINDING ?? gl.FRAMEBUFFER_BINDING)
  }

  #noteReadFramebuffer(): GlTarget | undefined {
    const source = this.#target(this.#readFramebuffer())
    for (const plane of [...(source?.colours ?? []), source?.depth])
      this.#used.add(plane?.object ?? null)
    return source
  }

  #part(): FramePart {
    return this.partOf(this.#recorder.writer ? this.#recorder.openPath() : [])
  }

  #target(framebuffer = this.workspace.context.bindings.framebuffer): GlTarget | undefined {
    if (!this.#targets.has(framebuffer))
      this.#targets.set(framebuffer, describeTarget(this.workspace, framebuffer))
    this.#used.add(framebuffer)
    return this.#targets.get(framebuffer)
  }

  /** Unbinds it as deleting would have, since a page may count on that. */
  #putOff(deletion: Call): void {
    this.#deletions.push(deletion)
    for (const call of this.#guard.unbindingsOf(deletion)) {
      this.onCall(call.target!, call.name, call.args, () => play([call]))
    }
  }
}

function reachesAll(
  { width, height }: Size,
  { isScissored, scissorBox: [x, y, across, up] }: DrawState,
): boolean {
  return !isScissored || (x <= 0 && y <= 0 && x + across >= width && y + up >= height)
}

/** Also if its shaders have been detached. */
function mayDiscardIn(gl: WebGL2RenderingContext, program: WebGLProgram | null): boolean {
  const shaders = (program && gl.getAttachedShaders(program)) ?? []
  return (
    shaders.length < 2 || shaders.some((shader) => /\bdiscard\b/.test(gl.getShaderSource(shader)!))
  )
}
