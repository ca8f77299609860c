// Lets the variants of each study take turns, a frame each, and times those frames whole: from an
// idle GPU until it is idle again. That needs no timer, and no switch inside the frame.

import type { TickGate } from '../frames/tick-gate.js'
import { tickStartMs } from '../frames/ticks.js'
import type { Sample, Study, TrialOutcome, Variant } from '../../model/trials.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'

/** A scope may be in only some frames. After this many without it, the next study has its turn. */
const MAX_ATTEMPTS = 12

/** The frame that is being altered. */
export interface Trial {
  study: Study
  variant: Variant
  outcome: TrialOutcome
  /** False if it held work of ours, such as a compile or a check. It is then tried again. */
  isTimed: boolean
}

/** What differs between WebGL and WebGPU. */
export interface ExperimentRunner {
  /** Runs before the clock starts. */
  beforeFrame(trial: Trial): void
  /** Waits until the GPU has done the frame. */
  finishFrame(trial: Trial): void | Promise<unknown>
  /** Runs after the clock has stopped. */
  afterFrame(trial: Trial): void
}

export class Trials implements RecorderObserver {
  /** Notified of each frame that gave a sample. */
  onSample: (sample: Sample) => void = () => {}
  readonly #recorder: Recorder
  readonly #gate: TickGate
  readonly #runner: ExperimentRunner
  #studies: Study[] = []
  /** What is left of the round. */
  #queue: { study: Study; variant: Variant }[] = []
  /** Variants that have failed, or are wanted only once. */
  readonly #spent = new Set<string>()
  #round = 0
  #attempts = 0
  #running: Trial | null = null
  #startMs = 0
  #scriptBeforeMs = 0
  #lastDoneMs = 0

  constructor(recorder: Recorder, gate: TickGate, runner: ExperimentRunner) {
    this.#recorder = recorder
    this.#gate = gate
    this.#runner = runner
  }

  /** They take effect with the next round. With none, the page is left alone at once. */
  setStudies(studies: Study[]): void {
    this.#studies = studies
    if (studies.length === 0) this.#queue = []
  }

  /** Call ahead of any work. The first of a frame begins its trial. Null if there is to be none. */
  current(): Trial | null {
    if (this.#running || !this.#recorder.writer || !this.#recorder.isInFrame()) return this.#running
    if (this.#queue.length === 0) this.#planRound()
    if (this.#queue.length === 0) return null
    this.#scriptBeforeMs = performance.now() - tickStartMs || 0
    this.#running = { ...this.#queue[0], outcome: { draws: 0, alteredDraws: 0 }, isTimed: true }
    this.#runner.beforeFrame(this.#running)
    this.#startMs = performance.now()
    return this.#running
  }

  afterFrame(): void {
    const trial = this.#running
    if (!trial) return
    this.#running = null
    const [startMs, issuedMs] = [this.#startMs, performance.now()]
    const cpuMs = this.#scriptBeforeMs + issuedMs - startMs
    const finishing = this.#runner.finishFrame(trial)
    const round = this.#round
    const report = (isKept: boolean) => {
      const doneMs = performance.now()
      // A loop that can't be held back may have issued it while the frame before was running.
      const ms = doneMs - Math.max(startMs, this.#lastDoneMs)
      const waitMs = Math.min(doneMs - issuedMs, ms)
      this.#lastDoneMs = doneMs
      this.#runner.afterFrame(trial)
      const { study, variant, outcome } = trial
      if (isKept)
        this.onSample({ ...outcome, studyId: study.id, round, variant, ms, waitMs, cpuMs })
    }
    const isKept = this.#advance(trial)
    if (!finishing) return report(isKept)
    const release = this.#gate.hold()
    void finishing.then(() => report(isKept)).finally(release)
  }

  /** Returns whether the trial is to be reported. */
  #advance({ study, variant, outcome, isTimed }: Trial): boolean {
    const isPresent = outcome.draws > 0 || study.path.length === 0
    if ((isPresent && isTimed) || outcome.fault) {
      if (outcome.fault || variant === 'counted') this.#spent.add(`${study.id} ${variant}`)
      this.#queue.shift()
    } else {
      if (++this.#attempts < MAX_ATTEMPTS) return false
      if (isPresent) outcome.fault = 'it has new programs in every frame'
      this.#queue = []
    }
    this.#attempts = 0
    return true
  }

  #planRound(): void {
    const study = this.#studies[++this.#round % this.#studies.length]
    // In a fixed order, a variant would always inherit the same one's caches, or the same beat.
    const places = crypto.getRandomValues(new Uint32Array(study?.variants.length ?? 0))
    this.#queue = (study?.variants ?? [])
      .map((variant, index) => ({ study, variant, place: places[index] }))
      .filter(({ variant }) => !this.#spent.has(`${study.id} ${variant}`))
      .sort((a, b) => a.place - b.place)
  }
}

export function isSamePath(a: string[], b: string[]): boolean {
  return a.length === b.length && a.every((name, depth) => name === b[depth])
}
