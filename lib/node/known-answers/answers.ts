// Holds what the commands said of the page with known answers against those. Pure.

import type { DiffReport } from '../../analysis/diff/types.js'
import type { Report, ScopeReport } from '../../analysis/report-types.js'
import type { ScopeCause } from '../../model/why.js'
export const HEAVY_TIMES = 3
/** For the head of a comparison. */
export const SLOWER_HEAVY_TIMES = 4
/** How far a ratio may be out, of itself. */
const TOLERANCE = 0.2
const CAUSES: Record<string, ScopeCause> = {
  Heavy: 'shader',
  Layers: 'overdraw',
  Triangles: 'geometry',
  Samples: 'textures',
}

export interface KnownAnswer {
  command: 'record' | 'why' | 'compare'
  question: string
  expected: string
  found: string
  /** With `none`, the command gave no answer, which misleads nobody. */
  outcome: 'right' | 'wrong' | 'none'
}

export function recordAnswers(report: Report | undefined): KnownAnswer[] {
  const ratio = ratioOf(report, ({ average }) => average.gpuMs)
  return [
    near('record', `Heavy over Light${report ? `, by ${report.split}` : ''}`, HEAVY_TIMES, ratio),
  ]
}

export function whyAnswers(report: Report | undefined): KnownAnswer[] {
  const causes = Object.entries(CAUSES).map(([name, cause]) =>
    exactly('why', `the cause of ${name}`, cause, scopeOf(report, name)?.why?.cause),
  )
  return [
    near(
      'why',
      'the saving of Heavy over Light',
      HEAVY_TIMES,
      ratioOf(report, ({ why }) => why?.savedMs),
    ),
    ...causes,
  ]
}

export function compareAnswers(
  same: DiffReport | undefined,
  slower: DiffReport | undefined,
): KnownAnswer[] {
  const decided = (verdict?: string) => (verdict === 'inconclusive' ? undefined : verdict)
  const heavy = slower?.scopes.find(({ path }) => path.at(-1) === 'Heavy')
  return [
    exactly(
      'compare',
      'a page against itself',
      'same',
      decided(same?.verdict) ?? decided(same?.totals[0]?.verdict),
    ),
    exactly('compare', 'Heavy with a third more work', 'slower', decided(heavy?.verdict)),
    near(
      'compare',
      'its time, over what it was',
      SLOWER_HEAVY_TIMES / HEAVY_TIMES,
      (heavy?.change ?? NaN) + 1,
      TOLERANCE / 2,
    ),
  ]
}

function scopeOf(report: Report | undefined, name: string): ScopeReport | undefined {
  return report?.scopes.find(({ path }) => path.at(-1) === name)
}

function ratioOf(
  report: Report | undefined,
  msOf: (scope: ScopeReport) => number | null | undefined,
): number {
  const [heavyMs, lightMs] = ['Heavy', 'Light']
    .map((name) => scopeOf(report, name))
    .map((scope) => (scope && msOf(scope)) ?? NaN)
  return heavyMs / lightMs
}

function near(
  command: KnownAnswer['command'],
  question: string,
  expected: number,
  found: number,
  tolerance: number = TOLERANCE,
): KnownAnswer {
  const written = (ratio: number) => `${ratio.toFixed(2)}×`
  const answer = exactly(
    command,
    question,
    written(expected),
    Number.isNaN(found) ? undefined : written(found),
  )
  return Math.abs(found / expected - 1) <= tolerance ? { ...answer, outcome: 'right' } : answer
}

function exactly(
  command: KnownAnswer['command'],
  question: string,
  expected: string,
  found: string | null | undefined,
): KnownAnswer {
  const outcome = !found ? 'none' : found === expected ? 'right' : 'wrong'
  return { command, question, expected, found: found ?? 'no answer', outcome }
}
