// What a report says of where a scope is drawn.

import type { Place, ScopeInfo } from '../model/scope-info.js'
import type { ScopeReport } from './report-types.js'

export type PlaceReport = Pick<ScopeReport, 'stack' | 'shaderAt' | 'target' | 'materials'>

export function reportPlace(place: Place | undefined, scene: ScopeInfo | undefined): PlaceReport {
  return {
    stack: place?.stack[0] ? place.stack : null,
    shaderAt: (place?.shaders?.length === 1 && scene!.shaders[place.shaders[0]].writtenAt) || null,
    target: place?.target ?? null,
    materials: place?.materials ?? null,
  }
}
