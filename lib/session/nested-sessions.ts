// Sessions with the iframes and workers of a page, carried inside the page's own session. The newer
// "flat" kind would need the library's connection, which Playwright doesn't give out.

import type { ProtocolSession } from './driver.js'

interface Message {
  id?: number
  method?: string
  params?: unknown
  result?: unknown
  error?: { message: string }
}

type Listener = (params: unknown) => void

/** Those of one parent. */
export class NestedSessions {
  readonly #parent: ProtocolSession
  readonly #byId = new Map<string, NestedSession>()

  constructor(parent: ProtocolSession) {
    this.#parent = parent
    parent.on('Target.receivedMessageFromTarget', ({ sessionId, message }) =>
      this.#byId.get(sessionId)?.receive(JSON.parse(message)),
    )
    parent.on('Target.detachedFromTarget', ({ sessionId }) => this.#close(sessionId))
  }

  /** For a target that the parent has attached to with `flatten: false`. */
  open(sessionId: string, onClose: () => void = () => {}): ProtocolSession {
    const post = (message: string) =>
      this.#parent.send('Target.sendMessageToTarget', { sessionId, message })
    const session = new NestedSession(post, onClose)
    this.#byId.set(sessionId, session)
    return session as unknown as ProtocolSession
  }

  /** Call when the parent has gone, which then says nothing of its children. */
  closeAll(): void {
    for (const sessionId of this.#byId.keys()) this.#close(sessionId)
  }

  #close(sessionId: string): void {
    this.#byId.get(sessionId)?.close()
    this.#byId.delete(sessionId)
  }
}

class NestedSession {
  readonly #post: (message: string) => Promise<unknown>
  readonly #onClose: () => void
  readonly #awaited = new Map<number, (answer: Message) => void>()
  readonly #listeners = new Map<string, Listener[]>()
  #lastId = 0

  constructor(post: (message: string) => Promise<unknown>, onClose: () => void) {
    this.#post = post
    this.#onClose = onClose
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
    this.#onClose()
  }
}
