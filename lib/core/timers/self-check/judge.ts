// Turns rounds of timer queries into figures and faults.

import { NS_PER_MS } from '../../../model/recording.js'
import { median, sum } from '../../../model/statistics.js'
import type { TimerFigures } from './figures.js'
import { tally, type Test } from './tally.js'
import { STALL_MS, SWITCHES, type Round, type TraitRound, type Trial } from './trials.js'

interface Criterion extends Test {
  /** `workMs` is a trial's wall-clock time without the read-back. */
  measure(round: Round, workMs: (trial: Trial) => number): number
  describe(value: number): string
}

/** @internal */
export interface Judgement {
  figures: Partial<TimerFigures>
  /** In words, each way in which the figures are wrong. */
  faults: string[]
  /** Whether the rounds agree well enough to stop. */
  isSettled: boolean
  isLastRoundRight: boolean
}

const totalMs = ({ timerMs }: Trial) => sum(timerMs)
const emptyMs = ({ timerMs }: Trial) => timerMs[0] + timerMs[3]
const isWithin = (value: number, low: number, high: number) => value >= low && value <= high
const percent = (share: number) => `${Math.round(share * 100)}%`
const gcd = (a: number, b: number): number => (b > 0 ? gcd(b, a % b) : a)

// The ranges are wide. The drivers that lie are out by a factor of two or more.
const CRITERIA = {
  scale: {
    measure: ({ mixed }, workMs) => totalMs(mixed) / workMs(mixed),
    accepts: (value) => isWithin(value, 0.75, 1.25),
    canNoiseSpoil: true,
    describe: (scale) => `The timer reads ${Number(scale.toPrecision(2))} times the real time.`,
  },
  growth: {
    measure: ({ light, mixed }, workMs) =>
      totalMs(mixed) / totalMs(light) / (workMs(mixed) / workMs(light)),
    accepts: (value) => isWithin(value, 0.55, 1.8),
    canNoiseSpoil: true,
    describe: () => 'Its times do not grow in proportion to the work.',
  },
  attribution: {
    measure: ({ mixed }) => mixed.timerMs[1] / totalMs(mixed),
    accepts: (value) => isWithin(value, 0.55, 0.92),
    canNoiseSpoil: true,
    describe: (share) => `A scope that did 75% of the work got ${percent(share)} of the time.`,
  },
  emptyShare: {
    measure: ({ mixed }) => emptyMs(mixed) / totalMs(mixed),
    accepts: (value) => isWithin(value, 0, 0.1),
    canNoiseSpoil: false,
    describe: (share) => `Empty scopes got ${percent(share)} of the time of their neighbours.`,
  },
  // When one of llvmpipe's threads is held up, the heavy scope swells until all the figures above
  // look right. The empty scope still gets a copy of the light one's time.
  emptyOverLight: {
    measure: ({ mixed }) => emptyMs(mixed) / mixed.timerMs[2],
    accepts: (value) => isWithin(value, 0, 0.5),
    canNoiseSpoil: false,
    describe: () => "Empty scopes can't be distinguished from a scope that did 25% of the work.",
  },
} satisfies Record<string, Criterion>

export function judge(rounds: Round[]): Judgement {
  // A fast GPU can take longer over the read-back than over the work, and the timer sees none of it.
  const fixedMs = Math.min(...rounds.map(({ nothing }) => nothing.wallMs))
  const workMs = ({ wallMs }: Trial) => wallMs - fixedMs
  const vote = (criterion: Criterion) => {
    const values = rounds.map((round) => criterion.measure(round, workMs) || 0)
    const outcome = tally(values, criterion)
    const fault = outcome.isRight ? null : criterion.describe(outcome.value)
    const figure = Number.isFinite(outcome.value) ? outcome.value : null
    return { ...outcome, fault, figure, isLastRight: criterion.accepts(values.at(-1)!) }
  }
  const scale = vote(CRITERIA.scale)
  const growth = vote(CRITERIA.growth)
  const attribution = vote(CRITERIA.attribution)
  const emptyShare = vote(CRITERIA.emptyShare)
  const emptyOverLight = vote(CRITERIA.emptyOverLight)
  const votes = [scale, growth, attribution, emptyShare, emptyOverLight]
  // One fault about empty scopes is enough.
  if (!emptyShare.isRight) emptyOverLight.fault = null

  const progress = {
    isSettled:
      votes.every(({ isSettled }) => isSettled) ||
      votes.some(({ isSettled, isRight }) => isSettled && !isRight),
    isLastRoundRight: votes.every(({ isLastRight }) => isLastRight),
  }
  if (!scale.isRight && scale.value === 0) {
    return { figures: { scale: 0 }, faults: ['The timer reads zero for real work.'], ...progress }
  }
  return {
    figures: {
      scale: scale.figure,
      growth: growth.figure,
      attribution: attribution.figure,
      emptyShare: emptyShare.figure,
      resolutionNs: commonStepNs(rounds),
    },
    faults: votes.map(({ fault }) => fault).filter((fault) => fault !== null),
    ...progress,
  }
}

/** These rest on the timer's own word. */
export function findTraits(rounds: Round[], traitRounds: TraitRound[]): Partial<TimerFigures> {
  const timesMs = (name: keyof TraitRound) => traitRounds.map((round) => totalMs(round[name]))
  const switchMs = (Math.min(...timesMs('split')) - Math.min(...timesMs('joined'))) / SWITCHES
  return {
    resolutionNs: commonStepNs([...rounds, ...traitRounds]),
    switchCostNs: Math.round(Math.max(switchMs, 0) * NS_PER_MS),
    countsIdle: median(timesMs('stalled')) > STALL_MS * 0.8,
  }
}

function commonStepNs(rounds: (Round | TraitRound)[]): number {
  const trials: Trial[] = rounds.flatMap((round) => Object.values(round))
  const resultsMs = trials.flatMap(({ timerMs }) => timerMs)
  return resultsMs.map((ms) => Math.round(ms * NS_PER_MS)).reduce(gcd)
}
