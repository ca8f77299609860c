// What makes a load's figures those of something other than both pages' whole scenes. Pure.

import { DRAWS } from '../../model/counters.js'
import { rootRows, type Recording } from '../../model/recording.js'
import { median, sum } from '../../model/statistics.js'
import { findSceneChange } from '../../process/scene-change.js'
import type { PairedContext, Sides } from './load-both.js'
import type { SideName } from './side.js'

/** Culling changes the count a little from frame to frame. */
const LEAST_SHARE_OF_DRAWS = 0.9
const LAST_FRAMES = 3
const MAX_NAMED = 3

/** With any of these, a comparison can't pass. */
export interface Flaw {
  /** A scene that `grew` may be compared again, later. */
  kind: 'blank' | 'loading' | 'grew' | 'changed' | 'missing files' | 'failed draws'
  side: SideName
  what: string
}

export function describeFlaw({ kind, side, what }: Flaw): string {
  const changed = `the scene of ${side} changed during the comparison (${what}). Hold it still with --setup, or begin later with --wait-for`
  return {
    blank: `${side} is blank: its canvas is hidden, or all one colour. If it needs a click or more time, use --setup or --wait-for`,
    loading: `${side} was still ${what} when the comparison ended. Give it a larger --timeout, or say with --wait-for when it is ready`,
    grew: changed,
    changed,
    'missing files': `${side} couldn't load ${what}, so its scene may lack something`,
    'failed draws': `the browser rejects draws of ${side}, so they only seem cheap: ${what}`,
  }[kind]
}

export function changesIn(side: SideName, contexts: PairedContext[]): Flaw[] {
  return contexts.flatMap(({ recording, turns }) => {
    const first = turns.find(([from, to]) => to > from)
    const change = first && findSceneChange(recording, first[0])
    return change ? { kind: change.isGrowth ? 'grew' : 'changed', side, what: change.what } : []
  })
}

/** What had come by the end of an `earlier` load must still be there, or it only passed through. */
export function lossesSince(earlier: Sides<PairedContext[]>, load: Sides<PairedContext[]>): Flaw[] {
  return (['base', 'head'] as const).flatMap((side) => {
    const [before, after] = [earlier, load].map((each) =>
      sum(each[side].map(({ recording }) => lastDraws(recording))),
    )
    const what = `its draws went from ${before} to ${after}`
    return after < before * LEAST_SHARE_OF_DRAWS ? { kind: 'changed', side, what } : []
  })
}

/** Only what the head has more of can make it seem faster. The rest is `shared`, and worth a warning. */
export function faultsOf(
  kind: 'missing files' | 'failed draws',
  names: Sides<string[]>,
): { flaws: Flaw[]; shared: Flaw[] } {
  const found = (['base', 'head'] as const).flatMap((side): Flaw | [] => {
    const more = names[side].length > MAX_NAMED ? ` and ${names[side].length - MAX_NAMED} more` : ''
    const what = names[side].slice(0, MAX_NAMED).join(', ') + more
    return what ? { kind, side, what } : []
  })
  const isFlaw = ({ side }: Flaw) => side === 'head' && names.head.length > names.base.length
  return { flaws: found.filter(isFlaw), shared: found.filter((flaw) => !isFlaw(flaw)) }
}

export function failedDrawsIn(contexts: PairedContext[]): string[] {
  return contexts
    .flatMap(({ recording }) => recording.facts!.failedDraws ?? [])
    .map(({ path, call, reason, error }) => `${path?.at(-1) ?? call} (${reason ?? error})`)
}

function lastDraws(recording: Recording): number {
  const { size, counts } = recording.spans
  const frames = [...rootRows(recording)].filter(([{ kind }]) => kind === 'frame')
  const drawsIn = (row: number) =>
    sum([...(counts.columns[DRAWS]?.subarray(row, row + size[row]) ?? [])])
  return median(frames.slice(-LAST_FRAMES).map(([, row]) => drawsIn(row))) || 0
}
