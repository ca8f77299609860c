// Decides when a page has finished loading its scene, by its requests and its programs. Pure, so that
// every case can be tested exactly.

/** Longer than the gap between the parts of one load, and shorter than that between most polls. */
const CALM_MS = 600
/** A round of asking the page counts for no more calm than this, as the page may have been held up. */
const MAX_ROUND_MS = 250
/** A request with no known end may be a stream or a long poll, and is waited for only so long. */
const OPEN_ENDED_MS = 4000
/** One of known length is given a second, and time to arrive at this rate. */
const SLOW_BYTES_PER_MS = 200
/** An address that is asked for more often than this is being polled. */
const MAX_REPEATS = 2
const MAX_ADDRESSES = 10_000

/** They go on for as long as the page does, or bring nothing to draw. */
const ENDLESS_TYPES = ['eventsource', 'websocket', 'media', 'ping', 'cspviolationreport']
/** Ahead of the first frame these are the page itself, and no sign of more to come. */
const PAGE_TYPES = ['document', 'script', 'stylesheet', 'font', 'manifest']

export interface Request {
  url: string
  /** As the browser calls it: `fetch`, `image` and so on. */
  type: string
}

export class Settling {
  /** Until when each open request is waited for. */
  readonly #open = new Map<Request, number>()
  readonly #timesAsked = new Map<string, number>()
  #calmMs = Infinity
  #cause: 'requests' | 'programs' = 'requests'
  /** The later of the last round and the last activity. */
  #sinceMs = 0
  #compiles = 0
  #hasDrawn = false

  noteRequest(request: Request, nowMs: number): void {
    const { url, type } = request
    if (!/^https?:/.test(url) || /\/favicon\.\w+$/.test(url) || ENDLESS_TYPES.includes(type)) return
    if (!this.#hasDrawn && PAGE_TYPES.includes(type)) return
    // A time or a random number in the query only defeats the cache.
    const address = url.replace(/\?.*/, (query) => query.replace(/\d{10,}/g, ''))
    const times = (this.#timesAsked.get(address) ?? 0) + 1
    if (this.#timesAsked.size < MAX_ADDRESSES) this.#timesAsked.set(address, times)
    if (times > MAX_REPEATS) return
    this.#open.set(request, nowMs + OPEN_ENDED_MS)
    this.#noteActivity('requests', nowMs)
  }

  /** The browser never ends a request whose body the page leaves unread, so each has a deadline. */
  noteResponse(request: Request, headers: Record<string, string>, nowMs: number): void {
    if (!this.#open.has(request)) return
    const bytes = Number(headers['content-length'])
    if (bytes >= 0) this.#open.set(request, nowMs + 1000 + bytes / SLOW_BYTES_PER_MS)
    const isStream = /^(text\/event-stream|multipart\/x-mixed)/.test(headers['content-type'] ?? '')
    if (isStream) this.#open.delete(request)
  }

  noteEnd(request: Request, nowMs: number): void {
    if (this.#open.delete(request)) this.#noteActivity('requests', nowMs)
  }

  /** One that is to load the scene takes a while to make its first request. */
  noteWorker(nowMs: number): void {
    this.#noteActivity('requests', nowMs)
  }

  /** `compiles` counts all the programs and pipelines that were made after a context's first frame. */
  noteRound(hasDrawn: boolean, compiles: number, nowMs: number): void {
    this.#hasDrawn = hasDrawn
    this.#calmMs += Math.min(nowMs - this.#sinceMs, MAX_ROUND_MS)
    this.#sinceMs = nowMs
    if (compiles !== this.#compiles) this.#noteActivity('programs', nowMs)
    this.#compiles = compiles
    for (const [request, untilMs] of this.#open) if (nowMs > untilMs) this.#open.delete(request)
  }

  /** What the page is still busy with, or null if it has settled. */
  busyWith(): 'requests' | 'programs' | null {
    if (this.#open.size > 0) return 'requests'
    return this.#calmMs < CALM_MS ? this.#cause : null
  }

  #noteActivity(cause: 'requests' | 'programs', nowMs: number): void {
    this.#cause = cause
    this.#calmMs = 0
    this.#sinceMs = nowMs
  }
}
