// The lines of a report's table, as a tree or flat, before they are laid out in columns.

import type { Report, Times } from '../analysis/report-types.js'
import { sum } from '../model/statistics.js'
import { isWholeProfile, nameOf, namesAlong, type Entry, type Figures } from './report-entries.js'
import type { Folding } from './report-fold.js'

/** A parent's own time gets a line from this much, or this part of the parent's if that is less. */
const MIN_UNACCOUNTED = { ms: 0.01, share: 0.01, printableMs: 0.001 }
/** The CPU's clock is coarse, so it takes more, and a part of the frame's time. */
const MIN_UNACCOUNTED_CPU = { ms: 0.1, share: 0.02 }
const OUTSIDE_SCOPES = '(outside scopes, may include idle)'
export const UNACCOUNTED = '(unaccounted for)'

/** What one line of the table shows. */
export interface Row extends Omit<Figures, 'cost' | 'cpuCost'> {
  label: string
  calls?: number | null
  /** Absent from a folded line. */
  entry?: Entry
  /** Over the frames that hold the scope. */
  gpuTimes?: Times
  lengthMs?: Times
  latencyMs?: Times
  /** Of a folded line, if it hides a spike. */
  leastMaxMs?: number
}

export function treeRows(report: Report, entries: Entry[], folding: Folding): Row[] {
  const rows: Row[] = []
  const addSiblings = (siblings: Entry[], indent: string) => {
    for (const entry of siblings.filter((each) => folding.shown.has(each))) {
      const { gpuMs, lengthMs, latencyMs } = entry.scope
      const label = indent + nameOf(entry)
      const { calls, whole } = entry
      rows.push({ ...whole, label, calls, entry, gpuTimes: gpuMs, lengthMs, latencyMs })
      addSiblings(entry.children, `${indent}  `)
      const isProfile = isWholeProfile(report, entry)
      const isParent = entry.children.length > 0 || (isProfile && entries.length === 1)
      if (isParent && hasOwnWork(entry)) {
        rows.push(ownRow(`${indent}  ${isProfile ? OUTSIDE_SCOPES : UNACCOUNTED}`, entry))
      }
    }
    const folded = siblings.filter((each) => !folding.shown.has(each))
    if (folded.length === 0) return
    const figures = folded.map(({ whole }) => whole)
    rows.push(foldedRow(indent, figures, folded.flatMap(withDescendants), folding))
  }
  addSiblings(
    entries.filter(({ parent }) => !parent),
    '',
  )
  return rows
}

export function flatRows(report: Report, entries: Entry[], folding: Folding): Row[] {
  const rows = entries
    .filter((entry) => folding.shown.has(entry))
    .sort((a, b) => b.own.cost - a.own.cost)
    .map((entry): Row => {
      const label = isWholeProfile(report, entry)
        ? `profile ${OUTSIDE_SCOPES}`
        : namesAlong(entry).join(' > ')
      return { ...ownRow(label, entry), calls: entry.calls, lengthMs: entry.scope.lengthMs }
    })
  const folded = entries.filter((entry) => !folding.shown.has(entry))
  if (folded.length === 0) return rows
  const figures = folded.map(({ own }) => own)
  return [...rows, foldedRow('', figures, folded, folding)]
}

function ownRow(label: string, entry: Entry): Row {
  const draws = entry.own.draws! > 1e-9 ? entry.own.draws : null
  return { ...entry.own, draws, label, entry, gpuTimes: entry.scope.gpuSelfMs }
}

function hasOwnWork(entry: Entry): boolean {
  const { own, whole } = entry
  let root = entry
  while (root.parent) root = root.parent
  const amountOf = ({ gpuMs, cpuMs, weight }: Figures) => gpuMs ?? cpuMs ?? weight ?? 0
  const least = Math.min(MIN_UNACCOUNTED.ms, amountOf(whole) * MIN_UNACCOUNTED.share)
  const leastCpuMs = (root.whole.cpuMs ?? 0) * MIN_UNACCOUNTED_CPU.share
  return (
    amountOf(own) >= Math.max(least, MIN_UNACCOUNTED.printableMs) ||
    (own.cpuMs ?? 0) >= Math.max(leastCpuMs, MIN_UNACCOUNTED_CPU.ms) ||
    (own.draws ?? 0) > 1e-9
  )
}

function withDescendants(entry: Entry): Entry[] {
  return [entry, ...entry.children.flatMap(withDescendants)]
}

function foldedRow(indent: string, parts: Figures[], hidden: Entry[], folding: Folding): Row {
  const total = (figure: keyof Figures) =>
    parts.every((part) => part[figure] === null)
      ? null
      : sum(parts.map((part) => part[figure] ?? 0))
  const leastMaxMs = hidden
    .filter((entry) => folding.foldedSpikes.has(entry))
    .reduce((ms, { scope }) => Math.max(ms, scope.gpuSelfMs?.max ?? 0), 0)
  return {
    label: `${indent}(${hidden.length} small scope${hidden.length === 1 ? '' : 's'})`,
    gpuMs: total('gpuMs'),
    cpuMs: total('cpuMs'),
    weight: total('weight'),
    draws: total('draws'),
    primitives: total('primitives'),
    uploadBytes: total('uploadBytes'),
    share: total('share'),
    leastMaxMs,
  }
}
