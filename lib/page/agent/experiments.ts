// The experiments on one context, as `why` runs them from outside.

import type { Trials } from '../experiments/trials.js'
import type { TickGate } from '../frames/tick-gate.js'
import type { Undo } from '../hooks/wraps.js'
import type { Sample, Study } from '../../model/trials.js'

const WHOLE_FRAME: Study = { id: -1, path: [], variants: ['unaltered'] }

export class Experiments {
  readonly #trials: Trials
  readonly #gate: TickGate
  readonly #samples: Sample[] = []
  #release: Undo | undefined

  constructor(trials: Trials, gate: TickGate) {
    this.#trials = trials
    this.#gate = gate
  }

  /** Goes on with these, and gives the samples that are new. */
  run(studies: Study[]): Sample[] {
    this.#release?.()
    this.#trials.onSample = (sample) => this.#samples.push(sample)
    this.#trials.setStudies(studies)
    return this.#samples.splice(0)
  }

  /**
   * Lets the page draw so many unaltered frames, and holds it back again. Gives fewer if it rests for
   * `patienceMs`, and null if it has drawn since its last turn.
   */
  takeTurn(frames: number, patienceMs: number): Promise<Sample[] | null> {
    if (this.run([WHOLE_FRAME]).length > 1) return Promise.resolve(null)
    return new Promise((resolve) => {
      const samples: Sample[] = []
      const end = () => {
        clearTimeout(timer)
        this.#release = this.#gate.hold()
        this.#trials.onSample = (sample) => this.#samples.push(sample)
        resolve(samples)
      }
      let timer = setTimeout(end, patienceMs)
      this.#trials.onSample = (sample) => {
        clearTimeout(timer)
        timer = setTimeout(end, patienceMs)
        if (samples.push(sample) >= frames) end()
      }
    })
  }
}
