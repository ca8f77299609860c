import { DISPOSED, NEVER_ENDED, type Fault } from '../../model/faults.js'
import type { Marks } from '../../model/marks.js'
import type { Timer } from '../timers/timer.js'
import { Collector } from './collector.js'
import { MAX_DEPTH, type MarkWriter } from './mark-writer.js'
import type { RecorderObserver } from './observer.js'
import { Session, type TreeSink } from './session.js'
import type { Settings } from './settings.js'
import { quoted, warn, Warnings } from './warnings.js'

const MAX_NAMES_LISTED = 20

const enum FrameState {
  Closed,
  Open,
  /** Open, and a second `beginFrame()` has already been refused. */
  Overdue,
  /** Begun before this recording, so its end is ignored. */
  Inherited,
}

/** Checks the app's scope and frame calls, and passes those that are sound to the recording. */
export class Recorder {
  readonly warnings = new Warnings()
  /** The latest recording, running or not. */
  session: Session | null = null
  /** Null while stopped. */
  writer: MarkWriter | null = null
  /** That of the recording's next frame. */
  frameNumber = 0
  /** Apart from the other warnings, which ever-changing names would crowd out. */
  readonly #leaks = new Warnings()
  readonly #collector = new Collector()
  /** Replaced rather than changed, since an observer may leave while it is being notified. */
  #observers: RecorderObserver[] = []
  /** Spares the per-scope path a loop over observers that have no use for it. */
  #areScopesObserved = false
  readonly #openNames: string[] = []
  #depth = 0
  /** Open scopes that are no part of the recording, whose pops are ignored. */
  #inheritedDepth = 0
  /** At most one of these two is open in the recording at a time. */
  #appFrame = FrameState.Closed
  #autoFrame = FrameState.Closed
  #wholeFrameNumber = -1

  constructor(readonly settings: Settings) {}

  /** Returns the undo. */
  observe(observer: RecorderObserver): () => void {
    this.#setObservers([...this.#observers, observer])
    return () => this.#setObservers(this.#observers.filter((other) => other !== observer))
  }

  start(createTimer: (marks: Marks) => Timer): void {
    if (this.writer) throw new Error('The profiler is already running. Call stop() first.')
    for (const observer of this.#observers) observer.beforeStart?.()
    const session = new Session(createTimer, this.settings, this.warnings, this.#onTree)
    this.session = session
    this.writer = session.writer
    this.frameNumber = 0
    this.#collector.add(session)
    for (const observer of this.#observers) observer.afterStart?.(session)
  }

  stop(): void {
    const writer = this.writer
    if (!writer) throw new Error('The profiler is not running. Call start() first.')
    for (const observer of this.#observers) observer.beforeStop?.()
    // One may have ended the frame that another was waiting for, to stop.
    if (this.writer !== writer) return
    if (this.#depth > 0) warn(`stop() closed scopes that were left open: ${this.#listOpen()}.`)
    this.#inheritedDepth += this.#depth
    this.#closeScopes(writer)
    if (this.#isInAppFrame()) {
      writer.close()
      this.#appFrame = FrameState.Inherited
    } else if (this.#autoFrame === FrameState.Open) {
      writer.close()
      this.#autoFrame = FrameState.Inherited
    }
    writer.cut()
    this.writer = null
    this.session!.stop()
    for (const observer of this.#observers) observer.afterStop?.(this.session!)
  }

  /** Ends all waiting for the GPU. The recorder must be stopped. */
  dispose(): void {
    this.#collector.settle(DISPOSED)
    for (const observer of this.#observers) observer.afterDispose?.()
  }

  push(name: string, level: number): void {
    if (this.#areScopesObserved)
      for (const observer of this.#observers) observer.beforeAppScope?.(name)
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
    this.session!.autoScopes.closeUncut()
    if (level > this.settings.level) writer.skip()
    else writer.open(name)
    writer.cut()
    if (this.#areScopesObserved && writer.skippedDepth === 0) {
      for (const observer of this.#observers) observer.afterAppScope?.(name, this.session!)
    }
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
    this.session!.autoScopes.closeUncut()
    this.writer!.close()
    this.writer!.cut()
  }

  /** Open scopes, recorded or not. Starting and stopping leave it as it is. */
  depth(): number {
    return this.#depth + this.#inheritedDepth
  }

  /** The scopes that are open in the recording, outermost first, the automatic ones included. */
  openPath(): string[] {
    const isInFrame = this.#autoFrame === FrameState.Open || this.#isInAppFrame()
    const appScopes = this.#openNames.slice(0, this.#depth)
    return [...(isInFrame ? ['frame'] : []), ...appScopes, ...this.session!.autoScopes.path]
  }

  /** Pops until `depth` scopes are open, warning if that takes more than one pop. */
  unwind(depth: number): void {
    const leftOpen = Math.min(this.depth() - depth - 1, this.#depth)
    if (leftOpen > 0) this.#warnLeftOpen('withContext()', this.#depth - leftOpen)
    while (this.depth() > depth) this.pop()
  }

  /** Whether a frame is under way, the app's or an automatic one, recorded or not. */
  isInFrame(): boolean {
    return this.#appFrame !== FrameState.Closed || this.#autoFrame !== FrameState.Closed
  }

  beginFrame(): void {
    if (this.#autoFrame === FrameState.Inherited || this.#depth > 0) this.endAutoFrame()
    for (const observer of this.#observers) observer.beforeAppFrame?.()
    if (this.#autoFrame === FrameState.Open) {
      // The app's first frame takes over the one that we had begun for this tick.
      this.#autoFrame = FrameState.Closed
      this.#appFrame = FrameState.Open
      this.session!.autoScopes.close()
      return
    }
    if (this.writer) this.#collector.collectIfOverdue()
    const writer = this.writer
    if (!writer) {
      this.#appFrame = FrameState.Inherited
      return
    }
    if (this.#appFrame === FrameState.Open) {
      this.#appFrame = FrameState.Overdue
      throw new Error('beginFrame() was called inside a frame. Call endFrame() first.')
    }
    if (this.#appFrame === FrameState.Overdue) {
      // The loop never reaches its endFrame() now. Throwing for ever would freeze the app.
      writer.spoil(NEVER_ENDED)
      this.endFrame()
      if (!this.writer) return this.beginFrame()
    }
    this.#appFrame = FrameState.Open
    this.#openFrame(writer)
  }

  endFrame(): void {
    const writer = this.writer
    if (writer && this.#appFrame === FrameState.Closed) {
      throw new Error('endFrame() was called outside a frame. Call beginFrame() first.')
    }
    if (writer) this.#closeFrame(writer, this.#isInAppFrame())
    this.#appFrame = FrameState.Closed
    if (this.#autoFrame === FrameState.Closed) this.#tellFrameEnd()
  }

  /** The next frame gets no scopes, and so no switch of the timer inside it. Returns its number. */
  timeNextFrameWhole(): number {
    this.#wholeFrameNumber = this.frameNumber
    return this.frameNumber
  }

  /** Condemns the tree that is open, if any. */
  spoil(fault: Fault): void {
    this.writer?.spoil(fault)
  }

  /**
   * Begins a frame on the app's behalf, as from `startMs`, unless one is being recorded.
   * `adopt` may give its number to a tree that is open already, and returns whether it did.
   */
  beginAutoFrame(startMs: number, adopt: (frameNumber: number) => boolean): void {
    if (this.#autoFrame !== FrameState.Closed || this.#isInAppFrame()) return
    const writer = this.writer
    this.#autoFrame = writer ? FrameState.Open : FrameState.Inherited
    if (!writer) return
    const number = this.frameNumber
    const hasScopes = number >= this.settings.warmupFrames && number !== this.#wholeFrameNumber
    if (hasScopes && adopt(number)) this.frameNumber++
    else this.#openFrame(writer, startMs)
  }

  /** On the CPU's track it ends at `endMs`, if that is given. */
  endAutoFrame(endMs: number = NaN): void {
    if (this.#autoFrame === FrameState.Closed) return
    if (this.#autoFrame === FrameState.Open) {
      // The app didn't ask for this, so its later pops of scopes closed here must not throw.
      this.#inheritedDepth += this.#depth
      this.#closeFrame(this.writer!, true, endMs)
    }
    this.#autoFrame = FrameState.Closed
    this.#tellFrameEnd()
    if (this.writer) this.#collector.collectAfterFrame()
  }

  #setObservers(observers: RecorderObserver[]): void {
    this.#observers = observers
    this.#areScopesObserved = observers.some((each) => each.beforeAppScope ?? each.afterAppScope)
  }

  #onTree: TreeSink = (block, row, session) => {
    for (const observer of this.#observers) observer.onTree?.(block, row, session)
  }

  #tellFrameEnd(): void {
    for (const observer of this.#observers) observer.afterFrame?.()
  }

  #isInAppFrame(): boolean {
    return this.#appFrame === FrameState.Open || this.#appFrame === FrameState.Overdue
  }

  #openFrame(writer: MarkWriter, startMs: number = NaN): void {
    if (this.#depth > 0) this.#warnLeftOpen('beginFrame()', 0)
    this.#inheritedDepth += this.#depth
    this.#closeScopes(writer)
    const frameNumber = this.frameNumber++
    if (frameNumber >= this.settings.warmupFrames) {
      writer.openFrame(frameNumber, frameNumber === this.#wholeFrameNumber)
      if (writer.skippedDepth === 0) writer.backdate(startMs)
    } else {
      writer.expectFrames()
      writer.skip()
      this.session!.omissions.warmupFrames++
    }
    writer.cut()
  }

  #closeFrame(writer: MarkWriter, isRecorded: boolean, endMs: number = NaN): void {
    if (this.#depth > 0) this.#warnLeftOpen('endFrame()', 0)
    this.#closeScopes(writer)
    if (isRecorded) writer.close()
    writer.backdate(endMs)
    writer.cut()
  }

  #closeScopes(writer: MarkWriter): void {
    this.session!.autoScopes.closeUncut()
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
