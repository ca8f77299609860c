// Opens scopes around the GL calls of one context: pass > material > draw.

import { rowsFor, type CallTable } from '../intercept/calls.js'
import type { GlBindings } from '../intercept/gl-bindings.js'
import {
  BUFFER_UPLOAD_CALLS,
  CLEAR_CALLS,
  COPY_CALLS,
  DRAW_CALLS,
  READ_BACK_CALLS,
  TEXTURE_UPLOAD_CALLS,
} from '../intercept/gl-call-names.js'
import type { WatchedContext } from '../intercept/gl-calls.js'
import { tickStartMs } from '../intercept/ticks.js'
import { DRAWS } from '../model/counters.js'
import type { RecorderObserver } from '../recorder/observer.js'
import type { Recorder } from '../recorder/recorder.js'
import type { Session } from '../recorder/session.js'
import type { GL } from '../timers/gl-context.js'
import { ownCalls } from '../timers/own-calls.js'
import type { EngineNames } from './engine-names.js'
import { programName, targetName } from './gl-names.js'
import type { Places } from './places.js'
import { DETAILS, type Detail, type WorkKind, type WorkObserver } from './work.js'

const UNIFORM_BUFFER = 0x8a11
const OUTSIDE = 'outside frames'
const UNTIMED_NOTE = "Drivers often don't time clears and uploads."
const SHARED_NOTE = 'Some names come from shaders, and may be shared by several materials.'

const PASS_NOTE = 'Uploads, copies and read-backs count with the pass that they follow.'
/** Reading the clock at every draw would cost more than the rest of its wrapper. */
const DRAWS_PER_CLOCK_READING = 8
/** Script that runs for this long between two materials is no part of their pass either. */
const PASS_BREAK_MS = 4

const afterWork = (scopes: GlScopes) => scopes.afterWork()
const inPass = (scope: string) => ({
  before: (scopes: GlScopes) => scopes.beforeClear(scope),
  after: afterWork,
})
const besidePasses = (scope: string) => ({
  before: (scopes: GlScopes) => scopes.beforeTransfer(scope),
  after: afterWork,
})

export function scopeCalls(): CallTable<GlScopes> {
  return {
    ...rowsFor<GlScopes>(DRAW_CALLS, { before: (scopes, _, name) => scopes.beforeDraw(name) }),
    ...rowsFor(CLEAR_CALLS, inPass('clear')),
    blitFramebuffer: inPass('blit'),
    ...rowsFor(COPY_CALLS, besidePasses('copies')),
    ...rowsFor(TEXTURE_UPLOAD_CALLS, besidePasses('uploads')),
    ...rowsFor<GlScopes>(BUFFER_UPLOAD_CALLS, {
      before(scopes, [target]) {
        // Filling a uniform buffer is part of a draw's set-up. A scope would double the switches.
        if (target !== UNIFORM_BUFFER) scopes.beforeTransfer('uploads')
      },
      after(scopes, [target]) {
        if (target !== UNIFORM_BUFFER) scopes.afterWork()
      },
    }),
    generateMipmap: besidePasses('mipmaps'),
    ...rowsFor(READ_BACK_CALLS, besidePasses('read-backs')),
  }
}

export class GlScopes implements RecorderObserver {
  readonly #gl: GL
  readonly #bindings: GlBindings
  readonly #recorder: Recorder
  readonly #engine: EngineNames
  readonly #workObservers: WorkObserver[]
  /** How many levels of pass, material and draw to open. */
  readonly #levels: number
  readonly #programNames = new WeakMap<object, string>()
  readonly #wanted: string[] = []
  #targetName = ''
  #targetNamedAt = -1
  /** The engine's name and the count of bindings behind the open scope of a draw. */
  #shownMaterial: string | undefined
  #shownAt = -1
  /** With passes only: the target of the open scope, and whether a draw has named it. */
  #shownTarget = -1
  #isTargetNamed = false
  #drawsInScope = 0
  /** The call that is running has a scope. */
  #isWorkShown = false
  readonly #clock = performance

  constructor(
    context: WatchedContext,
    recorder: Recorder,
    detail: Detail,
    engine: EngineNames,
    workObservers: WorkObserver[],
    readonly places: Places,
  ) {
    this.#gl = ownCalls(context.gl)
    this.#bindings = context.bindings
    this.#recorder = recorder
    this.#engine = engine
    this.#workObservers = workObservers
    this.#levels = Math.min(DETAILS.indexOf(detail) + 1, recorder.settings.level)
    if (recorder.writer) this.afterStart(recorder.session!)
  }

  afterStart({ writer, omissions }: Session): void {
    writer.expectFrames()
    omissions.note(UNTIMED_NOTE)
  }

  beforeDraw(call: string): void {
    const engine = this.#engine
    const session = this.#recorder.session
    const isInScope =
      this.#shownAt === this.#bindings.changes &&
      this.#shownMaterial === engine.material &&
      session!.autoScopes.path.length > 0
    if (isInScope) this.#countDraw(session!)
    else if (this.#isRecording('draw')) this.#showDraw(call)
    if (engine.isForNextDraw) engine.clear()
  }

  beforeClear(scope: string): void {
    this.#isWorkShown = this.#isRecording('clear')
    if (!this.#isWorkShown) return
    if (this.#levels === 1) this.#showPass(false, NaN)
    else this.#show(2, NaN, this.#passName(false), scope)
  }

  beforeTransfer(scope: string): void {
    const isRecording = this.#isRecording('transfer')
    this.#isWorkShown = isRecording && this.#levels > 1
    if (this.#isWorkShown) this.#show(1, NaN, scope)
    else if (isRecording) this.#recorder.session!.omissions.note(PASS_NOTE)
  }

  afterWork(): void {
    if (this.#isWorkShown) this.#recorder.session!.autoScopes.noteWork(this.#clock.now())
  }

  #isRecording(kind: WorkKind): boolean {
    this.#shownAt = -1
    for (const observer of this.#workObservers) observer.beforeWork(kind)
    return this.#recorder.writer !== null
  }

  #showDraw(call: string): void {
    const engine = this.#engine
    const setUpMs = this.#setUpMs()
    if (this.#levels === 1) this.#showPass(true, setUpMs)
    else {
      // A user may have put a number in a name.
      const material = String(this.#levels > 1 ? engine.material || this.#programName() : '')
      this.#show(3, setUpMs, this.#passName(true), material, String(engine.object?.name || call))
    }
    this.#drawsInScope = 0
    this.#countDraw(this.#recorder.session!)
    if (this.#levels === 3) return
    this.#shownMaterial = engine.material
    this.#shownAt = this.#bindings.changes
  }

  #countDraw({ marks, autoScopes }: Session): void {
    marks.count(DRAWS, 1)
    const draws = ++this.#drawsInScope
    if (draws < DRAWS_PER_CLOCK_READING || draws % DRAWS_PER_CLOCK_READING === 0) {
      autoScopes.noteWork(this.#clock.now())
    }
  }

  /** When the page turned to the program or material of this draw. Now, if that was before other work. */
  #setUpMs(): number {
    const sinceMs = Math.max(this.#recorder.session!.autoScopes.lastWorkMs || 0, tickStartMs || 0)
    const times = [this.#bindings.programSetMs, this.#engine.materialSetMs]
    const earliestMs = Math.min(...times.filter((timeMs) => timeMs >= sinceMs))
    return earliestMs < Infinity ? earliestMs : this.#clock.now()
  }

  /** With passes only, the timer switches where the target changes and nowhere else. */
  #showPass(isDraw: boolean, setUpMs: number): void {
    const { autoScopes } = this.#recorder.session!
    const { targetVersion } = this.#bindings
    if (autoScopes.path.length === 0 || targetVersion !== this.#shownTarget) {
      this.#show(1, setUpMs, this.#passName(isDraw))
      this.#shownTarget = targetVersion
      this.#isTargetNamed = isDraw
    } else if (isDraw && !this.#isTargetNamed) {
      // A clear opened it, perhaps before the viewport was set.
      autoScopes.renameInnermost(this.#passName(true))
      this.#isTargetNamed = true
    }
  }

  /** Switches the timer only if the path has changed, or if each draw is to have a scope. */
  #show(levels: number, setUpMs: number, first: string, second?: string, third?: string): void {
    const { writer, autoScopes } = this.#recorder.session!
    const { path } = autoScopes
    const depth = Math.min(levels, this.#levels)
    const isOutside =
      path.length > 0 ? path[0] === OUTSIDE : writer.depth + writer.skippedDepth === 0
    const from = isOutside ? 1 : 0
    const isSame =
      depth < 3 &&
      path.length === from + depth &&
      (depth < 1 || path[from] === first) &&
      (depth < 2 || path[from + 1] === second)
    if (isSame) return
    const wanted = this.#wanted
    wanted[0] = OUTSIDE
    wanted[from] = first
    wanted[from + 1] = second!
    wanted[from + 2] = third!
    wanted.length = from + depth
    const isAfterBreak = (setUpMs || this.#clock.now()) - autoScopes.lastWorkMs > PASS_BREAK_MS
    autoScopes.show(wanted, isAfterBreak ? from : from + 2, setUpMs)
    if (writer.skippedDepth === 0) this.places.note(this.#recorder.openPath(), true, () => ({}))
  }

  #passName(isDraw: boolean): string {
    const named = this.#engine.pass()
    if (named) return String(named)
    const { framebuffer, targetChanges } = this.#bindings
    if (this.#targetNamedAt !== targetChanges) {
      this.#targetName = targetName(this.#gl, framebuffer)
      // Only a draw is sure to have the viewport that goes with its target.
      if (isDraw) this.#targetNamedAt = targetChanges
    }
    return this.#targetName
  }

  #programName(): string {
    const { program } = this.#bindings
    if (!program) return 'no program'
    this.#recorder.session!.omissions.note(SHARED_NOTE)
    let name = this.#programNames.get(program)
    if (name === undefined) {
      name = programName(this.#gl, program)
      this.#programNames.set(program, name)
    }
    return name
  }
}
