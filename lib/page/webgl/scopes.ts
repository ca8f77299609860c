// Opens scopes around the GL calls of one context: pass > material > draw.

import { rowsFor, type CallTable } from '../hooks/calls.js'
import type { GlBindings } from './state/bindings.js'
import { CLEAR_CALLS, COPY_CALLS, READ_BACK_CALLS } from './state/call-names.js'
import { tickStartMs } from '../frames/ticks.js'
import { COMPILES } from '../../model/stalls.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import type { Session } from '../../core/recorder/session.js'
import type { EngineNames } from '../scopes/engine-names.js'
import type { GlNames } from './names/gl-names.js'
import { GuessedPasses } from './names/guessed-passes.js'
import { ScopeOpener } from '../scopes/scope-opener.js'
import type { GlCompiles, Undrawn } from './compiles.js'
import {
  DETAILS,
  type Detail,
  type OpenStallRows,
  type WorkKind,
  type WorkObserver,
} from '../scopes/work.js'
import type { GlCounts } from './counts.js'
import { drawCalls, type DrawObserver } from './draw-calls.js'

const UNTIMED_NOTE = "Drivers often don't time clears and uploads."
const PASS_NOTE = 'Uploads, copies and read-backs count with the pass that they follow.'
/** Reading the clock at every draw would cost more than the rest of its wrapper. */
const DRAWS_PER_CLOCK_READING = 8

const afterWork = (scopes: GlScopes) => scopes.afterWork(performance.now())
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
    ...drawCalls(),
    ...rowsFor(CLEAR_CALLS, inPass('clear')),
    blitFramebuffer: inPass('blit'),
    ...rowsFor(COPY_CALLS, besidePasses('copies')),
    generateMipmap: besidePasses('mipmaps'),
    ...rowsFor(READ_BACK_CALLS, besidePasses('read-backs')),
  }
}

export interface ScopeParts {
  bindings: GlBindings
  recorder: Recorder
  detail: Detail
  engine: EngineNames
  names: GlNames
  compiles: GlCompiles
  counts: GlCounts
  /** Notified in this order. */
  workObservers: WorkObserver[]
}

export class GlScopes implements DrawObserver, RecorderObserver, OpenStallRows {
  readonly #bindings: GlBindings
  readonly #recorder: Recorder
  readonly #engine: EngineNames
  readonly #workObservers: WorkObserver[]
  /** How many levels of pass, material and draw to open. */
  readonly #levels: number
  readonly #names: GlNames
  readonly #guessed = new GuessedPasses()
  readonly #opener: ScopeOpener
  readonly #compiles: GlCompiles
  readonly #counts: GlCounts
  /** The engine's name and the count of bindings behind the open scope of a draw. */
  #shownMaterial: string | undefined
  #shownAt = -1
  /** The version of the target behind the open pass, and whether a draw has named that. */
  #shownTarget = -1
  #isTargetNamed = false
  /** The scope of the latest work, if that was a transfer. */
  #shownTransfer: string | undefined
  #drawsInScope = 0
  /** The call that is running has a scope. */
  #isWorkShown = false
  readonly #clock = performance

  constructor(parts: ScopeParts) {
    const { recorder, detail, workObservers } = parts
    this.#bindings = parts.bindings
    this.#recorder = recorder
    this.#engine = parts.engine
    this.#names = parts.names
    this.#compiles = parts.compiles
    this.#counts = parts.counts
    this.#opener = new ScopeOpener(recorder)
    this.#workObservers = workObservers
    this.#levels = Math.min(DETAILS.indexOf(detail) + 1, recorder.settings.level)
    if (recorder.writer) this.afterStart(recorder.session!)
  }

  afterStart({ writer, omissions }: Session): void {
    writer.expectFrames()
    omissions.note(UNTIMED_NOTE)
  }

  afterFrame(): void {
    this.#guessed.clear()
  }

  /** Most draws go on in the scope of the one before, and are only counted. */
  beforeDraw(call: string, primitives: number, isMultiDraw: boolean): void {
    const engine = this.#engine
    const recorder = this.#recorder
    const isInScope =
      this.#shownAt === this.#bindings.changes &&
      this.#shownMaterial === engine.draw?.material &&
      recorder.session!.autoScopes.path.length > 0
    if (isInScope || this.#openDrawScope(call)) {
      const { marks, autoScopes } = recorder.session!
      this.#counts.addDraw(marks, primitives, isMultiDraw)
      const draws = ++this.#drawsInScope
      if (draws < DRAWS_PER_CLOCK_READING || draws % DRAWS_PER_CLOCK_READING === 0) {
        autoScopes.noteWork(this.#clock.now())
      }
    }
    if (engine.isForNextDraw) engine.clear()
  }

  beforeClear(scope: string): void {
    this.#isWorkShown = this.#isRecording('clear')
    if (!this.#isWorkShown) return
    if (this.#levels === 1 && this.#isPassShown()) return
    const names = this.#names
    names.nameClear(scope === 'blit')
    // A guess gets a scope of its own, since it may be renamed.
    if (names.isGuess && !this.#isPassShown()) this.#opener.closeFirst()
    const depth = Math.min(2, this.#levels)
    const opened = this.#show(2, NaN, names.pass, scope)
    if (opened > 0) names.notePlaces(depth, false)
    if (opened > 0 && opened === depth && names.isGuess) {
      const { marks } = this.#recorder.session!
      this.#guessed.add(names.destination!.surface, marks, marks.end - depth)
    }
    if (this.#shownTarget !== this.#bindings.targetVersion) this.#isTargetNamed = false
    this.#shownTarget = this.#bindings.targetVersion
  }

  /** Returns whether the profiler runs. */
  beforeTransfer(scope: string): boolean {
    // Streamed buffers come by the hundred, with nothing between them.
    if (scope === this.#shownTransfer && this.#opener.isOnlyOpen(scope)) return true
    const isRecording = this.#isRecording('transfer')
    this.#isWorkShown = isRecording && this.#levels > 1
    if (isRecording && !this.#isWorkShown) this.#recorder.session!.omissions.note(PASS_NOTE)
    if (!this.#isWorkShown) return isRecording
    this.#shownTarget = -1
    if (this.#show(1, NaN, scope) > 0) this.#names.notePlaces(0, false)
    this.#shownTransfer = scope
    return true
  }

  afterWork(endMs: number): void {
    if (this.#isWorkShown) this.#recorder.session!.autoScopes.noteWork(endMs)
  }

  openStallRow(name: string, startMs: number = NaN): boolean {
    if (!this.#isRecording('transfer')) return false
    this.#shownTarget = -1
    if (this.#show(1, startMs, name) > 0) this.#names.notePlaces(0, false)
    return true
  }

  showPastStall(name: string, startMs: number, ms: number): void {
    if (this.openStallRow(name, startMs)) this.noteStallRowEnd(startMs + ms)
  }

  noteStallRowEnd(timeMs: number): void {
    this.#recorder.session!.autoScopes.noteWork(timeMs)
  }

  #isRecording(kind: WorkKind): boolean {
    this.#shownAt = -1
    this.#shownTransfer = undefined
    for (const observer of this.#workObservers) observer.beforeWork(kind)
    return this.#recorder.writer !== null
  }

  /** Returns whether the profiler runs. */
  #openDrawScope(call: string): boolean {
    const isRecording = this.#isRecording('draw')
    const newProgram = this.#compiles.takeFirstDraw(this.#bindings.program)
    if (isRecording) this.#showDraw(call, newProgram)
    return isRecording
  }

  #showDraw(call: string, newProgram: Undrawn | undefined): void {
    const setUpMs = this.#setUpMs()
    const isPassShown = this.#isPassShown()
    const names = this.#names
    names.nameDraw(this.#levels > 1 || newProgram !== undefined)
    const wasGuessed =
      names.destination && this.#guessed.settle(names.destination.surface, names.pass)
    if (wasGuessed && isPassShown) this.#opener.noteFirstRenamed(names.pass)
    const isApart = newProgram && this.#levels > 1 && this.#compiles.isPastLoading()
    if (isApart) this.#showFirstDraw()
    else this.#showInPass(call, setUpMs, !isPassShown || !this.#isTargetNamed)
    if (newProgram) this.#noteFirstDraw(newProgram, Boolean(isApart))
    this.#drawsInScope = 0

    if (isApart || this.#levels === 3) return
    this.#shownMaterial = this.#engine.draw?.material
    this.#shownAt = this.#bindings.changes
  }

  /** When the page turned to the program or material of this draw. Now, if that was before other work. */
  #setUpMs(): number {
    const sinceMs = Math.max(this.#recorder.session!.autoScopes.lastWorkMs || 0, tickStartMs || 0)
    const { programSetMs } = this.#bindings
    const { materialSetMs } = this.#engine
    const earliestMs = Math.min(
      programSetMs >= sinceMs ? programSetMs : Infinity,
      materialSetMs >= sinceMs ? materialSetMs : Infinity,
    )
    return earliestMs < Infinity ? earliestMs : this.#clock.now()
  }

  #showInPass(call: string, setUpMs: number, isFirstInPass: boolean): void {
    const names = this.#names
    // With passes only, the timer switches where the target changes and nowhere else.
    if (this.#levels === 1 && !isFirstInPass) return
    const object = String(this.#engine.object?.name || call)
    const opened = this.#show(3, setUpMs, names.pass, names.material, object)
    const isKept = this.#recorder.writer!.skippedDepth === 0
    if (opened > 0 || (isFirstInPass && isKept)) names.notePlaces(this.#levels, true)
    this.#shownTarget = this.#bindings.targetVersion
    this.#isTargetNamed = true
  }

  /** Drivers finish compiling in it, so it would spoil the figures of its pass and material. */
  #showFirstDraw(): void {
    this.#shownTarget = -1
    if (this.#show(2, NaN, COMPILES, this.#names.material) > 0) this.#names.noteFirstDrawPlaces()
  }

  #noteFirstDraw(program: Undrawn, isApart: boolean): void {
    const { pass, material } = this.#names
    const parents = this.#recorder.openPath().slice(0, isApart ? -2 : -this.#levels || Infinity)
    const path = [...parents, ...[pass, material].slice(0, this.#levels)]
    const firstPath = isApart ? [...parents, COMPILES, material] : path
    this.#compiles.noteFirstDraw(program, material, firstPath, path)
  }

  /** Whether the open scopes are those of the target that is bound. */
  #isPassShown(): boolean {
    return this.#opener.isAnyOpen() && this.#shownTarget === this.#bindings.targetVersion
  }

  #show(levels: number, setUpMs: number, first: string, second?: string, third?: string): number {
    return this.#opener.show(Math.min(levels, this.#levels), setUpMs, first, second, third)
  }
}
