// One context or device of the page, with the profiler that `data-auto` has put on it. It records
// with a GPU timer where one can be trusted, and else takes CPU times alone, which needs no wait.
// Only the context keeps it alive.

import { EngineHooks, enginesByContext, type UseEngine } from '../discover/engine-hooks.js'
import { buildReportWithPasses } from '../../analysis/overlap.js'
import { internalsOf } from '../../api/internals.js'
import { KeptLogs } from '../../api/kept-logs.js'
import { Profiler, type Backend } from '../../api/profiler.js'
import { writeTraceWithPasses } from '../../files/pass-lanes.js'
import type { WorkKind, WorkObserver } from '../scopes/work.js'
import type { Marks } from '../../model/marks.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import type { Timer } from '../../core/timers/timer.js'
import type { EngineFinder } from '../discover/engine-finder.js'

/** Engines are looked for after frames 1, 2, 4 and so on, up to this one. */
const LAST_SEARCH_FRAME = 1024

/** A later recording follows a check or a sample, whose delay must not be blamed on the app. */
const FRAMES_AFTER_RESTART = 2

/** What differs between WebGL and WebGPU. */
export interface Attached {
  /** Has the timer that never waits. */
  backend: Backend
  /** Has the one that does, if the API has such a one. */
  waitingBackend?: Backend
  createCpuTimer(marks: Marks): Timer
  /** Why `backend` is not to be used, in a few words. Null if it is. */
  whyNoGpuTimes(): string | null
  /** Undefined if the timers need no check, or have had it. */
  checkTimers(): Promise<void> | undefined
  label(): string
  pixels(): number
  useEngine: UseEngine
}

/** Distinguishes ours from the page's own. */
export class AutoProfiler extends Profiler {}

export class AutoContext implements RecorderObserver, WorkObserver {
  readonly profiler: Profiler
  readonly recorder: Recorder
  readonly logs: KeptLogs
  readonly attached: Attached
  /** Those that give its names. */
  readonly engines: object[] = []
  /** When its latest frame that drew was over. NaN until it has drawn. */
  drawnMs = NaN
  /** While set, it doesn't start by itself. */
  isHeld = false
  /** Why the latest recording has no GPU times, if it hasn't. */
  whyNoGpuTimes: string | null = null
  readonly #target: object
  readonly #engines: EngineFinder
  readonly #hooks: EngineHooks
  readonly #afterFirstDraw: (context: AutoContext) => void
  /** That of the running timer. Null for CPU times alone. */
  #backend: Backend | null = null
  #hasFrameDrawn = false
  #drawnFrames = 0

  constructor(
    target: object,
    engines: EngineFinder,
    afterFirstDraw: (context: AutoContext) => void,
    attach: (self: AutoContext) => Attached,
  ) {
    this.#target = target
    this.#engines = engines
    this.#afterFirstDraw = afterFirstDraw
    const backend: Backend = {
      createTimer: (marks) =>
        this.#backend?.createTimer(marks) ?? this.attached.createCpuTimer(marks),
      onStop: () => this.#backend?.onStop(),
      isLost: () => this.attached.backend.isLost(),
      dispose() {},
    }
    this.profiler = new AutoProfiler(backend, {}, target, {
      buildReport: buildReportWithPasses,
      writeChromeTrace: writeTraceWithPasses,
    })
    const { recorder, outputs } = internalsOf(this.profiler, 'data-auto')
    this.recorder = recorder
    this.logs = outputs.instruments = new KeptLogs(recorder)
    this.#hooks = new EngineHooks({ engines: [], unhookedEngines: [] }, (engine, likely) => {
      const name = this.attached.useEngine(engine, likely)
      if (!name) return name
      this.logs.engines = [...new Set([...this.logs.engines, name])]
      this.engines.push(engine)
      return name
    })
    recorder.observe(this)
    this.attached = attach(this)
  }

  beforeWork(kind: WorkKind): void {
    if (this.#hasFrameDrawn) return
    // A library's throw-away context never gets here, or never draws.
    if (!this.recorder.isInFrame()) this.startIfDue()
    if (kind === 'transfer') return
    this.#hasFrameDrawn = true
    if (!Number.isNaN(this.drawnMs)) return
    this.drawnMs = performance.now()
    this.#afterFirstDraw(this)
  }

  beforeAppFrame(): void {
    if (!this.recorder.isInFrame()) this.startIfDue()
  }

  afterFrame(): void {
    if (!this.#hasFrameDrawn) return
    this.#hasFrameDrawn = false
    this.drawnMs = performance.now()
    const count = ++this.#drawnFrames
    if (count <= LAST_SEARCH_FRAME && (count & (count - 1)) === 0) this.#findEngines()
    this.startIfDue()
  }

  startIfDue(): void {
    const { attached } = this
    if (this.isHeld || this.recorder.writer || attached.backend.isLost()) return
    this.whyNoGpuTimes = attached.whyNoGpuTimes()
    try {
      if (!this.whyNoGpuTimes) return this.startWith(attached.backend)
    } catch {
      this.whyNoGpuTimes = 'other code is using the GPU timer'
    }
    this.startWith(null)
    this.recorder.session!.omissions.note(`GPU times are unknown: ${this.whyNoGpuTimes}.`)
  }

  /** A page that `isResting` has no delay to get over, and may draw only once. */
  startWith(backend: Backend | null, isResting: boolean = false): void {
    this.#backend = backend
    this.recorder.settings.warmupFrames =
      this.recorder.session && !isResting ? FRAMES_AFTER_RESTART : 0
    this.profiler.start()
  }

  stop(): void {
    if (this.recorder.writer) this.profiler.stop()
  }

  /** Stops until `release`, which begins a new recording. */
  hold(): void {
    this.isHeld = true
    this.stop()
  }

  release(): void {
    this.isHeld = false
    if (this.recorder.session) this.startIfDue()
  }

  /** Throws the recording away, and chooses a timer afresh. */
  restart(): void {
    if (this.isHeld) return
    this.stop()
    this.startIfDue()
  }

  #findEngines(): void {
    this.#hooks.tryAgain()
    for (const candidate of this.#engines.candidates()) {
      const likely = enginesByContext(candidate).get(this.#target)
      if (likely) this.#hooks.offer(candidate, likely)
    }
  }
}
