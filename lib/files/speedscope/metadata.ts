// Reads and checks the `webglProfiler` key of a saved profile.

import { COUNTER_NAMES } from '../../model/counters.js'
import {
  MAX_WHOLE_FRAMES,
  noDrops,
  type Dropped,
  type DroppedFrame,
  type RunError,
  type WholeFrame,
} from '../../model/recording.js'
import { FORMAT_VERSION, type Metadata, type Profile, type SavedRoot } from './file.js'
import { isObject, shown, type JsonObject } from './loose-json.js'
import { FAILED_DRAWS_LOSS_NOTE, readFailedDraws } from './saved-failed-draws.js'
import { MEMORY_LOSS_NOTE, readMemory } from './saved-memory.js'
import { PICTURE_LOSS_NOTE, readPictures } from './saved-pictures.js'
import { readScopeInfo, INFO_LOSS_NOTE } from './saved-scope-info.js'
import { readStalls, STALL_LOSS_NOTE } from './saved-stalls.js'
import { isStackFrame } from './saved-values.js'
import { readWhy, WHY_LOSS_NOTE } from './saved-why.js'
import { scriptKeyOf } from './script-track.js'

export function whyTooNew(profile: unknown): string | null {
  const key = isObject(profile) ? profile.webglProfiler : undefined
  const version = isObject(key) ? key.version : undefined
  return typeof version === 'number' && version > FORMAT_VERSION
    ? `it was saved in format version ${version}, and this webgl-profiler reads up to ` +
        `${FORMAT_VERSION}; upgrade webgl-profiler to read it`
    : null
}

/** Why the key doesn't describe a profile with this many roots. Null if it does. */
export function whyDamaged(key: unknown, rootCount: number): string | null {
  if (!isObject(key)) return `it is ${shown(key)}, not an object`
  const { version, recordingId, track, timer, roots } = key
  if (typeof version !== 'number') return `version is ${shown(version)}, not a number`
  if (typeof recordingId !== 'string') return `recordingId is ${shown(recordingId)}, not text`
  if (track !== 'gpu' && track !== 'cpu') return `track is ${shown(track)}, not "gpu" or "cpu"`
  if (timer !== 'query' && timer !== 'sync' && timer !== 'timestamp' && timer !== 'none') {
    return `timer is ${shown(timer)}, not "query", "sync", "timestamp" or "none"`
  }
  if (timer === 'none' && track === 'gpu') return 'timer is "none", but track is "gpu"'
  if (!Array.isArray(roots)) return `roots is ${shown(roots)}, not a list`
  if (roots.length !== rootCount)
    return `it lists ${roots.length} root(s), but the profile has ${rootCount}`
  const bad = roots.findIndex((root) => !isRoot(root))
  return bad < 0
    ? null
    : `root ${bad} has an unknown kind, or a field that should hold numbers and doesn't`
}

/**
 * The one door for saved metadata, and the place for upgrades from older versions. Fills in what
 * is absent and keeps fields it doesn't know. Only for a key that is not damaged.
 */
export function readMetadata(key: JsonObject): Metadata {
  const { version, recordingId, track, timer, roots, verdict } = key as unknown as Metadata
  const dropped = noDrops()
  for (const cause of Object.keys(dropped) as (keyof Dropped)[]) {
    dropped[cause] = countIn(key.dropped, cause)
  }
  const notes = listOf(key.notes, (note) => typeof note === 'string')
  let hasInfoLoss = false
  const scene = readScopeInfo(key.scene, () => (hasInfoLoss = true))
  if (hasInfoLoss && !notes.includes(INFO_LOSS_NOTE)) notes.push(INFO_LOSS_NOTE)
  const causes = readStalls(key.causes, roots, () => {
    if (!notes.includes(STALL_LOSS_NOTE)) notes.push(STALL_LOSS_NOTE)
  })
  const memory = readMemory(key.memory)
  if (key.memory !== undefined && !memory) notes.push(MEMORY_LOSS_NOTE)
  const why = readWhy(key.why)
  if (key.why !== undefined && !why) notes.push(WHY_LOSS_NOTE)
  const pictures = readPictures(key.pictures, () => {
    if (!notes.includes(PICTURE_LOSS_NOTE)) notes.push(PICTURE_LOSS_NOTE)
  })
  const failedDraws = readFailedDraws(key.failedDraws, () => notes.push(FAILED_DRAWS_LOSS_NOTE))
  const checkFrames = (saved: unknown) =>
    saved === undefined ? undefined : listOf(saved, isWholeFrame).slice(-MAX_WHOLE_FRAMES)
  return {
    ...key,
    version,
    recordingId,
    track,
    timer,
    renderer: typeof key.renderer === 'string' ? key.renderer : 'unknown',
    resolutionNs: numberOrNull(key.resolutionNs),
    cpuResolutionNs: numberOrNull(key.cpuResolutionNs),
    aligned: key.aligned === true,
    verdict: verdict === 'reliable' || verdict === 'unreliable' ? verdict : null,
    syncVerdict: (['reliable', 'unreliable'] as const).find((word) => word === key.syncVerdict),
    dropped,
    droppedFrames: listOf(key.droppedFrames, isDroppedFrame),
    warmupFrames: numberOrNull(key.warmupFrames) ?? 0,
    cutScopes: numberOrNull(key.cutScopes) ?? 0,
    ...(key.unmeasured !== undefined && {
      unmeasured: {
        passes: countIn(key.unmeasured, 'passes'),
        copies: countIn(key.unmeasured, 'copies'),
      },
    }),
    refreshNs: numberOrNull(key.refreshNs) ?? undefined,
    wholeFrames: checkFrames(key.wholeFrames),
    splitFrames: checkFrames(key.splitFrames),
    blockedNsByCall: isObject(key.blockedNsByCall) ? countsIn(key.blockedNsByCall) : undefined,
    framesBySource: isObject(key.framesBySource) ? countsIn(key.framesBySource) : undefined,
    context: typeof key.context === 'string' ? key.context : undefined,
    scene,
    causes,
    hasCounts: key.hasCounts === true || undefined,
    tookTurns: key.tookTurns === true || undefined,
    memory,
    why,
    pictures,
    failedDraws,
    firstNamedFrame: numberOrNull(key.firstNamedFrame) ?? undefined,
    engines:
      key.engines === undefined
        ? undefined
        : listOf(key.engines, (name) => typeof name === 'string'),
    errors: key.errors === undefined ? undefined : listOf(key.errors, isRunError),
    notes,
    roots,
  }
}

export function metadataOf(profile: Profile): Metadata | undefined {
  return profile.type === 'evented' ? profile.webglProfiler : undefined
}

/** Whether the saved stack stands for passes that can overlap, whose true times are in the roots. */
export function hasOverlap({ timer, track }: Metadata): boolean {
  return timer === 'timestamp' && track === 'gpu'
}

/** Splits profiles into recordings: a GPU track with the CPU track of its id, or any other alone.
 * A recording's sampled JavaScript is in none. */
export function groupTracks(profiles: Profile[]): Profile[][] {
  const groups: Profile[][] = []
  const unpaired = new Map<string, Profile[]>()
  for (const profile of profiles) {
    if (scriptKeyOf(profile)) continue
    const metadata = metadataOf(profile)
    const group = metadata && unpaired.get(metadata.recordingId)
    if (metadata && group && metadataOf(group[0])!.track !== metadata.track) {
      if (metadata.track === 'gpu') group.unshift(profile)
      else group.push(profile)
      unpaired.delete(metadata.recordingId)
    } else {
      groups.push([profile])
      if (metadata) unpaired.set(metadata.recordingId, groups[groups.length - 1])
    }
  }
  return groups
}

function numberOrNull(value: unknown): number | null {
  return isCount(value) ? value : null
}

function countIn(counts: unknown, name: string): number {
  return (isObject(counts) && numberOrNull(counts[name])) || 0
}

function countsIn(counts: JsonObject): Record<string, number> {
  return Object.fromEntries(Object.keys(counts).map((name) => [name, countIn(counts, name)]))
}

function isWholeFrame(frame: unknown): frame is WholeFrame {
  return isObject(frame) && [frame.number, frame.gpuNs, frame.cpuNs, frame.blockedNs].every(isCount)
}

function isRunError(error: unknown): error is RunError {
  return isObject(error) && typeof error.message === 'string' && isListOf(error.stack, isStackFrame)
}

function isCount(value: unknown): value is number {
  return typeof value === 'number' && value >= 0 && value < Infinity
}

function listOf<Item>(value: unknown, isItem: (item: unknown) => item is Item): Item[] {
  return Array.isArray(value) ? value.filter(isItem) : []
}

function isRoot(root: unknown): root is SavedRoot {
  if (!isObject(root)) return false
  const { kind, number = 0, uncertaintyNs = 0, passNs = [], gpuPlaces = [] } = root
  const isKind = kind === 'frame' || kind === 'scope' || kind === 'profile'
  return (
    isKind &&
    isCount(number) &&
    isCount(uncertaintyNs) &&
    isListOf(passNs, Number.isFinite) &&
    isListOf(gpuPlaces, isCount) &&
    COUNTER_NAMES.every((name) => root[name] === undefined || isListOf(root[name], isSavedCount))
  )
}

function isListOf(value: unknown, isItem: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(isItem)
}

function isSavedCount(value: unknown): boolean {
  return value === null || Number.isFinite(value)
}

function isDroppedFrame(frame: unknown): frame is DroppedFrame {
  return (
    isObject(frame) &&
    isCount(frame.number) &&
    isCount(frame.atNs) &&
    typeof frame.cause === 'string'
  )
}
