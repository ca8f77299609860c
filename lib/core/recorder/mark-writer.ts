import { OVERFLOW, type Fault } from '../../model/faults.js'
import { MAX_SCOPES } from '../../model/history.js'
import { MarkKind, NOT_A_FRAME, type Marks } from '../../model/marks.js'
import { NS_PER_MS } from '../../model/recording.js'
import type { Timer } from '../timers/timer.js'
import type { Omissions } from './omissions.js'

export const MAX_DEPTH = 10_000
const TOO_DEEP = 'Scopes nested over 10,000 deep were cut. Is a popContext() missing?'
const TOO_MANY =
  'The recording was cut at 1,000,000 scopes. To record for longer, mark frames with ' +
  'beginFrame() and endFrame(), so that old ones can age out.'

/**
 * Turns well-nested opens and closes into marks, leaving out what is skipped or over a limit.
 * Any number of opens and closes can share one `cut`, and so one switch of the timer.
 */
export class MarkWriter {
  /** The marks that began the latest tree, and ended the latest to end. */
  lastTreeStart = 0
  lastTreeEnd = 0
  hasFrames = false
  /** Open scopes that have marks. */
  depth = 0
  /** Open scopes inside those that have none. */
  skippedDepth = 0
  /** Scopes written since the last frame began. */
  #scopes = 0
  #firstUncut = 0
  #isWhole = false
  /** Uncut marks that stand for an earlier moment than their cut. */
  readonly #backdated: [mark: number, timeMs: number][] = []
  #wake: (() => void) | null = null
  readonly #clock = performance
  readonly originMs = this.#clock.now()
  readonly #marks: Marks
  readonly #timer: Timer
  readonly #omissions: Omissions

  constructor(marks: Marks, timer: Timer, omissions: Omissions) {
    this.#marks = marks
    this.#timer = timer
    this.#omissions = omissions
    marks.push(MarkKind.CloseRoot, '')
    this.cut()
  }

  open(name: string): void {
    if (this.skippedDepth > 0 || this.#isWhole) this.skippedDepth++
    else if (this.depth >= MAX_DEPTH) this.#cutScope(TOO_DEEP)
    else if (this.#scopes >= MAX_SCOPES && !(this.hasFrames && this.depth === 0)) {
      this.#cutScope(TOO_MANY)
    } else if (this.depth === 0) this.#openRoot(name, NOT_A_FRAME)
    else {
      this.#marks.push(MarkKind.Open, name)
      this.depth++
      this.#scopes++
    }
  }

  /** With `isWhole`, every scope in it is skipped. */
  openFrame(frameNumber: number, isWhole: boolean): void {
    this.hasFrames = true
    this.#openRoot('frame', frameNumber)
    this.#isWhole = isWhole && this.depth > 0
  }

  /** From now on idle time is left blank, even if no frame ever comes. */
  expectFrames(): void {
    this.hasFrames = true
  }

  /**
   * Puts the newest mark, if it is still uncut, at `timeMs` on the CPU's track, or as near as the
   * mark before it allows. The timer still switches at the cut.
   */
  backdate(timeMs: number): void {
    const mark = this.#marks.end - 1
    const isFresh = mark >= this.#firstUncut && mark !== this.#backdated.at(-1)?.[0]
    if (isFresh && timeMs >= 0) this.#backdated.push([mark, timeMs])
  }

  /** Lets `write` open and close scopes although the ones around it are skipped. */
  despiteSkips<Result>(write: () => Result): Result {
    const { skippedDepth } = this
    this.skippedDepth = 0
    try {
      return write()
    } finally {
      this.skippedDepth = skippedDepth
    }
  }

  /** Opens a scope that, with everything inside it, leaves no mark. */
  skip(): void {
    this.skippedDepth++
  }

  close(): void {
    if (this.skippedDepth > 0) this.skippedDepth--
    else if (--this.depth > 0) this.#marks.push(MarkKind.Close, '')
    else {
      this.#isWhole = false
      this.lastTreeEnd = this.#marks.end
      this.#marks.push(MarkKind.CloseRoot, '')
    }
  }

  /** Condemns the open tree. */
  spoil(fault: Fault): void {
    if (this.depth > 0) this.#marks.spoil(this.#marks.end - 1, fault)
  }

  cut(): void {
    if (!this.#stamp()) return
    const marks = this.#marks
    const cutMs = marks.issuedMs[(marks.end - 1) & marks.mask]
    this.#timer.cut(marks.end - 1)
    if (this.#backdated.length === 0) return
    // As a lead on the cut, since the sync timer has just taken its own waits out of these times.
    const { issuedMs, mask } = marks
    for (const [mark, timeMs] of this.#backdated.splice(0)) {
      const earlierMs = issuedMs[mark & mask] - (cutMs - timeMs)
      issuedMs[mark & mask] = Math.max(earlierMs, issuedMs[(mark - 1) & mask])
    }
  }

  /** Switches the timer without a new mark. Both halves add up on the latest one. */
  split(): void {
    this.#wakeUp()
    this.#timer.cut(this.#marks.end - 1)
  }

  /** Calls `wake` once, before the timer is next used. */
  onNextUse(wake: () => void): void {
    this.#wake = wake
  }

  /** Writes the recording's last mark. Every scope must have been closed and cut. */
  finish(): void {
    this.#marks.push(MarkKind.CloseRoot, '')
    this.#stamp()
    this.#timer.finish()
  }

  #stamp(): boolean {
    const marks = this.#marks
    if (this.#firstUncut === marks.end) return false
    if (this.#wake !== null) this.#wakeUp()
    const nowMs = this.#clock.now()
    while (this.#firstUncut < marks.end) marks.issuedMs[this.#firstUncut++ & marks.mask] = nowMs
    return true
  }

  #wakeUp(): void {
    const wake = this.#wake
    this.#wake = null
    wake?.()
  }

  #openRoot(name: string, frameNumber: number): void {
    const marks = this.#marks
    // Writing nothing for a tree that can't be timed keeps memory flat while the GPU is silent.
    if (this.#timer.isFull() || marks.end - marks.first > 2 * MAX_SCOPES) {
      const atNs = Math.round((this.#clock.now() - this.originMs) * NS_PER_MS)
      this.#omissions.drop(OVERFLOW, frameNumber, atNs)
      this.#skipTree()
      return
    }
    this.lastTreeStart = marks.end
    const slot = marks.push(MarkKind.OpenRoot, name)
    marks.frameNumber[slot] = frameNumber
    this.depth = 1
    // With frames, old trees age out, so the limit applies to one tree at a time.
    this.#scopes = this.hasFrames ? 1 : this.#scopes + 1
  }

  #cutScope(message: string): void {
    this.#omissions.cutScopes++
    this.#omissions.noteLimit(message)
    if (this.depth === 0) this.#skipTree()
    else this.skip()
  }

  /** The tree's work falls in the running gap, which therefore can't be shown as "outside scopes". */
  #skipTree(): void {
    this.#marks.spoil(this.#marks.end - 1, OVERFLOW)
    this.skip()
  }
}
