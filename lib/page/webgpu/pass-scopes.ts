// Opens a scope for each pass and copy that one device's encoders are given.

import type { ScopeLogEntry } from '../../model/scope-log.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import type { Session } from '../../core/recorder/session.js'
import type { PassTimer } from '../../core/timers/webgpu/timestamp-timer.js'
import { State, type Work } from '../../core/timers/webgpu/work.js'
import type { HeldCounts } from './counts.js'
import type { StallRows, WorkObserver } from '../scopes/work.js'
import { PassNotes } from './pass-notes.js'

export const SKIPPED = '(skipped scopes)'
const MAX_EARLY_STALLS = 100
const INSIDE_PASS = "Scopes inside a pass are left out: WebGPU can't time them."

/** A pass or a copy, and the recording that it belongs to. */
export interface TimedWork {
  timer: PassTimer
  work: Work
}

export class PassScopes implements RecorderObserver, StallRows {
  /** For each pass that has a scope. `path` is its final one, or empty if its scope is skipped. */
  onPassEnd: ((pass: object, path: string[]) => void) | undefined
  readonly notes: PassNotes
  readonly #recorder: Recorder
  readonly #workObservers: WorkObserver[]
  /** Begun in this frame, and not yet ended. */
  readonly #openPasses = new Set<Work>()
  readonly #contents = new WeakMap<GPUCommandBuffer, TimedWork[]>()
  /** Those that came ahead of their frame's first pass. */
  readonly #earlyStalls: [name: string, startMs: number, ms: number][] = []

  constructor(recorder: Recorder, workObservers: WorkObserver[], scopeLog: ScopeLogEntry[]) {
    this.notes = new PassNotes(recorder, scopeLog)
    this.#recorder = recorder
    this.#workObservers = workObservers
  }

  /** Opens its scope inside those of the debug groups. Null if it isn't to be recorded. */
  open(groups: string[], name: string, isCopy: boolean): TimedWork | null {
    for (const observer of this.#workObservers) observer.beforeWork('draw', name)
    const { writer, session } = this.#recorder
    if (!writer) return null
    if (this.#earlyStalls.length > 0) this.#showEarlyStalls()
    const { autoScopes } = session!
    // A pass in a skipped scope still takes the frame's time, so it is kept without its name.
    const isSkipped = writer.skippedDepth > 0 && writer.depth > 0 && autoScopes.path.length === 0
    const timed = isSkipped
      ? writer.despiteSkips(() => {
          const unnamed = this.#mark([], SKIPPED, isCopy)
          autoScopes.close()
          return unnamed
        })
      : this.#mark(groups, name, isCopy)
    if (timed && !isCopy) this.#openPasses.add(timed.work)
    return timed
  }

  /** Closes the scope of `work`, if any, and of all but the outermost `groupCount` debug groups. */
  close(groupCount: number, work?: Work): void {
    if (work) this.#openPasses.delete(work)
    this.#recorder.session?.autoScopes.close(groupCount)
  }

  /** Gives a pass what was counted in it, unless its frame is over. */
  addCounts(work: Work, counts: HeldCounts): void {
    if (this.#openPasses.has(work)) counts.addToMark(this.#recorder.session!.marks, work.mark)
  }

  finishEncoder(buffer: GPUCommandBuffer, contents: TimedWork[]): void {
    for (const { work } of contents) this.#openPasses.delete(work)
    this.#contents.set(buffer, contents)
  }

  beforeSubmit(buffers: GPUCommandBuffer[]): void {
    const contents = buffers.flatMap((buffer) => {
      const found = this.#contents.get(buffer) ?? []
      this.#contents.delete(buffer)
      return found
    })
    for (const timer of new Set(contents.map((each) => each.timer))) {
      const submitted = contents.filter((each) => each.timer === timer).map(({ work }) => work)
      const readings = timer.submit(submitted)
      timer.reader?.expect(readings)
    }
    this.notes.afterSubmit()
  }

  /** It lies between submissions, so no two passes of one can bracket it. */
  beforeQueueCopy(name: string): void {
    const timed = this.open([], name, true)
    timed?.timer.submit([timed.work])
    this.close(0)
  }

  /** On the CPU's track. A stall inside a pass stays part of that, as a pass can hold no scope. */
  showPastStall(name: string, startMs: number, ms: number): void {
    const { writer, session } = this.#recorder
    if (!writer || this.#openPasses.size > 0) return
    if (!this.#recorder.isInFrame()) {
      if (this.#earlyStalls.push([name, startMs, ms]) > MAX_EARLY_STALLS) this.#earlyStalls.shift()
    } else if (writer.depth > 0 && startMs >= this.#frameStartMs(session!)) {
      writer.open(name)
      writer.backdate(startMs)
      writer.close()
      writer.backdate(startMs + ms)
      writer.cut()
    }
  }

  afterAppScope(name: string, { timer, omissions }: Session): void {
    // A pass that the timer has given up on was thrown away without being ended.
    for (const pass of this.#openPasses) {
      if (pass.state !== State.Encoded) this.#openPasses.delete(pass)
    }
    if (this.#openPasses.size === 0) return
    // It would read 0.
    ;(timer as PassTimer).addEmpty(name)
    omissions.noteLimit(INSIDE_PASS)
  }

  afterFrame(): void {
    this.notes.afterFrame()
    this.#openPasses.clear()
  }

  afterStop(): void {
    this.#openPasses.clear()
  }

  #showEarlyStalls(): void {
    const early = this.#earlyStalls.splice(0)
    if (this.#recorder.isInFrame()) for (const stall of early) this.showPastStall(...stall)
  }

  #frameStartMs({ marks, writer }: Session): number {
    return marks.issuedMs[writer.lastTreeStart & marks.mask]
  }

  #mark(groups: string[], name: string, isCopy: boolean): TimedWork | null {
    const { writer, marks, autoScopes } = this.#recorder.session!
    const timer = this.#recorder.session!.timer as PassTimer
    const marksBefore = marks.end
    autoScopes.show([...groups, name], groups.length)
    if (writer.skippedDepth > 0 || marks.end === marksBefore) return null
    return { timer, work: timer.add(name, isCopy) }
  }
}
