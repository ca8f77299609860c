// Reports the split of a shader, and says where in it to begin.

import {
  type LoopBound,
  MAX_RUNS,
  type MeasuredSite,
  type ShaderSplit,
  siteWords,
  writtenLine,
} from '../../model/shader-split.js'
import type { Stack } from '../../model/stack.js'
import type { ScopeWhyReport, ShaderFunction } from '../report-types.js'
import { LEADING_SHADER_SHARE } from '../thresholds.js'
import { featuresOf } from './engine-features.js'

/** An entry point with less to itself says nothing: it is all of the shader. */
const LEAST_ENTRY_SHARE = 0.1
const MAX_CODE_CHARACTERS = 200

export function reportShader(
  split: ShaderSplit | undefined,
): Pick<ScopeWhyReport, 'functions' | 'shader'> {
  if (!split) return { functions: null, shader: null }
  const { stage, material = null, source, sites, features } = split
  const largest = sites
    .filter(({ selfShare }, at) => at > 0 || selfShare >= LEAST_ENTRY_SHARE || sites.length === 1)
    .sort((a, b) => b.share - a.share)
  const lines = source.split('\n')
  return {
    functions: largest.flatMap((site) =>
      site.kind === 'statement' ? [] : reportSite(site, split),
    ),
    shader: {
      stage,
      material,
      share: sites[0].share,
      features: features.map(({ engine, name, share }) => ({
        name,
        share,
        advice: settingFor(engine, name),
      })),
      statements: largest.flatMap((site) => {
        const code = lines[site.line - 1]?.trim().slice(0, MAX_CODE_CHARACTERS) || null
        return site.kind === 'statement' ? { ...reportSite(site, split), code } : []
      }),
    },
  }
}

function reportSite(site: MeasuredSite, split: ShaderSplit): ShaderFunction {
  const { kind, share, selfShare, interval, line, runs = null, bound = null } = site
  return {
    name: siteWords(site),
    kind,
    share,
    selfShare,
    interval,
    stack: stackOf(site, split),
    compiledLine: line,
    runs,
    bound,
  }
}

function stackOf({ name, line }: MeasuredSite, { written }: ShaderSplit): Stack {
  const place = writtenLine(written, line)
  return place ? [{ ...place, function: name }] : []
}

function settingFor(engine: string, name: string): string | null {
  return featuresOf(engine).find((feature) => feature.name === name)?.advice ?? null
}

export interface Lead {
  /** Such as `71% of it is map, which runs 212 times a pixel`. */
  words: string
  advice: string
  stack: Stack
}

/** An engine's feature, or else the function with the most to itself. Undefined if nothing stands out. */
export function leadOf(split: ShaderSplit): Lead | undefined {
  const { sites, features, tree } = split
  const [feature] = features
  const setting = feature && settingFor(feature.engine, feature.name)
  const slowest = (kind: MeasuredSite['kind'], among = sites) =>
    among.filter((site) => site.kind === kind).sort((a, b) => b.selfShare - a.selfShare)[0]
  const owner = slowest('function')
  const isUsers =
    owner && stackOf(owner, split).length > 0 && owner.selfShare > (feature?.share ?? 0)
  if (setting && feature.share >= LEADING_SHADER_SHARE && !isUsers)
    return {
      words: `${percent(feature.share)} of it is ${feature.name}`,
      advice: setting,
      stack: [],
    }
  if (!owner || owner.selfShare < LEADING_SHADER_SHARE) return undefined

  const isMostOf = (site: MeasuredSite | undefined) =>
    site && site.selfShare >= owner.selfShare / 2 ? site : undefined
  const inside = sites.filter(({ name }) => name === owner.name)
  const innermost = inside
    // A loop that turns once has no turns to spare, as in an engine's loop over one light.
    .filter(({ kind, runs }) => kind === 'loop' && runs?.most !== 1)
    .filter(isMostOf)
    .sort((a, b) => b.line - a.line)[0]
  const site = innermost ?? owner
  if (site === sites[0]) {
    const statement = isMostOf(slowest('statement', inside))
    return (
      statement && {
        words: `${percent(statement.share)} of it is one statement in ${owner.name}`,
        advice: 'Make that statement cheaper, or move its work to where it runs less often.',
        stack: stackOf(statement, split),
      }
    )
  }
  const stack = stackOf(site, split)
  // The user can't edit an engine's function.
  if (stack.length === 0 && features.length > 0) return undefined
  const runs = site.runs && site.runs.mean >= 1.5 ? `, with ${runsWords(site)}` : ''
  const words = `${percent(site.selfShare)} of it is ${site.kind === 'loop' ? 'a ' : ''}${siteWords(site)}${runs}`
  const fewer = site.bound?.name
    ? `Lower ${boundWords({ ...site.bound, value: null })}`
    : 'Take fewer turns'
  if (site.kind === 'loop')
    return { words, advice: `${fewer}, or do less in each turn of that loop.`, stack }
  const calls = tree
    .filter((node) => sites[node.site] === site && node.parent !== null)
    .sort((a, b) => b.share - a.share)
  const caller = calls.length > 0 ? sites[tree[calls[0].parent!].site] : undefined
  const from =
    caller?.kind === 'loop'
      ? ` Most of its time is for the ${siteWords(caller)}${byWords(caller)}.`
      : ''
  return { words, advice: `Make ${site.name} cheaper, or call it less often.${from}`, stack }
}

function byWords({ bound }: MeasuredSite): string {
  return bound?.name ? `, whose count is set by ${boundWords(bound)}` : ''
}

/** Such as `STEPS = 80`. Not for a plain number. */
export function boundWords({ kind, name, value }: LoopBound): string {
  return `${kind === 'constant' ? '' : `the ${kind} `}${name}${value === null ? '' : ` = ${value}`}`
}

/** For one that has been counted, such as `80 turns a pixel`. */
export function runsWords({
  kind,
  runs,
}: Pick<ShaderFunction, 'kind'> & { runs?: MeasuredSite['runs'] | null }): string {
  const { mean, most } = runs!
  const count =
    mean >= 10 ? Math.round(mean).toLocaleString('en-US') : String(Number(mean.toPrecision(2)))
  const noun = `${kind === 'loop' ? 'turn' : 'call'}${count === '1' ? '' : 's'}`
  return `${most >= MAX_RUNS ? 'over ' : ''}${count} ${noun} a pixel`
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`
}
