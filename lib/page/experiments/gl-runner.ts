// Alters the WebGL draws of one scope. An alteration stays in place over a run of draws, so that it
// costs next to nothing for each, and is undone ahead of any call that could notice it.

import type { Args } from '../hooks/calls.js'
import type { GlState } from '../webgl/state/gl-state.js'
import type { GlErrors } from '../webgl/state/errors.js'
import type { TickGate } from '../frames/tick-gate.js'
import type { Method, Undo } from '../hooks/wraps.js'
import type { Variant } from '../../model/trials.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import { PrivateTarget } from '../../core/timers/private-target.js'
import { CarriedTextures } from './carried-textures.js'
import { FragmentCount } from './fragment-count.js'
import { GlSwitches } from './gl-switches.js'
import { ProgramTwins, type TwinKind } from './program-twins.js'
import { SmallTextures } from './small-textures.js'
import { isSamePath, Trials, type ExperimentRunner, type Trial } from './trials.js'

export class GlExperimentRunner implements ExperimentRunner {
  readonly trials: Trials
  readonly switches: GlSwitches
  readonly #errors: GlErrors
  isInTransformFeedback = false
  readonly #context: GlState
  readonly #recorder: Recorder
  readonly #gl: WebGL2RenderingContext
  readonly #isWebGL2: boolean
  readonly #barrier: PrivateTarget
  readonly #carried: CarriedTextures
  readonly #standIns: Partial<Record<Variant, SmallTextures>>
  readonly #programs = new WeakMap<WebGLProgram, ProgramTwins>()
  /** For each program, the studies' variants whose first draw has been checked for errors. */
  readonly #checked = new WeakMap<WebGLProgram, Set<string>>()
  #count: FragmentCount | null = null
  #undos: Undo[] | null = null
  #hasDrawnToCanvas = false
  /** All that was made for the experiments went with it, so they are over. */
  #wasLost = false

  constructor(context: GlState, recorder: Recorder, gate: TickGate) {
    const gl = ownCalls(context.gl as WebGL2RenderingContext)
    this.#context = context
    this.#recorder = recorder
    this.#gl = gl
    this.#isWebGL2 = 'readBuffer' in gl
    this.trials = new Trials(recorder, gate, this)
    this.switches = new GlSwitches(gl)
    this.#errors = context.errors
    this.#barrier = new PrivateTarget(context.gl, 1)
    this.#carried = new CarriedTextures(context)
    this.#standIns = {
      smallTextures: new SmallTextures(gl, context.surfaces, false),
      emptyTextures: new SmallTextures(gl, context.surfaces, true),
    }
    context.onRestored(() => (this.#wasLost = true))
  }

  beforeFrame(trial: Trial): void {
    if (this.#endsByLoss(trial)) return
    this.#errors.keepForPage()
    // In unaltered frames too, so that they start from the same caches.
    this.#carried.save()
    this.#errors.takeOurs()
    this.#barrier.drain()
    this.#hasDrawnToCanvas = false
    if (this.#carried.isSurveying()) trial.isTimed = false
  }

  finishFrame(trial: Trial): void {
    this.undoAlteration()
    if (this.#endsByLoss(trial)) return
    this.#barrier.drain()
    if (!this.#hasDrawnToCanvas) return
    // Reading the canvas resolves its samples, which the browser would otherwise do after the frame.
    this.#barrier.use(() => {
      this.#gl.bindFramebuffer(this.#gl.FRAMEBUFFER, null)
      this.#barrier.read()
    })
  }

  afterFrame(trial: Trial): void {
    if (this.#endsByLoss(trial)) return
    const { variant, outcome } = trial
    if (this.#carried.isSurveying() || variant === 'unaltered') this.#errors.keepForPage()
    else {
      const error = this.#errors.takeUnusual()
      if (error) outcome.fault ??= `the frame failed with ${error}`
      this.#carried.restore()
    }
    if (this.#carried.isSurveying()) this.#carried.afterSurveyedFrame()
    if (this.#count) outcome.coverage = this.#count.finish()
    this.#count = null
    this.#errors.takeOurs()
  }

  /** Ahead of a clear or a blit. */
  beforeOtherWork(): void {
    this.undoAlteration()
    if (this.trials.current() && this.#carried.isSurveying()) this.#carried.noteWork(null)
  }

  draw(args: Args, proceed: Method): void {
    const trial = this.trials.current()
    if (trial?.outcome.isContextLost) return void proceed(...args)
    const { program, framebuffer } = this.#context.bindings
    this.#hasDrawnToCanvas ||= !framebuffer
    if (trial && program && this.#carried.isSurveying()) {
      this.#carried.noteWork(this.#twinsOf(program))
    } else if (trial && program && isSamePath(this.#recorder.openPath(), trial.study.path)) {
      return this.#drawInScope(trial, program, () => proceed(...args))
    }
    this.undoAlteration()
    proceed(...args)
  }

  /** Those of a program that no experiment has met are undefined. */
  knownTwins(program: WebGLProgram | null): ProgramTwins | undefined {
    return this.#programs.get(program!)
  }

  /** It has been linked again. */
  forget(program: WebGLProgram): void {
    this.#programs.get(program)?.dispose()
    this.#programs.delete(program)
    this.#checked.delete(program)
  }

  undoAlteration(): void {
    if (!this.#undos) return
    for (const undo of this.#undos.reverse()) undo()
    this.#undos = null
  }

  #endsByLoss({ outcome }: Trial): boolean {
    if (!this.#wasLost && !this.#gl.isContextLost()) return false
    Object.assign(outcome, { isContextLost: true, fault: 'the context was lost' })
    return true
  }

  #drawInScope(trial: Trial, program: WebGLProgram, draw: () => void): void {
    const { variant, outcome } = trial
    outcome.draws++
    if (variant === 'unaltered' || outcome.fault) return draw()
    if (variant === 'leftOut') return void outcome.alteredDraws++

    const isFirst = !this.#undos && this.#isFirstDraw(trial, program)
    if (isFirst) this.#errors.keepForPage()
    const altered = this.#undos ?? this.#alter(variant, program)
    if (typeof altered === 'string') outcome.fault = altered
    else this.#undos = altered
    if (this.#undos?.length) outcome.alteredDraws++
    draw()
    if (!isFirst) return
    // A first draw compiles, and asking for errors waits for it.
    if (variant !== 'counted') trial.isTimed = false
    const error = this.#errors.takeOurs()
    if (!error) return
    outcome.fault = `the draw failed with ${error}`
    this.undoAlteration()
  }

  #isFirstDraw({ study, variant }: Trial, program: WebGLProgram): boolean {
    const checked = this.#checked.get(program) ?? new Set()
    this.#checked.set(program, checked)
    const key = `${study.id} ${variant}`
    return !checked.has(key) && Boolean(checked.add(key))
  }

  /** Gives the undos of what it has changed, or why it can't. */
  #alter(variant: Variant, program: WebGLProgram): Undo[] | string {
    const gl = this.#gl
    if (variant === 'scissored') return [this.switches.scissorToOnePixel()]
    // Such a draw has no fragments to alter.
    if (this.#isWebGL2 && gl.isEnabled(gl.RASTERIZER_DISCARD)) {
      if (variant === 'counted') this.#count ??= new FragmentCount(this.#context, this.#barrier)
      return []
    }
    const twins = this.#twinsOf(program)
    const standIns = this.#standIns[variant]
    if (standIns) return standIns.bind(twins)

    const unbind = this.#bindTwin(twins, variant === 'counted' ? 'counting' : 'skipping')
    if (typeof unbind === 'string') return unbind
    const undos = [unbind]
    if (variant === 'counted') {
      this.#count ??= new FragmentCount(this.#context, this.#barrier)
      undos.push(this.#count.bind(), this.switches.addColours())
    }
    // With nothing discarded it would hide what is behind it, and be credited with that saving.
    return twins.discards() ? [...undos, this.switches.keepDepth()] : undos
  }

  #bindTwin(twins: ProgramTwins, kind: TwinKind): Undo | string {
    if (!this.#context.isNew) return 'the page set up its uniforms before the profiler came'
    if (this.isInTransformFeedback) return "a program can't be changed during transform feedback"
    return twins.bind(kind)
  }

  #twinsOf(program: WebGLProgram): ProgramTwins {
    if (!this.#programs.has(program)) {
      const stages = this.#context.programs.stagesOf(program)
      this.#programs.set(program, new ProgramTwins(this.#gl, program, stages))
    }
    return this.#programs.get(program)!
  }
}
