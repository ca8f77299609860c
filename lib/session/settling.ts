// Decides when a page has finished loading its scene, by what it is waiting for and what it compiles.
// Pure, so that every case can be tested exactly.

/** Longer than the gap between the parts of one load, and shorter than that between most polls. */
const CALM_MS = 600
/** And so many frames, since what has arrived is compiled only when it is drawn. */
const CALM_FRAMES = 2
/** The gap after which nothing more is expected of what has arrived, such as a worker for a file. */
const FOLLOW_UP_MS = 250
/** A round of asking the page counts for no more calm than this, as the page may have been held up. */
const MAX_ROUND_MS = 250
/** No one wait, and no one round, uses up more of the time for loading than this. */
const MAX_CHARGE_MS = 1000
/** However slow a page is, so many signs of one kind are its loading, and not yet its routine. */
const LOADING_SIGNS = 8
/** What has no known end may be a stream, a long poll or a thread, and is waited for only so long. */
const OPEN_ENDED_MS = 4000
/** A download of known length is given a second, and time to arrive at this rate. */
const SLOW_BYTES_PER_MS = 200
/** An address that is asked for more often than this is being polled. So is a path that gives nothing. */
const MAX_REPEATS = 2
const EMPTY_BYTES = 256
const MAX_ADDRESSES = 10_000

/** They go on for as long as the page does, or bring nothing to draw. */
const ENDLESS_TYPES = ['eventsource', 'websocket', 'media', 'ping', 'cspviolationreport']
/** Ahead of the first frame these are the page itself, and no sign of more to come. */
const PAGE_TYPES = ['document', 'script', 'stylesheet', 'font', 'manifest']
/** Unlike a server's script, a file is no long poll. */
const FILE_PATH = /\.(?!php|aspx?$|ashx|jsp|cgi|do$)\w{2,6}$/

export type Loading = 'files' | 'worker' | 'decoding' | 'timer' | 'shaders'

export interface Request {
  url: string
  /** As the browser calls it: `fetch`, `image` and so on. */
  type: string
}

/** Work that the page is waiting for, other than a request. */
export interface Job {
  cause: Loading
  /** `sure` is known to end. `likely` may be routine, and `unlikely` probably is. */
  ending: 'sure' | 'likely' | 'unlikely'
}

/** How things stand after one round of asking the page. */
export interface Round {
  /** All that its contexts have drawn. */
  frames: number
  /** How long it has chosen not to draw. */
  restMs: number
  /** All the programs and pipelines that were made after a context's first frame. */
  compiles: number
  /** Each under the same key for as long as it lasts. */
  jobs: Map<unknown, Job>
}

export interface Limits {
  /** How long a page may go on asking for new files, from its first frame on. */
  filesMs: number
  /** The same for all else, which by then is taken for its routine. */
  othersMs: number
  /** The longest wait for one request. */
  requestMs: number
  /** The same for one job, which unlike a request is seen to be at work. */
  jobMs: number
}

interface Wait {
  cause: Loading
  sinceMs: number
  /** From then on, it is not believed to bring anything. */
  untilMs: number
  /** It is known to end, so the scene may be lacking something until it has. */
  isSure: boolean
  /** False if it came too late, or has taken too long. */
  isAwaited: boolean
}

export class Settling {
  /** What the page went on doing when its time for that was up. */
  readonly givenUp = new Set<Loading>()
  /** The paths of the files that it asked for, and didn't get. */
  readonly missingFiles = new Set<string>()
  readonly #limits: Limits
  readonly #requests = new Map<Request, Wait>()
  readonly #jobs = new Map<unknown, Wait>()
  /** By address, by the path of each empty response, and by kind of sign. */
  readonly #times = new Map<string, number>()
  #round: Omit<Round, 'jobs'> = { frames: 0, restMs: 0, compiles: 0 }
  #roundMs = 0
  #spentMs = 0
  #calmMs = Infinity
  #cause: Loading = 'files'
  #activityFrames = -Infinity
  /** The later of the last round and the last activity. */
  #sinceMs = 0
  #lastFileMs = -Infinity

  constructor(limits: Limits) {
    this.#limits = limits
  }

  noteRequest(request: Request, nowMs: number): void {
    const { url, type } = request
    if (!/^https?:/.test(url) || /\/favicon\.\w+$/.test(url) || ENDLESS_TYPES.includes(type)) return
    if (this.#round.frames === 0 && PAGE_TYPES.includes(type)) return
    // A time or a random number in the query only defeats the cache.
    const address = url.replace(/\?.*/, (query) => query.replace(/\d{10,}/g, ''))
    const emptyTimes = this.#times.get(emptyKey(url)) ?? 0
    if (this.#count(address) > MAX_REPEATS || emptyTimes >= MAX_REPEATS) return
    const isSure = ['fetch', 'xhr'].includes(type) && FILE_PATH.test(new URL(url).pathname)
    this.#lastFileMs = nowMs
    const untilMs = isSure ? Infinity : nowMs + OPEN_ENDED_MS
    this.#requests.set(request, { ...this.#begin('files', nowMs), untilMs, isSure })
  }

  /** The browser never ends a request whose body the page leaves unread, so each gets a deadline. */
  noteResponse(
    request: Request,
    status: number,
    headers: Record<string, string>,
    nowMs: number,
  ): void {
    const wait = this.#requests.get(request)
    if (!wait) return
    const bytes = status === 204 ? 0 : Number(headers['content-length'])
    if (bytes < EMPTY_BYTES) this.#count(emptyKey(request.url))
    if (bytes >= 0)
      Object.assign(wait, { untilMs: nowMs + 1000 + bytes / SLOW_BYTES_PER_MS, isSure: true })
    else if (status >= 400) wait.untilMs = nowMs
    if (status >= 400) this.noteFailure(request)
    const isStream = /^(text\/event-stream|multipart\/x-mixed)/.test(headers['content-type'] ?? '')
    if (isStream) this.#requests.delete(request)
  }

  /** Call ahead of `noteEnd`. */
  noteFailure(request: Request): void {
    if (!this.#requests.has(request) || this.missingFiles.size >= MAX_ADDRESSES) return
    const { pathname } = new URL(request.url)
    if (FILE_PATH.test(pathname)) this.missingFiles.add(pathname)
  }

  noteEnd(request: Request, nowMs: number): void {
    if (this.#requests.has(request)) this.#lastFileMs = nowMs
    this.#end(this.#requests, request, nowMs)
  }

  /** One that is to load the scene takes a while to begin. */
  noteWorker(nowMs: number): void {
    this.#noteSign('worker', nowMs)
  }

  noteRound({ jobs, ...round }: Round, nowMs: number): void {
    const isLong = ({ isSure, sinceMs }: Wait) => isSure && nowMs - sinceMs > MAX_CHARGE_MS
    if (this.#round.frames > 0 && this.busyWith() && !this.#awaited().some(isLong)) {
      this.#spentMs += Math.min(nowMs - this.#roundMs, MAX_CHARGE_MS)
    }
    this.#calmMs += Math.min(nowMs - this.#sinceMs, MAX_ROUND_MS)
    this.#sinceMs = this.#roundMs = nowMs
    const hasCompiled = round.compiles !== this.#round.compiles
    this.#round = round
    if (hasCompiled) this.#noteSign('shaders', nowMs)
    for (const key of this.#jobs.keys()) if (!jobs.has(key)) this.#end(this.#jobs, key, nowMs)
    for (const [key, { cause, ending }] of jobs) {
      const wait = this.#jobs.get(key) ?? this.#begin(cause, nowMs)
      const limitMs = { sure: Infinity, likely: this.#limits.filesMs, unlikely: OPEN_ENDED_MS }[
        ending
      ]
      this.#jobs.set(key, { ...wait, untilMs: wait.sinceMs + limitMs, isSure: ending === 'sure' })
    }
    for (const [request, { untilMs }] of this.#requests)
      if (nowMs > untilMs) this.#requests.delete(request)
    for (const wait of this.#awaited()) {
      wait.isAwaited =
        nowMs <=
        Math.min(
          wait.untilMs,
          wait.sinceMs + this.#limits[wait.cause === 'files' ? 'requestMs' : 'jobMs'],
        )
    }
  }

  /** What the page is still busy with, or null if it has settled. */
  busyWith(): Loading | null {
    const { frames, restMs } = this.#round
    const hasDrawn =
      frames === 0 || frames - this.#activityFrames >= CALM_FRAMES || restMs >= CALM_MS
    return this.#awaited()[0]?.cause ?? (this.#calmMs < CALM_MS || !hasDrawn ? this.#cause : null)
  }

  /** Whether something is on its way that needs no frame in order to arrive. */
  isWaiting(): boolean {
    return this.#awaited().length > 0 || (this.#cause !== 'shaders' && this.#calmMs < FOLLOW_UP_MS)
  }

  /** What it was no longer given time for, and still lacks. */
  unfinished(nowMs: number): Loading | null {
    const { jobMs } = this.#limits
    const isFlowing = this.givenUp.has('files') && nowMs - this.#lastFileMs < CALM_MS
    const overdue = [...this.#requests.values(), ...this.#jobs.values()].find(
      ({ cause, isSure, isAwaited, sinceMs }) =>
        isSure && !isAwaited && (cause === 'files' || nowMs - sinceMs > jobMs),
    )
    return overdue?.cause ?? (isFlowing ? 'files' : null)
  }

  #awaited(): Wait[] {
    return [...this.#requests.values(), ...this.#jobs.values()].filter(({ isAwaited }) => isAwaited)
  }

  #begin(cause: Loading, nowMs: number): Pick<Wait, 'cause' | 'sinceMs' | 'isAwaited'> {
    return { cause, sinceMs: nowMs, isAwaited: this.#noteSign(cause, nowMs) }
  }

  #end<Key>(waits: Map<Key, Wait>, key: Key, nowMs: number): void {
    const wait = waits.get(key)
    waits.delete(key)
    if (wait?.isAwaited) this.#noteActivity(wait.cause, nowMs)
  }

  /** Of something new. Returns whether there was still time for it. */
  #noteSign(cause: Loading, nowMs: number): boolean {
    const { filesMs, othersMs } = this.#limits
    const limitMs = cause === 'files' ? filesMs : othersMs
    const isInTime =
      (cause !== 'timer' && this.#count(cause) <= LOADING_SIGNS) || this.#spentMs < limitMs
    if (isInTime) this.#noteActivity(cause, nowMs)
    else this.givenUp.add(cause)
    return isInTime
  }

  #noteActivity(cause: Loading, nowMs: number): void {
    this.#cause = cause
    this.#calmMs = 0
    this.#activityFrames = this.#round.frames
    this.#sinceMs = nowMs
  }

  #count(key: string): number {
    const times = (this.#times.get(key) ?? 0) + 1
    if (times > 1 || this.#times.size < MAX_ADDRESSES) this.#times.set(key, times)
    return times
  }
}

function emptyKey(url: string): string {
  return `empty ${url.split('?')[0]}`
}
