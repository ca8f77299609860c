import { Patches, type Around } from '../recorder/patches.js'
import type { Recorder } from '../recorder/recorder.js'
import { contextState, type GL } from '../timers/gl-context.js'
import {
  connectQueries,
  CURRENT_QUERY,
  GPU_DISJOINT,
  QUERY_RESULT,
  QUERY_RESULT_AVAILABLE,
  TIME_ELAPSED,
} from '../timers/query-api.js'

const LINGER_MS = 1000

/** @internal */
interface Answer {
  totalNs: number
  /** Our queries that ran inside the page's, and whose results are still to come. */
  parts: Set<WebGLQuery>
}

/**
 * A context allows one timer query, and while we record it is ours. So the page's queries are kept
 * from the driver, and each is answered with the sum of our intervals between its begin and its end.
 */
export class PageQueries {
  /** Above 0 while the profiler itself is calling GL. */
  ownCalls = 0
  readonly #gl: GL
  readonly #recorder: Recorder
  readonly #patches = new Patches()
  readonly #answers = new WeakMap<WebGLQuery, Answer>()
  /** The answer that each of our unread queries adds to. */
  readonly #parts = new Map<WebGLQuery, Answer>()
  #active: WebGLQuery | null = null
  /** Reading the real flag clears it, so the page has a flag of its own. */
  #isDisjoint = false
  #isAttached = true
  #hasAnswered = false

  constructor(gl: GL, recorder: Recorder) {
    this.#gl = gl
    this.#recorder = recorder
    this.#patches.replace(gl, 'getParameter', (original) => (name) => {
      const value = original.call(gl, name)
      if (name !== GPU_DISJOINT || value === null) return value
      if (this.ownCalls > 0) return ((this.#isDisjoint ||= value), value)
      if (value) contextState(gl).disjointEvents++
      const wasDisjoint = value || this.#isDisjoint
      this.#isDisjoint = false
      return wasDisjoint
    })
  }

  /** Takes over the query calls of the context, or of its WebGL1 extension. */
  watch(owner: object): void {
    const hook = (name: string, around: Around, extensionName = name) =>
      this.#patches.wrap(owner, name, around) ||
      this.#patches.wrap(owner, `${extensionName}EXT`, around)
    const isPage = (target: number) => this.ownCalls === 0 && target === TIME_ELAPSED

    hook('beginQuery', (call, [target, query]) => {
      if (this.ownCalls > 0) {
        // One of ours that is begun again without having been read was dropped.
        if (this.#parts.has(query)) this.giveUp()
        const answer = this.#active && this.#answers.get(this.#active)
        if (answer) this.#parts.set(query, answer)
        answer?.parts.add(query)
      } else if (isPage(target) && query && this.#isTiming()) {
        // A second begin is an error, which the driver raises since our query is active.
        if (!this.#active) return this.#begin(query)
      } else this.#answers.delete(query)
      return call(target, query)
    })
    hook('endQuery', (call, [target]) => {
      if (!isPage(target)) return call(target)
      if (this.#active) return this.#end()
      if (!this.#isTiming()) call(target)
    })
    hook('getQuery', (call, [target, name]) =>
      isPage(target) && name === CURRENT_QUERY && (this.#active || this.#isTiming())
        ? this.#active
        : call(target, name),
    )
    hook('deleteQuery', (call, [query]) => {
      if (query && query === this.#active) this.#end()
      this.#answers.delete(query)
      return call(query)
    })
    hook('isQuery', (call, [query]) => this.#answers.has(query) || call(query))
    hook(
      'getQueryParameter',
      (call, [query, name]) => {
        const answer = this.#answers.get(query)
        if (answer) {
          const isReady = answer.parts.size === 0 && query !== this.#active
          return name === QUERY_RESULT_AVAILABLE ? isReady : isReady ? answer.totalNs : 0
        }
        const value = call(query, name)
        const whole = this.#parts.get(query)
        if (whole && name === QUERY_RESULT && (value || call(query, QUERY_RESULT_AVAILABLE))) {
          whole.totalNs += value
          whole.parts.delete(query)
          this.#parts.delete(query)
        }
        return value
      },
      'getQueryObject',
    )
  }

  /** Ends a real query of the page's that would keep ours from starting, and answers it from here on. */
  takeOver(): void {
    const api = connectQueries(this.#gl)
    const query = api?.getQuery(TIME_ELAPSED, CURRENT_QUERY) as WebGLQuery | null
    if (!query || contextState(this.#gl).runningProfilers > 0) return
    api!.endQuery(TIME_ELAPSED)
    this.#begin(query)
    this.#isDisjoint = true
  }

  /** Answers everything that is waiting, and tells the page not to trust it. */
  giveUp(): void {
    this.#isDisjoint ||= this.#parts.size > 0
    for (const { parts } of this.#parts.values()) parts.clear()
    this.#parts.clear()
  }

  /** A query that goes on after the recording misses the rest of its time. */
  afterStop(): void {
    this.#isDisjoint ||= this.#active !== null
  }

  afterContextLoss(): void {
    this.giveUp()
    this.#active = null
  }

  /** The driver knows nothing of the queries that we answered, so their readers get a moment more. */
  detach(): void {
    this.#isAttached = false
    if (this.#hasAnswered) setTimeout(() => this.#patches.undo(), LINGER_MS)
    else this.#patches.undo()
  }

  #isTiming(): boolean {
    return (
      this.#isAttached &&
      this.#recorder.writer !== null &&
      this.#recorder.session!.timer.facts.timer === 'query'
    )
  }

  #begin(query: WebGLQuery): void {
    this.#hasAnswered = true
    this.#answers.set((this.#active = query), { totalNs: 0, parts: new Set() })
    this.#split()
  }

  #end(): void {
    this.#active = null
    this.#split()
  }

  /** Switches our query without a new mark. Both halves add up on the latest one. */
  #split(): void {
    const { session } = this.#recorder
    if (this.#isTiming()) session!.timer.cut(session!.marks.end - 1)
  }
}
