// Replays a logged frame on the page's own context. The page's objects are written to, so the last
// replay is always an unedited one, which leaves them as the page's frame did.

import { PrivateTarget } from '../../../core/timers/private-target.js'
import {
  type CountingShader,
  type Edit,
  type FrameShader,
  type Reordering,
  CONTEXT_LOST,
} from '../../../model/edits.js'
import {
  type Counters,
  type Replay,
  type Drawing,
  type Layers,
  type Playable,
  type Probes,
  type Read,
  MARK,
  CannotReplay,
  shadersOf,
} from '../frame.js'
import type { Raster } from '../images/raster.js'
import { BlindDraws } from './blind-draws.js'
import { type Call, stepOf, play } from './calls.js'
import { GlEditor } from './editor.js'
import { type Edited, fixed, inOrder } from './fixes.js'
import { FragmentCount } from './fragment-count.js'
import type { GlFrameLog, Result } from './log.js'
import { definedMacros, stagesOf } from './program-twins.js'
import type { GlPlane } from './target.js'
import type { GlWorkspace, Scratch } from './workspace.js'

const COMPILING_STEPS = ['resize', 'dropSamples', 'swapShader']

export class GlReplay implements Replay<GlPlane> {
  readonly reference: Promise<Raster>
  readonly isOnCanvas: boolean
  readonly drawings: Drawing<GlPlane>[]
  readonly unaltered: Playable
  readonly #log: GlFrameLog
  readonly #workspace: GlWorkspace
  readonly #result: Result
  readonly #referenceRaster: Raster
  readonly #editor: GlEditor
  readonly #rewindCalls: Call[]
  readonly #fixes: Edited[] = []
  #blindDraws: BlindDraws | undefined
  #barrier: PrivateTarget | undefined
  /** Copying a pixel to it resolves the canvas's samples, as the browser does after each frame. */
  #resolver: (Scratch & { texture: WebGLTexture }) | undefined
  #isSpoiled = false

  constructor(log: GlFrameLog, result: Result, reference: Raster) {
    this.#log = log
    this.#workspace = log.workspace
    this.#result = result
    this.isOnCanvas = result.isOnCanvas
    this.#referenceRaster = reference
    this.reference = Promise.resolve(reference)
    this.#editor = new GlEditor(log)
    this.#rewindCalls = log.start.calls()

    this.drawings = log.calls.flatMap(({ work }) => work?.drawing ?? [])
    this.unaltered = this.#playable({ calls: log.calls })
  }

  async check(isEqual: (picture: Raster) => Promise<boolean>): Promise<boolean> {
    const { contents, copies } = this.#log
    const results = contents.copyResults()
    let isTrusted = false
    try {
      return (isTrusted = await isEqual((await this.unaltered.picture())!))
    } finally {
      if (!isTrusted && this.#result.isOnCanvas)
        results.push(copies.ofCanvas(this.#referenceRaster))
      for (const copy of results) {
        if (!isTrusted && this.#workspace.isAlive()) copy.restore()
        copy.dispose()
      }
    }
  }

  async prepare(edit: Edit): Promise<Playable | null> {
    const calls = this.#editor.edit(edit)
    const edited = edit.steps
      ? fixed(this.#log, edit.steps, this.#blindDraws?.found, this.#editor)
      : calls && { calls }
    if (!edited) return null
    this.#fixes.push(edited)
    // A first draw with another program or target compiles, which is not to be timed.
    const compiles = edit.steps?.some(({ kind }) => COMPILING_STEPS.includes(kind))
    if (compiles ?? edit.variant !== 'leftOut') this.#playChecked(edited)
    return this.#playable(edited)
  }

  showsChangesTo(keys: string[]): boolean {
    return !keys.some((key) => this.#log.readBack.has(key))
  }

  async count(
    keys: string[],
    onLayers: (layers: Layers) => void,
    order?: Reordering,
  ): Promise<void> {
    const count = new FragmentCount(this.#workspace, 'sums', ({ pixels, ...tallied }) => {
      const bytes = new Uint8Array(pixels)
      const counts = new Uint8Array(bytes.length / 4)
      for (let at = 0; at < counts.length; at++) counts[at] = bytes[at * 4]
      onLayers({ ...tallied, counts })
    })
    const log = this.#log
    const calls = order ? inOrder(log, log.calls, order) : log.calls
    this.#playCounting(this.#editor.counting(calls, keys, count), count)
  }

  async countRuns(
    { swap, counters }: CountingShader,
    onCounters: (counters: Counters) => void,
  ): Promise<void> {
    const kind = counters > 2 ? 'words' : 'bytes'
    const count = new FragmentCount(this.#workspace, kind, ({ pixels, ...tallied }) =>
      onCounters({ ...tallied, values: new Uint16Array(pixels) }),
    )
    this.#playCounting(this.#editor.counting(this.#log.calls, swap.keys!, count, swap), count)
  }

  shaders(keys: string[]): FrameShader[] {
    const workspace = this.#workspace
    const types = { vertex: workspace.gl.VERTEX_SHADER, fragment: workspace.gl.FRAGMENT_SHADER }
    const uses = this.#log.calls.flatMap(({ work }) => {
      if (!work?.state?.program) return []
      const stages = stagesOf(workspace, work.state.program)
      return (['vertex', 'fragment'] as const).flatMap((stage) =>
        stages[stage] ? { stage, source: stages[stage], keys: [work.key] } : [],
      )
    })
    return workspace.use(() =>
      shadersOf(uses, keys).map((shader) => ({
        ...shader,
        macros: definedMacros(workspace, types[shader.stage as keyof typeof types], shader.source),
      })),
    )
  }

  async blindDraws(): Promise<string[] | null> {
    if (!this.#blindDraws) {
      this.#blindDraws = new BlindDraws(this.#workspace, this.#log.calls)
      this.#play({ calls: this.#blindDraws.calls })
      this.#isSpoiled = false
      this.drain()
    }
    const found = this.#blindDraws.poll()
    return found ? [...found].map(({ work }) => work!.key) : null
  }

  inspect({ marked, after }: Probes<GlPlane>): void {
    const { calls, reader, contents, copies } = this.#log
    const probed = calls.flatMap((call) => {
      const { drawing, target } = call.work ?? {}
      const read: Read<GlPlane> = async (plane) => reader.read(target!, plane)
      const [before, later] = drawing ? [marked.get(drawing), after.get(drawing)] : []
      const mark = () => {
        const [plane] = drawing!.colours
        if (plane && contents.canPutBack(plane)) copies.fill(plane, MARK)
        before!(read)
      }
      return [
        ...(before ? [stepOf(mark)] : []),
        call,
        ...(later ? [stepOf(() => later(read))] : []),
      ]
    })
    this.#play({ calls: probed })
  }

  drain(): void {
    if (this.#workspace.gl.isContextLost()) throw new CannotReplay(CONTEXT_LOST)
    this.#barrier ??= new PrivateTarget(this.#workspace.context.gl, 1)
    this.#barrier.drain()
    if (!this.#workspace.isAlive()) throw new CannotReplay(CONTEXT_LOST)
  }

  settle(): void {
    const workspace = this.#workspace
    if (this.#isSpoiled && workspace.isAlive()) this.#play({ calls: this.#log.calls })
    if (workspace.isReplaying) workspace.context.errors.takeOurs()
    workspace.isReplaying = this.#isSpoiled = false
  }

  /** As the browser does once it has taken the picture. */
  clearCanvas(): void {
    const workspace = this.#workspace
    const { gl } = workspace
    this.#log.copies.fill({ object: null } as GlPlane, [0, 0, 0, 0])
    workspace.use(() => {
      workspace.reachAllPixels()
      workspace.keep(gl.DEPTH_WRITEMASK, (isOn) => gl.depthMask(isOn))
      workspace.keep(gl.DEPTH_CLEAR_VALUE, (depth) => gl.clearDepth(depth))
      gl.bindFramebuffer(workspace.drawTarget, null)
      gl.depthMask(true)
      gl.clearDepth(1)
      gl.clear(gl.DEPTH_BUFFER_BIT)
    })
  }

  dispose(): void {
    const made = [this.#editor, this.#barrier, this.#resolver, this.#blindDraws, ...this.#fixes]
    for (const each of made) each?.dispose?.()
  }

  #playable(edited: Edited): Playable {
    const { calls, canvas, needsResults } = edited
    const { reader, contents } = this.#log
    return {
      stage: (repeats) => {
        this.#rewindContents(true)
        const resolve = canvas ? undefined : this.#resolving()
        return () => {
          for (let repeat = 0; repeat < repeats; repeat++) {
            // Without it, Apple's GPUs drop what this repeat covers. The drain sees to the last.
            if (repeat > 0) this.#workspace.gl.flush()
            this.#run(edited)
            resolve?.()
          }
        }
      },
      picture: async (wiped) => {
        const wipe = wiped && contents.wiper(wiped)
        if (wipe === null) return null
        if (needsResults) this.settle()
        let picture: Raster | undefined
        const at = canvas ? -1 : calls.indexOf(this.#result.lostAt!)
        const reading = stepOf(() => (picture = this.#result.read()))
        const withReading = at < 0 ? calls : [...calls.slice(0, at), reading, ...calls.slice(at)]
        this.#play({ ...edited, calls: withReading }, wipe)
        this.#isSpoiled = calls !== this.#log.calls || wiped !== undefined
        if (canvas) return reader.read(canvas.shown, canvas.shown.colours[0], canvas.shown)
        return picture ?? this.#result.read()
      },
    }
  }

  #playCounting(replays: Call[][], count: FragmentCount): void {
    for (const calls of replays) {
      try {
        this.#playChecked({ calls })
      } finally {
        count.finish()
      }
    }
  }

  #playChecked(edited: Edited): void {
    this.#play(edited)
    const error = this.#workspace.context.errors.takeUnusual()
    if (error) throw new CannotReplay(`the draw failed with ${error}`)
  }

  #play(edited: Edited, wipe?: () => void): void {
    this.#rewindContents(edited.calls !== this.#log.calls)
    wipe?.()
    this.#run(edited)
  }

  #run({ calls, canvas, enter, leave }: Edited): void {
    this.#rewindState(canvas?.framebuffer ?? null)
    try {
      enter?.()
      play(calls)
    } finally {
      leave?.()
    }
  }

  #rewindContents(spoils: boolean): void {
    const workspace = this.#workspace
    workspace.setErrorsAside()
    workspace.isReplaying = true
    this.#isSpoiled = spoils
    this.#log.contents.restore()
  }

  /** It asks GL nothing, as it runs between repeats. The undos put back all that clearing sets. */
  #rewindState(canvas: WebGLFramebuffer | null): void {
    const { gl, isWebGL2 } = this.#workspace
    if (this.#log.contents.needsCanvasCleared) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, canvas)
      gl.disable(gl.SCISSOR_TEST)
      if (isWebGL2) gl.disable(gl.RASTERIZER_DISCARD)
      gl.colorMask(true, true, true, true)
      gl.depthMask(true)
      gl.stencilMask(~0)
      gl.clearColor(0, 0, 0, 0)
      gl.clearDepth(1)
      gl.clearStencil(0)
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT)
    }
    play(this.#rewindCalls)
  }

  #resolving(): (() => void) | undefined {
    const workspace = this.#workspace
    const { gl, readTarget } = workspace
    if (
      !this.#result.isOnCanvas ||
      !gl.getContextAttributes()?.antialias ||
      this.#referenceRaster.kind !== 'bytes'
    )
      return undefined
    // Any canvas can be copied to RGB.
    this.#resolver ??= workspace.use(() =>
      workspace.makeScratch({ width: 1, height: 1 }, workspace.isWebGL2 ? gl.RGB8 : gl.RGB),
    )
    return () => {
      const bound = gl.getParameter(gl.TEXTURE_BINDING_2D)
      gl.bindFramebuffer(readTarget, null)
      gl.bindTexture(gl.TEXTURE_2D, this.#resolver!.texture)
      gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1)
      gl.bindTexture(gl.TEXTURE_2D, bound)
    }
  }
}
