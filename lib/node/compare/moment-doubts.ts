// What the reader should know of the moments that were asked for: which were missed, and how. Pure.

import { canvasesChange } from './canvas-pixels.js'
import type { Moment } from './load-until-settled.js'

/** A moment that is measured from so much later was not reached in time. */
const LATE_SECONDS = 3

export function doubtsAboutMoments(asked: Moment[]): string[] {
  const moments = asked.filter(({ loads }) => loads.length > 0)
  return asked.flatMap((moment) => {
    const { atSeconds, loads, pictures } = moment
    if (loads.length === 0) return saidOf(moment, 'the pages were not compared')
    const earlier = moments.slice(0, moments.indexOf(moment)).find((each) => isTwin(each, moment))
    const fromSeconds = Math.min(...loads.map(({ seenMs }) => (seenMs?.[0] ?? 0) / 1000))
    const isLate = atSeconds !== null && fromSeconds > atSeconds + LATE_SECONDS
    return [
      pictures.mismatch(),
      isLate && `the pages were not ready, and were measured from ${fromSeconds.toFixed(1)} s`,
      earlier &&
        `base shows the very picture that it shows at ${earlier.atSeconds} s. Unless its scene is still or repeats, ` +
          "it counts frames or limits its time step, and the clock's jump did not take it there",
    ].flatMap((doubt) => (doubt ? saidOf(moment, doubt) : []))
  })
}

export function saidOf({ atSeconds }: Moment, text: string): string {
  return atSeconds === null ? text : `at ${atSeconds} s, ${text}`
}

function isTwin(...moments: [Moment, Moment]): boolean {
  const [one, other] = moments.map(({ pictures }) => pictures.compared)
  return one !== null && other !== null && canvasesChange(one.base, other.base).verdict === 'same'
}
