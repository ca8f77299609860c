// Runs the experiments on some scopes of one context, until they settle or the time is up.

import type { Report } from '../../analysis/report-types.js'
import type { ScopeReport } from '../../analysis/report-types.js'
import { ownCost } from '../../analysis/scope-details.js'
import { Experiment, FEWEST_ROUNDS } from '../../analysis/why/experiment.js'
import {
  isInEveryFrame,
  frameGpuMsOf,
  frameScriptMsOf,
  trustedOwnTimeOf,
} from '../../analysis/why/own-time.js'
import { scopeWords } from '../../analysis/why/words.js'
import {
  NOT_DRAWN,
  type FramePart,
  isWithin,
  type Edit,
  UNALTERED,
  NO_FRAME,
} from '../../model/edits.js'
import { type Why, type ScopeWhy, MAX_STUDIED_MATERIALS } from '../../model/why.js'
import { measureSplit } from '../replay/measure-split.js'
import { type RemoteFrame, faultOf, keysWithin } from '../replay/remote-frame.js'

/** One question keeps the page busy for about so long. */
const BATCH_MS = 300
/** Without a verdict, the page is bound by a script that misses 60 Hz and dwarfs the GPU's work. */
const CPU_BOUND = { ms: 1000 / 60, gpuShare: 0.5 }
const AT_REST = 'the page has stopped drawing. Make it draw once more, with --script or by hand'

export interface Subject {
  scope: ScopeReport
  /** As the page knows it. */
  pagePath: string[]
}

interface Study extends Subject {
  whole?: Experiment
  materials: Map<string, Experiment>
  /** Why it has no experiments. */
  fault?: string
}

export interface TimeLimits {
  usualMs: number
  /** Until then, those that have not had their first rounds go on. */
  mostMs: number
}

/** Cuts a wait for the page short if that hangs, or the run is interrupted. */
export type Wait = <Result>(work: Promise<Result>) => Promise<Result>

export class ScopeStudies {
  /** Why no more could be done. */
  fault: string | undefined
  readonly #report: Report
  readonly #studies: Study[]
  readonly #frame: RemoteFrame
  readonly #wait: Wait

  constructor(report: Report, subjects: Subject[], frame: RemoteFrame, wait: Wait) {
    this.#report = report
    this.#studies = subjects.map((subject) => ({ ...subject, materials: new Map() }))
    this.#frame = frame
    this.#wait = wait
  }

  /** No one frame may have all the scopes. Each gets its share of the time. */
  async run(limits: TimeLimits, progress: (text: string) => void): Promise<void> {
    try {
      for (let left = this.#studies; left.length > 0;) {
        const parts = await this.#wait(this.#frame.freeze([left[0].pagePath])).catch((error) => {
          if (faultOf(error) !== NOT_DRAWN) throw error
          return []
        })
        const present = left.filter(({ pagePath }) => keysWithin(parts, pagePath).length > 0)
        if (present.length === 0) left[0].fault = NOT_DRAWN
        for (const study of present) await this.#begin(study, parts)
        await this.#runRounds(
          present,
          shareOf(limits, present.length / this.#studies.length),
          progress,
        )
        left = left.filter((study) => !present.includes(study) && !study.fault)
      }
    } catch (error) {
      this.fault = faultOf(error)
    }
  }

  /** What has been found so far. */
  result(): Why {
    const scopes = this.#studies.flatMap(({ scope, whole, materials }): ScopeWhy[] => {
      const found = whole?.result()
      if (!found) return []
      const parts = [...materials]
        .flatMap(([name, each]) => (each.result() ? { name, ...each.result()! } : []))
        .sort((a, b) => b.saved.ms - a.saved.ms)
      const { coverage } = whole!
      return [
        {
          path: scope.path,
          ...found,
          rounds: whole!.rounds(),
          coverage,
          materials: parts.length > 0 ? parts : undefined,
        },
      ]
    })
    const report = this.#report
    // The frames that hold a rare scope are not typical.
    const typical = this.#studies.find(
      ({ scope, whole }) => isInEveryFrame(scope) && whole?.result(),
    )
    const frameMs = typical?.whole!.unalteredMs() ?? frameGpuMsOf(report)
    const cpuMs = report.pace?.cpuMs ?? frameScriptMsOf(report)
    const isCpuBound = report.pace
      ? report.pace.limit === 'cpu'
      : cpuMs > CPU_BOUND.ms && frameMs < cpuMs * CPU_BOUND.gpuShare
    return { frameMs, cpuMs, isCpuBound, scopes, notes: this.#notes() }
  }

  async #begin(study: Study, parts: FramePart[]): Promise<void> {
    const { scope, pagePath } = study
    let own = parts.filter(({ path }) => isWithin(path, pagePath))
    study.fault = own.find(({ heldOut }) => heldOut)?.heldOut
    if (study.fault) return
    const facts = { primitives: scope.counts?.primitives ?? null, draws: scope.draws ?? 0 }
    const keys = own.map(({ key }) => key)
    study.whole = new Experiment(keys, { ...facts, timed: trustedOwnTimeOf(scope, this.#report) })
    if (own.length < 2) return
    if (own.length > MAX_STUDIED_MATERIALS) {
      const groups = own.map(({ key, draws }) => ({ keys: [key], guess: draws }))
      const { groupsMs } = await this.#wait(measureSplit(this.#frame, groups))
      own = own
        .map((part, at) => ({ part, ms: groupsMs[at] }))
        .sort((a, b) => b.ms - a.ms)
        .map(({ part }) => part)
    }
    for (const { key, material, draws } of own.slice(0, MAX_STUDIED_MATERIALS)) {
      study.materials.set(
        material!,
        new Experiment([key], { timed: null, primitives: null, draws }, true),
      )
    }
  }

  async #count(experiment: Experiment): Promise<void> {
    experiment.addCoverage(await this.#wait(this.#frame.count(experiment.keys)).catch(faultOf))
  }

  async #runRounds(
    studies: Study[],
    { usualMs, mostMs }: TimeLimits,
    progress: (text: string) => void,
  ): Promise<void> {
    const startMs = performance.now()
    let overheadMs = 0
    for (let turn = 0; ; turn++) {
      const all = studies.flatMap((study) =>
        experimentsOf(study).map((experiment) => ({ study, experiment })),
      )
      const spentMs = performance.now() - startMs
      const isLate = spentMs >= usualMs
      const open = all.filter(
        ({ experiment }) =>
          experiment.nextVariants().length > 0 && !(isLate && experiment.rounds() >= FEWEST_ROUNDS),
      )
      const leftMs = (isLate ? mostMs : usualMs) - spentMs
      if (open.length === 0 || leftMs <= 0) return
      progress(
        `Experimenting: ${all.length - open.length} of ${all.length} settled, at most ${Math.ceil(leftMs / 1000)} s more`,
      )
      // Turns go to the expensive scopes, for their causes, and to the small savings, which need more rounds.
      const isForSavings =
        turn % 2 === 1 && open.every((each) => each.experiment.vagueness() !== undefined)
      const need = ({ study, experiment }: (typeof open)[number]) =>
        isForSavings ? experiment.vagueness()! : -served(study, experiment)
      const { experiment } = open.reduce((a, b) => (need(b) > need(a) ? b : a))
      const variants = experiment.nextVariants()
      if (variants.includes('noShader') && !experiment.isCounted) await this.#count(experiment)
      const edits = variants.map((variant): Edit =>
        variant === 'unaltered' ? UNALTERED : { variant, keys: experiment.keys },
      )
      // On a page that can't be held back, each question takes a new frame, and must be worth that.
      const forMs = Math.max(
        Math.min(BATCH_MS, usualMs / all.length / 2),
        Math.min(overheadMs, leftMs / 2),
      )
      const askedMs = performance.now()
      const timings = await this.#wait(this.#frame.time(edits, forMs))
      overheadMs = performance.now() - askedMs - timings.tookMs
      experiment.add(variants, timings)
    }
  }

  #notes(): string[] {
    const { fault } = this
    if (fault && this.#studies.every(({ whole }) => !whole?.result())) {
      return [`No experiment could be run, as ${fault === NO_FRAME ? AT_REST : fault}.`]
    }
    const notes = this.#studies.flatMap(({ scope, whole, fault }) => {
      const problems = fault
        ? [`no experiment could be run, as ${fault}`]
        : (whole?.problems() ?? [])
      return problems.length > 0 ? `For "${scopeWords(scope)}", ${problems.join('; ')}.` : []
    })
    const isUnmeasured = (experiment?: Experiment) =>
      !experiment?.result() && !experiment?.problems().length
    const unmeasured = this.#studies.flatMap(({ scope, whole, materials, fault }) => {
      if (fault) return []
      return isUnmeasured(whole)
        ? `"${scopeWords(scope)}"`
        : [...materials].flatMap(([name, each]) => (isUnmeasured(each) ? `"${name}"` : []))
    })
    if (unmeasured.length === 0)
      return fault ? [...notes, `The experiments ended early, as ${fault}.`] : notes
    const names = unmeasured.join(', ')
    return [
      ...notes,
      fault
        ? `The experiments ended before ${names}, as ${fault}.`
        : `No time was left for ${names}. Give more with --experiment-seconds.`,
    ]
  }
}

export function shareOf({ usualMs, mostMs }: TimeLimits, share: number): TimeLimits {
  return { usualMs: usualMs * share, mostMs: mostMs * share }
}

function experimentsOf({ whole, materials }: Study): Experiment[] {
  return whole ? [whole, ...materials.values()] : []
}

/** The least served goes next. Expensive scopes get more rounds, and get them sooner. */
function served({ scope, whole }: Study, experiment: Experiment): number {
  const atMostMs = experiment === whole ? undefined : experiment.result()?.saved.interval[1]
  const costMs = Math.min(ownCost(scope), Math.max(atMostMs ?? Infinity, 0))
  return Math.min(
    Math.max(experiment.rounds(), FEWEST_ROUNDS - 1) / Math.cbrt(costMs),
    Number.MAX_VALUE,
  )
}
