// The one session with a page, under `record`, `why`, `compare`, `attach()` and `--tab`. It puts the
// agent in every frame and worker, and keeps collecting what they record. It
// neither loads the page nor decides when to stop.

import { AGENT, type AgentSettings, type Orders } from '../page/agent/protocol.js'
import type { CapturedContext } from './captured-context.js'
import { debuggerRequests } from './debugger-requests.js'
import { topOf, type Driver, type Realm } from './driver.js'
import { EngineDebugger } from './engine-debugger.js'
import { HeapWatch } from './heap-watch.js'
import { inEachRealm, Injection } from './injection.js'
import { inheritedFrames, isQuiet, restMs } from './progress.js'
import { RealmLink } from './realm-link.js'
import { CpuProfiler } from './cpu-profiler.js'
import { sleep, waitAtMost } from './wait-at-most.js'
import { type Plan, ordersOf } from './plan.js'

const ROUND_MS = 100
/** Each round wakes the page, so they are rarer while it is only being recorded. */
const STEADY_ROUND_MS = 400
const HURRIED_ROUND_MS = 15
const LONG_TASK_MS = 80
const READ_CODE_MS = 20_000

export interface SessionOptions {
  /** Without one, it only counts frames until `start`. */
  plan?: Plan | null
  /** The warm-up is recorded too, in case the page draws nothing after it. */
  recordsWarmUp?: boolean
  /** See `allowPauses`. */
  mayPause?: boolean
  /** See `keepLastFrames`. */
  keepsLastFrames?: boolean
  /** Default true. */
  samplesScript?: boolean
}

/** The page may have loaded already. Its contexts are then found when they next draw. */
export async function openSession(
  driver: Driver,
  settings: AgentSettings,
  options: SessionOptions = {},
): Promise<PageSession> {
  const { plan = null, recordsWarmUp = false, mayPause = false, keepsLastFrames = false } = options
  const firstOrders = {
    ...ordersOf(plan, recordsWarmUp),
    mayPause,
    keepsLastFrame: keepsLastFrames ? { loopingIds: [] } : null,
  }
  const injection = new Injection(driver, { ...settings, firstOrders })
  await injection.install()
  return new PageSession(driver, injection, options)
}

function isBeingSearched({ status, idleMs }: CapturedContext): boolean {
  return status.search !== null && status.drawnFrames > 1 && idleMs < ROUND_MS
}

export class PageSession {
  /** Those that have drawn, in order of appearing. */
  readonly contexts: CapturedContext[] = []
  /** How long the page has rested since any of them drew. */
  idleMs = 0
  hasCreatedContext = false
  wasRefused = false
  /** When the latest round ended. */
  answeredAtMs = 0
  /** A slow page answers only between its frames. */
  longestRoundMs = 0
  readonly #driver: Driver
  readonly #injection: Injection
  readonly #links = new Map<Realm, RealmLink>()
  readonly #unanswered = new WeakMap<RealmLink, { sinceMs: number }>()
  readonly #debugger = new EngineDebugger()
  readonly #awaitingRound: (() => void)[] = []
  #cpuProfiler: CpuProfiler | null
  /** It goes with the CPU's profiler. */
  readonly #heap = new HeapWatch()
  #round = 0
  #pause: AbortController | undefined
  #plan: Plan | null
  #mayPause: boolean
  /** As of the latest round. */
  #sentPlan: Plan | null = null
  readonly #recordsWarmUp: boolean
  #readingCode: Promise<unknown> | undefined
  #keepsLastFrames: boolean
  #isStopping = false
  #isHurried = false
  #isPolling = true

  constructor(driver: Driver, injection: Injection, options: SessionOptions) {
    this.#cpuProfiler = options.samplesScript === false ? null : new CpuProfiler()
    this.#plan = options.plan ?? null
    this.#mayPause = options.mayPause ?? false
    this.#recordsWarmUp = options.recordsWarmUp ?? false
    this.#keepsLastFrames = options.keepsLastFrames ?? false
    this.#driver = driver
    this.#injection = injection
    void this.#keepPolling()
  }

  /** Each context starts once it is warm. A later plan replaces this one. */
  async start(plan: Plan): Promise<void> {
    this.#plan = plan
    await this.#ordersDelivered()
  }

  /** The same, and a frame or worker that comes later follows it from its first call. */
  async startEverywhere(plan: Plan): Promise<void> {
    await this.#injection.replaceFirstOrders(ordersOf(plan, false))
    await this.start(plan)
  }

  /** Once it has stopped: forgets what was recorded, and keeps what is known of each scene. */
  async rewind(heldPlan: Plan): Promise<void> {
    this.#cpuProfiler = null
    this.#readingCode = undefined
    await this.#injection.replaceFirstOrders(ordersOf(heldPlan, false))
    this.#isStopping = this.#isHurried = false
    await this.start(heldPlan)
    for (const context of this.contexts) context.forgetFrames()
  }

  /** Drops the contexts that are no more. */
  forgetGone(): void {
    this.contexts.splice(0, Infinity, ...this.contexts.filter(({ isGone }) => !isGone))
  }

  /** From the next round until it stops. */
  sampleScript(): void {
    this.#cpuProfiler ??= new CpuProfiler()
  }

  /** The warm-up's frames are recorded and logged, in case no other follows for a replay. */
  keepLastFrames(isOn: boolean): void {
    this.#keepsLastFrames = isOn
    // At once, as the one input that makes the page draw may be on its way.
    if (isOn) void inEachRealm(this.#driver, `globalThis.${AGENT}?.keepLastFrames()`)
  }

  /** Whether the page may be stopped for a moment to find an engine. It loses any input meanwhile. */
  async allowPauses(mayPause: boolean): Promise<void> {
    if (mayPause === this.#mayPause) return
    this.#mayPause = mayPause
    await this.#ordersDelivered()
  }

  /** Resolves when every frame and worker with a context has next been heard from. */
  nextRound(): Promise<void> {
    return new Promise((resolve) => this.#awaitingRound.push(resolve))
  }

  realms(): Realm[] {
    return this.#driver.realms()
  }

  /** As of the latest round. */
  links(): RealmLink[] {
    return [...this.#links.values()]
  }

  /** For a frame or worker that has long left us unanswered: something that stands for that task. */
  longTaskOf(link: RealmLink): object | undefined {
    const unanswered = this.#unanswered.get(link)
    return unanswered && performance.now() - unanswered.sinceMs > LONG_TASK_MS
      ? unanswered
      : undefined
  }

  /** Begins the next round now. */
  hurry(): void {
    this.#pause?.abort()
  }

  /** Call as the user's script ends. The recording goes on for a round or two, in which nothing is done to the page. */
  async noteActionsEnd(): Promise<void> {
    const asking = topOf(this).evaluate('performance.timeOrigin + performance.now()')
    const endMs = await asking.catch(() => NaN)
    for (const context of this.contexts) context.actionsEndMs = Number(endMs)
  }

  /** Stops every context, and waits for its last results and its source maps. */
  async stop({
    checksDistortion = true,
    readsCode = true,
  }: { checksDistortion?: boolean; readsCode?: boolean } = {}): Promise<void> {
    this.#isStopping = true
    this.#isHurried ||= !checksDistortion
    await this.#ordersDelivered()
    while (this.contexts.some(({ isGone, status }) => !isGone && status.state !== 'finished')) {
      await this.nextRound()
    }
    // For what finished while that round was being answered.
    await this.nextRound()
    if (readsCode) await this.readCode()
  }

  /** Reads the script's samples, and the source maps for what has come so far. It is done once, and never rejects. */
  async readCode(): Promise<void> {
    const links = this.links()
    const reading = async () => {
      const samples = await this.#cpuProfiler?.take(links)
      const heaps = await Promise.all(
        links.map((link) =>
          samples?.has(link) ? this.#heap.take(link, samples.get(link)!) : undefined,
        ),
      )
      this.#heap.abandon()
      await Promise.all(
        links.map((link, at) => link.readCode({ samples: samples?.get(link), heap: heaps[at] })),
      )
    }
    await (this.#readingCode ??= waitAtMost(READ_CODE_MS, reading()))
  }

  /** For a page that is about to be closed, or can't answer any more. */
  abandon(): void {
    this.#isPolling = false
    this.hurry()
    void this.#debugger.grant(new Map())
    this.#cpuProfiler?.abandon()
    this.#heap.abandon()
  }

  /** Leaves the page as it was. */
  async detach(): Promise<void> {
    this.abandon()
    await this.#injection.remove()
  }

  async #ordersDelivered(): Promise<void> {
    // A round that is under way left without them.
    const round = this.#round
    this.hurry()
    do await this.nextRound()
    while (this.#round === round)
  }

  async #keepPolling(): Promise<void> {
    let lastMs = performance.now()
    while (this.#isPolling) {
      this.#round++
      const links = this.#currentLinks()
      const plan = this.#plan
      await this.#exchange(links, plan)
      this.#countRest(performance.now() - lastMs, links)
      this.#followPlan(plan)
      if (this.#cpuProfiler && !plan?.isHeld && !this.#isStopping && this.#isPolling)
        this.#heap.follow(links)
      this.longestRoundMs = Math.max(this.longestRoundMs, performance.now() - lastMs)
      lastMs = this.answeredAtMs = performance.now()
      for (const resolve of this.#awaitingRound.splice(0)) resolve()
      this.#pause = new AbortController()
      await sleep(this.#pauseMs(), this.#pause.signal)
    }
  }

  #pauseMs(): number {
    // Once all have finished, the rounds only show that the page is there.
    if (this.#isStopping) return this.#readingCode ? STEADY_ROUND_MS : HURRIED_ROUND_MS
    const drawing = this.contexts.filter((context) => !isQuiet(context))
    if (this.#plan && drawing.some(isBeingSearched)) return HURRIED_ROUND_MS
    const framesLeft = ({ stage, status }: CapturedContext) =>
      status.state === 'recording' && stage.wanted ? stage.wanted.to - status.drawnFrames : NaN
    // It has yet to hear that it has drawn enough.
    if (drawing.some((context) => framesLeft(context) <= 0)) return HURRIED_ROUND_MS
    const isSteady = (context: CapturedContext) => {
      const intervalMs = context.status.intervalMs ?? 0
      return context.idleMs <= 2 * intervalMs && framesLeft(context) * intervalMs > STEADY_ROUND_MS
    }
    return drawing.length > 0 && drawing.every(isSteady) ? STEADY_ROUND_MS : ROUND_MS
  }

  #currentLinks(): RealmLink[] {
    const realms = new Set(this.#driver.realms())
    for (const [realm, link] of this.#links) {
      if (realms.has(realm)) continue
      link.close()
      this.#links.delete(realm)
    }
    for (const realm of realms) {
      if (this.#links.has(realm)) continue
      this.#links.set(
        realm,
        new RealmLink(
          realm,
          (context) => this.contexts.push(context),
          () => this.#stopListeningIfDone(realm),
        ),
      )
    }
    return this.links()
  }

  /** Under breakpoints a page may answer only once a frame, so that its round lasts for many. */
  #stopListeningIfDone(realm: Realm): void {
    const session = realm.session()
    const isSearched = this.contexts.some(
      (context) => !context.isGone && context.status.search && context.realm.session() === session,
    )
    if (!isSearched) this.#debugger.removeBreakpoints(session)
  }

  async #exchange(links: RealmLink[], plan: Plan | null): Promise<void> {
    const isOver = this.#isStopping || !this.#isPolling
    // Before there is a plan, what draws may be only a splash screen.
    const mayListen = plan !== null && !isOver
    const { bySession, attempts } = debuggerRequests(links, mayListen, this.#mayPause && !isOver)
    await Promise.all([this.#debugger.grant(bySession), isOver || this.#cpuProfiler?.start(links)])
    const exchanges = links.map((link) => {
      const orders = this.#ordersFor(link.contexts(), plan, attempts)
      const mayPause = this.#debugger.takesPauses(link.realm.session())
      const exchange = link.exchange({ ...orders, mayPause }, () => this.#round)
      if (!this.#unanswered.has(link)) this.#unanswered.set(link, { sinceMs: performance.now() })
      const answering = exchange.finally(() => this.#unanswered.delete(link))
      // A worker with no context, such as a WebAssembly thread, may be blocked for good.
      return link.realm.kind === 'page' || link.contexts().length > 0 ? answering : null
    })
    await Promise.all(exchanges)
    for (const link of links) {
      if (!this.#debugger.isSlowingWasm(link.realm.session())) continue
      for (const each of link.contexts()) each.facts.framesWithSlowWasm = each.status.drawnFrames
    }
    this.hasCreatedContext ||= links.some(({ latest }) => latest?.createdContexts)
    this.wasRefused ||= links.some(({ latest }) => latest?.wasRefused)
  }

  #ordersFor(
    contexts: CapturedContext[],
    plan: Plan | null,
    attempts: Map<CapturedContext, number>,
  ): Omit<Orders, 'mayPause'> {
    const wanted: Orders['wanted'] = {}
    const listenedAttempts: Orders['listenedAttempts'] = {}
    for (const context of contexts) {
      const { status, stage } = context
      if (attempts.has(context)) listenedAttempts[status.id] = attempts.get(context)!
      if (stage.wanted && !plan?.isHeld) wanted[status.id] = stage.wanted
    }
    const orders = {
      ...ordersOf(plan, this.#recordsWarmUp || this.#keepsLastFrames),
      keepsLastFrame: this.#keepsLastFrames
        ? { loopingIds: contexts.flatMap((each) => (each.isLooping() ? each.status.id : [])) }
        : null,
      wanted,
      listenedAttempts,
      isStopping: this.#isStopping,
    }
    orders.checksDistortion &&= !this.#isHurried
    return orders
  }

  /** `plan` is the one that this round brought to the page. */
  #followPlan(plan: Plan | null): void {
    const limit = plan?.frameLimit ?? null
    for (const context of this.contexts) context.followPlan(plan, plan !== this.#sentPlan)
    this.#sentPlan = plan
    const inherited = inheritedFrames(this.contexts)
    for (const context of this.contexts) {
      // Frames that it has drawn in time stay, though it may now be seen to have replaced another.
      const { warmUp } = context.facts
      if (context.status.endFrame !== null && warmUp.frameLimit !== null) continue
      warmUp.frameLimit = limit === null ? null : limit - inherited.get(context)!
    }
  }

  #countRest(roundMs: number, links: RealmLink[]): void {
    const hasDrawn = ({ lastDrawnRound }: CapturedContext) => lastDrawnRound === this.#round
    const hasAnyDrawn = this.contexts.some(hasDrawn)
    const stalled = new Set(links.flatMap((link) => (link.isStalled() ? link.contexts() : [])))
    this.idleMs = hasAnyDrawn ? 0 : this.idleMs + restMs(roundMs, false, stalled.size > 0)
    for (const context of this.contexts) {
      const ms = restMs(roundMs, hasAnyDrawn, stalled.has(context))
      context.idleMs = hasDrawn(context) ? 0 : context.idleMs + ms
    }
  }
}
