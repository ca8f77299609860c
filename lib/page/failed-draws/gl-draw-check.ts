// Asks after each draw whether WebGL rejected it. That waits for the GPU, so it is only for frames
// that follow a recording.

import { findCallers } from '../hooks/callers.js'
import { CallObserver, rowsFor } from '../hooks/calls.js'
import { DRAW_CALLS } from '../webgl/state/call-names.js'
import type { GlState } from '../webgl/state/gl-state.js'
import { MAX_FAILED_DRAWS, type DrawCheck, type SeenFailure } from '../../model/failed-draws.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { STACK_DEPTH } from '../scopes/places.js'
import { diagnose } from './diagnose.js'

export class GlDrawCheck {
  readonly #context: GlState
  readonly #recorder: Recorder
  /** It joins the wrappers last, so a draw has its scope by the time that it is notified. */
  readonly #calls = new CallObserver(
    'drawCheck',
    rowsFor<true>(DRAW_CALLS, {
      before: (_, _args, call) => this.#beforeDraw(call),
      after: () => this.#afterDraw(),
    }),
  )
  readonly #failures = new Map<string, SeenFailure>()
  readonly #failedInFrame = new Set<SeenFailure>()
  #call = ''
  #isCut = false

  /** The recorder must be running. */
  constructor(context: GlState, recorder: Recorder) {
    this.#context = context
    this.#recorder = recorder
    context.observe(this.#calls, true)
  }

  afterFrame(): void {
    this.#failedInFrame.clear()
  }

  finish(frames: number): DrawCheck {
    this.#calls.undo()
    const errors = [...this.#context.errors.usual]
    return { errors, frames, failures: [...this.#failures.values()], isCut: this.#isCut }
  }

  #beforeDraw(call: string): void {
    const { errors } = this.#context
    errors.keepForPage()
    errors.latest = undefined
    this.#call = call
  }

  #afterDraw(): void {
    const { errors } = this.#context
    errors.keepForPage()
    const failure = errors.latest && this.#failureFor(errors.latest)
    if (!failure) return
    failure.count++
    if (!this.#failedInFrame.has(failure)) failure.failedFrames++
    this.#failedInFrame.add(failure)
  }

  #failureFor(error: string): SeenFailure | undefined {
    const [path, call] = [this.#recorder.openPath(), this.#call]
    const key = JSON.stringify([path, call, error])
    if (this.#failures.has(key)) return this.#failures.get(key)
    if (this.#failures.size >= MAX_FAILED_DRAWS) return void (this.#isCut = true)
    const diagnosis = diagnose(this.#context, call, error)
    this.#context.errors.takeOurs()
    const callers = findCallers(STACK_DEPTH)
    const failure = { path, call, error, diagnosis, callers, count: 0, failedFrames: 0 }
    this.#failures.set(key, failure)
    return failure
  }
}
