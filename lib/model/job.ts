/**
 * Long work that yields wherever it may be paused. A page runs it in slices to stay responsive,
 * and the command line runs it straight through.
 */
export type Job<Result> = Generator<void, Result>

/** Rows that a job handles between yields: about a millisecond of work. */
export const ROWS_PER_STEP = 2048

export function runToEnd<Result>(job: Job<Result>): Result {
  for (;;) {
    const step = job.next()
    if (step.done) return step.value
  }
}
