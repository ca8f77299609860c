// Runs the self-check beside a page that is someone else's, in a page that is no tab.

import { ChildSessions } from '../../session/child-sessions.js'
import type { Connection, Driver } from '../../session/driver.js'
import { evaluateIn } from '../../session/session-driver.js'
import { type Diagnosis, examineWhileHeld } from '../../session/timer-check.js'
import { examine } from './diagnose-webgl.js'

/** Null if the browser can't make such a page, or the check takes too long. */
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
    return await examineWhileHeld(driver, signal, () => examineTarget(connection, targetId))
  } finally {
    await session.send('Target.closeTarget', { targetId }).catch(() => {})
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
