// Decides, for each round, what the debugger is to do toward finding engines.

import type { CapturedContext } from './captured-context.js'
import type { ProtocolSession } from './driver.js'
import type { DebuggerRequest } from './engine-debugger.js'
import { isQuiet } from './progress.js'
import type { RealmLink } from './realm-link.js'

export interface DebuggerRequests {
  bySession: Map<ProtocolSession, DebuggerRequest>
  /** The attempt of each search that is listened to. */
  attempts: Map<CapturedContext, number>
}

/** Listens for a context that keeps drawing; for any other, only while that disturbs nothing. */
export function debuggerRequests(
  links: RealmLink[],
  mayListen: boolean,
  mayPause: boolean,
): DebuggerRequests {
  const isAnyAtWork = links
    .flatMap((link) => link.contexts())
    .some((context) => !isQuiet(context) && !context.status.search)
  const { bySession, attempts }: DebuggerRequests = { bySession: new Map(), attempts: new Map() }
  for (const link of links) {
    const session = link.realm.session()
    const request = bySession.get(session) ?? { callers: [], mayPause: false, hasDrawn: false }
    bySession.set(session, request)
    // A worker may be a WebAssembly thread, and a debugger in one slows the module in all.
    request.mayPause ||= mayPause && link.realm.kind !== 'worker'
    request.hasDrawn ||= link.contexts().length > 0
    for (const context of mayListen ? link.contexts() : []) {
      const { search, state, drawnFrames } = context.status
      if (!search?.callers.length || state === 'finished') continue
      if (isAnyAtWork && (drawnFrames < 2 || isQuiet(context))) continue
      request.callers.push(...search.callers)
      attempts.set(context, search.attempt)
    }
  }
  return { bySession, attempts }
}
