// A scene as it is noted down while drawing. The log only grows, so that it can be sent in parts, and
// is plain data, so that it keeps nothing of the page alive.

import type { MadeUp } from './made-up-names.js'
import type { LoggedGroup } from './memory-tally.js'
import type { CanvasSize, EngineCall, Place, ScopeInfo, Shader } from './scope-info.js'
import type { LoggedCause } from './stall-log.js'
import { toStack, type Caller, type CodeLookup } from './stack.js'

export type LoggedPlace = Omit<Place, 'stack'> & {
  callers: Caller[]
  /** Set if its own name is made up. */
  madeUpId?: number
}

/** Shaders are numbered in order. A later canvas, place of one path or name of one id replaces the earlier. */
export type ScopeLogEntry =
  | { canvas: CanvasSize }
  | { missingCalls: EngineCall[] }
  | { shader: Shader }
  | { place: LoggedPlace }
  | { madeUp: MadeUp }
  | { cause: LoggedCause }
  | { group: LoggedGroup }

export function callersIn(log: ScopeLogEntry[]): Caller[] {
  return log.flatMap((entry) => (Object.values(entry)[0] as Partial<LoggedPlace>).callers ?? [])
}

export function sceneOf(log: ScopeLogEntry[], code: CodeLookup): ScopeInfo {
  const scene: ScopeInfo = { canvas: null, places: [], shaders: [] }
  const places = new Map<string, LoggedPlace>()
  const sourcesOf = ({ stages }: Shader) => stages.map(({ source }) => source)
  const all = log.flatMap((entry) => ('shader' in entry ? [sourcesOf(entry.shader)] : []))
  for (const entry of log) {
    if ('canvas' in entry) scene.canvas = entry.canvas
    if ('missingCalls' in entry)
      scene.missingCalls = [...new Set([...(scene.missingCalls ?? []), ...entry.missingCalls])]
    if ('place' in entry) places.set(JSON.stringify(entry.place.path), entry.place)
    if ('shader' in entry) {
      const writtenAt = code.findShader(sourcesOf(entry.shader), all)
      scene.shaders.push({ ...entry.shader, ...(writtenAt && { writtenAt }) })
    }
  }
  for (const { callers, ...place } of places.values()) {
    delete place.madeUpId
    scene.places.push({ ...place, stack: toStack(callers.map((caller) => code.frameOf(caller))) })
  }
  return scene
}
