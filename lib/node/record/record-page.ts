// One run of `record`: gets into a page, warms it up, records it, and saves what it can if that fails.

import type { Page } from 'puppeteer-core'
import type { AgentSettings } from '../../page/agent/protocol.js'
import type { PageSession } from '../../session/page-session.js'
import type { CapturedContext } from '../../session/captured-context.js'
import { FreshPage, type Entrance } from './entrance.js'
import { Guard, HUNG, PageLost } from './guard.js'
import {
  USUAL_WARMUP_FRAMES,
  type Interrupts,
  type Listener,
  type RecordOptions,
} from './options.js'
import { Pace } from './pace.js'
import { pageErrorIn } from './page-error.js'
import { PageWatch } from './page-watch.js'
import { recordFrames, recordWhile } from './record-frames.js'
import { collectResults, NothingCaptured, type ContextResult } from '../../session/results.js'
import { planOf, type Run } from './run.js'
import { BUSY_WITH, PageSettling } from './settle-page.js'
import { warmUp } from './warm-up.js'

/** After an interruption or a failure, the longest wait for the frames that are still on the GPU. */
const LAST_RESULTS_MS = 12_000
/** The same for source maps, if that wait has run out. */
const LAST_CODE_MS = 5000

export interface PageResult {
  contexts: ContextResult[]
  /** What went wrong. The contexts still hold whatever was captured before it. */
  error?: Error
}

/** Gets the page while it is still open, if all went well. */
type Afterwards = (results: ContextResult[], guard: Guard) => Promise<void>

export class PageRecording {
  readonly startMs = performance.now()
  readonly guard: Guard
  readonly settling: PageSettling
  session: PageSession | undefined
  readonly #watch: PageWatch
  readonly #notes: string[] = []
  /** If given, it decides when the recording is over, in place of the stop rule. */
  #work: (() => Promise<void>) | undefined
  /** The guard of the wait that is under way. */
  #waiting: Guard

  constructor(
    readonly page: Page,
    readonly options: RecordOptions,
    readonly listener: Listener,
    readonly interrupts: Interrupts,
    readonly entrance: Entrance = new FreshPage(page, options, listener),
  ) {
    const { timeoutMs } = options
    this.guard = new Guard(interrupts.stop, timeoutMs, new Pace(page.browser(), timeoutMs))
    this.#waiting = this.guard
    this.#watch = new PageWatch(page, (lost) => this.#waiting.fail(lost), options.rootFor)
    this.settling = new PageSettling(page, timeoutMs, options.isCompared ?? false)
  }

  async run(settings: AgentSettings, afterwards?: Afterwards): Promise<PageResult> {
    const { load = false, warmup = USUAL_WARMUP_FRAMES } = this.options
    let error: Error | undefined
    let refreshNs: number | undefined
    try {
      refreshNs = await this.guard.wait(this.entrance.measureRefreshNs(), HUNG)
      const session = await this.#loadAndRecord(settings)
      await this.guard.wait(session.stop(), HUNG)
    } catch (thrown) {
      error = thrown as Error
      if (!this.#watch.isLost && !(error instanceof PageLost)) await this.#awaitLastResults()
    }
    await this.#mapPageError(error)
    this.session?.abandon()
    const { results, failure, whyNone } = collectResults(this.session, {
      refreshNs,
      loading: this.#mayKeepLoading() && !error ? planOf(this.options, warmup) : undefined,
      isForLoad: load,
      notes: this.#notes,
      pageError: this.#watch.error?.asRunError(),
      stillNote: this.entrance.stillNote,
      keptLastFrames: this.#keepsLastFrames(),
      whyNothingDrew: (session) => this.entrance.whyNothingDrew(session),
    })
    if (results.length === 0) error ??= whyNone
    // An error in the page is the likelier cause of its not drawing.
    const thrown = this.#watch.error
    if (!error || error instanceof NothingCaptured) error = thrown ?? error
    if (!error && afterwards) error = await this.#goOn(() => afterwards(results, this.guard))
    this.guard.fail(new Error('the run is over'))
    // `compare` lets pass an error that both pages throw, which must not hide a missing context.
    if (failure && (!error || error === thrown)) error = failure
    if (thrown && pageErrorIn(error) !== thrown) this.listener.warn(thrown.withPlace())
    return { contexts: results, error }
  }

  /** Records from the end of the warm-up until `work` is done, which also sees to the script. */
  runWhile(
    settings: AgentSettings,
    work: () => Promise<void>,
    afterwards?: Afterwards,
  ): Promise<PageResult> {
    this.#work = work
    return this.run(settings, afterwards)
  }

  /** The first that the page threw. */
  pageError(): Error | undefined {
    return this.#watch.error
  }

  /** For a page that is wanted only warm, and ready to be frozen. Its waits go on through `guard`. */
  async warm(settings: AgentSettings): Promise<{ contexts: CapturedContext[]; guard: Guard }> {
    const loading = this.#loadAndRecord(settings).then(async (session) => {
      await this.guard.wait(session.stop({ checksDistortion: false, readsCode: false }), HUNG)
      return session
    })
    const { contexts } = await loading.finally(() => this.session?.abandon())
    return { contexts, guard: this.guard }
  }

  /** A script of `record`'s may want to see the loading, and can wait for itself. */
  waitsToSettle(): boolean {
    const { warmup, load, script, isCompared } = this.options
    return warmup !== 0 && !load && (!script || isCompared === true)
  }

  #note(state: string): void {
    this.listener.warn(`the page was ${state}. To wait longer, use --wait-for or a larger --warmup`)
    this.#notes.push(`The page was ${state}.`)
  }

  /** Returns what went wrong. */
  async #goOn(work: () => Promise<void>): Promise<Error | undefined> {
    const earlier = this.#watch.error
    const error = await work().catch((thrown: Error) => thrown)
    if (this.#watch.error !== earlier) {
      const when = this.options.why ? 'during the experiments' : 'after the recording'
      await this.#mapPageError(error)
      this.listener.warn(`${when}, ${this.#watch.error!.withPlace()}`)
    }
    return error ?? undefined
  }

  /** Whether the warm-up's frames may be reported, if the page draws too few others. */
  #mayKeepLoading(): boolean {
    return !this.options.load && !this.options.script && !this.#work
  }

  /** A page that comes to rest by itself may never draw again for the experiments. */
  #keepsLastFrames(): boolean {
    return this.options.why !== undefined && this.#mayKeepLoading()
  }

  async #loadAndRecord(settings: AgentSettings): Promise<PageSession> {
    const { page, options, listener, guard, entrance } = this
    const plan = options.load ? planOf(options, 0) : null
    // With a script, only what it makes the page draw is wanted. `compare` picks its frames by itself.
    const recordsWarmUp = !options.script || this.#work !== undefined
    const attaching = entrance.attach(settings, {
      plan,
      recordsWarmUp,
      keepsLastFrames: this.#keepsLastFrames(),
      samplesScript: options.sampling,
    })
    const session = (this.session = await guard.wait(attaching, HUNG))
    const [watch, settling] = [this.#watch, this.settling]
    guard.pace!.session = session
    settling.follow(session)
    await entrance.prepare(session, guard)
    const run: Run = { page, options, listener, guard, session, watch, settling }
    await warmUp(run, this.waitsToSettle(), () => entrance.whyNothingDrew(session))
    if (settling.endWarmUp())
      this.#note(
        `still compiling shaders after ${settling.limitMs / 1000} s of warm-up, and was recorded as it was`,
      )
    await guard.wait(watch.forbidNavigation(), HUNG)
    await (this.#work ? recordWhile(run, this.#work) : recordFrames(run))
    const unfinished = this.#work || !this.waitsToSettle() ? null : settling.unfinished()
    if (unfinished) {
      this.#note(
        `still ${BUSY_WITH[unfinished]} when the recording ended, so its scene may be incomplete`,
      )
    }
    return session
  }

  /** `ending` is what else went wrong. */
  async #mapPageError(ending: unknown): Promise<void> {
    if (!this.#watch.error || this.#watch.isLost || ending instanceof PageLost) return
    const mapping = this.#watch.error.mapStack(this.session?.realms() ?? [])
    this.#waiting = new Guard(this.interrupts.hurry, LAST_CODE_MS)
    await this.#waiting.wait(mapping, HUNG).catch(() => {})
  }

  async #awaitLastResults(): Promise<void> {
    const session = this.session
    if (!session?.contexts.some(({ stage }) => stage.isWarm)) return
    this.listener.progress('Waiting for the last frames (Ctrl-C again to skip them)')
    this.#waiting = new Guard(this.interrupts.hurry, LAST_RESULTS_MS)
    await this.#waiting.wait(session.stop({ checksDistortion: false }), HUNG).catch(() => {})
    if (this.#watch.isLost) return
    this.#waiting = new Guard(this.interrupts.hurry, LAST_CODE_MS)
    await this.#waiting.wait(session.readCode(), HUNG).catch(() => {})
  }
}
