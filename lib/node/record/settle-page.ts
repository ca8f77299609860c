// Follows what a page is waiting for, and says whether its warm-up should go on.

import type { HTTPRequest, Page } from 'puppeteer-core'
import type { PageSession } from '../../session/page-session.js'
import { MAX_TIMEOUTS } from '../../session/stop-rule.js'
import { Settling, type Job, type Loading, type Request } from '../../session/settling.js'

/** A page that loads tiles or compiles for ever is recorded after this long. */
const LONGEST_WAIT_MS = 10_000

export const BUSY_WITH: Record<Loading, string> = {
  files: 'loading files',
  worker: 'waiting for a worker',
  decoding: 'decoding files',
  timer: 'waiting for a timer',
  shaders: 'compiling shaders',
}

export class PageSettling {
  /** How long it may go on with anything but files. */
  readonly limitMs: number
  readonly #settling: Settling
  #session: PageSession | undefined
  #roundMs = 0
  #isWarm = false

  /**
   * Call before the page is loaded. Its iframes' and workers' requests count too. With `isPatient`,
   * files get all of the timeout.
   */
  constructor(page: Page, timeoutMs: number, isPatient: boolean) {
    const othersMs = (this.limitMs = Math.min(LONGEST_WAIT_MS, timeoutMs / 2))
    const filesMs = isPatient ? timeoutMs : othersMs
    const settling = (this.#settling = new Settling({
      filesMs,
      othersMs,
      requestMs: timeoutMs,
      jobMs: timeoutMs * MAX_TIMEOUTS,
    }))
    const requests = new WeakMap<HTTPRequest, Request>()
    page.on('request', (request) => {
      requests.set(request, { url: request.url(), type: request.resourceType() })
      settling.noteRequest(requests.get(request)!, performance.now())
    })
    page.on('response', (response) => {
      const request = requests.get(response.request())
      if (request)
        settling.noteResponse(request, response.status(), response.headers(), performance.now())
    })
    const onEnd = (request: HTTPRequest) => {
      if (requests.has(request)) settling.noteEnd(requests.get(request)!, performance.now())
    }
    page.on('requestfinished', onEnd)
    page.on('requestfailed', (request) => {
      const wasCancelled = request.failure()?.errorText === 'net::ERR_ABORTED'
      if (requests.has(request) && !wasCancelled) settling.noteFailure(requests.get(request)!)
      onEnd(request)
    })
    page.on('workercreated', () => settling.noteWorker(performance.now()))
  }

  follow(session: PageSession): void {
    this.#session = session
  }

  /** From now on a timer is the page's own business. Returns whether it was compiling to the end. */
  endWarmUp(): boolean {
    this.#isWarm = true
    return this.#settling.givenUp.has('shaders')
  }

  /** What the page is to be given time for; null if nothing. */
  busyWith(): Loading | null {
    return this.#upToDate().busyWith()
  }

  /** Whether something is on its way that needs no frame in order to arrive. */
  isWaiting(): boolean {
    return this.#upToDate().isWaiting()
  }

  /** What it was no longer given time for, and still lacks. */
  unfinished(): Loading | null {
    return this.#upToDate().unfinished(performance.now())
  }

  /** The names of those that it asked for, and didn't get. */
  missingFiles(): string[] {
    return [...this.#settling.missingFiles].map((path) => path.split('/').at(-1)!)
  }

  #upToDate(): Settling {
    const session = this.#session
    if (!session || session.answeredAtMs === this.#roundMs) return this.#settling
    this.#roundMs = session.answeredAtMs
    const total = (figure: 'drawnFrames' | 'lateCompiles') =>
      session.contexts.reduce((sum, { status }) => sum + status[figure], 0)
    const round = {
      frames: total('drawnFrames'),
      restMs: session.idleMs,
      compiles: total('lateCompiles'),
      jobs: this.#jobsOf(session),
    }
    this.#settling.noteRound(round, performance.now())
    return this.#settling
  }

  #jobsOf(session: PageSession): Map<unknown, Job> {
    const links = session.links()
    const isAny = (fact: 'awaitsWorker' | 'hasThreads') =>
      links.some(({ latest }) => latest?.pending?.[fact])
    const ending = isAny('hasThreads') ? 'unlikely' : isAny('awaitsWorker') ? 'sure' : 'likely'
    const jobs = new Map<unknown, Job>()
    for (const link of links) {
      const task = session.longTaskOf(link)
      // One that draws is busy with that.
      if (task && link.realm.kind === 'worker' && link.contexts().length === 0) {
        jobs.set(task, { cause: 'worker', ending })
        continue
      }
      const { decode = null, timer = null } = link.latest?.pending ?? {}
      const key = link.latest?.agentId
      if (decode !== null)
        jobs.set(`${key} decode ${decode}`, { cause: 'decoding', ending: 'sure' })
      if (timer !== null && !this.#isWarm)
        jobs.set(`${key} timer ${timer}`, { cause: 'timer', ending: 'likely' })
    }
    return jobs
  }
}
