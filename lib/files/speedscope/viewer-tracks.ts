// A recording's further profiles: its sampled JavaScript, and its average frame as replays split it,
// and with its shaders' functions.
// They are for the viewer alone, since what reports need of them is in the recording's key.

import {
  FORMAT_VERSION,
  type Frame,
  type Profile,
  type ViewerKey,
  type SpeedscopeFile,
} from './file.js'
import { frameIdentity } from './frame-table.js'
import { isObject } from './loose-json.js'

const TITLES = {
  script: 'JavaScript',
  split: 'Average GPU frame, split by replay',
  shaders: 'Average GPU frame, with shader functions measured by experiment',
}

export interface WeightedStacks {
  /** Outermost first. */
  stacks: Frame[][]
  weightsNs: number[]
}

/** Undefined for any other profile. */
export function viewerKeyOf(profile: Profile): ViewerKey | undefined {
  const key = profile.type === 'sampled' ? profile.webglProfiler : undefined
  return isObject(key) && Object.hasOwn(TITLES, key.track) ? key : undefined
}

/** Puts it after the tracks of its recording, and returns its index. */
export function addViewerTrack(
  file: SpeedscopeFile,
  recordingId: string,
  track: ViewerKey['track'],
  { stacks, weightsNs }: WeightedStacks,
): number {
  const { frames } = file.shared
  const byIdentity = new Map(frames.map((frame, index) => [frameIdentity(frame), index]))
  const indices = new Map<Frame, number>()
  const indexOf = (frame: Frame) => {
    if (indices.has(frame)) return indices.get(frame)!
    const index = byIdentity.get(frameIdentity(frame)) ?? frames.push(frame) - 1
    byIdentity.set(frameIdentity(frame), index)
    indices.set(frame, index)
    return index
  }
  const last = file.profiles.findLastIndex(
    (each) => each.webglProfiler?.recordingId === recordingId,
  )
  const { name } = file.profiles.find((each) => each.webglProfiler?.recordingId === recordingId)!
  file.profiles.splice(last + 1, 0, {
    type: 'sampled',
    name: name.replace(/^[CG]PU( \(serialized.*?\))?/, TITLES[track]),
    unit: 'nanoseconds',
    startValue: 0,
    endValue: weightsNs.reduce((total, ns) => total + ns, 0),
    webglProfiler: { version: FORMAT_VERSION, recordingId, track },
    samples: stacks.map((stack) => stack.map(indexOf)),
    weights: weightsNs,
  })
  return last + 1
}
