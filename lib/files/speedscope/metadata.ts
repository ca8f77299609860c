// Reads and checks the `webglProfiler` key of a saved profile.

import { MAX_FAILED_DRAWS } from '../../model/failed-draws.js'
import { FORMAT_VERSION, type Metadata, type Profile } from './file.js'
import * as schema from './key-schema.js'
import { fits } from './key-schema.js'
import { isObject, shown, type JsonObject } from './loose-json.js'
import { PICTURE_LOSS_NOTE, readPictures } from './saved-pictures.js'
import { INFO_LOSS_NOTE, readScopeInfo } from './saved-scope-info.js'
import { readStalls, STALL_LOSS_NOTE } from './saved-stalls.js'
import { viewerKeyOf } from './viewer-tracks.js'

const MEMORY_LOSS_NOTE = "The file's memory figures were damaged, and are left out."
const WHY_LOSS_NOTE = "The file's experiments were damaged, and are left out."
const FIXES_LOSS_NOTE = "The file's fixes were damaged, and are left out."
const TRAFFIC_LOSS_NOTE = "The file's shaded pixels and bytes were damaged, and are left out."
const THREAD_LOSS_NOTE =
  "Some of the file's figures for the page as a whole were damaged, and are left out."
const SPLIT_LOSS_NOTE =
  "The file's split by replay was damaged, so the scopes' times are the timer's."
const FAILED_DRAWS_LOSS_NOTE =
  "Some of the file's failed draws were damaged or over a limit, and are left out."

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
  const { data, error } = schema.essentials.safeParse(key, { reportInput: true })
  if (error) {
    const [{ path, input, message }] = error.issues
    return `${String(path[0] ?? 'it')} is ${shown(input)}, not ${message}`
  }
  const { timer, track, roots } = data
  if (timer === 'none' && track === 'gpu') return 'timer is "none", but track is "gpu"'
  if (roots.length !== rootCount)
    return `it lists ${roots.length} root(s), but the profile has ${rootCount}`
  const bad = roots.findIndex((root) => !fits(schema.root, root))
  return bad < 0
    ? null
    : `root ${bad} has an unknown kind, or a field that should hold numbers and doesn't`
}

/**
 * The one door for saved metadata, and the place for upgrades from older versions. Fills in what
 * is absent and keeps fields it doesn't know. Only for a key that is not damaged.
 */
export function readMetadata(key: JsonObject): Metadata {
  const saved = key as unknown as Metadata
  const facts = schema.facts.parse(key)
  // Times depend on none of the other parts, so one that is damaged is left out, and the rest are read.
  const noting = (note: string) => () => void (facts.notes.includes(note) || facts.notes.push(note))
  const wholeOrNone = <Part>(part: Part, shape: Parameters<typeof fits>[0], note: string) =>
    part === undefined || fits(shape, part) ? part : noting(note)()
  return {
    ...saved,
    ...(facts as Partial<Metadata>),
    scene: readScopeInfo(key.scene, noting(INFO_LOSS_NOTE)),
    causes: readStalls(key.causes, saved.roots, noting(STALL_LOSS_NOTE)),
    memory: wholeOrNone(saved.memory, schema.memory, MEMORY_LOSS_NOTE),
    why: wholeOrNone(saved.why, schema.why, WHY_LOSS_NOTE),
    fixes: wholeOrNone(saved.fixes, schema.fixes, FIXES_LOSS_NOTE),
    traffic: wholeOrNone(saved.traffic, schema.traffic, TRAFFIC_LOSS_NOTE),
    split: wholeOrNone(saved.split, schema.split, SPLIT_LOSS_NOTE),
    habits: wholeOrNone(saved.habits, schema.habits, THREAD_LOSS_NOTE),
    heap: wholeOrNone(saved.heap, schema.heap, THREAD_LOSS_NOTE),
    browser: wholeOrNone(saved.browser, schema.browser, THREAD_LOSS_NOTE),
    pictures: readPictures(key.pictures, noting(PICTURE_LOSS_NOTE)),
    failedDraws: readFailedDraws(key.failedDraws, noting(FAILED_DRAWS_LOSS_NOTE)),
  }
}

function readFailedDraws(saved: unknown, onLoss: () => void): Metadata['failedDraws'] {
  if (saved === undefined) return undefined
  const all: unknown[] = Array.isArray(saved) ? saved : [null]
  const sound = all.filter((each) => fits(schema.failedDraws, each)).slice(0, MAX_FAILED_DRAWS)
  if (sound.length < all.length) onLoss()
  return sound
}

export function metadataOf(profile: Profile): Metadata | undefined {
  return profile.type === 'evented' ? profile.webglProfiler : undefined
}

/** Whether the saved stack stands for passes that can overlap, whose true times are in the roots. */
export function hasOverlap({ timer, track }: Metadata): boolean {
  return timer === 'timestamp' && track === 'gpu'
}

/** Splits profiles into recordings: a GPU track with the CPU track of its id, or any other alone.
 * Those for the viewer alone are in none. */
export function groupTracks(profiles: Profile[]): Profile[][] {
  const groups: Profile[][] = []
  const unpaired = new Map<string, Profile[]>()
  for (const profile of profiles) {
    if (viewerKeyOf(profile)) continue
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
