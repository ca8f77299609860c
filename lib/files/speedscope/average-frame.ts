// A recording's average frame as weighted stacks, for the viewer.

import { reportOnSaved } from '../../analysis/report-file.js'
import { NS_PER_MS, type Recording } from '../../model/recording.js'
import { type ShaderSplit, siteWords, writtenLine } from '../../model/shader-split.js'
import { sum } from '../../model/statistics.js'
import type { Why } from '../../model/why.js'
import type { Frame } from './file.js'
import type { WeightedStacks } from './viewer-tracks.js'

type Weighted = { stack: Frame[]; share: number }

/** With `why`, a scope whose shader was split has its functions under it. */
export function averageFrame(recording: Recording, why?: Why): WeightedStacks {
  const splits = new Map(why?.scopes.map(({ path, shader }) => [JSON.stringify(path), shader]))
  const scopes = reportOnSaved(recording).scopes.filter(({ path }) => path[0] === 'frame')
  const weighted = scopes.flatMap(({ path, average }) => {
    const parts = partsOf(
      path.map((name) => ({ name })),
      splits.get(JSON.stringify(path)),
    )
    return parts.map(({ stack, share }) => ({
      stack,
      ns: (average.gpuSelfMs ?? 0) * share * NS_PER_MS,
    }))
  })
  return {
    stacks: weighted.map(({ stack }) => stack),
    weightsNs: weighted.map(({ ns }) => Math.round(ns)),
  }
}

/** Depth first, so that the viewer draws each function as one box. Their shares add up to 1. */
function partsOf(scope: Frame[], split: ShaderSplit | undefined): Weighted[] {
  const nodes = split?.tree ?? []
  const below = (parent: number | null, stack: Frame[], share: number): Weighted[] => {
    const inner = nodes.flatMap((node, at) => {
      if (node.parent !== parent) return []
      const site = split!.sites[node.site]
      const { file, line } = writtenLine(split!.written, site.line) ?? {}
      return below(
        at,
        [...stack, { name: `${siteWords(site)} (by experiment)`, file, line }],
        node.share,
      )
    })
    return [...inner, { stack, share: Math.max(share - sum(inner.map((each) => each.share)), 0) }]
  }
  return below(null, scope, 1)
}
