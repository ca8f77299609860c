// One run of `record`: loads a page, and records it until the stop rule says so.

import type { Page } from 'puppeteer-core'
import type { AgentSettings, Plan } from '../../agent/protocol.js'
import { attach, type Attachment } from '../attach.js'
import type { CapturedContext } from '../captured-context.js'
import { ENOUGH_FRAMES } from '../progress.js'
import { puppeteerDriver } from '../puppeteer-driver.js'
import {
  countedFrames,
  decideRecording,
  decideWarmUp,
  isTimeUp,
  type Goal,
  type Situation,
} from '../stop-rule.js'
import { Guard, HUNG, PageLost } from './guard.js'
import { loadPage, runUserScript } from './load-page.js'
import { NothingCaptured, type Interrupts, type Listener, type RecordOptions } from './options.js'
import { PageWatch } from './page-watch.js'
import { measureRefreshNs } from './refresh-rate.js'
import { collectResults, removedRealms, whyNothingDrew, type ContextResult } from './results.js'
import { PageSettling } from './settle-page.js'

/** After an interruption or a failure, the longest wait for the frames that are still on the GPU. */
const LAST_RESULTS_MS = 12_000
/** The same for source maps, if that wait has run out. */
const LAST_CODE_MS = 5000

export interface PageResult {
  contexts: ContextResult[]
  /** What went wrong. The contexts still hold whatever was captured before it. */
  error?: Error
}

export class PageRecording {
  readonly guard: Guard
  readonly #goal: Goal
  attachment: Attachment | undefined
  readonly #watch: PageWatch
  readonly #settling: PageSettling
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
  ) {
    const { frames, seconds, script, timeoutMs } = options
    this.guard = new Guard(interrupts.stop, timeoutMs)
    this.#waiting = this.guard
    this.#goal = { frames, seconds, hasScript: script !== undefined, timeoutMs }
    this.#watch = new PageWatch(page, (lost) => this.#waiting.fail(lost))
    this.#settling = new PageSettling(page, timeoutMs)
  }

  /** `afterwards` gets the page while it is still open, if all went well. */
  async run(
    settings: AgentSettings,
    afterwards?: (results: ContextResult[], guard: Guard) => Promise<void>,
  ): Promise<PageResult> {
    const { load = false, warmup } = this.options
    let error: Error | undefined
    let refreshNs: number | undefined
    try {
      refreshNs = await this.guard.wait(measureRefreshNs(this.page), HUNG)
      const attachment = await this.#loadAndRecord(settings)
      await this.guard.wait(attachment.stop({ checksDistortion: !this.#work }), HUNG)
    } catch (thrown) {
      error = thrown as Error
      if (!this.#watch.isLost && !(error instanceof PageLost)) await this.#awaitLastResults()
    }
    this.attachment?.abandon()
    const { results, whyNone } = collectResults(this.attachment, {
      refreshNs,
      loadingPlan: this.#recordsLoading() && !error ? this.#plan(warmup) : undefined,
      isForLoad: load,
      notes: this.#notes,
    })
    if (results.length === 0) error ??= whyNone
    // An error in the page is the likelier cause of its not drawing.
    if (!error || error instanceof NothingCaptured) error = this.#watch.error ?? error
    if (!error && afterwards) error = await this.#goOn(() => afterwards(results, this.guard))
    this.guard.fail(new Error('the run is over'))
    return { contexts: results, error }
  }

  /** Records from the end of the warm-up until `work` is done, which also sees to the script. */
  runWhile(settings: AgentSettings, work: () => Promise<void>): Promise<PageResult> {
    this.#work = work
    return this.run(settings)
  }

  /** The first that the page threw. */
  pageError(): Error | undefined {
    return this.#watch.error
  }

  /** For a page that is wanted only warm and drawing. Its waits go on through `guard`. */
  async warm(settings: AgentSettings): Promise<{ contexts: CapturedContext[]; guard: Guard }> {
    const loading = this.#loadAndRecord(settings)
    const { contexts } = await loading.finally(() => this.attachment?.abandon())
    return { contexts, guard: this.guard }
  }

  /** Returns what went wrong. */
  async #goOn(work: () => Promise<void>): Promise<Error | undefined> {
    const earlier = this.#watch.error
    const error = await work().catch((thrown: Error) => thrown)
    if (this.#watch.error !== earlier) {
      this.listener.warn(`during the experiments, ${this.#watch.error!.message}`)
    }
    return error ?? undefined
  }

  /** With a script, only what it makes the page draw is wanted. */
  #recordsLoading(): boolean {
    return !this.options.load && !this.options.script && !this.#work
  }

  async #loadAndRecord(settings: AgentSettings): Promise<Attachment> {
    const plan = this.options.load ? this.#plan(0) : null
    const firstOrders = { plan, mayPause: true, recordsLoading: this.#recordsLoading() }
    const attaching = attach(
      puppeteerDriver(this.page),
      { ...settings, firstOrders },
      this.options.sampling,
    )
    const attachment = (this.attachment = await this.guard.wait(attaching, HUNG))
    // The debugger is on after it, ahead of the page's first draw.
    await this.guard.wait(attachment.nextRound(), HUNG)
    await loadPage(this.page, this.options, this.listener, this.guard, async (giveInput) => {
      await this.guard.wait(attachment.allowPauses(false), HUNG)
      await giveInput()
      await this.guard.wait(attachment.allowPauses(true), HUNG)
    })
    await this.#warmUp(attachment)
    await (this.#work ? this.#recordWhile(attachment, this.#work) : this.#record(attachment))
    return attachment
  }

  #plan(warmupFrames: number): Plan {
    const { frames: frameLimit, load } = this.options
    return load ? { warmupFrames: 0, frameLimit, isForLoad: true } : { warmupFrames, frameLimit }
  }

  /** Returns once some context is being recorded, or soon if only the script will make one draw. */
  async #warmUp(attachment: Attachment): Promise<void> {
    const { warmup, load, script } = this.options
    const waitsToSettle = warmup > 0 && !load && !script
    const start = (isHeld: boolean) =>
      this.guard.wait(attachment.start({ ...this.#plan(warmup), isHeld }), HUNG)
    const lookForLoading = () => (waitsToSettle ? this.#settling.busyWith(attachment) : null)
    let busyWith = lookForLoading()
    await start(busyWith !== null)
    const warmFrames = () =>
      attachment.contexts.reduce((most, { status }) => Math.max(most, status.drawnFrames), 0)
    const look = this.#observe(attachment, warmFrames)
    for (;;) {
      const situation = await look(false)
      const wasHeld = busyWith !== null
      busyWith = lookForLoading()
      const awaited = busyWith
        ? `the page is ${busyWith}`
        : `${Math.min(warmFrames(), warmup)} of ${warmup} frames`
      this.listener.progress(
        situation.contexts.length > 0 ? `Warming up: ${awaited}` : 'Waiting for the page to draw',
      )
      const step = decideWarmUp(this.#goal, situation)
      const isHeld = busyWith !== null && step !== 'record'
      if (isHeld !== wasHeld) await start(isHeld)
      if (step === 'record') return this.#noteIfUnsettled()
      if (isHeld && step === 'skip') continue
      if (step === 'skip') {
        this.listener.warn(
          'no context lasts through a warm-up, so the page is recorded without one',
        )
        return this.guard.wait(attachment.start(this.#plan(0)), HUNG)
      }
      if (step === 'nothing drew') throw whyNothingDrew(attachment)
      if (step === 'starved') throw new NothingCaptured(this.#whyStarved())
    }
  }

  #noteIfUnsettled(): void {
    const why = this.#settling.whyGivenUp
    if (!why) return
    this.listener.warn(
      `the page was ${why}, and is recorded as it is. To wait longer, use --wait-for or a larger --warmup`,
    )
    this.#notes.push(`The page was ${why}, so its scene may be incomplete.`)
  }

  async #recordWhile(attachment: Attachment, work: () => Promise<void>): Promise<void> {
    await this.guard.wait(this.#watch.forbidNavigation(), HUNG)
    await this.guard.wait(attachment.allowPauses(false), HUNG)
    if (this.options.script) await this.guard.wait(attachment.start(this.#plan(0)), HUNG)
    await this.guard.wait(work())
  }

  async #record(attachment: Attachment): Promise<void> {
    const { frames, seconds, script, load, timeoutMs } = this.options
    await this.guard.wait(this.#watch.forbidNavigation(), HUNG)
    let isScriptRunning = script !== undefined
    if (script) {
      await this.guard.wait(attachment.allowPauses(false), HUNG)
      // What the script makes the page draw is what the user wants to see.
      await this.guard.wait(attachment.start(this.#plan(0)), HUNG)
      runUserScript(script, this.page, '--script').then(
        () => noteActionsEnd(this.page, attachment).finally(() => (isScriptRunning = false)),
        (error) => this.guard.fail(error),
      )
    }
    const recordedFrames = () =>
      attachment.contexts.reduce((total, { status }) => total + status.recordedFrames, 0)
    const look = this.#observe(attachment, recordedFrames)
    // Rounds are far apart while all is steady, and the time must not wait for the next.
    if (seconds !== null) setTimeout(() => attachment.hurry(), seconds * 1000 + 1).unref()
    const warned = new Set<string>()
    for (;;) {
      const situation = await look(isScriptRunning)
      const hasFewFrames = recordedFrames() < (load ? ENOUGH_FRAMES : 1)
      const isLoading = (load || hasFewFrames) && this.#settling.busyWith(attachment) !== null
      situation.isStill = !script && hasFewFrames && !isLoading && situation.contexts.length > 0
      if (!hasFewFrames && !isLoading) await this.guard.wait(attachment.allowPauses(false), HUNG)
      const progress = `${countedFrames(situation.contexts)}${frames ? ` of ${frames}` : ''} frames`
      this.listener.progress(`Recording: ${progress}`)
      for (const message of removedRealms(attachment)) {
        if (!warned.has(message)) this.listener.warn(message)
        warned.add(message)
      }
      if (isTimeUp(this.#goal, situation.elapsedMs)) await this.guard.wait(attachment.stop(), HUNG)
      if (isScriptRunning && situation.elapsedMs > timeoutMs + (seconds ?? 0) * 1000) {
        const limit = `${timeoutMs / 1000} s (see --timeout)`
        throw new Error(`the --script module didn't finish within ${limit}`)
      }
      const step = decideRecording(this.#goal, situation)
      if (step === 'wait') continue
      if (step === 'starved') {
        this.listener.warn(`stopped after ${progress}: ${this.#whyStarved()}`)
      } else if (step === 'stopped drawing' && !hasFewFrames) {
        this.listener.warn(`the page stopped drawing after ${progress}`)
      }
      return
    }
  }

  /** Returns a function that waits for the next round, and says how things stand after it. */
  #observe(
    attachment: Attachment,
    countProgress: () => number,
  ): (isScriptRunning: boolean) => Promise<Situation> {
    const startMs = performance.now()
    let progress = countProgress()
    let progressMs = startMs
    /** Rest during the script doesn't use up the patience that follows it. */
    let excusedMs = attachment.idleMs
    return async (isScriptRunning) => {
      await this.guard.wait(attachment.nextRound(), HUNG)
      const nowMs = performance.now()
      if (isScriptRunning || countProgress() !== progress) progressMs = nowMs
      progress = countProgress()
      excusedMs = isScriptRunning ? attachment.idleMs : Math.min(excusedMs, attachment.idleMs)
      const hasFailedStart = attachment.contexts.some(({ status }) => status.startFailure)
      return {
        contexts: attachment.contexts.filter(({ status }) => !status.startFailure),
        elapsedMs: nowMs - startMs,
        sinceProgressMs: nowMs - progressMs,
        idleMs: attachment.idleMs - excusedMs,
        isScriptRunning,
        isStill: false,
        hasPageError: this.#watch.error !== undefined,
        wasRefused: attachment.wasRefused || hasFailedStart,
      }
    }
  }

  #whyStarved(): string {
    return `no new frame has come for ${this.options.timeoutMs / 1000} s (see --timeout). Is the tab hidden?`
  }

  async #awaitLastResults(): Promise<void> {
    const attachment = this.attachment
    if (!attachment?.contexts.some(({ status }) => status.state !== 'warming')) return
    this.listener.progress('Waiting for the last frames (Ctrl-C again to skip them)')
    this.#waiting = new Guard(this.interrupts.hurry, LAST_RESULTS_MS)
    await this.#waiting.wait(attachment.stop({ checksDistortion: false }), HUNG).catch(() => {})
    if (this.#watch.isLost) return
    this.#waiting = new Guard(this.interrupts.hurry, LAST_CODE_MS)
    await this.#waiting.wait(attachment.readCode(), HUNG).catch(() => {})
  }
}

/** The recording goes on for a round or two, in which nothing more is done to the page. */
async function noteActionsEnd(page: Page, { contexts }: Attachment): Promise<void> {
  const endMs = await page.evaluate('performance.timeOrigin + performance.now()').catch(() => NaN)
  for (const context of contexts) context.actionsEndMs = Number(endMs)
}
