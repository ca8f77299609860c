// Runs the self-check beside a page that is someone else's, in a page that is no tab.

import { setTimeout as sleep } from 'node:timers/promises'
import { RELEASE } from '../../page/agent/hold.js'
import { examine, type Diagnosis } from './diagnose-webgl.js'
import type { Connection, Driver } from '../../session/driver.js'
import { agentScript, inEachRealm } from '../../session/injection.js'
import { evaluateIn } from '../../session/session-driver.js'
import { ChildSessions } from '../../session/child-sessions.js'

export const MAX_CHECK_MS = 15_000

/**
 * The page's animation is held meanwhile: beside a page that fills the GPU, the check takes a minute
 * and fails an honest timer. Null if the browser can't make such a page, or the check takes too long.
 * Aborting `signal` ends it early, with the page let go.
 */
export async function examineBeside(
  driver: Driver,
  connection: Connection,
  signal: AbortSignal,
): Promise<Diagnosis | null> {
  const { session } = connection
  const made = await session
    .send('Target.createTarget', { url: 'about:blank', hidden: true, background: true })
    .catch(() => null)
  if (!made) return null
  const { targetId } = made
  try {
    await inEachRealm(driver, agentScript(driver, `holdTicks(${MAX_CHECK_MS})`))
    signal.throwIfAborted()
    // An abort ends the wait as its time does.
    const timeUp = sleep(MAX_CHECK_MS, null, { signal, ref: false }).catch(() => null)
    return await Promise.race([examineTarget(connection, targetId), timeUp])
  } finally {
    await session.send('Target.closeTarget', { targetId }).catch(() => {})
    await inEachRealm(driver, `globalThis.${RELEASE}?.()`)
  }
}

async function examineTarget(connection: Connection, targetId: string): Promise<Diagnosis> {
  const { session } = connection
  const children = new ChildSessions(session, connection)
  const { sessionId } = await session.send('Target.attachToTarget', {
    targetId,
    flatten: children.flatten,
  })
  const own = children.open(sessionId)
  const { product } = await session.send('Browser.getVersion')
  return examine({ evaluate: (expression) => evaluateIn(own, expression) }, product)
}
