// All that a page session needs of the browser, and of whatever library drives it.

import type { CDPSession } from 'puppeteer-core'

/** What only the program around the session has. */
export interface Host {
  /** The text of the built agent. */
  agentSource(): string
  /** For a page that was opened from this machine's disk. Null if there is no such file. */
  localFile?(url: string): Promise<{ bytes: number; read(): Promise<string> } | null>
  /** What the server sent for one of the page's documents, if the program saw it load. */
  documentText?(url: string): Promise<string> | undefined
}

/** A worker, one document of an iframe, or the top frame with whichever document it holds. */
export interface Realm {
  readonly kind: 'page' | 'iframe' | 'worker'
  readonly host: Host
  url(): string
  evaluate(expression: string): Promise<unknown>
  /** Its DevTools protocol session, which the frames of one process share. */
  session(): ProtocolSession
}

export type ProtocolSession = Pick<CDPSession, 'send' | 'on' | 'off'>

/** A DevTools session on a page that is ours alone, and what else the library that opened it can do. */
export interface Connection {
  readonly session: ProtocolSession
  /** That of a target which was attached with `flatten`. Without this, sessions are nested. */
  flatSession?(sessionId: string): ProtocolSession
  /**
   * The library lets a new worker go without waiting for us. This gives the library's own session
   * just before that, which is too brief a moment for any `await`. Returns the undo.
   */
  onNewWorker?(listener: (session: ProtocolSession) => void): () => void
  /** For those that the page starts from now on, which are no children of its. The listener returns what to call at the end. */
  onSharedWorker?(listener: (session: ProtocolSession, url: string) => () => void): void
}

export interface Driver {
  readonly host: Host
  /**
   * Runs `source` in each frame and worker to come, ahead of its own scripts, or `lateSource` where
   * it can't be ahead of them. Returns the undo.
   */
  runInNewRealms(source: string, lateSource: string): Promise<() => Promise<void>>
  realms(): Realm[]
}

export function topOf(page: Pick<Driver, 'realms'>): Realm {
  return page.realms().find(({ kind }) => kind === 'page')!
}
