// Redraws the WebGPU profiles of release 0.1, so that the viewer shows what a report says.

import { runToEnd } from '../../model/job.js'
import { isStackedByStart, restack } from '../../model/pass-stack.js'
import type { EventedProfile, Profile, SpeedscopeFile } from './file.js'
import { groupTracks, hasOverlap, metadataOf } from './metadata.js'
import { readRecordings } from './read.js'
import { writeSpeedscope } from './write.js'

/** Every other profile stays as it is. */
export function restackFile(file: SpeedscopeFile): SpeedscopeFile {
  const outdated = groupTracks(file.profiles).filter(isOutdated)
  if (outdated.length === 0) return file
  const redrawn = new Map<Profile, Profile>()
  for (const tracks of outdated) {
    // In a merged file, other recordings have frames of these names at their own lines of code.
    const events = (tracks as EventedProfile[]).flatMap((track) => track.events)
    const frameIndex = new Map(events.map(({ frame }) => [file.shared.frames[frame].name, frame]))
    const stacks = readRecordings({ ...file, profiles: tracks }).map((each) =>
      runToEnd(restack(each)),
    )
    const written: SpeedscopeFile = JSON.parse(runToEnd(writeSpeedscope(stacks)).join(''))
    tracks.forEach((track, index) => {
      const profile = written.profiles[index] as EventedProfile
      for (const event of profile.events) {
        event.frame = frameIndex.get(written.shared.frames[event.frame].name)!
      }
      redrawn.set(track, { ...profile, name: track.name })
    })
  }
  return { ...file, profiles: file.profiles.map((profile) => redrawn.get(profile) ?? profile) }
}

function isOutdated([first]: Profile[]): boolean {
  const metadata = metadataOf(first)
  return metadata !== undefined && hasOverlap(metadata) && metadata.roots.some(isStackedByStart)
}
