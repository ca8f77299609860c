// One recording after another on a page whose owner decides when each starts and stops.

import type { AgentSettings } from '../page/agent/protocol.js'
import { openSession, type PageSession } from './page-session.js'
import type { CapturedContext } from './captured-context.js'
import { topOf, type Driver } from './driver.js'
import { hasRested, isQuiet } from './progress.js'
import { measureRefreshNs } from './refresh-rate.js'
import { collectResults, removedRealms, whyNotStarted, type ContextResult } from './results.js'
import { waitAtMost } from './wait-at-most.js'
import { type Plan, FRAMES_AFTER_DEBUGGER } from './plan.js'
import { countedFrames } from './stop-rule.js'
import { asSentence } from './messages.js'
import { FrozenPage } from './replay/frozen-page.js'

/** Under a limit that is never reached, not even the first frames are left out as warm-up. */
const EVERY_FRAME: Plan = {
  warmupFrames: 0,
  frameLimit: Number.MAX_SAFE_INTEGER,
  keepsSearchedFrames: true,
}
/** Between recordings, engines are looked for. Never by a pause, which would lose the test's input. */
const HELD: Plan = { ...EVERY_FRAME, isHeld: true }

const FROM_LOAD: Plan = { ...EVERY_FRAME, isForLoad: true, checksDistortion: false }
/** The debugger may pause a loading page to find its engine, until it has drawn so many frames, or for so long. */
const PAUSES = { frames: 3, ms: 10_000 }

/** Enough to name and rank the scopes of a frame that is to be frozen. */
const FOR_FREEZING: Plan = {
  warmupFrames: 1,
  frameLimit: 5,
  checksDistortion: false,
  keepsSearchedFrames: true,
}
/** A slow page is given so long for any more than those. */
const MORE_FRAMES_MS = 2000
const REST_MS = 200
const REFRESH_WAIT_MS = 2000
/** Of the time that a call has: for the page's next frames, and for its warm-up. */
const PATIENCE_SHARE = 1 / 4

/** Where Playwright's made-up clock keeps the browser's own functions. */
const REAL_CLOCK = 'globalThis.__pwClock?.builtins'
const TWO_FRAMES = `document.hidden || new Promise((done) => {
  const { requestAnimationFrame } = ${REAL_CLOCK} ?? globalThis
  requestAnimationFrame(() => requestAnimationFrame(done))
})`
const MADE_UP_CLOCK =
  "The test's clock paced the frames, so their interval, the verdict and the slow frames are not the app's own. Each scope's times and counts are real. Frames are missed unless the clock is installed before the page loads."

/** How its owner would mend a recording that lacks something. */
export interface Remedies {
  /** When nothing drew. It ends the sentence "nothing drew with WebGL or WebGPU …". */
  stretch: string
  /** For a WebGPU device that has no timestamps. */
  earlier: string
  /** For a page that had loaded, and so has no lines that made things. */
  lines?: string
}

export class Recordings {
  /** After `fromLoad`, until the page has drawn a few frames. */
  isLoading = false
  readonly #session: PageSession
  readonly #timeoutMs: number
  readonly #patienceMs: number
  readonly #refreshNs: number | undefined
  #hasMadeUpClock = false
  #isForLoad = false

  private constructor(session: PageSession, timeoutMs: number, refreshNs: number | undefined) {
    this.#session = session
    this.#timeoutMs = timeoutMs
    this.#patienceMs = timeoutMs * PATIENCE_SHARE
    this.#refreshNs = refreshNs
  }

  static async attach(
    driver: Driver,
    settings: AgentSettings,
    timeoutMs: number,
  ): Promise<Recordings> {
    const page = topOf(driver)
    const isEmpty = await page.evaluate('document.body?.childElementCount === 0').catch(() => false)
    const isBlank = isEmpty === true && page.url() === 'about:blank'
    // A test may have stopped the page's clock, and with it its frames and timers.
    const refreshNs = isBlank
      ? await waitAtMost(REFRESH_WAIT_MS, measureRefreshNs(page))
      : undefined
    const session = await openSession(driver, settings, { plan: HELD, samplesScript: false })
    return new Recordings(session, timeoutMs, refreshNs ?? undefined)
  }

  /** It is recording from the page's first call. `load` resolves once the new document has begun. */
  static async fromLoad(
    driver: Driver,
    settings: AgentSettings,
    timeoutMs: number,
    load: () => Promise<void>,
  ): Promise<Recordings> {
    const session = await openSession(driver, settings, { plan: FROM_LOAD, mayPause: true })
    const recordings = new Recordings(session, timeoutMs, undefined)
    recordings.#isForLoad = recordings.isLoading = true
    try {
      await session.nextRound()
      await load()
    } catch (error) {
      await session.detach()
      throw error
    }
    void recordings.#followLoad()
    return recordings
  }

  async start(samplesScript: boolean): Promise<void> {
    const session = this.#session
    // Ahead of the warm-up, since starting the sampler stalls the page.
    if (samplesScript) session.sampleScript()
    await this.warmUp()
    session.forgetGone()
    await session.startEverywhere(EVERY_FRAME)
  }

  /** Until each context that keeps drawing has had its engine looked for. */
  async warmUp(): Promise<void> {
    const session = this.#session
    await this.#awaitTwoFrames()
    await session.start(HELD)
    const warmAtFrame = new Map<CapturedContext, number>()
    const isWarm = (context: CapturedContext) => {
      const { search, drawnFrames } = context.status
      if (search || !warmAtFrame.has(context))
        warmAtFrame.set(context, drawnFrames + FRAMES_AFTER_DEBUGGER)
      return (
        context.isGone || hasRested(context, REST_MS) || drawnFrames >= warmAtFrame.get(context)!
      )
    }
    const endMs = performance.now() + this.#patienceMs
    while (session.contexts.map(isWarm).includes(false) && performance.now() < endMs) {
      await session.nextRound()
    }
  }

  async stop(): Promise<void> {
    await this.#session.noteActionsEnd()
    // What the last input set off has yet to be drawn.
    await this.#awaitTwoFrames()
    await this.#session.stop()
    const asked = topOf(this.#session).evaluate(`Boolean(${REAL_CLOCK})`)
    this.#hasMadeUpClock = (await waitAtMost(this.#patienceMs, asked)) === true
  }

  /** How many have been recorded since the start. */
  frames(): number {
    return countedFrames(this.#session.contexts)
  }

  /** Whether a document that had drawn has been left since the start. */
  hasNavigated(): boolean {
    return this.#session.contexts.some(
      ({ realm, isGone, status }) => realm.kind === 'page' && isGone && !status.isCollected,
    )
  }

  /** What has come since the start, and why that is nothing. `webglNotes` are for each WebGL context. */
  collect(
    webglNotes: string[],
    remedies: Remedies,
    isForFreezing: boolean = false,
  ): ReturnType<typeof collectResults> {
    const collected = collectResults(this.#session, {
      refreshNs: this.#refreshNs,
      loading: isForFreezing ? FOR_FREEZING : undefined,
      keptLastFrames: isForFreezing,
      isForLoad: this.#isForLoad,
      notes: [
        ...(this.#hasMadeUpClock ? [MADE_UP_CLOCK] : []),
        ...removedRealms(this.#session).map(asSentence),
      ],
      linesRemedy: remedies.lines,
      whyNothingDrew: (session) => whyNothingDrew(session, remedies),
    })
    for (const { recording, status } of collected.results) {
      if (status.api === 'webgl') recording.facts!.notes.push(...webglNotes)
    }
    return collected
  }

  frozen(results: ContextResult[], isExperiment: boolean = false): FrozenPage<ContextResult> {
    return new FrozenPage(results, this.#session, { timeoutMs: this.#timeoutMs, isExperiment })
  }

  /** Records a few frames, and keeps the last in case the page draws no other. False if it draws none in time, though it could have been recorded. */
  async recordForFreezing(frameLimit: number = FOR_FREEZING.frameLimit!): Promise<boolean> {
    const session = this.#session
    const endMs = performance.now() + this.#timeoutMs
    session.keepLastFrames(true)
    session.forgetGone()
    const drawing = () =>
      session.contexts.filter(({ stage }) => stage.loadingFrames + stage.recordedFrames > 0)
    const hurryMs = performance.now() + MORE_FRAMES_MS
    const isDone = (context: CapturedContext) =>
      isQuiet(context) ||
      context.stage.recordedFrames >=
        (performance.now() < hurryMs ? frameLimit : FOR_FREEZING.frameLimit!)

    const isRefused = () => drawing().length === 0 && Boolean(whyNotStarted(session.contexts))
    const isOver = () =>
      drawing().length > 0 ? drawing().every(isDone) : session.contexts.length === 1 && isRefused()
    await session.startEverywhere({ ...FOR_FREEZING, frameLimit })
    while (!isOver() && performance.now() < endMs) await session.nextRound()
    await session.stop({ checksDistortion: false })
    session.keepLastFrames(false)
    return drawing().length > 0 || isRefused()
  }

  /** Makes ready for the next start. */
  rewind(): Promise<void> {
    this.#isForLoad = this.isLoading = false
    return this.#session.rewind(HELD)
  }

  answeredAtMs(): number {
    return this.#session.answeredAtMs
  }

  abandon(): void {
    this.#session.abandon()
  }

  detach(): Promise<void> {
    return this.#session.detach()
  }

  async #awaitTwoFrames(): Promise<void> {
    await waitAtMost(this.#patienceMs, topOf(this.#session).evaluate(TWO_FRAMES))
  }

  /** Forgets the document before, and ends the pauses, by which whoever uses the page would lose input. */
  async #followLoad(): Promise<void> {
    const session = this.#session
    const endMs = performance.now() + PAUSES.ms
    await session.nextRound()
    await session.nextRound()
    session.forgetGone()
    while (this.frames() < PAUSES.frames && performance.now() < endMs) await session.nextRound()
    this.isLoading = false
    await session.allowPauses(false)
  }
}

function whyNothingDrew({ contexts, wasRefused }: PageSession, remedies: Remedies): Error {
  const failure = whyNotStarted(contexts)
  if (failure?.includes('timestamp-query')) {
    return new Error(`${failure} Or ${remedies.earlier}, and they are asked for on its behalf`)
  }
  if (failure) return new Error(failure)
  if (wasRefused && contexts.length === 0) {
    return new Error('nothing drew: the browser gave the page no WebGL context')
  }
  return new Error(
    `nothing drew with WebGL or WebGPU ${remedies.stretch}. If the page draws only on input, give it some. If it is behind another tab, bring it to the front`,
  )
}
