// What `compare` adds, in words: whether the picture changed, and how much of the animation it saw.

import type { LiveFacts, MomentResult, Picture } from '../../analysis/diff/types.js'

const LIST = new Intl.ListFormat('en-GB')

const PICTURE_HEADLINES: Record<Picture['verdict'], string> = {
  same: 'The picture is the same',
  close: 'The picture is nearly the same',
  changed: 'The picture changed',
  unsteady: "The pictures can't be compared",
  unknown: 'The pictures were not compared',
}
const OF_A_MOMENT: Record<Picture['verdict'], string> = {
  same: 'the picture is the same',
  close: 'the picture is nearly the same',
  changed: 'the picture changed',
  unsteady: 'the picture is unsteady',
  unknown: 'the picture is unknown',
}

/** The worst moment's verdict, with no full stop, and a sentence on what it rests on. */
export function pictureWords({ picture, moments }: LiveFacts): {
  headline: string
  detail: string
} {
  const { verdict, changedShare, error, atSeconds } = picture
  const seconds = verdict === 'same' ? moments.map((each) => each.atSeconds) : [atSeconds]
  const when = atSeconds === undefined ? '' : ` at ${LIST.format(seconds.map(String))} s`
  const figures = () =>
    `It differs in ${share(changedShare!)} of the canvases' pixels, and by ${share(error!)} in its worst tile.`
  const detail = {
    same: () => 'No pixel of the canvases differs.',
    close: figures,
    changed: figures,
    unsteady: () =>
      "The base's differs from one load to the next, so paired frames may show different scenes.",
    unknown: () =>
      "No canvas was in sight, the HTML over it couldn't be hidden, or the pages never stood at the same frame.",
  }[verdict]()
  return { headline: PICTURE_HEADLINES[verdict] + when, detail }
}

export function pictureLine(live: LiveFacts): string {
  const { headline, detail } = pictureWords(live)
  return `${headline}. ${detail}`
}

/** What was measured of the animation. With several moments, a line for each. */
export function seenLines({ moments }: LiveFacts): string[] {
  if (moments.length > 1) return moments.map(momentLine)
  const [{ seenSeconds, atSeconds }] = moments
  if (!seenSeconds) {
    return [
      'The pages kept their own clocks, so what it saw of the animation is not known, and may differ between them.',
    ]
  }
  const more = atSeconds === null ? ' For later moments, use --at.' : ''
  return [`It saw ${span(seenSeconds)} of the animation.${more}`]
}

/** What a jump of the clock does not reach, if there was one. */
export function jumpLines({ moments }: LiveFacts): string[] {
  if (!moments.some(({ atSeconds }) => atSeconds)) return []
  return [
    "The clock jumped to each moment in one step. What counts frames, limits its time step, or follows timers or video didn't jump with it.",
  ]
}

function momentLine({ atSeconds, seenSeconds, verdict, picture }: MomentResult): string {
  const seen = seenSeconds ? ` it saw ${span(seenSeconds)} of the animation` : ''
  const time = { slower: 'up', faster: 'down', same: 'the same', inconclusive: 'inconclusive' }[
    verdict
  ]
  return `At ${atSeconds} s${seen}: GPU time is ${time}, and ${OF_A_MOMENT[picture.verdict]}.`
}

function span([from, to]: [number, number]): string {
  return `${from.toFixed(1)} to ${to.toFixed(1)} s`
}

function share(fraction: number): string {
  return fraction < 0.001 ? 'under 0.1%' : `${Number((fraction * 100).toFixed(1))}%`
}
