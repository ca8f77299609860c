import type { Block } from '../../model/block.js'
import { UNANSWERED } from '../../model/faults.js'
import { History } from '../../model/history.js'
import { MarkKind, Marks } from '../../model/marks.js'
import type { Timer } from '../timers/timer.js'
import { AutoScopes } from './auto-scopes.js'
import { MarkWriter } from './mark-writer.js'
import { Omissions } from './omissions.js'
import { SessionFacts } from './session-facts.js'
import type { Settings } from './settings.js'
import type { Snapshot } from './snapshot.js'
import { TreeBuilder } from './tree-builder.js'
import type { Warnings } from './warnings.js'

/** Receives a tree that was kept: the last of `block`, with its root at `row`. */
export type TreeSink = (block: Block, row: number, session: Session) => void

/** One recording: from `start()`, past `stop()`, until its last result is in. */
export class Session {
  readonly timer: Timer
  readonly omissions: Omissions
  readonly history: History
  readonly writer: MarkWriter
  readonly autoScopes: AutoScopes
  readonly facts: SessionFacts
  /** The first mark is always the one that ended the latest finished tree. */
  readonly marks = new Marks()
  readonly #builder: TreeBuilder
  readonly #onTree: (block: Block, row: number) => void
  readonly #giveUpMs: number
  #scanned = 1
  #answered = 0
  #silentMs = 0
  #stopMark = Infinity
  #waiting: { mark: number; resolve: (snapshot: Snapshot) => void }[] = []

  constructor(
    createTimer: (marks: Marks) => Timer,
    settings: Settings,
    warnings: Warnings,
    onTree: TreeSink,
  ) {
    this.timer = createTimer(this.marks)
    this.#giveUpMs = settings.giveUpMs
    this.omissions = new Omissions(warnings)
    this.history = new History(settings.keepFrames, settings.keepSlowest)
    this.writer = new MarkWriter(this.marks, this.timer, this.omissions)
    this.autoScopes = new AutoScopes(this.writer)
    this.#builder = new TreeBuilder(this.marks, this.history, this.omissions, this.writer.originMs)
    this.facts = new SessionFacts(this.timer.facts, this.omissions, this.#builder.aligner)
    this.#onTree = (block, row) => onTree(block, row, this)
  }

  /** Whether there is nothing to collect until more is recorded. */
  isIdle(): boolean {
    return this.#scanned >= this.marks.end && !this.timer.isWaiting()
  }

  isDrained(): boolean {
    return this.#scanned > this.#stopMark
  }

  stop(): void {
    this.#stopMark = this.marks.end
    this.writer.finish()
  }

  /** Resolves once every tree that has ended by now is kept or dropped. */
  snapshot(): Promise<Snapshot> {
    const mark = this.#awaitedMark()
    return new Promise((resolve) => {
      this.#waiting.push({ mark, resolve })
      this.#resolveWaiting()
    })
  }

  /** Finishes the trees whose results have arrived. `elapsedMs` has passed since the last call. */
  collect(elapsedMs: number): void {
    const marks = this.marks
    let answered = this.timer.collect()
    const isSilent = answered === this.#answered && answered < this.#awaitedMark()
    this.#silentMs = isSilent ? this.#silentMs + elapsedMs : 0
    if (this.#silentMs >= this.#giveUpMs) {
      this.timer.abandon(UNANSWERED)
      answered = this.timer.collect()
    }
    this.#answered = answered

    const last = Math.min(answered, marks.end - 1)
    while (this.#scanned <= last) {
      const mark = this.#scanned++
      if (marks.kind[mark & marks.mask] !== MarkKind.CloseRoot) continue
      if (mark !== this.#stopMark) {
        this.#builder.build(marks.first + 1, mark, this.timer, this.#onTree)
        marks.first = mark
      }
      if (this.#waiting.length > 0) this.#resolveWaiting()
    }
  }

  /** The interval that is still running is not owed yet, nor is a tree that is still open. */
  #awaitedMark(): number {
    return this.#stopMark < Infinity ? this.#stopMark : this.writer.lastTreeEnd
  }

  #resolveWaiting(): void {
    while (this.#waiting[0]?.mark < this.#scanned) this.#waiting.shift()!.resolve(this.capture())
  }

  /** What is finished now, without waiting for anything. */
  capture(): Snapshot {
    const marks = this.marks
    const { omissions } = this
    const isDrained = this.isDrained()
    const tailFault = isDrained && marks.fault[marks.first & marks.mask]
    return {
      ...this.history.snapshot(),
      hasFrames: this.writer.hasFrames,
      tailNs: isDrained ? this.#builder.gapNs(marks.first) : NaN,
      stopNs: isDrained ? this.#builder.toNs(marks.issuedMs[this.#stopMark & marks.mask]) : NaN,
      faults: [...new Set([...omissions.faults, ...(tailFault ? [tailFault] : [])])],
      facts: this.facts.read(),
    }
  }
}
