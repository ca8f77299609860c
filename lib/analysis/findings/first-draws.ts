// What a program's first draw cost on the GPU beyond its later ones. Drivers finish compiling in it.

import type { Root } from '../../model/recording.js'
import type { Cause } from '../../model/stalls.js'
import { median } from '../../model/statistics.js'
import { addAside, keyOf, type Charge } from './charges.js'
import type { ScopeTimes } from './scope-times.js'

/** Adds that to the frame's charges, and returns the scopes that held it. */
export function chargeFirstDraws(
  { stalls = [] }: Root,
  rootRow: number,
  causes: Record<string, Cause>,
  top: ScopeTimes,
  charges: Map<string, Charge>,
): Set<ScopeTimes> {
  const drawnIn = new Map<ScopeTimes, Cause[]>()
  for (const { cause: key, isFirstDraw } of stalls) {
    const cause = causes[key]
    const scope = isFirstDraw && cause.firstPath && cause.path && top.find(cause.firstPath.slice(1))
    if (scope) drawnIn.set(scope, [...(drawnIn.get(scope) ?? []), cause])
  }
  for (const [scope, drawn] of drawnIn) {
    const later = top.find(drawn[0].path!.slice(1))
    const laterNs =
      later === scope ? usualFrameNs(scope, rootRow) : drawn.length * usualDrawNs(later)
    const extraNs = Math.max(scope.wholeNs(rootRow) - laterNs, 0) / drawn.length || 0
    for (const cause of drawn) addAside(charges.get(keyOf(cause))!, extraNs)
  }
  return new Set(drawnIn.keys())
}

/** NaN if no other frame has the scope, so that nothing can be known. */
function usualFrameNs(scope: ScopeTimes, rootRow: number): number {
  const others = [...scope.ownNs.keys()].filter((row) => row !== rootRow).slice(-100)
  return median(others.map((row) => scope.wholeNs(row)))
}

/** 0 for a program that drew only once. */
function usualDrawNs(scope: ScopeTimes | undefined): number {
  if (!scope) return 0
  const draws = [scope, ...scope.children.values()].reduce((total, each) => total + each.draws, 0)
  return usualFrameNs(scope, -1) / Math.max(draws / scope.ownNs.size, 1)
}
