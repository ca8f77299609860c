// Makes one speedscope file of many, with one table of frames.

import { concatenate } from './concat.js'
import { SCHEMA_URL, type Frame, type Profile, type SpeedscopeFile } from './file.js'
import { frameIdentity } from './frame-table.js'
import { groupTracks, metadataOf } from './metadata.js'
import { viewerKeyOf } from './viewer-tracks.js'
import { EXPORTER } from './write.js'

export interface Source {
  label: string
  file: SpeedscopeFile
}

export interface MergeOptions {
  /** Join profiles of the same name and kind end to end, instead of keeping each with its label. */
  concat?: boolean
  warn: (message: string) => void
}

/** One file from many. The sources are used up: their profiles are changed and moved, not copied. */
export function merge(sources: Source[], { concat, warn }: MergeOptions): SpeedscopeFile {
  const frames: Frame[] = []
  const frameIndex = new Map<string, number>()
  const copiesById = new Map<string, number>()
  const labels = new Map<Profile, string>()
  for (const { label, file } of sources) {
    const newIndex = file.shared.frames.map((frame) => {
      const identity = frameIdentity(frame)
      if (!frameIndex.has(identity)) {
        frameIndex.set(identity, frames.length)
        frames.push(frame)
      }
      return frameIndex.get(identity)!
    })
    const viewerKeys = file.profiles.flatMap((profile) => viewerKeyOf(profile) ?? [])
    for (const tracks of groupTracks(file.profiles)) {
      const key = metadataOf(tracks[0])
      const own = viewerKeys.filter(({ recordingId }) => recordingId === key?.recordingId)
      renewIdIfUsed(tracks, copiesById)
      for (const each of own) each.recordingId = key!.recordingId
    }
    for (const profile of file.profiles) {
      remapFrames(profile, newIndex)
      labels.set(profile, label)
      if (!concat) profile.name = profile.name ? `${profile.name} (${label})` : label
    }
  }
  return {
    $schema: SCHEMA_URL,
    exporter: EXPORTER,
    name:
      sources.length === 1
        ? (sources[0].file.name ?? sources[0].label)
        : `${sources.length} files merged`,
    activeProfileIndex: 0,
    shared: { frames },
    profiles: concat ? concatenate(labels, warn) : [...labels.keys()],
  }
}

function remapFrames(profile: Profile, newIndex: number[]): void {
  if (profile.type === 'evented') {
    for (const event of profile.events) event.frame = newIndex[event.frame]
    return
  }
  for (const stack of profile.samples) {
    for (let depth = 0; depth < stack.length; depth++) stack[depth] = newIndex[stack[depth]]
  }
}

/** `copiesById` has every id in use, with the number of its latest copy. */
function renewIdIfUsed(tracks: Profile[], copiesById: Map<string, number>): void {
  const oldId = metadataOf(tracks[0])?.recordingId
  if (oldId === undefined) return
  let id = oldId
  let copy = copiesById.get(oldId) ?? 1
  while (copiesById.has(id)) id = `${oldId}-${++copy}`
  copiesById.set(id, 1)
  copiesById.set(oldId, copy)
  for (const track of tracks) metadataOf(track)!.recordingId = id
}
