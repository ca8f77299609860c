// Drives a page through a DevTools session that is ours alone. The use that a test or a --script makes
// of the debugger or of coverage is not disturbed, and all that the session has set ends with it.

import type { Protocol } from 'puppeteer-core'
import type { Connection, Driver, Host, ProtocolSession, Realm } from './driver.js'
import { waitAtMost } from './wait-at-most.js'
import { ChildSessions } from './child-sessions.js'

/** An iframe or worker that is blocked is taken in once it is free. */
const CHILDREN_WAIT_MS = 2000

const AUTO_ATTACH: Protocol.Target.SetAutoAttachRequest = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  filter: [{ type: 'iframe' }, { type: 'worker' }],
}

interface Injected {
  source: string
  lateSource: string
}

/** Between all the targets of one page. */
interface Shared {
  injected: Set<Injected>
  host: Host
  connection: Connection
}

export async function sessionDriver(connection: Connection, host: Host): Promise<Driver> {
  const injected = new Set<Injected>()
  const page = new Target(connection.session, 'page', '', { injected, host, connection })
  await page.follow(false)
  connection.onSharedWorker?.((session, url) => page.adopt(session, 'worker', url, false))
  return {
    host,
    async runInNewRealms(source, lateSource) {
      const each = { source, lateSource }
      injected.add(each)
      await page.inAll((target) => target.addScript(each))
      const stopListening = connection.onNewWorker?.(
        (session) => void session.send('Runtime.evaluate', { expression: source }).catch(ignore),
      )
      return () => {
        stopListening?.()
        injected.delete(each)
        return page.inAll((target) => target.removeScript(each))
      }
    },
    realms: () => page.realms(),
  }
}

/** Unlike the libraries' own, it doesn't count as a gesture of the user's. */
export async function evaluateIn(
  session: ProtocolSession,
  expression: string,
  uniqueContextId?: string,
): Promise<unknown> {
  const { result, exceptionDetails } = await session.send('Runtime.evaluate', {
    expression,
    uniqueContextId,
    awaitPromise: true,
    returnByValue: true,
    silent: true,
  })
  if (!exceptionDetails) return result.value
  throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text)
}

/**
 * The page's owner lets a worker go without waiting for us, so its script may have begun. Until
 * then, a Chromium worker has no timers.
 */
async function runInNewWorker(session: ProtocolSession, injected: Injected): Promise<void> {
  const ifInTime = `if (typeof setTimeout === 'function') 'late'; else {${injected.source}\n}`
  if ((await evaluateIn(session, ifInTime)) === 'late')
    await evaluateIn(session, injected.lateSource)
}

/** A worker, or the frames of a page that share one process. */
class Target {
  readonly #session: ProtocolSession
  readonly #kind: Realm['kind']
  readonly #shared: Shared
  readonly #childSessions: ChildSessions
  /** A worker, or the top frame. */
  readonly #own: Realm[]
  /** Each with the promise that it is being followed. */
  readonly #children = new Map<Target, Promise<void>>()
  /** Those of iframes, by frame. */
  readonly #realms = new Map<string, { realm: Realm; contextId?: string }>()
  readonly #frames = new Map<string, Protocol.Page.Frame>()
  readonly #scriptIds = new Map<Injected, Promise<string | void>>()

  constructor(session: ProtocolSession, kind: Realm['kind'], url: string, shared: Shared) {
    this.#session = session
    this.#kind = kind
    this.#shared = shared
    this.#childSessions = new ChildSessions(session, shared.connection)
    session.on('Target.attachedToTarget', (event) => this.#addChild(event))
    const topUrl = () => [...this.#frames.values()].find(({ parentId }) => !parentId)?.url ?? ''
    this.#own = kind === 'iframe' ? [] : [this.#realmOf(kind, kind === 'page' ? topUrl : () => url)]
    if (kind !== 'worker') this.#watchDocuments()
  }

  /** `isWaiting` says that it has been held at its start for us. */
  async follow(isWaiting: boolean): Promise<void> {
    const session = this.#session
    const newest = [...this.#shared.injected].at(-1)
    // The top frame must be known before its document is notified of.
    if (this.#kind === 'page') await this.#listFrames()
    // All at once, since what is held answers little until it is let go. Commands keep their order.
    const commands: Promise<unknown>[] = []
    if (this.#kind === 'iframe') commands.push(this.#listFrames())
    if (this.#kind !== 'worker') commands.push(session.send('Runtime.enable'))
    commands.push(...[...this.#shared.injected].map((each) => this.addScript(each)))
    if (newest && !isWaiting) commands.push(evaluateIn(session, newest.lateSource))
    else if (newest && this.#kind === 'worker') commands.push(runInNewWorker(session, newest))
    commands.push(
      session.send('Target.setAutoAttach', {
        ...AUTO_ATTACH,
        flatten: this.#childSessions.flatten,
      }),
    )
    if (isWaiting) commands.push(session.send('Runtime.runIfWaitingForDebugger'))
    await Promise.all(commands)
    await waitAtMost(CHILDREN_WAIT_MS, Promise.all(this.#children.values()))
  }

  realms(): Realm[] {
    const own = [...this.#own, ...[...this.#realms.values()].map(({ realm }) => realm)]
    return [...own, ...[...this.#children.keys()].flatMap((child) => child.realms())]
  }

  /** In this one and all below it. */
  async inAll(work: (target: Target) => Promise<void>): Promise<void> {
    const below = [...this.#children.keys()].map((child) => child.inAll(work))
    await Promise.all([work(this), waitAtMost(CHILDREN_WAIT_MS, Promise.all(below))])
  }

  async addScript(each: Injected): Promise<void> {
    if (this.#kind === 'worker') return
    const adding = this.#session
      .send('Page.addScriptToEvaluateOnNewDocument', { source: each.source })
      .then(({ identifier }) => identifier, ignore)
    this.#scriptIds.set(each, adding)
    await adding
  }

  async removeScript(each: Injected): Promise<void> {
    const identifier = await this.#scriptIds.get(each)
    this.#scriptIds.delete(each)
    if (!identifier) return
    await this.#session
      .send('Page.removeScriptToEvaluateOnNewDocument', { identifier })
      .catch(ignore)
  }

  /** Follows a child. Returns what to call once that has gone. */
  adopt(
    session: ProtocolSession,
    kind: Realm['kind'],
    url: string,
    isWaiting: boolean,
  ): () => void {
    const child = new Target(session, kind, url, this.#shared)
    this.#children.set(child, child.follow(isWaiting).catch(ignore))
    return () => {
      this.#children.delete(child)
      child.#childSessions.closeAll()
    }
  }

  #addChild({
    sessionId,
    targetInfo,
    waitingForDebugger,
  }: Protocol.Target.AttachedToTargetEvent): void {
    const { type, url } = targetInfo
    if (type !== 'iframe' && type !== 'worker') return
    const session = this.#childSessions.open(sessionId, () => drop())
    const drop = this.adopt(session, type, url, waitingForDebugger)
  }

  #listFrames(): Promise<unknown> {
    const session = this.#session
    const note = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
      if (!this.#frames.has(frame.id)) this.#frames.set(frame.id, frame)
      childFrames.forEach(note)
    }
    return Promise.all([
      session.send('Page.enable'),
      session.send('Page.getFrameTree').then(({ frameTree }) => note(frameTree)),
    ])
  }

  #watchDocuments(): void {
    const session = this.#session
    session.on('Page.frameNavigated', ({ frame }) => this.#frames.set(frame.id, frame))
    session.on('Page.frameDetached', ({ frameId }) => {
      this.#frames.delete(frameId)
      this.#realms.delete(frameId)
    })
    session.on('Runtime.executionContextsCleared', () => this.#realms.clear())
    session.on('Runtime.executionContextDestroyed', ({ executionContextUniqueId }) => {
      for (const [frameId, { contextId }] of this.#realms) {
        if (contextId === executionContextUniqueId) this.#realms.delete(frameId)
      }
    })
    session.on('Runtime.executionContextCreated', ({ context: { auxData, uniqueId } }) => {
      if (!auxData?.isDefault) return
      const { frameId } = auxData
      const frame = this.#frames.get(frameId)
      if (this.#kind === 'page' && frame && !frame.parentId) return
      const url = () => this.#frames.get(frameId)?.url ?? ''
      this.#realms.set(frameId, {
        realm: this.#realmOf('iframe', url, uniqueId),
        contextId: uniqueId,
      })
    })
  }

  #realmOf(kind: Realm['kind'], url: () => string, contextId?: string): Realm {
    const session = this.#session
    const evaluate = (expression: string) => evaluateIn(session, expression, contextId)
    return { kind, host: this.#shared.host, url, evaluate, session: () => session }
  }
}

/** A frame or worker may go away at any moment. */
function ignore(): void {}
