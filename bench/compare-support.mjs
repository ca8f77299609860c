import { spawnSync } from 'node:child_process'
import { ROOT } from '../scripts/set-up.mjs'
import { buildEnginePages } from '../spec/support/engine-pages.mjs'
import { median } from './support.mjs'

const COMPARISONS = 20
const PAGE = 'spec/compare/build/three.html'

/** Each is the whole command, with a browser of its own. `queryOf` gives the head's query. */
export function compareMany(queryOf) {
  buildEnginePages(ROOT, ['three'], 'spec/compare')
  return Array.from({ length: COMPARISONS }, (_, index) => {
    const query = queryOf(index)
    const args = ['compare', PAGE, `${PAGE}?${query}`, '--threshold', '3', '--json']
    const startMs = performance.now()
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      ['bin/webgl-profiler.js', ...args],
      {
        cwd: ROOT,
        encoding: 'utf8',
      },
    )
    if (status > 1) throw new Error(stderr)
    return { ...JSON.parse(stdout), query, status, seconds: (performance.now() - startMs) / 1000 }
  })
}

export function counter(result, title, comparisons) {
  return (what, isCounted, options) =>
    result(`${title}: ${what}`, comparisons.filter(isCounted).length, {
      unit: ` of ${COMPARISONS}`,
      ...options,
    })
}

/** `rowOf` picks the row whose true change is `change`. */
export function checkIntervalsAndTime(result, title, comparisons, rowOf, change) {
  const rows = comparisons.map(rowOf)
  const percent = (values) => `${(median(values) * 100).toFixed(1)}%`
  const margins = rows.map(({ interval: [low, high] }) => (high - low) / 2)
  counter(result, title, rows)(
    'intervals that hold the true change',
    ({ interval: [low, high] }) => low <= change && change <= high,
    {
      atLeast: 18,
      detail: `median ${percent(rows.map((row) => row.change))} ± ${percent(margins)}`,
    },
  )
  const seconds = comparisons.map((each) => each.seconds)
  result(`${title}: the longest comparison`, Math.max(...seconds), {
    unit: ' s',
    atMost: 30,
    detail: `median ${median(seconds).toFixed(1)} s`,
  })
}
