const TIME_ELAPSED = 0x88bf
const GPU_DISJOINT = 0x8fbb
const COUNTER_BITS = 0x8864
const RESULT_AVAILABLE = 0x8867

/**
 * A GPU that keeps to the timer-query specification, and notes in `errors` every call that breaks
 * it. `gl` is what the profiler sees; the other members are for tests.
 */
export class SimGpu {
  errors = []
  queries = new Set()
  begins = 0
  losses = 0
  active = null
  isDisjoint = false
  isSilent = false
  isLost = false
  waitsOnlyForWriter = false
  /** Chromium at times: no result comes until the next `flush()`. */
  isHeldBack = false
  flushes = 0
  /** When the work issued so far will be done, on the page's clock. */
  freeAtMs = 0
  #busyMs = 0
  #isExtensionOn = false
  #listeners = new Set()

  constructor(page, options = {}) {
    this.page = page
    Object.assign(
      this,
      {
        extension: options.webgl1 ? 'EXT_disjoint_timer_query' : 'EXT_disjoint_timer_query_webgl2',
        renderer: 'Simulated GPU',
        counterBits: 64,
        countsIdle: false,
        resultDelayMs: 20,
        /** Metal and Vulkan: a switch after drawing ends the render pass, at this cost to the GPU. */
        passBreakMs: 0,
        /** Metal: command buffers overlap by this much, which both of their queries count. */
        overlapMs: 0,
        /** Direct3D: each switch flushes, at this cost to the main thread. */
        flushMs: 0,
        /** Turns the true time of a query into what the driver reports. */
        distort: (ns) => ns,
      },
      options,
    )
    const calls = this.#queryCalls()
    const extension = options.webgl1
      ? Object.fromEntries(
          Object.entries(calls).map(([name, call]) => [
            `${name.replace('Parameter', 'Object')}EXT`,
            call,
          ]),
        )
      : {}
    this.gl = {
      ...(options.webgl1 ? {} : calls),
      canvas: {
        addEventListener: (_, listener) => this.#listeners.add(listener),
        removeEventListener: (_, listener) => this.#listeners.delete(listener),
      },
      isContextLost: () => this.isLost,
      flush: () => {
        this.flushes++
        this.isHeldBack = false
      },
      getExtension: (name) => {
        if (this.isLost || name !== this.extension) return null
        this.#isExtensionOn = true
        return extension
      },
      getParameter: (name) => {
        if (this.isLost) return null
        if (name !== GPU_DISJOINT) return this.renderer
        this.#expect(this.#isExtensionOn, 'read the disjoint flag without the extension')
        const wasDisjoint = this.isDisjoint
        this.isDisjoint = false
        return wasDisjoint
      },
    }
  }

  get listenerCount() {
    return this.#listeners.size
  }

  /** Queues work, and returns when the GPU starts on it. */
  draw(ms) {
    const startMs = this.#reachedMs()
    this.freeAtMs = startMs + ms
    this.#busyMs += ms
    return startMs
  }

  /** Blocks the page until the GPU is done, and for the cost of a read-back after that. */
  drain(readBackMs) {
    this.page.nowMs = this.#reachedMs() + readBackMs
  }

  /** The same through a target that was not drawn to, which some drivers (Adreno) don't wait for. */
  drainOtherTarget(readBackMs) {
    if (this.waitsOnlyForWriter) this.page.nowMs += readBackMs
    else this.drain(readBackMs)
  }

  lose() {
    this.losses++
    this.isLost = true
    this.#isExtensionOn = false
    this.active = null
    this.queries.clear()
  }

  /** The lost event always comes before a restoration, however quick that is. */
  restore() {
    for (const listener of this.#listeners) listener()
    this.isLost = false
  }

  #reachedMs() {
    return Math.max(this.page.nowMs, this.freeAtMs)
  }

  #timerMs() {
    return this.countsIdle ? this.#reachedMs() : this.#busyMs
  }

  #expect(condition, error) {
    if (!condition) this.errors.push(error)
    return condition
  }

  #queryCalls() {
    const isTimer = (target) =>
      this.#expect(this.#isExtensionOn && target === TIME_ELAPSED, 'bad target')
    const isLive = (query) => this.#expect(this.queries.has(query), 'used a dead query')
    const calls = {
      createQuery: () => {
        const query = { ended: null }
        this.queries.add(query)
        return query
      },
      deleteQuery: (query) => {
        if (isLive(query)) this.queries.delete(query)
        if (this.active === query) this.active = null
      },
      beginQuery: (target, query) => {
        if (!isTimer(target) || !isLive(query)) return
        if (!this.#expect(!this.active, 'began a query while one was active')) return
        this.begins++
        this.active = Object.assign(query, {
          ended: null,
          beganMs: this.#timerMs(),
          beganBusyMs: this.#busyMs,
        })
      },
      endQuery: (target) => {
        if (!isTimer(target) || !this.#expect(this.active, 'ended with no active query')) return
        this.page.nowMs += this.flushMs
        const hasDrawn = this.#busyMs > this.active.beganBusyMs
        if (hasDrawn && this.passBreakMs > 0) this.draw(this.passBreakMs)
        const ms = this.#timerMs() - this.active.beganMs + (hasDrawn ? this.overlapMs : 0)
        const ns = this.distort(Math.round(ms * 1e6))
        this.active.ended = { ns, task: this.page.task, atMs: this.#reachedMs() }
        this.active = null
      },
      getQuery: (target, name) => {
        if (!isTimer(target)) return null
        return name === COUNTER_BITS ? this.counterBits : this.active
      },
      getQueryParameter: (query, name) => {
        if (!isLive(query) || !this.#expect(query.ended, 'read a query that has not ended'))
          return null
        const { task } = this.page
        const isAvailable =
          !this.isSilent &&
          !this.isHeldBack &&
          task !== query.ended.task &&
          task.startMs >= query.ended.atMs + this.resultDelayMs
        if (name === RESULT_AVAILABLE) return isAvailable
        return this.#expect(isAvailable, 'read a result early') ? query.ended.ns : 0
      },
    }
    return Object.fromEntries(
      Object.entries(calls).map(([name, call]) => [
        name,
        (a, b) => (this.isLost ? null : call(a, b)),
      ]),
    )
  }
}
