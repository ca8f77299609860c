import { DISPOSED, NEVER_ENDED } from '../model/faults.js'
import type { Marks } from '../model/marks.js'
import type { Timer } from '../timers/timer.js'
import { Collector } from './collector.js'
import { MAX_DEPTH, type MarkWriter } from './mark-writer.js'
import { Session, type FrameSink } from './session.js'
import type { Settings } from './settings.js'
import { quoted, warn, Warnings } from './warnings.js'

const MAX_NAMES_LISTED = 20

const enum FrameState {
  Closed,
  Open,
  /** Open, and a second `beginFrame()` has already been refused. */
  Overdue,
  /** Begun before this recording, so its `endFrame()` is ignored. */
  Inherited,
}

/** Checks the app's scope and frame calls, and passes those that are sound to the recording. */
export class Recorder {
  readonly warnings = new Warnings()
  /** The latest recording, running or not. */
  session: Session | null = null
  /** Null while stopped. */
  writer: MarkWriter | null = null
  /** Apart from the other warnings, which ever-changing names would crowd out. */
  readonly #leaks = new Warnings()
  readonly #collector = new Collector()
  readonly #onFrame: FrameSink
  readonly #openNames: string[] = []
  #depth = 0
  /** Open scopes that are no part of the recording, whose pops are ignored. */
  #inheritedDepth = 0
  #frame = FrameState.Closed
  #frameNumber = 0

  constructor(
    readonly settings: Settings,
    onFrame: FrameSink,
  ) {
    this.#onFrame = onFrame
  }

  start(createTimer: (marks: Marks) => Timer): void {
    if (this.writer) throw new Error('The profiler is already running. Call stop() first.')
    this.session = new Session(createTimer, this.settings, this.warnings, this.#onFrame)
    this.writer = this.session.writer
    this.#frameNumber = 0
    this.#collector.add(this.session)
  }

  stop(): void {
    const writer = this.writer
    if (!writer) throw new Error('The profiler is not running. Call start() first.')
    if (this.#depth > 0) warn(`stop() closed scopes that were left open: ${this.#listOpen()}.`)
    this.#inheritedDepth += this.#depth
    this.#closeScopes(writer)
    if (this.#isInFrame()) {
      writer.close()
      this.#frame = FrameState.Inherited
    }
    writer.cut()
    this.writer = null
    this.session!.stop()
  }

  /** Ends all waiting for the GPU. The recorder must be stopped. */
  dispose(): void {
    this.#collector.settle(DISPOSED)
  }

  push(name: string, level: number): void {
    const writer = this.writer
    if (writer === null) {
      this.#inheritedDepth++
      return
    }
    if (typeof name !== 'string' || typeof level !== 'number') {
      throw new TypeError(
        `A scope needs a string name and a number level, not ${typeof name} and ${typeof level}.`,
      )
    }
    if (this.#depth < MAX_DEPTH) this.#openNames[this.#depth] = name
    this.#depth++
    if (level > this.settings.level) writer.skip()
    else writer.open(name)
    writer.cut()
  }

  pop(name?: string): void {
    const depth = this.#depth
    if (depth === 0) {
      if (this.#inheritedDepth > 0) this.#inheritedDepth--
      else if (this.writer) {
        throw new Error(
          `popContext(${name === undefined ? '' : quoted(name)}) was called, but no scope is open.`,
        )
      }
      return
    }
    if (name !== undefined && depth <= MAX_DEPTH && name !== this.#openNames[depth - 1]) {
      throw new Error(
        `popContext(${quoted(name)}) doesn't match the innermost open scope, ` +
          `${quoted(this.#openNames[depth - 1])}. Pop that one first.`,
      )
    }
    this.#depth--
    this.writer!.close()
    this.writer!.cut()
  }

  /** Open scopes, recorded or not. Starting and stopping leave it as it is. */
  depth(): number {
    return this.#depth + this.#inheritedDepth
  }

  /** Pops until `depth` scopes are open, warning if that takes more than one pop. */
  unwind(depth: number): void {
    const leftOpen = Math.min(this.depth() - depth - 1, this.#depth)
    if (leftOpen > 0) this.#warnLeftOpen('withContext()', this.#depth - leftOpen)
    while (this.depth() > depth) this.pop()
  }

  beginFrame(): void {
    if (this.writer) this.#collector.collectIfOverdue()
    const writer = this.writer
    if (!writer) {
      this.#frame = FrameState.Inherited
      return
    }
    if (this.#frame === FrameState.Open) {
      this.#frame = FrameState.Overdue
      throw new Error('beginFrame() was called inside a frame. Call endFrame() first.')
    }
    if (this.#frame === FrameState.Overdue) {
      // The loop never reaches its endFrame() now. Throwing for ever would freeze the app.
      writer.spoil(NEVER_ENDED)
      this.endFrame()
    }
    if (this.#depth > 0) {
      this.#warnLeftOpen('beginFrame()', 0)
      this.#inheritedDepth += this.#depth
      this.#closeScopes(writer)
    }
    this.#frame = FrameState.Open
    const frameNumber = this.#frameNumber++
    if (frameNumber >= this.settings.warmupFrames) writer.openFrame(frameNumber)
    else {
      writer.hasFrames = true
      writer.skip()
      this.session!.ledger.warmupFrames++
    }
    writer.cut()
  }

  endFrame(): void {
    const writer = this.writer
    if (writer && this.#frame === FrameState.Closed) {
      throw new Error('endFrame() was called outside a frame. Call beginFrame() first.')
    }
    if (writer) {
      if (this.#depth > 0) this.#warnLeftOpen('endFrame()', 0)
      this.#closeScopes(writer)
      if (this.#isInFrame()) writer.close()
      writer.cut()
    }
    this.#frame = FrameState.Closed
  }

  #isInFrame(): boolean {
    return this.#frame === FrameState.Open || this.#frame === FrameState.Overdue
  }

  #closeScopes(writer: MarkWriter): void {
    for (; this.#depth > 0; this.#depth--) writer.close()
  }

  #listOpen(fromDepth: number = 0): string {
    const end = Math.min(this.#depth, fromDepth + MAX_NAMES_LISTED)
    return quoted(...this.#openNames.slice(fromDepth, end)) + (end < this.#depth ? ', …' : '')
  }

  #warnLeftOpen(caller: string, fromDepth: number): void {
    this.#leaks.once(`${caller} closed scopes that were left open: ${this.#listOpen(fromDepth)}.`)
  }
}
