// Counts the work of a WebGL context's calls, each in the scope that has just been opened for it.

import type { CallTable } from '../hooks/calls.js'
import type { GlState } from './state/gl-state.js'
import {
  COMPILE_COUNT,
  DRAWS,
  PRIMITIVES,
  UPLOAD_BYTES,
  type Counter,
} from '../../model/counters.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { DrawRuns } from '../counts/draw-runs.js'
import type { Marks } from '../../model/marks.js'
import type { GlBindings } from './state/bindings.js'
import type { GlSurfaces } from './state/surfaces.js'

export const COUNT_CALLS: CallTable<GlCounts> = {
  linkProgram: { after: (counts) => counts.add(COMPILE_COUNT, 1) },
}

export class GlCounts implements RecorderObserver {
  readonly #bindings: GlBindings
  readonly #surfaces: GlSurfaces
  readonly #recorder: Recorder
  readonly #runs = new DrawRuns()
  /** Uniform buffers are filled ahead of the draw that they are for, while another's scope is open. */
  #uniformBytes = 0
  /** As of the last draw. */
  #changes = -1
  #program: WebGLProgram | null = null
  #targetVersion = -1
  #textures = 0

  constructor({ bindings, surfaces }: GlState, recorder: Recorder) {
    this.#bindings = bindings
    this.#surfaces = surfaces
    this.#recorder = recorder
  }

  add(counter: Counter, amount: number): void {
    if (amount !== 0 && this.#recorder.writer) this.#recorder.session!.marks.count(counter, amount)
  }

  addUniformUpload(bytes: number): void {
    if (this.#recorder.writer) this.#uniformBytes += bytes
  }

  addDraw(marks: Marks, primitives: number, isMultiDraw: boolean): void {
    marks.count(DRAWS, 1)
    marks.count(PRIMITIVES, primitives)
    if (this.#uniformBytes > 0) {
      marks.count(UPLOAD_BYTES, this.#uniformBytes)
      this.#uniformBytes = 0
    }
    const mayHaveChanged =
      this.#changes !== this.#bindings.changes || this.#surfaces.bindsHash !== 0
    if ((mayHaveChanged && this.#takeStateChange()) || isMultiDraw) this.#runs.end()
    this.#runs.add(primitives, marks)
  }

  afterFrame(): void {
    this.#runs.end()
    this.#program = null
    this.#changes = -1
  }

  /** Whether the program, target or textures differ from the last draw's. Many pages bind the same again. */
  #takeStateChange(): boolean {
    const bindings = this.#bindings
    const textures = this.#surfaces.bindsHash || this.#textures
    this.#surfaces.bindsHash = 0
    this.#changes = bindings.changes
    const isSame =
      textures === this.#textures &&
      bindings.program === this.#program &&
      bindings.targetVersion === this.#targetVersion
    if (isSame) return false
    this.#textures = textures
    this.#program = bindings.program
    this.#targetVersion = bindings.targetVersion
    return true
  }
}
