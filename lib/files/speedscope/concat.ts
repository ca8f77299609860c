// Joins profiles end to end, for `merge --concat`.

import { mostRecordedBytes } from '../../model/memory.js'
import { MAX_WHOLE_FRAMES, noDrops, type Dropped } from '../../model/recording.js'
import { InputError } from '../input-error.js'
import { TIMER_WORDS } from '../../views/report-summary.js'
import type { EventedProfile, Metadata, Profile, SampledProfile } from './file.js'
import { groupTracks, metadataOf } from './metadata.js'
import { joinScopeInfos, INFO_LOSS_NOTE } from './saved-scope-info.js'
import { viewerKeyOf } from './viewer-tracks.js'
import { nsPerUnit } from './units.js'

/** Profiles of one name and kind, on their way to becoming one. */
interface Chain {
  parts: Profile[]
  unit: Profile['unit']
  length: number
}

/** Joins profiles of the same name and kind end to end. `labels` gives each one's source. */
export function concatenate(
  labels: Map<Profile, string>,
  warn: (message: string) => void,
): Profile[] {
  const chains = new Map<string, Chain>()
  const chainOf = (profile: Profile): Chain => {
    const key = `${viewerKeyOf(profile)?.track ?? profile.type} ${profile.name}`
    if (!chains.has(key)) chains.set(key, { parts: [], unit: profile.unit, length: 0 })
    return chains.get(key)!
  }
  for (const profile of labels.keys()) {
    const chain = chainOf(profile)
    chain.parts.push(profile)
    chain.unit = finerUnit(chain, profile, labels)
  }
  for (const chain of chains.values()) {
    refuseUnlikeTimers(chain.parts, labels)
    // Parts are listed again in the order in which they are placed.
    chain.parts = []
  }
  for (const tracks of groupTracks([...labels.keys()])) {
    // The tracks of one recording move alike, or the latency between them would change.
    const scaleOf = (track: Profile) => nsPerUnit(chainOf(track).unit) ?? 1
    const ends = tracks.map((track) => ({ length: chainOf(track).length, scale: scaleOf(track) }))
    for (const track of tracks) {
      const offset = Math.max(...ends.map(({ length, scale }) => length * (scale / scaleOf(track))))
      append(chainOf(track), track, offset)
    }
  }
  for (const script of [...labels.keys()].filter(viewerKeyOf)) {
    append(chainOf(script), script, chainOf(script).length)
  }
  return [...chains.values()].map((chain) => join(chain, warn))
}

/** One key describes the joined profile, and it can't say that only some roots overlap, or waited. */
function refuseUnlikeTimers(parts: Profile[], labels: Map<Profile, string>): void {
  const [first, ...others] = parts.filter(metadataOf)
  const timerOf = (profile: Profile) => metadataOf(profile)!.timer
  const unlike = others.find((other) => timerOf(other) !== timerOf(first))
  if (!unlike) return
  throw new InputError(
    `can't join the profiles named "${first.name}": ${labels.get(first)} has ${TIMER_WORDS[timerOf(first)]} ` +
      `and ${labels.get(unlike)} has ${TIMER_WORDS[timerOf(unlike)]}. Merge without --concat to keep both`,
  )
}

function finerUnit(
  { unit, parts }: Chain,
  profile: Profile,
  labels: Map<Profile, string>,
): Profile['unit'] {
  if (unit === profile.unit) return unit
  const [ours, theirs] = [nsPerUnit(unit), nsPerUnit(profile.unit)]
  if (ours && theirs) return theirs < ours ? profile.unit : unit
  throw new InputError(
    `can't join the profiles named "${profile.name}": ${labels.get(parts[0])} counts ` +
      `${parts[0].unit} and ${labels.get(profile)} counts ${profile.unit}. Merge without --concat to keep both`,
  )
}

function append(chain: Chain, profile: Profile, offset: number): void {
  const scale = (nsPerUnit(profile.unit) ?? 1) / (nsPerUnit(chain.unit) ?? 1)
  const { startValue } = profile
  if (profile.type === 'evented') {
    for (const event of profile.events) event.at = (event.at - startValue) * scale + offset
    const offsetNs = offset * (nsPerUnit(chain.unit) ?? 1)
    for (const frame of profile.webglProfiler?.droppedFrames ?? []) frame.atNs += offsetNs
  } else {
    profile.weights = profile.weights.map((weight) => weight * scale)
  }
  chain.length = (profile.endValue - startValue) * scale + offset
  chain.parts.push(profile)
}

function join({ parts, unit, length }: Chain, warn: (message: string) => void): Profile {
  const bounds = { unit, startValue: 0, endValue: length }
  if (parts[0].type === 'sampled') {
    const sampled = parts as SampledProfile[]
    const weights = sampled.flatMap((part) => part.weights)
    // Summed afresh, since rounding depends on the order.
    bounds.endValue = Math.max(
      length,
      weights.reduce((sum, weight) => sum + weight, 0),
    )
    return { ...sampled[0], ...bounds, samples: sampled.flatMap((part) => part.samples), weights }
  }
  const [first, ...others] = parts as EventedProfile[]
  for (const { events } of others) for (const event of events) first.events.push(event)
  const keys = parts.map(metadataOf).filter((key) => key !== undefined)
  const isDescribed = keys.length === parts.length
  if (keys.length > 0 && !isDescribed) {
    warn(
      `some profiles named "${first.name}" have no webglProfiler key, so the joined one has none`,
    )
  }
  return { ...first, ...bounds, webglProfiler: isDescribed ? joinMetadata(keys) : undefined }
}

function weakestSyncVerdict(keys: Metadata[]): Metadata['syncVerdict'] {
  if (keys.some((key) => key.syncVerdict === 'unreliable')) return 'unreliable'
  return keys.every((key) => key.syncVerdict === 'reliable') ? 'reliable' : undefined
}

/** The whole can be trusted only as far as its weakest part. */
function joinMetadata(keys: Metadata[]): Metadata {
  const sum = (count: (key: Metadata) => number) =>
    keys.reduce((total, key) => total + count(key), 0)
  const coarsest = (step: (key: Metadata) => number | null) =>
    keys.reduce((most, key) => Math.max(most, step(key) ?? 0), 0) || null
  const dropped = noDrops()
  for (const cause of Object.keys(dropped) as (keyof Dropped)[]) {
    dropped[cause] = sum((key) => key.dropped[cause])
  }
  const joined = (name: 'wholeFrames' | 'splitFrames') =>
    keys.every((key) => key[name])
      ? keys.flatMap((key) => key[name]!).slice(-MAX_WHOLE_FRAMES)
      : undefined
  const verdicts = new Set(keys.map((key) => key.verdict))
  const notes = new Set(keys.flatMap((key) => key.notes))
  const errors = new Map(
    keys.flatMap((key) => key.errors ?? []).map((each) => [each.message, each]),
  )
  const scene = joinScopeInfos(
    keys.flatMap((key) => key.scene ?? []),
    () => notes.add(INFO_LOSS_NOTE),
  )
  return {
    ...keys[0],
    renderer: [...new Set(keys.map((key) => key.renderer))].join(' + '),
    resolutionNs: coarsest((key) => key.resolutionNs),
    cpuResolutionNs: coarsest((key) => key.cpuResolutionNs),
    aligned: keys.every((key) => key.aligned),
    verdict: verdicts.has('unreliable') ? 'unreliable' : verdicts.has(null) ? null : 'reliable',
    syncVerdict: weakestSyncVerdict(keys),
    dropped,
    droppedFrames: keys.flatMap((key) => key.droppedFrames),
    warmupFrames: sum((key) => key.warmupFrames),
    cutScopes: sum((key) => key.cutScopes),
    unmeasured: keys[0].unmeasured && {
      passes: sum((key) => key.unmeasured?.passes ?? 0),
      copies: sum((key) => key.unmeasured?.copies ?? 0),
    },
    refreshNs: keys.every((key) => key.refreshNs)
      ? (coarsest((key) => key.refreshNs!) ?? undefined)
      : undefined,
    wholeFrames: joined('wholeFrames'),
    splitFrames: joined('splitFrames'),
    causes: keys.some((key) => key.causes)
      ? Object.fromEntries(keys.flatMap((key) => Object.entries(key.causes ?? {})))
      : undefined,
    hasCounts: keys.every((key) => key.hasCounts) || undefined,
    isSampled: keys.every((key) => key.isSampled) || undefined,
    tookTurns: keys.some((key) => key.tookTurns) || undefined,
    memory: keys
      .flatMap((key) => key.memory ?? [])
      .sort((a, b) => mostRecordedBytes(b) - mostRecordedBytes(a))[0],
    why: keys.findLast((key) => key.why)?.why,
    // A fix's pictures go by its index, so they must be of the same recording.
    fixes: keys.findLast((key) => key.pictures ?? key.fixes)?.fixes,
    traffic: keys.findLast((key) => key.traffic)?.traffic,
    browser: keys.findLast((key) => key.browser)?.browser,
    drawCost: keys.findLast((key) => key.drawCost)?.drawCost,
    split: keys.findLast((key) => key.split)?.split,
    pictures: keys.findLast((key) => key.pictures)?.pictures,
    failedDraws: keys.findLast((key) => key.failedDraws)?.failedDraws,
    blockedNsByCall: sumByName(keys.map((key) => key.blockedNsByCall)),
    framesBySource: sumByName(keys.map((key) => key.framesBySource)),
    scene,
    errors: errors.size > 0 ? [...errors.values()] : undefined,
    notes: [...notes],
    roots: keys.flatMap((key) => key.roots),
  }
}

type Totals = Record<string, number> | undefined

/** Unknown if any part is. */
function sumByName(parts: Totals[]): Totals {
  if (parts.includes(undefined)) return undefined
  const totals = new Map<string, number>()
  for (const [name, amount] of parts.flatMap((part) => Object.entries(part!))) {
    totals.set(name, (totals.get(name) ?? 0) + amount)
  }
  return Object.fromEntries(totals)
}
