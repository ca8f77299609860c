import type { RecordingFacts, Root, Track } from '../../model/recording.js'
import type * as Schema from './generated/types.js'

export const SCHEMA_URL = 'https://www.speedscope.app/file-format-schema.json'
export const FORMAT_VERSION = 1

export interface SavedRoot extends Root {
  /** Draw calls made in each scope itself, in the order of opening. On the GPU track only. */
  draws?: number[]
}

/** The one key that we add to each profile. docs/file-format.md describes it. */
export interface Metadata extends RecordingFacts {
  version: number
  track: Track
  /** Which of a page's contexts this is, where `record` found several. */
  context?: string
  roots: SavedRoot[]
}

export type EventedProfile = Schema.EventedProfile & { webglProfiler?: Metadata }
export type SampledProfile = Schema.SampledProfile
export type Profile = EventedProfile | SampledProfile
export type ProfileEvent = EventedProfile['events'][number]
/** An entry of the file's name table. In this folder, "frame" means a stack frame. */
export type Frame = Schema.Frame

export interface SpeedscopeFile extends Omit<Schema.SpeedscopeFile, 'profiles'> {
  profiles: Profile[]
}
