// The saved file as types: speedscope's own, and the key that we add.

import type { CounterName } from '../../model/counters.js'
import type { RecordingFacts, Root, Track } from '../../model/recording.js'
import type * as Schema from './generated/types.js'

export const SCHEMA_URL = 'https://www.speedscope.app/file-format-schema.json'
/** A larger file is neither read nor written. */
export const MAX_FILE_BYTES = 400_000_000

export const FORMAT_VERSION = 1

/** Each counter has what was counted in each scope itself, in the order of opening. Null is unknown. */
export type SavedRoot = Root & Partial<Record<CounterName, (number | null)[]>>

/** The one key that we add to each profile. docs/file-format.md describes it. */
export interface Metadata extends RecordingFacts {
  version: number
  track: Track
  roots: SavedRoot[]
}

/** The key of a profile that only the viewer reads. */
export interface ViewerKey {
  version: number
  recordingId: string
  track: 'script' | 'split' | 'shaders'
}

export type EventedProfile = Schema.EventedProfile & { webglProfiler?: Metadata }
export type SampledProfile = Schema.SampledProfile & { webglProfiler?: ViewerKey }
export type Profile = EventedProfile | SampledProfile
export type ProfileEvent = EventedProfile['events'][number]
/** An entry of the file's name table. In this folder, "frame" means a stack frame. */
export type Frame = Schema.Frame

export interface SpeedscopeFile extends Omit<Schema.SpeedscopeFile, 'profiles'> {
  profiles: Profile[]
}

/** A file's top-level keys, other than those that hold its recordings. */
export type FileHeader = Partial<Omit<SpeedscopeFile, 'profiles' | 'shared'>>
