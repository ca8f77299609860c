// Puts what a study has measured in the form that is saved, and says what is doubtful in it.

import { featureOf, followsLight, isBuiltIn } from '../../analysis/why/engine-features.js'
import type { ScopePicture } from '../../model/pictures.js'
import {
  type CallNode,
  type FeatureShare,
  MAX_RUNS,
  MAX_TREE_NODES,
  type MeasuredSite,
  type ShaderSplit,
  siteWords,
  type WrittenLines,
  writtenLine,
} from '../../model/shader-split.js'
import { isInside } from '../../model/splices.js'
import { sum } from '../../model/statistics.js'
import type { Attribution } from '../../shaders/attribution.js'
import { boundOf } from '../../shaders/bounds.js'
import type { CostNode } from '../../shaders/costs.js'
import { lineAt, type ShaderFunction } from '../../shaders/program.js'
import { offsetOf, type Site } from '../../shaders/sites.js'
import type { ShaderStudy } from './shader-study.js'

/** Of the scope. */
const LEAST_NODE_SHARE = 0.005
const LEAST_FEATURE_SHARE = 0.02
/** Parts that are further from their whole don't add up. */
const MOST_GAP = 0.2
const MAX_HEAT_MAPS = 3

/** The share that goes to each feature. */
type Mix = Map<string, number>

export function toSplit(
  study: ShaderStudy,
  written: WrittenLines[],
  engines: string[],
): ShaderSplit {
  const { program, shader, scopeShare, measurements, counts, model } = study
  const attribution = study
    .attribution()
    .fit(({ site }) => Math.min(measurements.get(site.statement)!.interval[1], scopeShare))
  const ofScope = (share: number) => Math.min(Math.max(share / scopeShare, 0), 1)
  const sites = [...measurements.values()].map(({ site, ...measured }): MeasuredSite => {
    const [node, runs] = [model.nodeOf(site.statement), counts.get(site.statement)]
    const around = attribution.measured.findLast((each) =>
      isInside(site.statement, each.site.statement),
    )
    const share = node
      ? attribution.shareOf(node)
      : Math.min(measured.share, around ? attribution.shareOf(around) : Infinity)
    const interval = measured.interval.map((end) => end + share - measured.share)
    const bound = site.kind === 'loop' ? boundOf(program, site.statement) : undefined
    return {
      ...nameOf(site),
      line: lineAt(program.text, offsetOf(site)),
      share: ofScope(share),
      selfShare: ofScope(node ? attribution.selfShareOf(node) : share),
      interval: [ofScope(Math.min(interval[0], share)), ofScope(interval[1])],
      runs: runs && { mean: runs.mean, most: runs.most },
      bound: bound && { kind: bound.kind, name: bound.name, value: bound.value },
    }
  })
  const statements = [...measurements.keys()]
  const nodes = treeOf(attribution, model.nodes[0], scopeShare)
  const tree = nodes.map(({ node, parent, share }): CallNode => ({
    site: statements.indexOf(node.site.statement),
    parent,
    share,
  }))
  const isEngines = (each: ShaderFunction) =>
    !writtenLine(written, lineAt(program.text, each.nameAt))
  const features = engines
    .filter((engine) => isBuiltIn(engine, shader.source))
    .flatMap((engine) => featureShares(nodes, mixesOf(study, engine, isEngines), engine))
  return {
    stage: shader.stage,
    source: shader.source,
    written,
    sites,
    tree,
    features: features.sort((a, b) => b.share - a.share),
  }
}

function nameOf(site: Site): Pick<MeasuredSite, 'kind' | 'name'> {
  return { kind: site.kind, name: site.function.name }
}

type TreeNode = Omit<CallNode, 'site'> & { node: CostNode }

/** A function that several call has, under each, parts in the proportions of all its calls. */
function treeOf(attribution: Attribution, entry: CostNode, scopeShare: number): TreeNode[] {
  const nodes: TreeNode[] = [
    { node: entry, parent: null, share: attribution.shareOf(entry) / scopeShare },
  ]
  for (const [parent, { node, share }] of nodes.entries()) {
    const spent = [...attribution.spentBy(node)].sort(([, a], [, b]) => b - a)
    const scale = share / Math.max(attribution.shareOf(node), sum(spent.map(([, each]) => each)))
    for (const [child, each] of spent)
      if (each * scale >= LEAST_NODE_SHARE && nodes.length < MAX_TREE_NODES)
        nodes.push({ node: child, parent, share: each * scale })
  }
  return nodes
}

/** Code that all lights share goes to the kind of light that was last looked up. */
function mixesOf(
  { model, program }: ShaderStudy,
  engine: string,
  isEngines: (each: ShaderFunction) => boolean,
): Map<ShaderFunction, Mix> {
  const mixes = new Map<ShaderFunction, Mix>()
  for (const each of program.functions.filter(isEngines)) {
    const feature = featureOf(engine, each.name)
    if (feature) mixes.set(each, new Map([[feature.name, 1]]))
  }
  const lights = new Map<ShaderFunction, string>()
  for (const { caller, callee, runs } of model.calls.toSorted((a, b) => a.at - b.at)) {
    const feature = featureOf(engine, callee.name)
    if (feature?.isLight) lights.set(caller, feature.name)
    const light = lights.get(caller)
    if (!light || !followsLight(engine, callee.name) || !isEngines(callee)) continue
    const mix = mixes.get(callee) ?? new Map<string, number>()
    mixes.set(callee, mix.set(light, (mix.get(light) ?? 0) + runs))
  }
  return mixes
}

/** What each node has to itself goes to the feature of the nearest function around it that has one. */
function featureShares(
  nodes: TreeNode[],
  mixes: Map<ShaderFunction, Mix>,
  engine: string,
): FeatureShare[] {
  const shares: Mix = new Map()
  const around: (Mix | undefined)[] = []
  nodes.forEach(({ node, parent, share }, at) => {
    const mix =
      (around[at] = mixes.get(node.site.function) ?? around[parent ?? -1]) ??
      new Map<string, number>()
    const own = share - sum(nodes.map((child) => (child.parent === at ? child.share : 0)))
    for (const [name, weight] of mix)
      shares.set(name, (shares.get(name) ?? 0) + (own * weight) / sum([...mix.values()]))
  })
  return [...shares].flatMap(([name, share]) =>
    share >= LEAST_FEATURE_SHARE ? { engine, name, share } : [],
  )
}

/** As clauses. `skippedShare` is what skipping the shader saved, of the scope. */
export function doubtsOf(study: ShaderStudy, skippedShare: number): string[] {
  const { scopeShare, measurements, discarded } = study
  const percent = (share: number) => `${Math.round((share / scopeShare) * 100)}%`
  const [whole, skipped] = [study.wholeShare(), skippedShare * scopeShare]
  const parts = study.attribution().sumOfParts()
  const [{ interval }] = measurements.values()
  return [
    parts - whole > scopeShare * MOST_GAP &&
      `the parts don't add up: they came to ${percent(parts)}, and the whole to ${percent(whole)}. Their shares are adjusted to fit`,
    skipped - interval[1] > scopeShare * MOST_GAP &&
      `the parts don't add up: running it twice adds ${percent(whole)}, but skipping it saves ${percent(skipped)}. A second run finds its textures and buffers in the cache`,
    discarded.length > 0 &&
      `${[...new Set(discarded.map((site) => siteWords(nameOf(site))))].join(', ')} couldn't be run twice with the same picture, and so has no share`,
    study.isCutShort && 'no time was left for its smaller functions',
  ].filter((clause) => clause !== false)
}

/** Those whose runs differ across the picture say the most. */
export function heatMapsOf({ measurements, counts }: ShaderStudy, path: string[]): ScopePicture[] {
  const mapped = [...measurements.values()]
    .sort((a, b) => b.share - a.share)
    .flatMap(({ site }) => {
      const runs = counts.get(site.statement)
      return runs?.map && runs.most > 1 ? { site, ...runs } : []
    })
  const varying = mapped.filter(({ least, most }) => least < most)
  return (varying.length > 0 ? varying.slice(0, MAX_HEAT_MAPS) : mapped.slice(0, 1)).map(
    ({ site, most, map }) => ({
      path,
      kind: 'runs',
      image: map!.image,
      caption: `${site.kind === 'loop' ? 'turns of the' : 'calls of'} ${siteWords(nameOf(site))}, from none in dark blue to ${most < MAX_RUNS ? '' : 'over '}${most.toLocaleString('en-US')} in pale yellow`,
    }),
  )
}
