// The DevTools protocol of one tab, by way of the service worker.

import type { Connection, ProtocolSession } from '../../session/driver.js'
import { type DebuggerCall, type DebuggerMessage, PORTS, type Target } from '../messages.js'

const WORKER_STOPPED = "Chrome stopped the extension's worker"
const DETACH_REASONS: Record<string, string> = {
  target_closed: 'the tab was closed, or left for a page that no extension may see',
  canceled_by_user: "debugging was cancelled in Chrome's bar",
}
/** By what Chrome says. */
const REFUSALS: [RegExp, string][] = [
  [
    /chrome-extension:/,
    'the page is, or holds a frame of, another extension, which Chrome protects. Turn that one off for this site, and reload',
  ],
  [
    /chrome:|edge:|devtools:|gallery/,
    "Chrome lets no extension into its own pages or its store. Go to your app's tab",
  ],
  [/No tab with/, 'the tab has been closed'],
  [
    /Cannot (attach to this target|access contents|navigate to a file)/,
    'Chrome lets no extension into this page. For a file on disk, turn on "Allow access to file URLs" in the extension\'s details',
  ],
]

type Listener = (params: unknown) => void

const connections = new Map<number, TabConnection>()
const awaited = new Map<number, (answer: { result?: unknown; error?: string }) => void>()
let port: chrome.runtime.Port | undefined
let lastId = 0

export class TabConnection implements Connection {
  readonly session: ProtocolSession
  /** By session and event. */
  readonly #listeners = new Map<string, Listener[]>()

  private constructor(
    readonly tabId: number,
    readonly onLost: (reason: string) => void,
  ) {
    this.session = this.flatSession(undefined)
  }

  /** Throws, saying why, if Chrome refuses. */
  static async open(tabId: number, onLost: (reason: string) => void): Promise<TabConnection> {
    const target = { tabId }
    // A recorder that was killed may have left it attached.
    await call({ type: 'detach', target }).catch(() => {})
    await call({ type: 'attach', target }).catch(({ message }: Error) => {
      const known = REFUSALS.find(([pattern]) => pattern.test(message))
      throw new Error(known?.[1] ?? `Chrome won't let us into this tab: ${message}`)
    })
    connections.set(tabId, new TabConnection(tabId, onLost))
    return connections.get(tabId)!
  }

  flatSession(sessionId: string | undefined): ProtocolSession {
    const target: Target = { tabId: this.tabId, sessionId }
    const edit = (event: string, change: (listeners: Listener[]) => Listener[]) =>
      void this.#listeners.set(
        `${sessionId} ${event}`,
        change(this.#listeners.get(`${sessionId} ${event}`) ?? []),
      )
    return {
      send: (method: string, params?: Record<string, unknown>) =>
        connections.get(this.tabId) === this
          ? call({ type: 'send', target, method, params })
          : Promise.reject(new Error('the tab has been let go')),
      on: (event: string, listener: Listener) => edit(event, (all) => [...all, listener]),
      off: (event: string, listener: Listener) =>
        edit(event, (all) => all.filter((each) => each !== listener)),
    } as unknown as ProtocolSession
  }

  emit(sessionId: string | undefined, event: string, params: unknown): void {
    for (const listener of this.#listeners.get(`${sessionId} ${event}`) ?? []) listener(params)
  }

  async close(): Promise<void> {
    connections.delete(this.tabId)
    await call({ type: 'detach', target: { tabId: this.tabId } }).catch(() => {})
  }
}

function call(what: DebuggerCall): Promise<unknown> {
  return new Promise((resolve, reject) => {
    awaited.set(++lastId, ({ result, error }) =>
      error ? reject(new Error(error)) : resolve(result),
    )
    ;(port ??= connect()).postMessage({ id: lastId, ...what })
  })
}

/** This starts the worker, if it has been stopped. */
function connect(): chrome.runtime.Port {
  const opened = chrome.runtime.connect({ name: PORTS.debugger })
  opened.onMessage.addListener(receive)
  opened.onDisconnect.addListener(() => {
    port = undefined
    // Answers and events have been lost, so no recording can go on.
    const ids = [...awaited.keys()]
    for (const connection of connections.values()) connection.onLost(WORKER_STOPPED)
    for (const id of ids) receive({ id, error: WORKER_STOPPED })
  })
  return opened
}

function receive(message: DebuggerMessage): void {
  if ('id' in message) {
    awaited.get(message.id)?.(message)
    return void awaited.delete(message.id)
  }
  const connection = connections.get(message.target.tabId!)
  if ('event' in message) connection?.emit(message.target.sessionId, message.event, message.params)
  else connection?.onLost(DETACH_REASONS[message.detachReason] ?? 'Chrome ended the debugging')
}
