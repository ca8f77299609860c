// The WebGL errors that the browser has written to its console, which is the only place for their reasons.

import type { Protocol } from 'puppeteer-core'
import { AGENT_URL } from '../../model/code-files.js'
import { MAX_REASON_CHARACTERS } from '../../model/failed-draws.js'
import type { Caller } from '../../model/stack.js'
import type { ProtocolSession } from '../driver.js'

/** As in `WebGL: INVALID_OPERATION: drawArrays: …`, and `[.WebGL-0x1] GL_INVALID_VALUE: glDrawArrays: …`. */
const MESSAGE = /(?:WebGL: |\bGL_)(INVALID_\w+|OUT_OF_MEMORY) ?: (?:(?:gl)?(\w+): )?(.+)/

export interface LoggedError {
  error: string
  /** Such as `drawArrays`. Some versions of the browser name none. */
  call: string | undefined
  reason: string
  /** Since 1970. */
  atMs: number
  /** Empty for those that the GPU process found. */
  callers: Caller[]
}

/** Oldest first, of every context in the session's process. The browser keeps them for latecomers. */
export async function readLoggedErrors(session: ProtocolSession): Promise<LoggedError[]> {
  const entries: Protocol.Log.LogEntry[] = []
  const onEntry = ({ entry }: Protocol.Log.EntryAddedEvent) => void entries.push(entry)
  await session.send('Log.disable')
  session.on('Log.entryAdded', onEntry)
  await session.send('Log.enable').finally(() => session.off('Log.entryAdded', onEntry))
  return entries.flatMap((entry) => toLoggedError(entry) ?? [])
}

export function toLoggedError(entry: Protocol.Log.LogEntry): LoggedError | undefined {
  const found = entry.source === 'rendering' && MESSAGE.exec(entry.text)
  if (!found) return undefined
  const [, error, call, reason] = found
  const frames = entry.stackTrace?.callFrames.filter(({ url }) => url !== AGENT_URL) ?? []
  return {
    error,
    call: call && call[0].toLowerCase() + call.slice(1),
    reason: reason.trim().replace(/\.$/, '').slice(0, MAX_REASON_CHARACTERS),
    atMs: entry.timestamp,
    callers: frames.map(({ url, lineNumber, columnNumber, functionName }) => ({
      script: { url },
      line: lineNumber + 1,
      column: columnNumber + 1,
      isWasm: false,
      functionName: functionName || null,
    })),
  }
}
