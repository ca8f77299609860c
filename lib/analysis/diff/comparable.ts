// Checks that two sides were measured alike, before their times are compared.

import type { RecordingFacts } from '../../model/recording.js'
import { byContext } from './contexts.js'
import type { Run } from './runs.js'

/** For each recording. Null if its file doesn't say how it was made. */
type SideFacts = (RecordingFacts | null)[]

/** Why the recordings' times can't be set side by side. Empty if they can. */
export function whyNotComparable(base: SideFacts, head: SideFacts): string[] {
  const reasons: string[] = []
  // Two contexts of a page may differ from each other: one WebGL and one WebGPU, say.
  for (const sides of byContext([base, head], (facts) => facts?.context ?? null).values()) {
    for (const fact of ['renderer', 'timer'] as const) {
      const values = sides.map((side) => new Set(side.map((facts) => facts?.[fact] ?? 'unknown')))
      if (new Set([...values[0], ...values[1]]).size === 1) continue
      const [inBase, inHead] = values.map((set) =>
        [...set].map((value) => `"${value}"`).join(' and '),
      )
      reasons.push(
        `the ${fact}s differ: base has ${inBase || 'none'}, head has ${inHead || 'none'}`,
      )
    }
  }
  for (const [name, side] of Object.entries({ base, head })) {
    if (side.some((facts) => facts?.verdict === 'unreliable' && facts.timer === 'query')) {
      reasons.push(`${name} was recorded with a timer that failed its self-check`)
    }
    if (side.some((facts) => facts?.syncVerdict === 'unreliable')) {
      reasons.push(`${name} was recorded with a sync timer that failed its self-check`)
    }
  }
  return [...new Set(reasons)]
}

/** A line for each context whose canvas had other sizes on one side, which changes most times by itself. */
export function canvasWarnings(base: Run[], head: Run[]): string[] {
  return [...byContext([base, head], ({ context }) => context)].flatMap(([context, sides]) => {
    const [inBase, inHead] = sides.map((runs) => {
      const sizes = runs.flatMap(({ canvas }) => (canvas ? `${canvas.width}×${canvas.height}` : []))
      return [...new Set(sizes)].sort().join(' and ')
    })
    if (!inBase || !inHead || inBase === inHead) return []
    const of = context === null ? '' : ` of ${context}`
    return `the canvas sizes${of} differ: base has ${inBase}, head has ${inHead}. That alone changes the times`
  })
}
