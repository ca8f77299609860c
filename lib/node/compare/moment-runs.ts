// Turns the loads of a comparison into paired runs, each named by its moment and its context.

import { byContext } from '../../analysis/diff/contexts.js'
import type { Run } from '../../analysis/diff/runs.js'
import { runOfTurns } from '../../analysis/diff/turns.js'
import type { RecordingFacts } from '../../model/recording.js'
import { contextLabels } from '../../session/results.js'
import type { Load } from './load-both.js'
import type { Moment } from './load-until-settled.js'
import type { SideName } from './side.js'

/** The loads of one moment. */
export interface NamedLoads {
  /** Begins the name of each of its contexts. Empty for a lone moment. */
  name: string
  loads: Load[]
}

export function namedLoads(moments: Moment[]): NamedLoads[] {
  return moments.map(({ atSeconds, loads }) => ({
    name: moments.length > 1 ? `second ${atSeconds}` : '',
    loads,
  }))
}

/** A context that both sides have counts only in the loads that have it on both. */
export function pairedRuns({ name, loads }: NamedLoads): [base: Run[], head: Run[]] {
  const pairs = loads.flatMap((load) => [
    ...byContext(
      [runsOf(name, load, 'base'), runsOf(name, load, 'head')],
      ({ context }) => context,
    ),
  ])
  const isWhole = (sides: Run[][]) => sides.every(({ length }) => length > 0)
  const shared = new Set(pairs.flatMap(([context, sides]) => (isWhole(sides) ? [context] : [])))
  const kept = pairs.filter(([context, sides]) => isWhole(sides) || !shared.has(context))
  return [kept.flatMap(([, [base]]) => base), kept.flatMap(([, [, head]]) => head)]
}

/** Of each of that side's recordings, with the name that its runs have. */
export function factsOf({ name, loads }: NamedLoads, side: SideName): RecordingFacts[] {
  return loads.flatMap((load) => {
    const labels = labelsOf(name, load, side)
    return load[side].map(({ recording }, index) => ({
      ...recording.facts!,
      context: labels[index] || undefined,
    }))
  })
}

function runsOf(name: string, load: Load, side: SideName): Run[] {
  const labels = labelsOf(name, load, side)
  return load[side].flatMap(({ recording, turns }, index) => {
    const run = runOfTurns(recording, turns)
    return run ? { ...run, context: labels[index] || null } : []
  })
}

/** If either page has several contexts, a lone one is named too, so that it finds its like. */
function labelsOf(name: string, load: Load, side: SideName): string[] {
  const labels = contextLabels(load[side], load.base.length + load.head.length > 2)
  return labels.map((label) => [name, label].filter(Boolean).join(', '))
}
