// Judges several moments of an animation together. Each is compared by itself, as a context is, so
// that no moment's gain can hide another's loss.

import { inPairs } from './in-pairs.js'
import type { Method } from './method.js'
import { overall } from './overall.js'
import type { Diff, MomentResult, Picture, Verdict } from './types.js'

/** The worst comes first. */
const VERDICTS: Verdict[] = ['slower', 'inconclusive', 'faster', 'same']
const PICTURES: Picture['verdict'][] = ['changed', 'unsteady', 'unknown', 'close', 'same']

/** Each moment is another chance of a false alarm, so they share the allowance. */
export function inPairsAt(momentCount: number): Method {
  const method = inPairs({ alphaShare: 1 / momentCount })
  return {
    ...method,
    // The scopes of all moments have been given their shares already.
    compareGpu: (runs, keys, settings, alpha) =>
      method.compareGpu(runs, keys, settings, alpha * momentCount),
  }
}

/** On the rows of those contexts alone. */
export function verdictOn(diff: Diff, contexts: MomentResult['contexts']): Verdict {
  const isOwn = ({ context }: { context: string | null }) => contexts.includes(context)
  const totals = diff.totals.filter(isOwn)
  const isCompared = totals.some(({ baseRuns, headRuns }) => baseRuns > 0 && headRuns > 0)
  return isCompared ? overall(totals, diff.scopes.filter(isOwn), diff) : 'inconclusive'
}

export function worstVerdict(moments: Pick<MomentResult, 'verdict'>[]): Verdict {
  return VERDICTS.find((worst) => moments.some(({ verdict }) => verdict === worst))!
}

/** The index of the worst. Of equals, the first. */
export function worstPicture(pictures: Picture[]): number {
  const rank = ({ verdict }: Picture) => PICTURES.indexOf(verdict)
  const [worst] = pictures.toSorted((a, b) => rank(a) - rank(b) || (b.error ?? 0) - (a.error ?? 0))
  return pictures.indexOf(worst)
}
