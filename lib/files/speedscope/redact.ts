// Takes pictures and shader source out of a file, for `--redact`. Times, names, stacks and counts stay.

import type { ScopeInfo, Shader } from '../../model/scope-info.js'
import type { Cause } from '../../model/stalls.js'
import type { ScopeWhy } from '../../model/why.js'
import type { Metadata, Profile, SpeedscopeFile } from './file.js'
import { shareableFile } from './shareable-file.js'

/** An experiment's note may end with the compiler's or the browser's own words, which quote source. */
const QUOTED_LOG = /(the altered shader didn't compile|the frame failed) \([^]*$/

/** The file must have been normalized, or written by us. It is left as it is. */
export function redact(file: SpeedscopeFile): SpeedscopeFile {
  return shareableFile({ ...file, profiles: file.profiles.map(redactProfile) })
}

function redactProfile(profile: Profile): Profile {
  if (profile.type !== 'evented' || !profile.webglProfiler) return profile
  const key: Metadata = { ...profile.webglProfiler }
  delete key.pictures
  if (key.scene) key.scene = redactScopeInfo(key.scene)
  if (key.why) key.why = redactNotes({ ...key.why, scopes: key.why.scopes.map(redactScope) })
  if (key.fixes) key.fixes = redactNotes(key.fixes)
  if (key.causes) {
    const causes = Object.entries(key.causes).map(([name, cause]) => [name, redactCause(cause)])
    key.causes = Object.fromEntries(causes)
  }
  return { ...profile, webglProfiler: key }
}

/** Each shader stays, empty, so that the places' indices hold, and it can still be found in the code. */
function redactScopeInfo(scene: ScopeInfo): ScopeInfo {
  const shaders = scene.shaders.map(({ writtenAt }): Shader => ({
    stages: [],
    isCut: true,
    ...(writtenAt && { writtenAt }),
  }))
  return { ...scene, shaders }
}

function redactScope(scope: ScopeWhy): ScopeWhy {
  return scope.shader ? { ...scope, shader: { ...scope.shader, source: '' } } : scope
}

/** Differences are the names and values of `#define` lines. An empty list tells only that there are none. */
function redactCause(cause: Cause): Cause {
  const { differences, ...others } = cause
  return differences?.length ? others : cause
}

function redactNotes<Part extends { notes: string[] }>(part: Part): Part {
  return { ...part, notes: part.notes.map((note) => note.replace(QUOTED_LOG, '$1.')) }
}
