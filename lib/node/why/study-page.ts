// Measures the changes to the page as a whole that no replay could make. Fresh copies of it are opened,
// one unchanged, and their frozen frames take turns at being replayed.

import { estimate, marginOf } from '../../analysis/why/estimate.js'
import { formatAmount } from '../../analysis/why/words.js'
import { median } from '../../model/statistics.js'
import type { Estimate, Why } from '../../model/why.js'
import { faultOf } from '../../session/replay/remote-frame.js'
import type { ContextResult } from '../../session/results.js'
import type { Copy, PageCopies } from './page-copies.js'

const TURN_MS = 30
const FEWEST_ROUNDS = 6
const SETTLED_SHARE = 0.03
/** One page can be this much faster than its twin for as long as it lives. No round can show that. */
const LOAD_SPREAD_SHARE = 0.03
/** An unchanged copy whose frame is so many times longer or shorter than the page's is drawing something else. */
const MAX_UNLIKENESS = 2.5
type Results = Pick<Why, 'resolution' | 'antialiasing' | 'notes'>

export async function studyPage(
  { recording, status }: ContextResult,
  copies: PageCopies,
  limitMs: number,
  progress: (text: string) => void,
): Promise<Results> {
  const { scene, why } = recording.facts!
  const from = why!.resolution ? null : scene?.canvas?.pixelRatio
  const isMultisampled = scene?.places.some(({ target }) => (target?.samples ?? 1) > 1)
  const hasAntialiasing =
    !why!.antialiasing && status.api === 'webgl' && (status.isAntialiased || isMultisampled)
  if (!from && !hasAntialiasing) return { notes: [] }
  progress('Opening copies of the page, to try its pixel ratio and antialiasing')
  const viewport = await copies.viewport()
  const ratio = viewport.deviceScaleFactor
  const [unchanged, opened, aliased] = await Promise.all([
    copies.open(viewport),
    from ? copies.open({ ...viewport, deviceScaleFactor: ratio > 1 ? 1 : ratio / 2 }) : null,
    hasAntialiasing ? copies.open(viewport, true) : null,
  ])
  if (!unchanged) return { notes: [notMeasured('a copy of the page gave no frame to replay')] }
  const scale = opened ? Math.sqrt(opened.pixels / unchanged.pixels) : 1
  const coarse = scale < 1 ? opened : null
  if (!coarse) await opened?.close()
  const changed = [coarse, aliased].filter((copy) => copy !== null)
  if (changed.length === 0) return { notes: [] }

  const savings = await takeTurns(unchanged, changed, why!.frameMs, limitMs, progress).catch(
    faultOf,
  )
  if (typeof savings === 'string') return { notes: [notMeasured(savings)] }
  const [coarseSaving, aliasedSaving] = [coarse, aliased].map((copy) => savings.get(copy!))
  const to = Math.round(from! * scale * 100) / 100
  return {
    ...(coarseSaving && { resolution: { from: from!, to, saved: coarseSaving } }),
    ...(aliasedSaving && { antialiasing: { saved: aliasedSaving } }),
    notes: [],
  }
}

function notMeasured(reason: string): string {
  return `The pixel ratio and antialiasing were not tried, as ${reason}.`
}

/**
 * Each saving is measured as a share of the unchanged copy's frame, and given as that share of
 * `frameMs`, as the machine's speed may have drifted since. A string says why they couldn't be.
 */
async function takeTurns(
  unchanged: Copy,
  changed: Copy[],
  frameMs: number,
  limitMs: number,
  progress: (text: string) => void,
): Promise<Map<Copy, Estimate> | string> {
  const copies = [unchanged, ...changed]
  const timesMs = new Map(copies.map((copy) => [copy, [] as number[]]))
  const savingOf = (copy: Copy) =>
    estimate(
      timesMs.get(copy)!.map((ms, round) => frameMs * (1 - ms / timesMs.get(unchanged)![round])),
    )
  const endMs = performance.now() + limitMs
  for (let round = 1; ; round++) {
    progress(`Trying the pixel ratio and antialiasing: round ${round}`)
    for (const copy of copies) timesMs.get(copy)!.push(median(await copy.timeMs(TURN_MS)))
    copies.reverse()
    if (round < FEWEST_ROUNDS) continue
    const isSettled = changed.every((copy) => marginOf(savingOf(copy)!) <= frameMs * SETTLED_SHARE)
    if (isSettled || performance.now() > endMs) break
  }
  const copyMs = median(timesMs.get(unchanged)!)

  if (Math.max(copyMs, frameMs) > Math.min(copyMs, frameMs) * MAX_UNLIKENESS) {
    return `a copy of the page took ${formatAmount(copyMs)} ms a frame, and so drew something else`
  }
  return new Map(changed.map((copy) => [copy, withLoadSpread(savingOf(copy)!, frameMs)]))
}

function withLoadSpread(saving: Estimate, frameMs: number): Estimate {
  const marginMs = Math.hypot(marginOf(saving), frameMs * LOAD_SPREAD_SHARE)
  return { ms: saving.ms, interval: [saving.ms - marginMs, saving.ms + marginMs] }
}
