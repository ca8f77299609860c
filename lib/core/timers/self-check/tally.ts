// Decides a question round by round, as soon as the rounds agree.

/** An honest timer on a quiet machine passes in three rounds. Failing takes more, as noise can spoil one. */
const PASS_SCORE = 3
const FAIL_SCORE = -5
const MAX_ROUNDS = 24
const MAX_MS = 5000
/** So many are taken even when they are slow, so that time alone never decides. */
const MIN_ROUNDS_PAST_DEADLINE = 7

/** @internal */
export interface Tally {
  /** While the rounds are still short of agreeing, this is the way that they lean. */
  isRight: boolean
  isSettled: boolean
  /** The median of the rounds that voted for the outcome. */
  value: number
}

/** @internal */
export interface Test {
  accepts(value: number): boolean
  /** A busy machine often spoils an honest round, but seldom makes a lying one look right. */
  canNoiseSpoil: boolean
}

/** A right round scores 1. A wrong one costs 1, or half of that where noise could be the cause. */
export function tally(values: number[], { accepts, canNoiseSpoil }: Test): Tally {
  const right = values.filter((value) => accepts(value))
  const wrong = values.filter((value) => !accepts(value))
  const score = right.length - wrong.length * (canNoiseSpoil ? 0.5 : 1)
  const isRight = score > 0
  const voters = (isRight ? right : wrong).sort((a, b) => a - b)
  return {
    isRight,
    isSettled: score >= PASS_SCORE || score <= FAIL_SCORE,
    // One of the values, as the mean of a low and a high one could look right.
    value: voters[voters.length >> 1],
  }
}

export function mayTakeMore(rounds: number, startMs: number): boolean {
  if (rounds >= MAX_ROUNDS) return false
  return rounds < MIN_ROUNDS_PAST_DEADLINE || performance.now() - startMs < MAX_MS
}
