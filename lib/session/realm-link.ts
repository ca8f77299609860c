// The conversation with the agent of one frame or worker.

import { AGENT, type AgentUpdate, type Orders } from '../page/agent/protocol.js'
import { cleanSteps } from '../model/addresses.js'
import { CapturedContext } from './captured-context.js'
import type { Realm } from './driver.js'
import type { ThreadLog } from '../model/thread.js'
import { append, type Profiles } from './received.js'

/** An iframe that is out of sight gets no animation frames at all, however long it waits. */
const LONGEST_IFRAME_STALL_MS = 5000

export class RealmLink {
  latest: AgentUpdate | null = null
  /** Those of the document that it holds now, by id. */
  readonly #contexts = new Map<number, CapturedContext>()
  readonly #onNewContext: (context: CapturedContext) => void
  readonly #onUpdate: () => void
  #thread: ThreadLog = { inputs: [], tasks: [] }
  #unstalledAtMs = 0
  #pending: Promise<void> | null = null

  constructor(
    readonly realm: Realm,
    onNewContext: (context: CapturedContext) => void,
    onUpdate: () => void,
  ) {
    this.#onUpdate = onUpdate
    this.#onNewContext = onNewContext
  }

  contexts(): CapturedContext[] {
    return [...this.#contexts.values()].filter(({ isGone }) => !isGone)
  }

  /** Whether it is waiting for an animation frame that can be expected to come. */
  isStalled(): boolean {
    const stalledMs = performance.now() - this.#unstalledAtMs
    const isHidden = this.realm.kind === 'iframe' && stalledMs > LONGEST_IFRAME_STALL_MS
    return this.latest?.isStalled === true && !isHidden
  }

  /** Gives the orders and takes all that is new. An earlier exchange that is unanswered goes on instead. */
  exchange(orders: Orders, currentRound: () => number): Promise<void> {
    this.#pending ??= this.#drain(orders, currentRound).finally(() => (this.#pending = null))
    return this.#pending
  }

  /** For each context of its document, those that the page has let go of included. */
  async readCode(profiles: Profiles): Promise<void> {
    for (const context of this.#contexts.values()) await context.readCode(profiles)
  }

  /** Its document is no more. */
  close(): void {
    for (const context of this.#contexts.values()) context.isGone = true
    this.#contexts.clear()
    this.#thread = { inputs: [], tasks: [] }
  }

  async #drain(orders: Orders, currentRound: () => number): Promise<void> {
    const call = `globalThis.${AGENT}?.exchange(${JSON.stringify(orders)})`
    const ask = async () => {
      // It may go away, or load another document, at any moment.
      const text = await this.realm.evaluate(call).catch(() => null)
      if (typeof text === 'string') this.#receive(JSON.parse(text), currentRound())
      // Another document, without the agent, as one that comes back from the browser's history.
      else if (text === undefined) this.close()
    }
    await ask()
    // All at once, since a busy page may answer only once a frame. Each is a short task of its own.
    await Promise.all(Array.from({ length: this.latest?.backlog ?? 0 }, ask))
  }

  #receive(update: AgentUpdate, round: number): void {
    if (!update.isStalled || !this.latest) this.#unstalledAtMs = performance.now()
    if (update.agentId !== this.latest?.agentId) this.close()
    this.latest = update
    const { inputs, tasks, ...ofEnd } = update.thread ?? {}
    append(this.#thread.inputs, inputs)
    append(this.#thread.tasks, tasks)
    Object.assign(this.#thread, ofEnd)
    for (const contextUpdate of update.contexts) {
      const { status } = contextUpdate
      let context = this.#contexts.get(status.id)
      if (!context) {
        context = new CapturedContext(status, this.realm, nameOf(this.realm), round)
        this.#contexts.set(status.id, context)
        this.#onNewContext(context)
      }
      context.originMs = update.originMs
      context.facts.pausesMs = update.pausesMs
      context.facts.thread = this.#thread
      context.receive(contextUpdate, round)
    }
    const all = [...this.#contexts.values()]
    const isAnyFound = all.some(
      ({ status }) => status.engines.length + status.unhookedEngines.length > 0,
    )
    for (const context of all) context.facts.unfoundEngines = isAnyFound ? [] : update.markedEngines
    this.#onUpdate()
  }
}

function nameOf(realm: Realm): string {
  if (realm.kind === 'page') return ''
  const url = realm.url()
  const steps = /^https?:/.test(url) ? new URL(url).pathname.replace(/;[^/]*/g, '') : ''
  // A share link ends in its key, and the step before that says more.
  const step = cleanSteps(steps)
    .split('/')
    .findLast((each) => /\w/.test(each))
  return `${realm.kind} ${step ?? ''}`.trim()
}
