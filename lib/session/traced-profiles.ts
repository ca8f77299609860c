// Chrome gives an extension no JavaScript profiler, but a trace holds the same samples, of all the page's threads.

import type { Protocol } from 'puppeteer-core'
import {
  PROFILE_CATEGORIES,
  type ProfileEvent,
  tracedProfile,
} from '../process/script/traced-profile.js'
import type { ProtocolSession } from './driver.js'
import { evaluateIn } from './session-driver.js'
import { startTrace } from './trace.js'
import { waitAtMost } from './wait-at-most.js'

/** A thread that is blocked goes without its samples. */
const MARK_WAIT_MS = 3000

export type Profiles = Map<ProtocolSession, Protocol.Profiler.Profile | undefined>
/** Gives the profiles of those sessions' threads. */
export type EndTrace = (sessions: ProtocolSession[]) => Promise<Profiles>

/** Never rejects. There are no profiles if someone else is tracing. */
export async function traceProfiles(page: ProtocolSession): Promise<EndTrace> {
  const end = await startTrace<ProfileEvent>(page, PROFILE_CATEGORIES).catch(() => null)
  return async (sessions) => {
    if (!end) return new Map()
    const markOf = (at: number) => `webgl-profiler thread ${at}`
    const marking = sessions.map((session, at) =>
      evaluateIn(session, `performance.clearMarks(performance.mark('${markOf(at)}').name)`),
    )
    await waitAtMost(MARK_WAIT_MS, Promise.allSettled(marking))
    const events = await end()
    return new Map(sessions.map((session, at) => [session, tracedProfile(events, markOf(at))]))
  }
}
