// Sessions with the iframes and workers of a page. They are flat where the library gives out its
// connection. Playwright doesn't, and there they are nested: carried inside the parent's messages.

import type { Connection, ProtocolSession } from './driver.js'

interface Message {
  id?: number
  method?: string
  params?: unknown
  result?: unknown
  error?: { message: string }
}

type Listener = (params: unknown) => void

/** Those of one parent. */
export class ChildSessions {
  /** What to attach with. */
  readonly flatten: boolean

  readonly #parent: ProtocolSession
  readonly #connection: Connection
  readonly #nested = new Map<string, NestedSession>()
  readonly #closers = new Map<string, () => void>()

  constructor(parent: ProtocolSession, connection: Connection) {
    this.flatten = connection.flatSession !== undefined
    this.#parent = parent
    this.#connection = connection
    parent.on('Target.receivedMessageFromTarget', ({ sessionId, message }) =>
      this.#nested.get(sessionId)?.receive(JSON.parse(message)),
    )
    parent.on('Target.detachedFromTarget', ({ sessionId }) => this.#close(sessionId))
  }

  /** For a target that the parent has attached to. */
  open(sessionId: string, onClose: () => void = () => {}): ProtocolSession {
    this.#closers.set(sessionId, onClose)
    if (this.#connection.flatSession) return this.#connection.flatSession(sessionId)
    const session = new NestedSession((message) =>
      this.#parent.send('Target.sendMessageToTarget', { sessionId, message }),
    )
    this.#nested.set(sessionId, session)
    return session as unknown as ProtocolSession
  }

  /** Call when the parent has gone, which then says nothing of its children. */
  closeAll(): void {
    for (const sessionId of this.#closers.keys()) this.#close(sessionId)
  }

  #close(sessionId: string): void {
    this.#nested.get(sessionId)?.close()
    this.#closers.get(sessionId)?.()
    for (const bySession of [this.#nested, this.#closers]) bySession.delete(sessionId)
  }
}

class NestedSession {
  readonly #post: (message: string) => Promise<unknown>

  readonly #awaited = new Map<number, (answer: Message) => void>()
  readonly #listeners = new Map<string, Listener[]>()
  #lastId = 0

  constructor(post: (message: string) => Promise<unknown>) {
    this.#post = post
  }

  send(method: string, params?: object): Promise<unknown> {
    const id = ++this.#lastId
    return new Promise((resolve, reject) => {
      this.#awaited.set(id, ({ result, error }) =>
        error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result),
      )
      this.#post(JSON.stringify({ id, method, params })).catch((error: Error) =>
        this.receive({ id, error }),
      )
    })
  }

  on(event: string, listener: Listener): this {
    this.#listeners.set(event, [...(this.#listeners.get(event) ?? []), listener])
    return this
  }

  off(event: string, listener: Listener): this {
    this.#listeners.set(
      event,
      this.#listeners.get(event)?.filter((each) => each !== listener) ?? [],
    )
    return this
  }

  receive(message: Message): void {
    if (message.id === undefined) {
      for (const listener of this.#listeners.get(message.method!) ?? []) listener(message.params)
      return
    }
    this.#awaited.get(message.id)?.(message)
    this.#awaited.delete(message.id)
  }

  close(): void {
    for (const id of this.#awaited.keys()) this.receive({ id, error: { message: 'it has gone' } })
  }
}
