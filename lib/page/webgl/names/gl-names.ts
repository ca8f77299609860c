// Names the pass and the material of a WebGL call, and logs what is known of them.

import type { GlBindings } from '../state/bindings.js'
import type { GlState } from '../state/gl-state.js'
import type { GlSurfaces } from '../state/surfaces.js'
import type { ScopeLogEntry } from '../../../model/scope-log.js'
import type { RecorderObserver } from '../../../core/recorder/observer.js'
import type { Recorder } from '../../../core/recorder/recorder.js'
import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'
import { originsOf } from '../../origins/origins.js'
import type { EngineNames } from '../../scopes/engine-names.js'
import { Places, type PlaceDetails } from '../../scopes/places.js'
import { Destinations } from './destinations.js'
import { labelOf } from './labels.js'
import { MadeUpRows } from '../../scopes/made-up-rows.js'
import { MaterialNames, OTHER_SHADERS, type MaterialRow } from './material-names.js'
import { OTHER_TARGETS, TargetRows, type Destination, type TargetRow } from './target-rows.js'

/** Nothing has ever been drawn to them, so they have no job to go by. */
const UNUSED_TARGETS = 'targets that are only cleared'
const SHARED_NOTE = 'Some names come from shaders, and may be shared by several materials.'
const TOO_MANY_ROWS = `Past 1,000 made-up names, the rest are "${OTHER_SHADERS}" and "${OTHER_TARGETS}".`

export class GlNames implements RecorderObserver {
  /** Of the latest call that was named. */
  pass = ''
  material = ''
  /** What it draws to, if that has no name. */
  destination: Destination | undefined
  /** The pass's name is a guess, which the first draw to `destination` will settle. */
  isGuess = false
  readonly #gl: GL
  readonly #bindings: GlBindings
  readonly #surfaces: GlSurfaces
  readonly #recorder: Recorder
  readonly #engine: EngineNames
  readonly #places: Places
  readonly #madeUp: MadeUpRows
  readonly #materials: MaterialNames
  readonly #destinations: Destinations
  #targets: TargetRows
  #targetRow: TargetRow | undefined
  #materialRow: MaterialRow | string = ''
  #described: Destination | undefined
  #describedAt = -1
  #canvasState: { width: number; height: number; wasOnPage: boolean } | undefined
  #wasOnPage = false
  #isEngineNew = false

  constructor(context: GlState, recorder: Recorder, engine: EngineNames, log: ScopeLogEntry[]) {
    this.#gl = context.gl
    this.#bindings = context.bindings
    this.#surfaces = context.surfaces
    this.#recorder = recorder
    this.#engine = engine
    this.#places = new Places(recorder, log)
    this.#madeUp = new MadeUpRows(log)
    this.#materials = new MaterialNames(
      ownCalls(context.gl),
      context.programs,
      engine,
      this.#madeUp,
    )
    this.#destinations = new Destinations(context)
    this.#targets = new TargetRows(this.#madeUp, context.surfaces, engine)
  }

  /** The same jobs draw differently named things from now on. */
  afterEngineFound(): void {
    this.#isEngineNew = true
    this.#targets = new TargetRows(this.#madeUp, this.#surfaces, this.#engine)
  }

  afterFrame(): void {
    this.#engine.afterFrame()
    this.#targets.afterFrame()
    if (this.#isEngineNew) this.#places.askAgain()
    this.#isEngineNew = false
    if (this.#recorder.writer) this.#noteCanvas()
  }

  nameDraw(showsMaterial: boolean): void {
    const given = this.#givenPass()
    const { omissions } = this.#recorder.session!
    if (showsMaterial || !given) this.#materialRow = this.#materials.rowOf(this.#bindings.program)
    this.isGuess = false
    this.destination = given ? undefined : this.#describe(true)
    if (given) this.#targets.afterOtherDraw()
    this.#setPass(
      given,
      this.destination && this.#targets.rowForDraw(this.destination, this.#materialRow),
    )
    if (this.#madeUp.isFull()) omissions.noteLimit(TOO_MANY_ROWS)
    if (!showsMaterial) return
    const row = this.#materialRow
    this.material = typeof row === 'string' ? row : row.name
    if (!this.#engine.draw?.material && this.#bindings.program) omissions.note(SHARED_NOTE)
  }

  /** For a clear or a blit. One that resolves a multisampled target belongs to the pass that drew it. */
  nameClear(isBlit: boolean): void {
    const given = this.#givenPass()
    this.destination = given ? undefined : this.#describe(false)
    const source = isBlit && this.#bindings.readFramebuffer
    const resolved = source ? this.#targets.resolve(this.#destinations.describe(source)) : undefined
    const { destination } = this
    const known =
      destination &&
      (resolved ??
        (isBlit
          ? this.#targets.rowForDraw(destination, 'blit')
          : this.#targets.unfinished(destination)))
    this.isGuess = !given && !known
    this.#setPass(given, known ?? (destination && this.#targets.latest(destination)))
    if (this.isGuess && !this.#targetRow) this.pass = UNUSED_TARGETS
  }

  /** Call once the scopes are open, with how many of the innermost are the pass and those inside it. */
  notePlaces(levelsFromPass: number, isDraw: boolean): void {
    const path = this.#recorder.openPath()
    const passLength = levelsFromPass > 0 ? path.length - levelsFromPass + 1 : Infinity
    this.#places.note(path, isDraw, (own) =>
      own.length < passLength ? {} : this.#detailsOf(own, passLength, isDraw),
    )
  }

  /** The same for a draw whose material is shown outside its pass. */
  noteFirstDrawPlaces(): void {
    const path = this.#recorder.openPath()
    this.#places.note(path, true, (own) =>
      own.length < path.length ? {} : this.#detailsOf(own, path.length - 1, true),
    )
  }

  #detailsOf(path: string[], passLength: number, isDraw: boolean): PlaceDetails {
    const { program, framebuffer } = this.#bindings
    const details: PlaceDetails = {}
    if (framebuffer) details.target = this.#destinations.describe(framebuffer).target
    const isDrawn = isDraw && program && path.length > passLength
    const shader = isDrawn ? this.#materials.shaderIndex(program, this.#places) : undefined
    if (shader !== undefined) details.shaders = [shader]
    const origins = isDrawn
      ? this.#engine.drawOrigins()
      : framebuffer && this.#engine.passOwner().origins
    if (origins) details.origins = origins
    if (!this.#canvasState) this.#noteCanvas()
    return details
  }

  #setPass(given: string | undefined, row: TargetRow | undefined): void {
    this.#targetRow = row
    this.pass = given ?? row?.name ?? OTHER_TARGETS
  }

  #givenPass(): string | undefined {
    const named = this.#engine.pass()
    if (named) return String(named)
    const { framebuffer } = this.#bindings
    return framebuffer ? labelOf(framebuffer) : 'canvas'
  }

  #describe(isDraw: boolean): Destination {
    const changes = this.#bindings.targetChanges + this.#surfaces.definitions
    if (this.#describedAt !== changes) {
      this.#described = this.#destinations.describe(this.#bindings.framebuffer!)
      this.#describedAt = isDraw ? changes : -1
    }
    return this.#described!
  }

  /** Reading the size on the page costs a layout, so that waits for the size in pixels to change. */
  #noteCanvas(): void {
    const { drawingBufferWidth: width, drawingBufferHeight: height, canvas } = this.#gl
    const element = canvas as HTMLCanvasElement
    // It may be put on the page after its first draw. Being taken off again changes nothing.
    this.#wasOnPage ||= element.isConnected
    const last = this.#canvasState
    if (
      !width ||
      (last?.width === width && last.height === height && last.wasOnPage === this.#wasOnPage)
    )
      return
    if (!last) this.#places.noteContext(originsOf([this.#gl, canvas]))
    this.#canvasState = { width, height, wasOnPage: this.#wasOnPage }
    const cssWidth = element.clientWidth
    const pixelRatio = cssWidth ? Math.round((width / cssWidth) * 100) / 100 : null
    this.#places.noteCanvas({ width, height, pixelRatio })
  }
}
