// All that `attach` needs of a browser automation library.

import type { CDPSession } from 'puppeteer-core'

/** What only the program around the session has. */
export interface Host {
  /** The text of the built agent. */
  agentSource(): string
  /** For a page that was opened from this machine's disk. Null if there is no such file. */
  localFile?(url: string): Promise<{ bytes: number; read(): Promise<string> } | null>
}

/** A frame or a worker. The same object stands for it for as long as it exists. */
export interface Realm {
  readonly kind: 'page' | 'iframe' | 'worker'
  readonly host: Host
  url(): string
  evaluate(expression: string): Promise<unknown>
  /** Its DevTools protocol session, which the frames of one process share. */
  session(): ProtocolSession
}

export type ProtocolSession = Pick<CDPSession, 'send' | 'on' | 'off'>

export interface Driver {
  readonly host: Host
  /**
   * Runs `source` in each frame and worker to come, ahead of its own scripts, or `lateSource` where
   * it can't be ahead of them. Returns the undo.
   */
  runInNewRealms(source: string, lateSource: string): Promise<() => Promise<void>>
  realms(): Realm[]
}

/** Undefined for a moment while it loads another document. */
export function topOf(page: Pick<Driver, 'realms'>): Realm | undefined {
  return page.realms().find(({ kind }) => kind === 'page')
}
