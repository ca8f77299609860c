// Cleans the addresses in a file that is already saved, as earlier releases left secrets in theirs.

import { cleanSteps, cleanText } from '../../model/addresses.js'
import { runToEnd } from '../../model/job.js'
import { CleanNames, shareableFacts } from '../../model/shareable.js'
import type { Metadata, Profile, SpeedscopeFile } from './file.js'
import { metadataOf } from './metadata.js'

/** The file must have been normalized, or written by us. It is left as it is. */
export function shareableFile(file: SpeedscopeFile): SpeedscopeFile {
  const names = new CleanNames()
  const realms = new Map<string, string>()
  const { frames } = file.shared
  // Each run is settled by itself, since one thing may have another signature in each.
  const profiles = file.profiles.map((profile): Profile => {
    names.settle([...framesOf(profile)].map((index) => frames[index].name))
    const name = cleanRealms(profile.name, realms)
    const key = metadataOf(profile)
    if (profile.type !== 'evented' || !key) return { ...profile, name }
    const cleaned = withCleanCauseIds(runToEnd(shareableFacts(key, names)))
    if (key.context) cleaned.context = cleanRealms(key.context, realms)
    return { ...profile, name, webglProfiler: cleaned }
  })
  const cleanFrames = frames.map((frame) => ({
    ...frame,
    name: names.of(frame.name),
    ...(frame.file && { file: cleanText(frame.file) }),
  }))
  return {
    ...file,
    ...(file.name && { name: cleanText(file.name) }),
    profiles,
    shared: { ...file.shared, frames: cleanFrames },
  }
}

function framesOf(profile: Profile): Set<number> {
  const indices = new Set<number>()
  if (profile.type === 'evented') for (const { frame } of profile.events) indices.add(frame)
  else for (const stack of profile.samples) for (const frame of stack) indices.add(frame)
  return indices
}

/** An iframe or a worker is named for the last step of its address. `given` keeps two of them apart. */
function cleanRealms(text: string, given: Map<string, string>): string {
  return cleanText(
    text.replace(/\b(iframe|worker) (\S+)/, (whole, kind, step) => {
      if (cleanSteps(step) === step) return whole
      const number = given.size > 0 ? ` #${given.size + 1}` : ''
      if (!given.has(whole)) given.set(whole, `${kind} ${cleanSteps(step)}${number}`)
      return given.get(whole)!
    }),
  )
}

/** The id of a script that was not sampled holds its file. */
function withCleanCauseIds(key: Metadata): Metadata {
  const causes = Object.entries(key.causes ?? {})
  if (causes.every(([id]) => cleanText(id) === id)) return key
  const ids = new Map(causes.map(([id], index) => [id, `${key.recordingId.slice(0, 6)}-${index}`]))
  const roots = key.roots.map((root) => ({
    ...root,
    stalls: root.stalls?.map((stall) => ({ ...stall, cause: ids.get(stall.cause)! })),
  }))
  return {
    ...key,
    roots,
    causes: Object.fromEntries(causes.map(([id, each]) => [ids.get(id), each])),
  }
}
