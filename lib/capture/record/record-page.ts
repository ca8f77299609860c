import type { Page } from 'puppeteer-core'
import type { AgentSettings } from '../../agent/protocol.js'
import { Guard } from './guard.js'
import { NothingCaptured, type Listener, type PageScript, type RecordOptions } from './options.js'
import { injectAgent } from './realm.js'
import { HUNG, Tracker, type Tracked } from './tracker.js'

const POLL_MS = 100
/** A context that has drawn nothing for this long has gone quiet, as an unmoved map does. */
const QUIET_MS = 1500
/** How long a quiet page is given to start drawing again, if nothing else is being waited for. */
const PATIENCE_MS = 5000

export interface PageResult {
  contexts: Tracked[]
  /** What went wrong. The contexts still hold whatever was captured before it. */
  error?: Error
}

/** One run: loads the page, warms it up and records it. */
export class PageRecording {
  readonly #guard: Guard
  #tracker!: Tracker
  #pageError: Error | undefined

  constructor(
    readonly page: Page,
    readonly options: RecordOptions,
    readonly listener: Listener,
    interrupt: AbortSignal,
  ) {
    this.#guard = new Guard(interrupt, options.timeoutMs)
  }

  async run(settings: AgentSettings): Promise<PageResult> {
    let error: Error | undefined
    try {
      this.#tracker = new Tracker(await injectAgent(this.page, settings), this.#guard)
      await this.#load()
      await this.#warmUp()
      await this.#record()
      await this.#finish()
    } catch (thrown) {
      error = thrown as Error
    }
    this.#guard.fail(new Error('the run is over'))
    // An error in the page is the likelier cause of its not drawing.
    if (!error || error instanceof NothingCaptured) error = this.#pageError ?? error
    return { contexts: this.#tracker?.contexts.filter(({ file }) => file) ?? [], error }
  }

  async #load(): Promise<void> {
    const { page } = this
    const { url, viewport, setup, waitFor } = this.options
    const guard = this.#guard
    page.on('error', () => guard.fail(new Error('the page crashed')))
    page.on('close', () => guard.fail(new Error('the page was closed')))
    page
      .browser()
      .once('disconnected', () => guard.fail(new Error('the browser crashed or was closed')))
    page.on('pageerror', (error) => {
      this.#pageError ??= new Error(`the page threw an error: ${firstLine(error)}`)
    })
    page.on('response', (response) => {
      if (response.status() !== 404 || response.request().resourceType() !== 'script') return
      this.listener.warn(
        `the page's script ${response.url()} was not found (a local page is served only its own folder)`,
      )
    })
    page.on(
      'dialog',
      (dialog) => void (page.listenerCount('dialog') === 1 && dialog.dismiss().catch(() => {})),
    )

    this.listener.progress(`Loading ${url}`)
    if (viewport) await page.setViewport(viewport)
    const loading = page.goto(url, { timeout: 0 }).catch((error: Error) => {
      const cause = /net::ERR_(\w+)/.exec(error.message)?.[1].toLowerCase().replaceAll('_', ' ')
      throw new Error(
        `couldn't load ${url}: ${cause ?? error.message}${cause === 'connection refused' ? '. Is the server running?' : ''}`,
      )
    })
    const response = await guard.wait(loading, "the page hangs: it didn't finish loading")
    if (setup)
      await guard.wait(this.#runUserScript(setup, '--setup'), "the --setup module didn't finish")
    else if (response && response.status() >= 400) {
      throw new Error(
        `couldn't load ${url}: HTTP ${response.status()} ${response.statusText()}`.trim(),
      )
    }
    if (waitFor) {
      this.listener.progress(`Waiting for ${waitFor}`)
      await guard.wait(
        page.waitForSelector(waitFor, { timeout: 0 }),
        `nothing matched --wait-for "${waitFor}"`,
      )
    }
  }

  async #runUserScript(script: PageScript, option: string): Promise<void> {
    try {
      await script(this.page)
    } catch (error) {
      throw new Error(`the ${option} module failed: ${firstLine(error)}`, { cause: error })
    }
  }

  /** Returns once some context is being recorded, or at once if only the script will make one draw. */
  async #warmUp(): Promise<void> {
    const tracker = this.#tracker
    const { timeoutMs, warmup, script } = this.options
    const startMs = Date.now()
    for (;;) {
      await tracker.poll()
      const contexts = tracker.live()
      const done = Math.min(...contexts.map(({ progress }) => progress), warmup)
      this.listener.progress(
        contexts.length > 0
          ? `Warming up: ${done} of ${warmup} frames`
          : 'Waiting for the page to draw',
      )
      await this.#startThoseReady()
      if (contexts.some(({ state }) => state !== 'warming')) return
      const waitedMs = Date.now() - startMs
      if (contexts.length === 0 && script && waitedMs > QUIET_MS) return
      const limitMs =
        this.#pageError || tracker.wasRefused ? Math.min(PATIENCE_MS, timeoutMs) : timeoutMs
      if (contexts.length === 0 && waitedMs > limitMs) throw this.#whyNothingDrew()
      await this.#guard.pause(POLL_MS)
    }
  }

  async #startThoseReady(): Promise<void> {
    const tracker = this.#tracker
    for (const context of tracker.live().filter(({ state }) => state === 'warming')) {
      if (context.engine === undefined && context.api === 'webgl') {
        context.engine = await this.#guard.wait(
          context.realm.findEngine(context.index).catch(() => null),
          HUNG,
        )
        context.progressedAtMs = Date.now()
      }
      if (context.progress >= this.options.warmup || isQuiet(context)) await tracker.start(context)
    }
  }

  async #record(): Promise<void> {
    const { frames, seconds, script, timeoutMs } = this.options
    const tracker = this.#tracker
    const guard = this.#guard
    const client = await this.page.createCDPSession()
    // Unlike puppeteer's event of that name, this one leaves out changes of the hash and the history.
    client.on('Page.frameNavigated', ({ frame }) => {
      if (!frame.parentId)
        guard.fail(new Error(`the page navigated to ${frame.url} while it was being recorded`))
    })
    await guard.wait(client.send('Page.enable'), HUNG)

    const startMs = Date.now()
    let scriptEndedMs = script ? Infinity : startMs
    if (script)
      this.#runUserScript(script, '--script').then(
        () => (scriptEndedMs = Date.now()),
        (error) => guard.fail(error),
      )
    for (;;) {
      await guard.pause(POLL_MS)
      await tracker.poll()
      await tracker.checkpoint()
      await this.#startThoseReady()
      const contexts = tracker.live()
      const nowMs = Date.now()
      const most = Math.max(
        0,
        ...contexts.filter(({ state }) => state !== 'warming').map(({ progress }) => progress),
      )
      this.listener.progress(`Recording: ${most}${frames ? ` of ${frames}` : ''} frames`)

      const isTimeUp = seconds !== null && nowMs - startMs >= seconds * 1000
      if (isTimeUp) await this.#finish()
      if (scriptEndedMs === Infinity) {
        if (nowMs - startMs > timeoutMs + (seconds ?? 0) * 1000) {
          throw new Error(
            `the --script module didn't finish within ${timeoutMs / 1000} s (see --timeout)`,
          )
        }
        continue
      }
      if (isTimeUp || (frames === null && seconds === null)) return
      if (contexts.some((context) => context.state !== 'finished' && !isQuiet(context))) continue
      if (contexts.some(({ state }) => state === 'finished') || this.#pageError) return
      const lastActivityMs = Math.max(
        scriptEndedMs,
        ...contexts.map(({ progressedAtMs }) => progressedAtMs),
      )
      if (seconds !== null || nowMs - lastActivityMs < Math.min(PATIENCE_MS, timeoutMs)) continue
      if (most > 0) this.listener.warn(`the page stopped drawing after ${most} of ${frames} frames`)
      return
    }
  }

  async #finish(): Promise<void> {
    const tracker = this.#tracker
    let reason: string | undefined
    for (const context of tracker.live().filter(({ state }) => state !== 'warming')) {
      const finishing = context.realm.call('finish', context.index).catch((error: Error) => {
        if (context.progress > 0) reason = firstLine(error)
        return null
      })
      context.file = (await this.#guard.wait(finishing, HUNG)) ?? context.file
      // One that only ever cleared or uploaded while recording is no part of the answer.
      if (context.progress === 0 && tracker.contexts.some(({ progress }) => progress > 0))
        context.file = null
    }
    if (tracker.contexts.some(({ file }) => file)) return
    throw reason ? new NothingCaptured(reason) : this.#whyNothingDrew()
  }

  #whyNothingDrew(): NothingCaptured {
    const { created, wasRefused, contexts } = this.#tracker
    if (contexts.length > 0) {
      return new NothingCaptured(
        'the page drew nothing while it was being recorded. If it draws only on input, give it some with --script',
      )
    }
    if (created > 0)
      return new NothingCaptured(
        'the page has a context, but drew nothing. If it needs a click or a login first, use --setup',
      )
    return new NothingCaptured(
      wasRefused
        ? 'the browser gave the page no WebGL context'
        : 'the page uses no WebGL or WebGPU: it created no context',
    )
  }
}

function isQuiet({ progressedAtMs, intervalMs }: Tracked): boolean {
  return Date.now() - progressedAtMs > Math.max(QUIET_MS, 3 * (intervalMs ?? 0))
}

function firstLine(error: unknown): string {
  return String((error as Error)?.message ?? error).split('\n')[0]
}
