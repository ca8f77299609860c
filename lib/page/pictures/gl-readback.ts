// Takes pictures of a WebGL context's passes and scopes. The page's calls go through as they are: a
// target is read between two of them, at the last moment before it could change.

import { CallObserver, rowsFor, type Args, type CallTable } from '../hooks/calls.js'
import { onResize } from '../hooks/canvas-sizes.js'
import { boundTexture } from '../webgl/state/bound.js'
import { CLEAR_CALLS, DRAW_CALLS } from '../webgl/state/call-names.js'
import type { GlState } from '../webgl/state/gl-state.js'
import type { Undo } from '../hooks/wraps.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { isWithin, reasonOf, type Readback, type TargetImage, type Subject } from './readback.js'
import { GlWorkspace } from './gl-workspace.js'
import type { Draw } from './gl-cover.js'
import type { TargetCapture, Work } from './gl-target-capture.js'
import { PassCapture } from './gl-pass-capture.js'
import { PixelsCapture } from './gl-pixels-capture.js'
import { GlReader } from './gl-reader.js'
import { describeTarget, type GlTarget } from './gl-target.js'

/** Each may change what a framebuffer is, or lose what it holds. */
const TARGET_CALLS = [
  'framebufferTexture2D',
  'framebufferTextureLayer',
  'framebufferRenderbuffer',
  'framebufferTextureMultiviewOVR',
  'drawBuffers',
  'drawBuffersWEBGL',
  'invalidateFramebuffer',
  'invalidateSubFramebuffer',
  'deleteFramebuffer',
  'deleteRenderbuffer',
  'renderbufferStorage',
  'renderbufferStorageMultisample',
  'drawingBufferStorage',
  'transferToImageBitmap',
]
const WRITES_2D = ['texImage2D', 'texSubImage2D', 'copyTexImage2D', 'copyTexSubImage2D']
const WRITES_3D = ['texImage3D', 'texSubImage3D', 'copyTexSubImage3D']
/** No draw of ours may come between these and their ends. */
const COUNTING_CALLS = ['beginQuery', 'beginTransformFeedback', 'resumeTransformFeedback']

export class GlReadback implements Readback {
  readonly #context: GlState
  readonly #recorder: Recorder
  readonly #workspace: GlWorkspace
  readonly #reader: GlReader
  /** It joins the wrappers last, so a draw has its scope by the time that it is notified. */
  readonly #calls = new CallObserver('readback', this.#callTable())
  readonly #wanted: Set<Subject>
  /** Of those that have been drawn in this frame. */
  readonly #captures = new Map<Subject, TargetCapture>()
  readonly #targetImages = new Map<Subject, TargetImage | string>()
  readonly #histories = new Map<WebGLFramebuffer | null, Work['history']>()
  readonly #stopWatchingSize: Undo
  /** That of the runs that are open. */
  #target: GlTarget | undefined
  #isColourMasked: boolean | undefined
  #isEndQueued = false

  constructor(
    context: GlState,
    recorder: Recorder,
    { subjects, isOffscreenFlipped }: { subjects: Subject[]; isOffscreenFlipped: boolean },
  ) {
    this.#context = context
    this.#recorder = recorder
    this.#workspace = new GlWorkspace(context)
    this.#reader = new GlReader(this.#workspace, isOffscreenFlipped)
    this.#wanted = new Set(subjects)
    context.observe(this.#calls, true)
    this.#calls.watch(context.gl.canvas, true)
    this.#stopWatchingSize = onResize(context.gl.canvas, this)
    this.#beginFrame()
  }

  afterFrame(): void {
    this.#leaveTarget()
    for (const [subject, capture] of this.#captures) {
      this.#attempt(subject, () => this.#settle(subject, capture.targetImage()))
    }
    this.#beginFrame()
  }

  /** What had yet to be read of the canvas is gone. */
  afterResize(): void {
    if (this.#target?.framebuffer !== null) return
    for (const [subject, capture] of this.#captures) {
      if (capture.isInRun()) this.#settle(subject, 'the canvas was resized as soon as it was drawn')
    }
    this.#leaveTarget()
  }

  isDone(): boolean {
    return this.#wanted.size === 0
  }

  async finish(): Promise<Map<Subject, TargetImage | string>> {
    this.#calls.undo()
    this.#stopWatchingSize()
    for (const capture of this.#captures.values()) capture.dispose()
    this.#reader.dispose()
    const targetImages = new Map(this.#targetImages)
    this.#target = undefined
    for (const each of [this.#captures, this.#targetImages, this.#histories]) each.clear()
    return targetImages
  }

  #callTable(): CallTable<true> {
    const rows = (names: string[], before: (args: Args, name: string, caller: object) => void) =>
      rowsFor<true>(names, { before: (_, ...call) => before(...call) })
    const bound = (target: number, is3D: boolean) => boundTexture(this.#workspace.gl, target, is3D)
    return {
      ...rows(DRAW_CALLS, (args, name, caller) => this.#beforeWork({ caller, name, args })),
      ...rows(['blitFramebuffer'], (args) => this.#beforeWork(undefined, args[8])),
      ...rows(CLEAR_CALLS, ([what], name) => this.#beforeClear(name, what)),
      ...rows(TARGET_CALLS, (_, name) => this.#beforeTargetChange(name)),
      ...rows(WRITES_2D, ([target]) => this.#beforeTextureChange(bound(target, false))),
      ...rows(WRITES_3D, ([target]) => this.#beforeTextureChange(bound(target, true))),
      ...rows(['deleteTexture'], ([texture]) => this.#beforeTextureChange(texture)),
      ...rows(['colorMask', 'colorMaskiOES'], () => (this.#isColourMasked = undefined)),
      ...rows(COUNTING_CALLS, () => this.#endRuns((_, capture) => capture.isOnDepth())),
    }
  }

  #beginFrame(): void {
    this.#histories.clear()
    const isKept = this.#workspace.gl.getContextAttributes()?.preserveDrawingBuffer
    if (!isKept) this.#histories.set(null, 'cleared')
  }

  /** Ahead of a draw, or a blit of these buffers. */
  #beforeWork(draw: Draw | undefined, blitMask: number = 0): void {
    const { gl, isWebGL2 } = this.#workspace
    const { framebuffer } = this.#context.bindings
    const path = this.#recorder.writer ? this.#recorder.openPath() : []
    if (framebuffer !== this.#target?.framebuffer) this.#leaveTarget()
    this.#endRuns((subject) => !isWithin(path, subject.path))
    const history = this.#histories.get(framebuffer) ?? 'stale'
    const isDiscarded = draw && isWebGL2 && gl.isEnabled(gl.RASTERIZER_DISCARD)
    for (const subject of this.#wanted) {
      if (!isWithin(path, subject.path)) continue
      const capture = this.#exposureOf(subject)
      if (isDiscarded) continue
      this.#attempt(subject, () => {
        const target = (this.#target ??= describeTarget(this.#workspace, this.#context))
        const reachesColour = draw ? !this.#masksColour() : (blitMask & gl.COLOR_BUFFER_BIT) !== 0
        const writesColour = reachesColour && target.colours.length > 0
        const testsDepth = draw !== undefined && gl.isEnabled(gl.DEPTH_TEST)
        capture.add({ target, writesColour, testsDepth, history, draw })
      })
      this.#endRunsWithScript()
    }
    this.#reader.forgetReadings()
  }

  #beforeClear(name: string, what: number): void {
    const { gl } = this.#workspace
    const isPlain = name === 'clear'
    if (what === (isPlain ? gl.STENCIL_BUFFER_BIT : gl.STENCIL)) return
    this.#leaveTarget()
    if (isPlain ? what & gl.COLOR_BUFFER_BIT : what === gl.COLOR) {
      this.#histories.set(this.#context.bindings.framebuffer, 'cleared')
    }
  }

  #beforeTargetChange(name: string): void {
    this.#leaveTarget()
    const { framebuffer } = this.#context.bindings
    if (framebuffer && name.startsWith('framebuffer')) this.#histories.delete(framebuffer)
  }

  #beforeTextureChange(texture: object | null): void {
    const planes = [...(this.#target?.colours ?? []), this.#target?.depth]
    if (texture && planes.some((plane) => plane?.object === texture)) this.#leaveTarget()
  }

  /** After that, the browser may present the canvas and clear it. */
  #endRunsWithScript(): void {
    if (this.#isEndQueued) return
    this.#isEndQueued = true
    void Promise.resolve().then(() => {
      this.#isEndQueued = false
      this.#leaveTarget()
    })
  }

  #leaveTarget(): void {
    this.#endRuns(() => true)
    this.#target = undefined
    this.#reader.forgetReadings()
  }

  #endRuns(isOver: (subject: Subject, capture: TargetCapture) => boolean): void {
    for (const [subject, capture] of this.#captures) {
      if (isOver(subject, capture)) this.#attempt(subject, () => capture.endRun())
    }
  }

  #masksColour(): boolean {
    const { gl } = this.#workspace
    return (this.#isColourMasked ??= !gl.getParameter(gl.COLOR_WRITEMASK).includes(true))
  }

  #exposureOf(subject: Subject): TargetCapture {
    if (!this.#captures.has(subject)) {
      const isPass = subject.kind === 'pass'
      const reader = this.#reader
      const capture = isPass ? new PassCapture(reader) : new PixelsCapture(this.#workspace, reader)
      this.#captures.set(subject, capture)
    }
    return this.#captures.get(subject)!
  }

  /** A picture with a part missing would be a wrong one, so any failure ends it. */
  #attempt(subject: Subject, work: () => void): void {
    try {
      work()
    } catch (error) {
      this.#settle(subject, reasonOf(error))
    }
  }

  #settle(subject: Subject, targetImage: TargetImage | string): void {
    this.#captures.get(subject)?.dispose()
    this.#captures.delete(subject)
    this.#wanted.delete(subject)
    this.#targetImages.set(subject, targetImage)
  }
}
