// Cuts a file down to some of its frames, for `convert --frames` and `--slowest`.
// Here a "frame" is a rendered frame, unlike in the rest of this folder.

import { InputError } from '../input-error.js'
import type { EventedProfile, Profile, SpeedscopeFile } from './file.js'
import { groupTracks } from './metadata.js'
import { nsPerUnit } from './units.js'

export interface Selection {
  /** Frame numbers, both ends included. */
  range?: [first: number, last: number]
  /** How many to keep of each recording, by the larger of CPU and GPU time. */
  slowest?: number
}

/** The events of one root: from `open` to `close`, both included. */
interface Extent {
  open: number
  close: number
}

/** Cuts each recording down to some of its frames, and leaves out recordings that have none of them. */
export function selectFrames(file: SpeedscopeFile, selection: Selection): SpeedscopeFile {
  let lowest = Infinity
  let highest = -Infinity
  const profiles = groupTracks(file.profiles).flatMap((group): Profile[] => {
    const tracks = group.filter((profile) => profile.type === 'evented')
    if (tracks.length === 0) return []
    const extents = tracks.map(rootExtents)
    if (extents.some(({ length }) => length !== extents[0].length)) {
      throw new InputError(`the tracks of "${tracks[0].name}" hold different numbers of frames`)
    }
    const numbers = frameNumbers(file, tracks[0], extents[0])
    for (const number of numbers.values()) {
      lowest = Math.min(lowest, number)
      highest = Math.max(highest, number)
    }
    const roots = chooseRoots(numbers, selection, (root) =>
      Math.max(
        ...tracks.map(
          ({ events }, track) =>
            events[extents[track][root].close].at - events[extents[track][root].open].at,
        ),
      ),
    )
    if (roots.length === 0) return []
    const origin = Math.min(
      ...tracks.map(
        ({ events, startValue }, track) => events[extents[track][roots[0]].open].at - startValue,
      ),
    )
    return tracks.map((profile, track) => cut(profile, extents[track], roots, origin, selection))
  })
  if (profiles.length > 0) return { ...file, activeProfileIndex: 0, profiles }
  throw new InputError(
    lowest === Infinity
      ? 'there are no frames to choose from; mark them with beginFrame() and endFrame()'
      : `there is no frame in that range; the numbers run from ${lowest} to ${highest}`,
  )
}

function rootExtents({ events }: EventedProfile): Extent[] {
  const extents: Extent[] = []
  let depth = 0
  events.forEach(({ type }, index) => {
    if (depth === 0) extents.push({ open: index, close: index })
    depth += type === 'O' ? 1 : -1
    if (depth === 0) extents[extents.length - 1].close = index
  })
  return extents
}

/** The number of each root that is a frame. Without our key, frames go by name and count from 0. */
function frameNumbers(
  file: SpeedscopeFile,
  profile: EventedProfile,
  extents: Extent[],
): Map<number, number> {
  const numbers = new Map<number, number>()
  extents.forEach(({ open }, root) => {
    const saved = profile.webglProfiler?.roots[root]
    const isFrame = (saved?.kind ?? file.shared.frames[profile.events[open].frame].name) === 'frame'
    if (isFrame) numbers.set(root, saved?.number ?? numbers.size)
  })
  return numbers
}

function chooseRoots(
  numbers: Map<number, number>,
  { range, slowest }: Selection,
  cost: (root: number) => number,
): number[] {
  const [first, last] = range ?? [0, Infinity]
  const roots = [...numbers]
    .filter(([, number]) => number >= first && number <= last)
    .map(([root]) => root)
  if (slowest === undefined) return roots
  return roots
    .map((root) => ({ root, cost: cost(root) }))
    .sort((a, b) => b.cost - a.cost)
    .slice(0, slowest)
    .map(({ root }) => root)
    .sort((a, b) => a - b)
}

function cut(
  profile: EventedProfile,
  extents: Extent[],
  roots: number[],
  origin: number,
  { range, slowest }: Selection,
): EventedProfile {
  const events = roots.flatMap((root) =>
    profile.events.slice(extents[root].open, extents[root].close + 1),
  )
  for (const event of events) event.at = event.at - profile.startValue - origin
  const key = profile.webglProfiler
  const originNs = origin * (nsPerUnit(profile.unit) ?? 1)
  const webglProfiler = key && {
    ...key,
    roots: roots.map((root) => key.roots[root]),
    // Beside frames chosen for being slow, they would show a distortion that isn't there.
    wholeFrames: slowest
      ? undefined
      : key.wholeFrames?.filter(({ number }) => key.splitFrames || isInRange(number, range)),
    droppedFrames: key.droppedFrames
      .filter(
        ({ number, atNs }) => !slowest && atNs >= originNs && number <= (range?.[1] ?? Infinity),
      )
      .map((frame) => ({ ...frame, atNs: frame.atNs - originNs })),
    notes: slowest
      ? [...key.notes, 'Only the slowest frames were kept, so these times are not typical.']
      : key.notes,
  }
  return {
    ...profile,
    startValue: 0,
    endValue: events[events.length - 1].at,
    events,
    webglProfiler,
  }
}

function isInRange(number: number, range: Selection['range']): boolean {
  return !range || (number >= range[0] && number <= range[1])
}
