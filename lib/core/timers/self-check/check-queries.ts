// Takes rounds of timer queries until they agree.

import type { TimerFigures } from './figures.js'
import { findTraits, judge, type Judgement } from './judge.js'
import { mayTakeMore } from './tally.js'
import type { QueryTrials, Round, TraitRound } from './trials.js'
import { lengthenUnit } from './unit.js'

const TRAIT_ROUNDS = 3
const UNITS_IN_MIXED = 4

/** @internal */
export interface QueryCheck extends Pick<Judgement, 'figures' | 'faults' | 'isSettled'> {
  rounds: number
}

export async function checkQueries(trials: QueryTrials, firstUnit: number): Promise<QueryCheck> {
  const startMs = performance.now()
  const rounds: Round[] = []
  let unit = firstUnit
  let judgement: Judgement
  do {
    const round = await trials.takeRound(unit)
    if (typeof round === 'string') {
      return { figures: {}, faults: [round], isSettled: true, rounds: rounds.length }
    }
    rounds.push(round)
    judgement = judge(rounds)
    if (!judgement.isLastRoundRight) unit = lengthenUnit(unit, round.mixed.wallMs / UNITS_IN_MIXED)
  } while (!judgement.isSettled && mayTakeMore(rounds.length, startMs))

  const { figures, faults, isSettled } = judgement
  const traits = faults.length === 0 ? await measureTraits(trials, rounds) : {}
  return { figures: { ...figures, ...traits }, faults, isSettled, rounds: rounds.length }
}

async function measureTraits(trials: QueryTrials, rounds: Round[]): Promise<Partial<TimerFigures>> {
  const traitRounds: TraitRound[] = []
  while (traitRounds.length < TRAIT_ROUNDS) {
    const round = await trials.takeTraitRound()
    if (typeof round === 'string') return {}
    traitRounds.push(round)
  }
  return findTraits(rounds, traitRounds)
}
