// Chooses the passes and scopes of a recording that get a picture.

import { reportOnSaved } from '../../analysis/report-file.js'
import type { ScopeReport } from '../../analysis/report-types.js'
import type { ScopePicture } from '../../model/pictures.js'
import type { Recording } from '../../model/recording.js'
import { placeAt, placeTree } from '../../model/scope-info.js'
import { COMPILES } from '../../model/stalls.js'

const MAX_PASSES = 32
const MAX_SLOW_SCOPES = 16

export interface Choice extends Pick<ScopePicture, 'path' | 'kind'> {
  /** With its children, in an average frame. */
  ms: number
  presence: number
}

export interface Choices {
  /** Slowest first. */
  chosen: Choice[]
  notes: string[]
}

export function chooseSubjects(recording: Recording): Choices {
  const places = placeTree(recording.facts!.scene)
  const placeOf = (path: string[]) => placeAt(places, path)
  const scopes = reportOnSaved(recording).scopes.filter(
    ({ path, outlierOnly }) => !outlierOnly && !path.includes(COMPILES) && placeOf(path),
  )
  const slowestOf = (kind: Choice['kind'], isOne: (scope: ScopeReport) => unknown) =>
    scopes
      .filter(isOne)
      .map(({ path, average, presence }) => ({ path, kind, ms: average.gpuMs ?? 0, presence }))
      .sort(slowestFirst)

  const isWebGPU = recording.facts!.timer === 'timestamp'
  const isMaterial = ({ path }: ScopeReport) => placeOf(path)!.shaders !== undefined
  const parents = new Set(scopes.map(parentKey))
  const holders = new Set(
    scopes.filter((scope) => isMaterial(scope) || scope.path.at(-1) === 'blit').map(parentKey),
  )
  const passes = slowestOf('pass', (scope) => {
    if (isWebGPU) return placeOf(scope.path)!.target
    const key = JSON.stringify(scope.path)
    // With `--detail pass` it has no children.
    return !isMaterial(scope) && (parents.has(key) ? holders.has(key) : scope.draws)
  })
  const materials = slowestOf('pixels', (scope) =>
    isWebGPU ? placeOf(scope.path)!.target : scope.draws && isMaterial(scope),
  )
  const hasCompute =
    isWebGPU && scopes.some((scope) => isMaterial(scope) && !placeOf(scope.path)!.target)
  const notes = [
    ...(passes.length > MAX_PASSES ? [`Only the ${MAX_PASSES} slowest passes have pictures.`] : []),
    ...(hasCompute ? ['Compute passes have no pictures.'] : []),
  ]
  const chosen = [...passes.slice(0, MAX_PASSES), ...materials.slice(0, MAX_SLOW_SCOPES)]
  return { chosen: chosen.sort(slowestFirst), notes }
}

export function slowestFirst(a: Choice, b: Choice): number {
  return b.ms - a.ms
}

function parentKey({ path }: ScopeReport): string {
  return JSON.stringify(path.slice(0, -1))
}
