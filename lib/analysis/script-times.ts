// The main thread's average frame, by what a user would recognise.

import { NS_PER_MS, rootRows, type Recording } from '../model/recording.js'
import { isScript, stallTitle } from '../model/stalls.js'
import { sum } from '../model/statistics.js'
import { BROWSER_ROW } from './findings/browser.js'
import { keyOf } from './findings/charges.js'
import { withHabitsLine } from './findings/habits.js'
import type { Setting } from './findings/rules/rule.js'
import { findHitches } from './hitches.js'
import type { ScriptTime } from './report-types.js'

const MAX_ROWS = 30

/** Null unless script was sampled. As in the table of scopes, hitches are left out. */
export function scriptTimes(recording: Recording, setting: Setting): ScriptTime[] | null {
  const { isSampled, causes = {} } = recording.facts!
  const hitches = isSampled && findHitches(recording)
  const roots = hitches
    ? [...rootRows(recording)].flatMap(([root, row]) =>
        root.kind === 'frame' && !root.outlier && root.loadNs === undefined && !hitches.has(row)
          ? root
          : [],
      )
    : []
  if (roots.length === 0) return null
  const meanMs = (ns: number) => ns / NS_PER_MS / roots.length
  const byKey = new Map<string, ScriptTime>()
  for (const { cause: id, ns } of roots.flatMap(({ stalls = [] }) => stalls)) {
    const cause = causes[id]
    if (!isScript(cause)) continue
    const { kind, subject, job, event } = cause
    const name =
      kind !== 'script'
        ? stallTitle(cause)
        : job && job !== subject
          ? `${subject} (${job})`
          : subject
    const { stack } = withHabitsLine(
      { causes: [cause], stack: kind === 'script' ? cause.stack : [] },
      setting,
    )
    const row = byKey.get(keyOf(cause)) ?? {
      name: event ? `${name}, on ${event}` : name,
      ms: 0,
      stack,
    }
    byKey.set(keyOf(cause), { ...row, ms: row.ms + meanMs(ns) })
  }
  const totalOf = (name: string, figure: 'callsNs' | 'browserNs') => ({
    name,
    ms: meanMs(sum(roots.map((root) => root[figure] ?? 0))),
    stack: [],
  })
  const rows = [
    ...byKey.values(),
    totalOf(`${setting.isWebGPU ? 'WebGPU' : 'WebGL'} calls`, 'callsNs'),
    totalOf(BROWSER_ROW, 'browserNs'),
  ]
  const all = rows.filter(({ ms }) => ms > 0).sort((a, b) => b.ms - a.ms)
  const rest = all.slice(MAX_ROWS)
  const other =
    rest.length > 0 ? [{ name: 'other script', ms: sum(rest.map(({ ms }) => ms)), stack: [] }] : []
  return [...all.slice(0, MAX_ROWS), ...other].sort((a, b) => b.ms - a.ms)
}
