// The contexts of one frame or worker. It keeps none of them alive, and looks at one only when it
// must, as even a look through a weak reference puts off its collection.

import { originHere, setOrigin } from '../origins/origins.js'
import { isTickAwaited, tickCount } from '../frames/ticks.js'
import { compileCalls } from './compiles.js'
import { enginesByContext, markedEngines } from '../discover/engine-hooks.js'
import { Outbox, ROWS_PER_UPDATE } from './outbox.js'
import { Pauses } from './pauses.js'
import {
  NO_ORDERS,
  type AgentSettings,
  type AgentUpdate,
  type ContextStatus,
  type ContextUpdate,
  type Orders,
} from './protocol.js'
import { RecordedContext, type Attached } from './recorded-context.js'
import type { Turns } from './turns.js'
import { Registry } from '../discover/registry.js'
import type { TickGate } from '../frames/tick-gate.js'

/** The debugger takes time over each offer. With this many, it would show in a frame's figures. */
const MAX_UNNOTICED_OFFERS = 50
const SLOWED_BY_SEARCH =
  'The engine was looked for in the first frames, which adds to their times. Their counts are exact.'

export class ContextList {
  readonly pauses = new Pauses(
    () => this.#orders.mayPause,
    () => this.#runningContexts().map(({ recorder }) => recorder),
  )
  #orders: Orders
  readonly #agentId = Math.random().toString(36).slice(2)
  readonly registry = new Registry<RecordedContext>()
  readonly #outboxes = new Map<Outbox, WeakRef<RecordedContext>>()
  readonly #collected = new FinalizationRegistry((outbox: Outbox) => {
    outbox.status.isCollected = true
  })
  readonly #compiles = compileCalls()
  readonly #turns: Turns | undefined
  #created = 0
  /** Since the last update. */
  #offers = 0
  #wasRefused = false
  #seenTickCount = 0
  #isDisposed = false

  /** `isLate` says that the page's scripts may have run already. */
  constructor(
    readonly isLate: boolean,
    readonly gate: TickGate,
    firstOrders?: AgentSettings['firstOrders'],
    turns?: Turns,
  ) {
    this.#turns = turns
    this.#orders = { ...NO_ORDERS, ...firstOrders }
  }

  withId(id: number): RecordedContext | undefined {
    return [...this.#outboxes].find(([{ status }]) => status.id === id)?.[1].deref()
  }

  add(
    target: object,
    api: ContextStatus['api'],
    attach: (recorded: RecordedContext) => Attached,
  ): void {
    if (this.#isDisposed) return
    const outbox = new Outbox(this.#created++, api)
    const recorded = new RecordedContext(outbox, this.#readOrders, this.pauses, this.gate, attach)
    if (this.isLate) outbox.status.isLate = true
    else setOrigin(target, originHere())
    if (this.#turns) recorded.takeTurns(this.#turns)
    this.#compiles.watch(target, outbox.status)
    this.registry.add(target, recorded)
    this.#outboxes.set(outbox, new WeakRef(recorded))
    this.#collected.register(recorded, outbox)
  }

  follow(orders: Partial<Orders>): void {
    const mayKeepLast = orders.keepsLastFrame || this.#orders.keepsLastFrame
    this.#orders = { ...this.#orders, ...orders }
    if (mayKeepLast)
      for (const reference of this.#outboxes.values()) reference.deref()?.followOrders()
  }

  renew(): void {
    for (const reference of this.#outboxes.values()) reference.deref()?.renew()
  }

  noteRefusal(): void {
    this.#wasRefused = true
  }

  offerEngine(candidate: unknown): void {
    for (const [context, likely] of enginesByContext(candidate)) {
      this.registry.find(context)?.offerEngine(candidate as object, likely)
    }
    if (this.pauses.isPaused || ++this.#offers % MAX_UNNOTICED_OFFERS > 0) return
    for (const context of this.#runningContexts()) {
      if (this.#orders.breakpoints === 'keep frames')
        context.recorder.session?.omissions.note(SLOWED_BY_SEARCH)
      else context.dropSearchedFrame()
    }
  }

  exchange(orders: Orders): AgentUpdate {
    if (this.#orders.isStopping && !orders.isStopping) this.#rewind()
    this.follow(orders)
    this.#offers = 0
    const contexts: ContextUpdate[] = []
    let rows = 0
    let backlog = 0
    for (const [outbox, reference] of this.#outboxes) {
      const { status } = outbox
      const isDue =
        orders.isStopping || status.drawnFrames >= (orders.wanted[status.id]?.to ?? Infinity)
      if (isDue && status.state !== 'finished') reference.deref()?.stopIfDue()
      const hasRoom = rows < ROWS_PER_UPDATE
      if (hasRoom) rows += outbox.nextRows()
      if (status.drawnFrames > 0) contexts.push(outbox.take(hasRoom))
      const batches = status.drawnFrames > 0 ? outbox.waitingBatches() : 0
      backlog += batches
      if (status.isCollected && batches === 0) this.#outboxes.delete(outbox)
    }
    const isStalled = isTickAwaited && tickCount === this.#seenTickCount
    this.#seenTickCount = tickCount
    return {
      agentId: this.#agentId,
      contexts,
      createdContexts: this.#created,
      originMs: performance.timeOrigin,
      pausesMs: this.pauses.timesMs,
      markedEngines: markedEngines(),
      wasRefused: this.#wasRefused,
      isStalled,
      backlog,
    }
  }

  dispose(): void {
    this.#isDisposed = true
    for (const reference of this.#outboxes.values()) reference.deref()?.dispose()
    this.#outboxes.clear()
    this.#compiles.undo()
  }

  /** The order to stop has been lifted, so each context may be recorded again. */
  #rewind(): void {
    for (const [outbox, reference] of this.#outboxes) {
      outbox.rewind()
      reference.deref()?.rewind()
    }
  }

  #runningContexts(): RecordedContext[] {
    return [...this.#outboxes]
      .filter(([outbox]) => outbox.isFollowing() && outbox.status.state !== 'finished')
      .flatMap(([, reference]) => reference.deref() ?? [])
  }

  #readOrders = (): Orders => this.#orders
}
