// A shader's functions as a flamechart, and the heat of its lines.

import type { ScopeWhyReport } from '../../../analysis/report-types.js'
import { percent } from '../../../analysis/why/report-shader.js'
import { type MeasuredSite, type ShaderSplit, siteWords } from '../../../model/shader-split.js'
import { functionWords, shaderRows } from '../../../views/shader-split.js'
import type { SplitView } from '../view-types.js'
import { capitalized, shown } from './words.js'

export function splitView(split: ShaderSplit, why: ScopeWhyReport): SplitView {
  const { stage, source, written, sites, tree } = split
  const { title, rows } = shaderRows(why)!
  const wordsOf = (site: MeasuredSite) => {
    const reported = why.functions!.find(
      ({ compiledLine, name }) => compiledLine === site.line && name === siteWords(site),
    )
    const [low, high] = site.interval.map(percent)
    return shown(
      `${reported ? functionWords(reported) : siteWords(site)}. In all, ${percent(site.share)} (${low} to ${high})`,
    )
  }
  const boxes: SplitView['boxes'] = []
  /** Where the next child of each box begins. */
  const ends: number[] = []
  for (const { site, parent, share } of tree) {
    const start = parent === null ? 0 : (ends[parent] += share) - share
    const row = parent === null ? 0 : boxes[parent].row + 1
    ends.push(start)
    boxes.push({
      name: shown(siteWords(sites[site])),
      words: wordsOf(sites[site]),
      row,
      start,
      share,
      line: sites[site].line,
    })
  }
  // Of the sites that are nearly as slow as the slowest, the innermost says the most.
  const most = Math.max(...sites.map(({ selfShare }) => selfShare))
  const depth = { function: 0, loop: 1, statement: 2 }
  const [slowest] = sites
    .filter(({ selfShare }) => selfShare >= most / 2)
    .sort((a, b) => depth[b.kind] - depth[a.kind] || b.selfShare - a.selfShare)
  return {
    stage,
    source,
    written,
    title: shown(capitalized(title.replace(/:$/, ''))),
    boxes,
    rows: rows.map((row) => ({ ...row, words: shown(row.words) })),
    heat: sites.map((site) => ({
      line: site.line,
      share: site.share,
      ownShare: site.selfShare,
      words: wordsOf(site),
    })),
    slowestLine: slowest.line,
  }
}
