// `attach()` and the profiler that it gives: the order of its calls, and what ends them early.

import { redact } from '../../files/speedscope/redact.js'
import { MAX_CHECK_MS } from '../../session/timer-check.js'
import { examineBeside } from '../browser/diagnose-beside.js'
import { hasAgent } from '../../session/injection.js'
import { toFile } from '../../session/to-file.js'
import { sessionDriver } from '../../session/session-driver.js'
import { shareableAddress } from '../shareable-name.js'
import { waitAtMost } from '../../session/wait-at-most.js'
import { checkBrowser } from './browser-check.js'
import { captureOf } from './capture.js'
import { givenPage, type GivenPage, type OwnConnection } from './given-page.js'
import { resolveOptions, type Settings } from './options.js'
import { Recordings } from '../../session/recordings.js'
import type { Attach, AttachablePage, Capture, FrozenFrame, PageProfiler } from './types.js'
import { NODE_HOST } from '../host.js'
import type { FrozenPage } from '../../session/replay/frozen-page.js'
import type { ContextResult } from '../../session/results.js'
import { freezeFrames } from './frozen-frame.js'

const ATTACHED = 'this page already has a profiler. Use that one, or call its detach() first'
/** The most that checking the distortion and reading source maps add to a call. */
const OWN_WORK_MS = 30_000
const LOOK_MS = 100
const NOTHING_TO_FREEZE =
  'the page drew no frame (see timeoutMs). If it draws only on input, give it some while freeze() waits'

const REMEDIES = { stretch: 'between start() and stop()', earlier: 'attach before the page loads' }

const attachedPages = new WeakSet<object>()

export const attach: Attach = async (page, options = {}) => {
  const given = givenPage(page)
  const settings = resolveOptions(options)
  if (attachedPages.has(page)) throw new Error(`attach(): ${ATTACHED}`)
  const profiler = new Profiler(page, given, settings)
  await profiler.open()
  return {
    start: () => profiler.start(),
    stop: () => profiler.stop(),
    freeze: () => profiler.freeze(),
    detach: () => profiler.detach(),
  }
}

class Profiler implements PageProfiler {
  readonly #page: AttachablePage
  readonly #given: GivenPage
  readonly #settings: Settings
  /** Its reason says, in words, why nothing more can be done. */
  readonly #over = new AbortController()
  readonly #stopListening: () => void
  #state: 'idle' | 'starting' | 'recording' | 'stopping' | 'frozen' = 'idle'
  #frozen: FrozenPage | undefined
  #connection: OwnConnection | undefined
  #opening: Promise<Recordings> | undefined
  #recordings!: Recordings
  #notes: string[] = []
  #detaching: Promise<void> | undefined

  constructor(page: AttachablePage, given: GivenPage, settings: Settings) {
    this.#page = page
    this.#given = given
    this.#settings = settings
    attachedPages.add(page)
    this.#stopListening = given.onLost((what) => this.#lose(what))
  }

  async open(): Promise<void> {
    const { timer, timeoutMs } = this.#settings
    try {
      this.#opening = this.#enter()
      const limitMs = timeoutMs + (timer === 'auto' ? MAX_CHECK_MS : 0)
      this.#recordings = await this.#wait('attach', this.#opening, limitMs)
    } catch (error) {
      await waitAtMost(Math.min(timeoutMs, 1000), this.detach())
      throw error
    }
  }

  async start(): Promise<void> {
    this.#assertIdle('start')
    this.#state = 'starting'
    await this.#wait('start', this.#recordings.start(this.#settings.sampling))
    this.#state = 'recording'
  }

  async stop(): Promise<Capture> {
    if (this.#state !== 'recording') throw this.#whyNoStop()
    this.#state = 'stopping'
    const recordings = this.#recordings
    let error = await this.#wait('stop', recordings.stop()).catch((each: Error) => each)
    const address = shareableAddress(this.#page.url())
    if (!error && recordings.hasNavigated()) {
      error = new Error(
        `stop(): the page navigated to ${address} while it was being recorded. Call stop() before that, and start() again after it`,
      )
    }
    const { results, failure, whyNone } = recordings.collect(this.#notes, REMEDIES)
    // If the page goes now, this recording is still whole, and the next call will say so.
    const frozen = recordings.frozen(results)
    if (!error && this.#settings.sampling)
      await this.#wait('stop', frozen.traceBrowser()).catch(ignore)
    if (!error) await this.#wait('stop', frozen.checkDraws()).catch(ignore)
    if (!error && !this.#settings.redact)
      await this.#wait('stop', frozen.takePictures()).catch(ignore)
    await frozen.thaw()
    if (!this.#over.signal.aborted) await this.#wait('stop', recordings.rewind()).catch(ignore)
    this.#state = 'idle'
    if (results.length === 0) throw error ?? new Error(`stop(): ${whyNone!.message}`)
    const capture = this.#captureOf(results, address)
    if (failure) error ??= new Error(`stop(): ${failure.message}`)
    if (error) throw Object.assign(error, { capture })
    return capture
  }

  async freeze(): Promise<FrozenFrame> {
    this.#assertIdle('freeze')
    this.#state = 'frozen'
    const recordings = this.#recordings
    const afterResume = async () => {
      if (!this.#over.signal.aborted) await this.#wait('resume', recordings.rewind()).catch(ignore)
      this.#state = 'idle'
    }
    const hasDrawn = await this.#wait('freeze', recordings.recordForFreezing())
    const { results, whyNone } = recordings.collect(this.#notes, REMEDIES, true)
    if (!hasDrawn || results.length === 0) {
      await afterResume()
      throw new Error(`freeze(): ${hasDrawn ? whyNone!.message : NOTHING_TO_FREEZE}`)
    }
    const page = (this.#frozen = recordings.frozen(results, true))
    const address = shareableAddress(this.#page.url())
    return freezeFrames({
      page,
      wait: (call, work) => this.#wait(call, work),
      captureOf: (each) => this.#captureOf(each, address),
      isRedacting: this.#settings.redact,
      afterResume,
    })
  }

  detach(): Promise<void> {
    return (this.#detaching ??= this.#leave())
  }

  #assertIdle(call: string): void {
    if (this.#over.signal.aborted) throw this.#whyOver(call)
    if (this.#state === 'stopping')
      throw new Error(`${call}(): stop() has not finished. Await it first`)
    if (this.#state === 'frozen')
      throw new Error(`${call}(): a frame is frozen. Call its resume() first`)
    if (this.#state !== 'idle')
      throw new Error(`${call}(): it is recording already. Call stop() first`)
  }

  #captureOf(results: ContextResult[], address: string): Capture {
    const file = toFile({ runs: [results] }, address)
    return captureOf(this.#settings.redact ? redact(file) : file)
  }

  async #enter(): Promise<Recordings> {
    const { detail, timer, timeoutMs } = this.#settings
    const connection = (this.#connection = await this.#given.connect())
    const driver = await sessionDriver(connection, NODE_HOST)
    if (await hasAgent(driver)) throw new Error(`attach(): ${ATTACHED}`)
    const examine = () => examineBeside(driver, connection, this.#over.signal)
    const check = timer === 'auto' ? await checkBrowser(this.#given.browser, examine) : null
    this.#notes = check?.notes ?? []
    return Recordings.attach(driver, { detail, timer, checked: check?.checked ?? null }, timeoutMs)
  }

  async #leave(): Promise<void> {
    const { timeoutMs } = this.#settings
    this.#over.abort('the profiler has been detached. Call attach() again')
    const leaving = async () => {
      await this.#frozen?.thaw()
      await this.#opening?.then((recordings) => recordings.detach()).catch(ignore)
      await this.#connection?.session.detach()
    }
    // A page that hangs is left once it answers.
    await waitAtMost(timeoutMs, leaving())
    this.#stopListening()
    attachedPages.delete(this.#page)
  }

  #lose(what: string): void {
    this.#over.abort(what)
    // Or its polling would keep the process alive.
    void this.#frozen?.thaw()
    this.#opening?.then((recordings) => recordings.abandon(), ignore)
  }

  #giveUpIfLate(startMs: number, limitMs: number): void {
    const nowMs = performance.now()
    const silentMs = nowMs - Math.max(startMs, this.#recordings?.answeredAtMs() ?? 0)
    if (silentMs > limitMs) {
      this.#lose(`the page hangs: it didn't answer within ${limitMs / 1000} s (see timeoutMs)`)
    } else if (nowMs - startMs > limitMs + OWN_WORK_MS) {
      this.#lose("the page's last frames never came back from the GPU. Are its timers stopped?")
    }
  }

  #whyOver(call: string): Error {
    return new Error(`${call}(): ${this.#over.signal.reason}`)
  }

  #whyNoStop(): Error {
    if (this.#over.signal.aborted) return this.#whyOver('stop')
    if (this.#state === 'starting')
      return new Error('stop(): start() has not finished. Await it first')
    return new Error('stop(): it is not recording. Call start() first')
  }

  /** Rejects as soon as the page is lost. One that takes too long counts as lost. */
  #wait<Result>(
    call: string,
    work: Promise<Result>,
    limitMs: number = this.#settings.timeoutMs,
  ): Promise<Result> {
    const { signal } = this.#over
    return new Promise((resolve, reject) => {
      const startMs = performance.now()
      const timer = setInterval(() => this.#giveUpIfLate(startMs, limitMs), LOOK_MS)
      const settle = (how: () => void) => {
        clearInterval(timer)
        signal.removeEventListener('abort', onOver)
        how()
      }
      const onOver = () => settle(() => reject(this.#whyOver(call)))
      signal.addEventListener('abort', onOver)
      if (signal.aborted) onOver()
      work.then(
        (result) => settle(() => resolve(result)),
        (error) => settle(() => reject(error)),
      )
    })
  }
}

function ignore(): void {}
