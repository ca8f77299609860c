// What a report says of where a scope is drawn.

import type { Place, ScopeInfo, Shader } from '../model/scope-info.js'
import type { CodeLine } from '../model/stack.js'
import type { ScopeReport } from './report-types.js'

export type PlaceReport = Pick<
  ScopeReport,
  'stack' | 'madeAt' | 'loadedFrom' | 'shaderAt' | 'target' | 'materials' | 'materialsAt'
>

export function reportPlace(place: Place | undefined, scene: ScopeInfo | undefined): PlaceReport {
  return {
    stack: place?.stack[0] ? place.stack : null,
    madeAt: place?.madeAt?.[0] ? place.madeAt : null,
    loadedFrom: place?.loadedFrom ?? null,
    shaderAt: shaderAtOf((place?.shaders ?? []).map((index) => scene!.shaders[index])),
    target: place?.target ?? null,
    materials: place?.materials ?? null,
    materialsAt: place?.materialsAt ?? null,
  }
}

/** On WebGPU, one pipeline may have a module for each stage. */
function shaderAtOf(shaders: Shader[]): CodeLine | null {
  const isVertex = ({ stages }: Shader) => stages.length === 1 && stages[0].stage === 'vertex'
  const [shader, other] = shaders.length > 1 ? shaders.filter((each) => !isVertex(each)) : shaders
  return (!other && shader?.writtenAt) || null
}
