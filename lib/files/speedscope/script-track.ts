// A recording's third profile: its JavaScript, as the browser sampled it. It is for the viewer alone,
// since what reports need of it is among the recording's stalls.

import {
  FORMAT_VERSION,
  type Frame,
  type Profile,
  type ScriptKey,
  type SpeedscopeFile,
} from './file.js'
import { frameIdentity } from './frame-table.js'
import { isObject } from './loose-json.js'

export interface ScriptProfile {
  /** Outermost first. */
  stacks: Frame[][]
  weightsNs: number[]
}

/** Undefined for any other profile. */
export function scriptKeyOf(profile: Profile): ScriptKey | undefined {
  const key = profile.type === 'sampled' ? profile.webglProfiler : undefined
  return isObject(key) && key.track === 'script' ? key : undefined
}

/** Puts it after the tracks of its recording. */
export function addScriptTrack(
  file: SpeedscopeFile,
  recordingId: string,
  script: ScriptProfile,
): void {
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
  file.profiles.splice(last + 1, 0, {
    type: 'sampled',
    name: file.profiles[last].name.replace(/^CPU( \(serialized.*?\))?/, 'JavaScript'),
    unit: 'nanoseconds',
    startValue: 0,
    endValue: script.weightsNs.reduce((total, ns) => total + ns, 0),
    webglProfiler: { version: FORMAT_VERSION, recordingId, track: 'script' },
    samples: script.stacks.map((stack) => stack.map(indexOf)),
    weights: script.weightsNs,
  })
}
