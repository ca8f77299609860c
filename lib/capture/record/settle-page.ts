// Follows a page's requests and programs, and says whether its warm-up should go on waiting for them.

import type { HTTPRequest, Page } from 'puppeteer-core'
import type { Attachment } from '../attach.js'
import { Settling, type Request } from '../settling.js'

/** A page that loads tiles or compiles for ever is recorded after this long. */
const LONGEST_WAIT_MS = 10_000

const BUSY_WITH = { requests: 'loading files', programs: 'compiling shaders' }

export class PageSettling {
  /** Set once the wait has run out. */
  whyGivenUp: string | null = null
  readonly #settling = new Settling()
  readonly #limitMs: number
  #drawingSinceMs: number | undefined

  /** Call before the page is loaded. Its iframes' and workers' requests count too. */
  constructor(page: Page, timeoutMs: number) {
    this.#limitMs = Math.min(LONGEST_WAIT_MS, timeoutMs / 2)
    const settling = this.#settling
    const requests = new WeakMap<HTTPRequest, Request>()
    page.on('request', (request) => {
      requests.set(request, { url: request.url(), type: request.resourceType() })
      settling.noteRequest(requests.get(request)!, performance.now())
    })
    page.on('response', (response) => {
      const request = requests.get(response.request())
      if (request) settling.noteResponse(request, response.headers(), performance.now())
    })
    const onEnd = (request: HTTPRequest) => {
      if (requests.has(request)) settling.noteEnd(requests.get(request)!, performance.now())
    }
    page.on('requestfinished', onEnd)
    page.on('requestfailed', onEnd)
    page.on('workercreated', () => settling.noteWorker(performance.now()))
  }

  /** Call after each round. What the page is to be given time for, in words; null if nothing. */
  busyWith({ contexts }: Attachment): string | null {
    const nowMs = performance.now()
    const compiles = contexts.reduce((total, { status }) => total + status.lateCompiles, 0)
    this.#settling.noteRound(contexts.length > 0, compiles, nowMs)
    if (contexts.length > 0) this.#drawingSinceMs ??= nowMs
    const cause = this.#settling.busyWith()
    if (!cause || this.whyGivenUp) return null
    if (nowMs - (this.#drawingSinceMs ?? nowMs) < this.#limitMs) return BUSY_WITH[cause]
    this.whyGivenUp = `still ${BUSY_WITH[cause]} after ${this.#limitMs / 1000} s of warm-up`
    return null
  }
}
