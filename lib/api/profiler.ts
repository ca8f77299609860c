import { reportFrame } from '../analysis/frame-report.js'
import type { FrameReport, Report } from '../analysis/report-types.js'
import { writeSpeedscope } from '../files/speedscope/write.js'
import type { Block } from '../model/block.js'
import type { Job } from '../model/job.js'
import { NOT_A_FRAME, type Marks } from '../model/marks.js'
import type { Recording } from '../model/recording.js'
import { Recorder } from '../core/recorder/recorder.js'
import type { Session } from '../core/recorder/session.js'
import { resolveSettings, type RecorderOptions } from '../core/recorder/settings.js'
import { quoted } from '../core/recorder/warnings.js'
import type { Timer } from '../core/timers/timer.js'
import { assertCanDownload, download } from './download.js'
import { internals } from './internals.js'
import { assembleRecording, reportOn, type Outputs } from './outputs.js'
import { runInSlices } from './run-in-slices.js'

/** @internal What differs between graphics APIs. */
export interface Backend {
  /** Throws, saying what to do, if there is no timer to be had. */
  createTimer(marks: Marks): Timer
  onStop(): void
  /** Makes no call on the context. */
  isLost(): boolean
  dispose(): void
}

/** @internal */
export type RecordedScope = { __webglProfilerAdopt?: (profiler: Profiler, target: object) => void }

/** The methods that every profiler has. */
export class Profiler {
  readonly #recorder: Recorder
  readonly #backend: Backend
  readonly #outputs: Outputs
  readonly #listeners = new Set<(frame: FrameReport) => void>()
  #isDisposed = false

  /** @internal */
  constructor(backend: Backend, options: RecorderOptions, target: object, outputs: Outputs) {
    this.#backend = backend
    this.#outputs = outputs
    this.#recorder = new Recorder(resolveSettings(options))
    this.#recorder.observe({ onTree: (block, row, session) => this.#deliver(block, row, session) })
    internals.set(this, { recorder: this.#recorder, backend, outputs })
    // How `record` learns of the page's own scopes. Every release must keep making this call.
    ;(globalThis as RecordedScope).__webglProfilerAdopt?.(this, target)
  }

  /** Begins a new recording. Throws if one is running, or if there is no timer. */
  start(): void {
    if (this.#isDisposed) throw new Error('This profiler was disposed. Create a new one.')
    const inside = internals.get(this)!
    this.#recorder.start((marks) => {
      try {
        inside.startFailure = undefined
        return this.#backend.createTimer(marks)
      } catch (error) {
        inside.startFailure = (error as Error).message
        throw error
      }
    })
  }

  /** Ends the recording, closing any scope left open with a warning. Throws if stopped. */
  stop(): void {
    this.#recorder.stop()
    this.#backend.onStop()
  }

  isProfilerRunning(): boolean {
    return this.#recorder.writer !== null
  }

  /** Opens a scope. It is skipped, with all inside it, if `level` is above the `level` option. */
  pushContext(name: string, level: number = 0): void {
    this.#recorder.push(name, level)
  }

  /** Closes the innermost scope. A name, if given, must match it. */
  popContext(name?: string): void {
    this.#recorder.pop(name)
  }

  /** Runs `work` in a scope, which is closed even if it throws. */
  withContext<T>(name: string, work: () => T, level: number = 0): T {
    const recorder = this.#recorder
    const depth = recorder.depth()
    recorder.push(name, level)
    try {
      const result = work()
      if (recorder.writer && typeof (result as PromiseLike<T> | null)?.then === 'function') {
        recorder.warnings.once(
          'A withContext() callback returned a promise. Only its synchronous part was timed.',
          `Scope: ${quoted(name)}`,
        )
      }
      return result
    } finally {
      recorder.unwind(depth)
    }
  }

  /** Starts a frame. Time between frames is never billed to one. */
  beginFrame(): void {
    this.#recorder.beginFrame()
  }

  /** Ends the frame, closing any scope left open with a warning. */
  endFrame(): void {
    this.#recorder.endFrame()
  }

  /** Calls `listener` with each kept frame, in order, as its GPU times arrive. Returns the undo. */
  onFrame(listener: (frame: FrameReport) => void): () => void {
    if (typeof listener !== 'function') throw new TypeError('onFrame() needs a function.')
    const subscription = (frame: FrameReport) => listener(frame)
    this.#listeners.add(subscription)
    return () => void this.#listeners.delete(subscription)
  }

  /** Statistics of everything that has ended by now. `formatReport` prints them. */
  report(): Promise<Report> {
    return this.#export((recording) => reportOn(this.#outputs, recording))
  }

  /** The CPU and the GPU as parallel tracks, for Perfetto. */
  async exportChromeTrace(): Promise<string> {
    return concatenate(
      await this.#export((recording) => this.#outputs.writeChromeTrace([recording])),
    )
  }

  /** The speedscope file of everything that has ended by now. Rejects if nothing valid is left. */
  async exportSpeedscopeProfile(): Promise<string> {
    return concatenate(await this.#export((recording) => writeSpeedscope([recording])))
  }

  /** Saves the speedscope file through the browser, once the GPU has answered. */
  async downloadWhenReady(fileName?: string): Promise<void> {
    assertCanDownload()
    const pieces = await this.#export((recording) => writeSpeedscope([recording]))
    await runInSlices(download(pieces, fileName))
  }

  async stopAndDownload(fileName?: string): Promise<void> {
    this.stop()
    await this.downloadWhenReady(fileName)
  }

  /** Stops, and frees every GPU object, listener and timer. Results still to come are dropped. */
  dispose(): void {
    if (this.#isDisposed) return
    this.#isDisposed = true
    this.#listeners.clear()
    if (this.isProfilerRunning()) this.stop()
    this.#recorder.dispose()
    this.#backend.dispose()
  }

  #deliver(block: Block, row: number, session: Session): void {
    const number = block.frameNumber[block.trees - 1]
    if (this.#listeners.size === 0 || number === NOT_A_FRAME) return
    const frame = reportFrame(block.spans, row, number, session.facts.isAligned())
    const { instruments } = this.#outputs
    if (instruments) for (const scope of frame.scopes) scope.path = instruments.pathOf(scope.path)
    for (const listener of [...this.#listeners]) {
      try {
        if (this.#listeners.has(listener)) listener(frame)
      } catch (error) {
        this.#recorder.warnings.once('An onFrame listener threw.', error)
      }
    }
  }

  async #export<Result>(format: (recording: Recording) => Job<Result>): Promise<Result> {
    const { session } = this.#recorder
    if (!session) throw new Error('Nothing to export: call start() first.')
    const snapshot = await session.snapshot()
    const log = this.#outputs.instruments?.logOf(session)
    const recording = await runInSlices(assembleRecording(this.#outputs, snapshot, log))
    return runInSlices(format(recording))
  }
}

/** Unlike `join`, this copies nothing now, so a large export doesn't end in one long task. */
function concatenate(pieces: string[]): string {
  return pieces.reduce((text, piece) => text + piece)
}
