// A scene as it is noted down while drawing. The log only grows, so that it can be sent in parts, and
// is plain data, so that it keeps nothing of the page alive.

import type { MadeUp } from './made-up-names.js'
import type { LoggedGroup } from './memory-tally.js'
import type { LoggedCall, Made, Origin } from './origin.js'
import type { CanvasSize, EngineCall, Place, Shader } from './scope-info.js'
import type { LoggedCause } from './stall-log.js'
import { type Caller } from './stack.js'

export type LoggedPlace = Omit<Place, 'stack' | 'materialsAt' | keyof Made> &
  LoggedCall & { materialOrigins?: Origin[][] }

/** Shaders are numbered in order. A later canvas, place of one path or name of one id replaces the earlier. */
export type ScopeLogEntry =
  | { canvas: CanvasSize }
  | { context: LoggedCall }
  | { missingCalls: EngineCall[] }
  | { shader: Shader }
  | { place: LoggedPlace }
  | { madeUp: MadeUp }
  | { cause: LoggedCause }
  | { group: LoggedGroup }

export function callersIn(log: ScopeLogEntry[]): Caller[] {
  return [...log.map(callOf), ...originsIn(log)].flatMap(({ callers }) => callers ?? [])
}

export function originsIn(log: ScopeLogEntry[]): Origin[] {
  return log
    .map(callOf)
    .flatMap(({ origins = [], materialOrigins = [] }) => [origins, ...materialOrigins].flat())
}

function callOf(entry: ScopeLogEntry): Partial<LoggedPlace> {
  return Object.values(entry)[0]
}
