// Finds scopes by a part of their path, and gathers all that a recording knows of them.

import { placeAt, placeTree, type ScopeInfo, type Shader } from '../model/scope-info.js'
import type { Report, ScopeReport } from './report-types.js'

export const MAX_MATCHES = 20

export interface ScopeDetails extends ScopeReport {
  /** Null if unknown. */
  shaders: Shader[] | null
}

/** A report of the matching scopes alone, slowest first. */
export interface MatchReport extends Omit<Report, 'scopes'> {
  /** How many scopes match. Only the slowest `MAX_MATCHES` are in `scopes`. */
  matches: number
  scopes: ScopeDetails[]
}

/** Spaces around a `>` don't matter, so a path can be copied from a table. */
export function spelling(path: string): string {
  return path
    .split('>')
    .map((name) => name.trim())
    .join('>')
}

/**
 * A whole path finds that scope alone. Any other text finds those whose own name has it, in any
 * case, or the end of it if it has several levels. Failing those, it is looked for in their
 * materials and the names of their files.
 */
export function findScopes(
  report: Report,
  scene: ScopeInfo | undefined,
  text: string,
): MatchReport {
  const exact = spelling(text)
  const wanted = exact.toLowerCase()
  const levels = wanted.split('>').length
  const has = (each: string) => spelling(each).toLowerCase().includes(wanted)
  const places = placeTree(scene)
  const tests: ((scope: ScopeReport) => boolean)[] = [
    ({ path }) => path.length <= levels && spelling(path.join('>')) === exact,
    ({ path }) => has(path.slice(-levels).join('>')),
    ({ materials, stack, madeAt, shaderAt }) =>
      (materials ?? []).some(has) ||
      [madeAt?.[0], shaderAt, stack?.[0]].some((at) => at && has(`${at.file}:${at.line}`)),
  ]
  let found: ScopeReport[] = []
  for (const test of tests) if (found.length === 0) found = report.scopes.filter(test)

  const scopes = found
    .sort((a, b) => ownCost(b) - ownCost(a))
    .slice(0, MAX_MATCHES)
    .map((scope): ScopeDetails => {
      const place = placeAt(places, scope.path)
      const indices = place?.shaders && [...new Set(place.shaders)]
      const shaders = indices?.map((index) => scene!.shaders[index]) ?? null
      return { ...scope, shaders }
    })
  return { ...report, matches: found.length, scopes }
}

export function ownCost({ average, weight }: ScopeReport): number {
  return weight?.self ?? average.gpuSelfMs ?? average.cpuSelfMs ?? 0
}
