// Runs the experiments on some scopes of one context, until they settle or the time is up.

import { setTimeout as sleep } from 'node:timers/promises'
import type { Report, ScopeReport } from '../../analysis/report-types.js'
import { ownCost } from '../../analysis/scope-details.js'
import { FEWEST_ROUNDS, Experiment } from '../../analysis/why/experiment.js'
import {
  areScopesTrusted,
  frameGpuMsOf,
  isInEveryFrame,
  ownMsOf,
} from '../../analysis/why/own-time.js'
import { formatAmount, scopeWords } from '../../analysis/why/words.js'
import { median } from '../../model/statistics.js'
import type { Sample, Study, Variant } from '../../model/trials.js'
import { MAX_STUDIED_MATERIALS, type ScopeWhy, type Why } from '../../model/why.js'
import type { RemoteExperiments } from './remote-experiments.js'

const POLL_MS = 200
/** With no sample for the time of so many frames, within these bounds, the page has stopped drawing. */
const PATIENCE = { frames: 40, leastMs: 3000, mostMs: 20_000 }
/** Timed before anything is altered. */
const FIRST_FRAMES = 5
const UNTOUCHED: Study = { id: 0, path: [], variants: ['unaltered'] }
/** Unaltered frames that have changed by more are no longer those that were recorded. */
const MAX_DRIFT = { share: 0.5, ms: 2 }
/** Without a verdict, the page is bound by a script that misses 60 Hz and dwarfs the GPU's work. */
const CPU_BOUND = { ms: 1000 / 60, gpuShare: 0.5 }

const ON_WEBGPU: Variant[] = ['unaltered', 'leftOut', 'scissored']
const ON_WEBGL: Variant[] = [...ON_WEBGPU, 'noShader', 'smallTextures', 'emptyTextures', 'counted']
const STOPPED =
  'The page stopped drawing, and experiments need frames. Keep it drawing with --script, which is run again and again.'

export interface Subject {
  scope: ScopeReport
  /** As the page knows it. */
  pagePath: string[]
}

export class ScopeStudies {
  readonly #report: Report
  readonly #subjects: (Subject & { experiment: Experiment; materials: Map<string, Experiment> })[]
  readonly #first: Sample[] = []
  readonly #unaltered: Sample[] = []
  #lastId = UNTOUCHED.id
  #hasStopped = false
  #isContextLost = false

  constructor(report: Report, subjects: Subject[]) {
    this.#report = report
    this.#subjects = subjects.map((subject) => ({
      ...subject,
      experiment: this.#begin(subject),
      materials: new Map(),
    }))
  }

  async run(
    remote: RemoteExperiments,
    limitMs: number,
    progress: (text: string) => void,
  ): Promise<void> {
    const patienceMs = timeOfFrames(this.#report, PATIENCE)
    let startMs = performance.now()
    // Only the waits between polls count. A poll itself is slow while the page waits for its GPU.
    let silentMs = 0
    for (;;) {
      const isFirst = this.#first.length < FIRST_FRAMES
      const open = this.#openStudies()
      const studies = isFirst ? [UNTOUCHED] : open.slice(0, 1)
      const nowMs = performance.now()
      if (isFirst) startMs = nowMs
      const leftS = Math.ceil((startMs + limitMs - nowMs) / 1000)
      if (studies.length === 0 || leftS <= 0) break
      const all = this.#experiments().length
      progress(`Experimenting: ${all - open.length} of ${all} settled, at most ${leftS} s more`)
      const samples = await remote.run(studies)
      silentMs = samples?.length ? 0 : silentMs + POLL_MS
      for (const sample of samples ?? []) this.#add(sample)
      this.#hasStopped = !samples || silentMs > patienceMs || this.#isContextLost
      if (this.#hasStopped) break
      await sleep(POLL_MS)
    }
    await remote.run([])
  }

  hasStopped(): boolean {
    return this.#hasStopped
  }

  /** What has been found so far. */
  result(): Why {
    const samples = [...this.#first, ...this.#unaltered]
    const typical = (field: 'ms' | 'cpuMs' | 'waitMs') =>
      median(samples.map((it) => it[field])) || 0
    const scopes = this.#subjects.flatMap(({ scope, experiment, materials }): ScopeWhy[] => {
      const found = experiment.result()
      if (!found) return []
      const parts = [...materials]
        .flatMap(([name, each]) => (each.result() ? { name, ...each.result()! } : []))
        .sort((a, b) => b.saved.ms - a.saved.ms)
      const { coverage } = experiment
      const split = parts.length > 0 ? parts : undefined
      return [
        { path: scope.path, ...found, rounds: experiment.rounds(), coverage, materials: split },
      ]
    })
    const { pace } = this.#report
    const gpuMs = Math.max(typical('waitMs'), ...scopes.map(({ saved }) => saved.ms))
    const cpuMs = typical('cpuMs')
    const isCpuBound = pace
      ? pace.limit === 'cpu'
      : cpuMs > CPU_BOUND.ms && gpuMs < cpuMs * CPU_BOUND.gpuShare
    return {
      frameMs:
        this.#steadySubjects()[0]?.experiment.unalteredMs() ??
        (samples.length > 0 ? typical('ms') : frameGpuMsOf(this.#report)),
      cpuMs: pace?.cpuMs ?? cpuMs,
      isCpuBound,
      scopes,
      notes: this.#notes(),
    }
  }

  #notes(): string[] {
    if (this.#isContextLost) return ['The context was lost, which ended the experiments.']
    if (this.#hasStopped && this.#subjects.every(({ experiment }) => !experiment.result()))
      return [STOPPED]
    const notes = this.#subjects.flatMap(({ scope, experiment }) => {
      const problems = experiment.problems()
      return problems.length > 0 ? `For "${scopeWords(scope)}", ${problems.join('; ')}.` : []
    })
    const isUnmeasured = (experiment: Experiment) =>
      !experiment.result() && experiment.problems().length === 0
    const unmeasured = this.#subjects.flatMap(({ scope, experiment, materials }) =>
      isUnmeasured(experiment)
        ? `"${scopeWords(scope)}"`
        : [...materials].flatMap(([name, each]) => (isUnmeasured(each) ? `"${name}"` : [])),
    )
    if (unmeasured.length > 0) {
      const names = unmeasured.join(', ')
      notes.push(
        this.#hasStopped
          ? `The page stopped drawing before the experiments on ${names}.`
          : `No time was left for ${names}. Give more with --experiment-seconds.`,
      )
    }
    const [beforeMs, duringMs] = [this.#first, this.#unaltered].map((samples) =>
      median(samples.map(({ ms }) => ms)),
    )
    if (Math.abs(duringMs - beforeMs) > beforeMs * MAX_DRIFT.share + MAX_DRIFT.ms) {
      notes.push(
        `An unaltered frame took ${formatAmount(beforeMs)} ms before the experiments, and ${formatAmount(duringMs)} ms during them. The scene or the machine's load changed, or the page carried something over from the altered frames.`,
      )
    }
    return notes
  }

  #add(sample: Sample): void {
    if (sample.isContextLost) return void (this.#isContextLost = true)
    if (sample.studyId === UNTOUCHED.id) return void (sample.fault ?? this.#first.push(sample))
    // The frames that hold a rare scope are not typical.
    const isTypical = this.#steadySubjects().some(
      ({ experiment }) => experiment.id === sample.studyId,
    )
    if (sample.variant === 'unaltered' && sample.draws > 0 && isTypical)
      this.#unaltered.push(sample)
    for (const experiment of this.#experiments()) experiment.add(sample)
    for (const subject of this.#subjects) {
      const { experiment, materials } = subject
      if (experiment.materials.size < 2) continue
      for (const name of experiment.materials) {
        if (materials.has(name) || materials.size >= MAX_STUDIED_MATERIALS) continue
        materials.set(name, this.#begin(subject, name))
      }
    }
  }

  /** The one whose turn it is comes first. Expensive scopes get more rounds, and get them sooner. */
  #openStudies(): Study[] {
    const frameMs = median(this.#first.map(({ ms }) => ms))
    return this.#subjects
      .flatMap(({ scope, experiment, materials }) =>
        [experiment, ...materials.values()].flatMap((each) => {
          const study = each.nextStudy(frameMs)
          const atMostMs = each === experiment ? undefined : each.result()?.saved.interval[1]
          const costMs = Math.min(ownCost(scope), Math.max(atMostMs ?? Infinity, 0))
          const served = Math.max(each.rounds(), FEWEST_ROUNDS) / Math.cbrt(costMs)
          return study ? { study, served: Math.min(served, Number.MAX_VALUE) } : []
        }),
      )
      .sort((a, b) => a.served - b.served)
      .map(({ study }) => study)
  }

  #steadySubjects(): { experiment: Experiment }[] {
    return this.#subjects.filter(({ scope }) => isInEveryFrame(scope))
  }

  #experiments(): Experiment[] {
    return this.#subjects.flatMap(({ experiment, materials }) => [
      experiment,
      ...materials.values(),
    ])
  }

  #begin({ scope, pagePath }: Subject, material?: string): Experiment {
    const isWebGPU = this.#report.timer === 'timestamp'
    const variants = isWebGPU ? ON_WEBGPU : ON_WEBGL
    const isWhole = material === undefined
    return new Experiment(
      { id: ++this.#lastId, path: pagePath, material, variants },
      {
        ownMs: isWhole && areScopesTrusted(this.#report) ? ownMsOf(scope) : null,
        primitives: scope.counts?.primitives ?? null,
        draws: scope.draws ?? 0,
      },
    )
  }
}

export function timeOfFrames(report: Report, { frames, leastMs, mostMs }: typeof PATIENCE): number {
  const frameMs = Math.max(report.frameIntervalMs?.median ?? 0, frameGpuMsOf(report))
  return Math.min(Math.max(frames * frameMs, leastMs), mostMs)
}
