// Times variants of one shader on the frozen frame, against a copy of it that is unchanged.

import { marginOf } from '../../analysis/why/estimate.js'
import { type Edit, fixedBy, type ShaderSwap } from '../../model/edits.js'
import { type Estimate, scaledBy } from '../../model/why.js'
import { faultOf, type RemoteFrame } from '../replay/remote-frame.js'
import type { Wait } from '../why/study-scopes.js'
import { timeEdits } from '../why/time-edits.js'

const ROUNDS = { fewest: 6, most: 40 }
/** Compilers round two forms of one shader differently. A larger error in the picture is a real change. */
const ROUNDING_ERROR = 0.002

/** What an edit saves, in shares of the frame. It gets narrower each time that it is timed. */
export interface Reading {
  edit: Edit
  saved?: Estimate
}

export class VariantTimer {
  readonly #frame: RemoteFrame
  readonly #wait: Wait
  #baseline: ShaderSwap

  constructor(frame: RemoteFrame, wait: Wait, baseline: ShaderSwap) {
    this.#frame = frame
    this.#wait = wait
    this.#baseline = baseline
  }

  swapTo(text: string): ShaderSwap {
    return { ...this.#baseline, text }
  }

  async drawsTheSame(text: string): Promise<boolean> {
    const order = { steps: [this.swapTo(text)] }
    const outcome = await this.#wait(this.#frame.tryFix(order)).catch(faultOf)
    return typeof outcome !== 'string' && outcome.picture.error <= ROUNDING_ERROR
  }

  /** Where a program lies in memory can make it a tenth slower, for good. So the faster of two copies is kept. */
  async chooseBaseline(margin: number, endMs: number): Promise<void> {
    const other = this.swapTo(`${this.#baseline.text} `)
    const reading: Reading = { edit: fixedBy([other]) }
    await this.time([reading], margin, endMs)
    if ((reading.saved?.ms ?? 0) > margin / 2) this.#baseline = other
  }

  /** Each gets its first rounds, and more until it is within `margin` of the frame, or the time is up. */
  async time(readings: Reading[], margin: number, endMs: number): Promise<void> {
    const { frameMs, savings } = await timeEdits(
      this.#frame,
      readings.map(({ edit }) => edit),
      this.#wait,
      (saved, { frameMs, rounds }) =>
        rounds < ROUNDS.fewest ||
        (rounds < ROUNDS.most && performance.now() < endMs && marginOf(saved) > frameMs * margin),
      fixedBy([this.#baseline]),
    )
    readings.forEach((reading, at) => {
      const saved = savings[at]
      if (!saved || typeof saved === 'string') return
      const share = scaledBy(saved, 1 / frameMs)
      reading.saved = reading.saved ? pooled(reading.saved, share) : share
    })
  }
}

/** Of two copies that clearly differ, one is slow by chance. */
function pooled(a: Estimate, b: Estimate): Estimate {
  if (Math.abs(a.ms - b.ms) > marginOf(a) + marginOf(b)) return a.ms > b.ms ? a : b
  const [weightA, weightB] = [a, b].map((each) => marginOf(each) ** -2)
  const ms = (a.ms * weightA + b.ms * weightB) / (weightA + weightB)
  const margin = (weightA + weightB) ** -0.5
  return { ms, interval: [ms - margin, ms + margin] }
}
