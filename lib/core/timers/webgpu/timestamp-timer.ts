import { IMPOSSIBLE, NO_TIMESTAMPS, UNMEASURABLE, type Fault } from '../../../model/faults.js'
import type { Marks } from '../../../model/marks.js'
import { ESTIMATE } from '../../../model/pass-times.js'
import { NS_PER_MS } from '../../../model/recording.js'
import type { Spans } from '../../../model/spans.js'
import type { Timer, TimerFacts, TreeBounds } from '../timer.js'
import { FinishOrder } from './finish-order.js'
import type { Reading, TimestampReader } from './timestamp-reader.js'
import { writeTrueTimes } from './true-times.js'
import { State, Work } from './work.js'

/** An encoder that has not been submitted by then is taken to have been thrown away. */
const SUBMIT_WAIT_MS = 1000
const MAX_PENDING = 32_768
/** A pass may be this much longer than the wait for it, which covers any rounding. */
const IMPOSSIBLE_SLACK_MS = 1000

/** What the instruments of a device need of its timer. */
export interface PassTimer
  extends Timer, Pick<TimestampTimer, 'needsDrawCalls' | 'add' | 'addEmpty' | 'submit'> {
  /** Null on a device with no timestamps. */
  readonly reader: TimestampReader | null
}

/** Times come from the passes inside a scope, so a scope boundary costs nothing here. */
export class TimestampTimer implements Timer {
  readonly facts: TimerFacts
  readonly reader: TimestampReader
  /** Set once a pass with a pipeline had no timestamps. Only its draws can tell if it was empty. */
  needsDrawCalls = false
  /** By mark, oldest first. */
  readonly #work = new Map<number, Work>()
  readonly #marks: Marks
  readonly #finishOrder = new FinishOrder()
  #previousOriginNs = NaN

  constructor(reader: TimestampReader, marks: Marks, renderer: string) {
    this.reader = reader
    this.#marks = marks
    this.facts = {
      timer: 'timestamp',
      overlaps: true,
      renderer,
      resolutionNs: null,
      verdict: null,
      unmeasured: { passes: 0, copies: 0 },
    }
  }

  /** Gives the newest mark, which must open a scope, to a pass or a copy. */
  add(name: string, isCopy: boolean): Work {
    const work = new Work(this.#marks.end - 1, name, isCopy)
    this.#work.set(work.mark, work)
    return work
  }

  /** Leaves out the scope that the newest mark opens, unless passes turn up in it. */
  addEmpty(name: string): void {
    this.add(name, false).discard()
  }

  /** Takes the work of one submission, in order. Returns what is to be read back. */
  submit(submission: Work[]): Reading[] {
    const nowMs = performance.now()
    const readings: Reading[] = []
    let previous: Work | undefined
    let copies: Work[] = []
    for (const work of submission) {
      const isLate = work.state !== State.Encoded
      work.state = State.Submitted
      work.submittedMs = nowMs
      if (isLate || (!work.isCopy && work.slot < 0)) this.#leaveUnmeasured(work)
      if (work.isCopy) {
        if (!isLate) copies.push(work)
        continue
      }
      const { slot, borrowedFrom } = work
      if (slot >= 0)
        readings.push({
          slot,
          borrowedFrom,
          deliver: (...result) => this.#receive(work, ...result),
        })
      if (previous && copies.length > 0) {
        // Copies in a row share one gap, and so one scope.
        const names = new Set(copies.map(({ name }) => name))
        for (const copy of copies) copy.state = State.Gone
        copies[0].name = [...names].join(' + ') + ESTIMATE
        copies[0].state = State.Submitted
        copies[0].neighbours = [previous, work]
      } else for (const copy of copies) this.#leaveUnmeasured(copy)
      copies = []
      previous = work
    }
    for (const copy of copies) this.#leaveUnmeasured(copy)
    return readings
  }

  cut(): void {}

  finish(): void {}

  collect(): number {
    this.reader.flush()
    this.#finishOrder.settle()
    const overdueMs = performance.now() - SUBMIT_WAIT_MS
    for (const work of this.#work.values()) {
      if (work.mark < this.#marks.first) this.#work.delete(work.mark)
      if (work.state === State.Encoded && work.encodedMs < overdueMs) work.state = State.Gone
      if (work.state === State.Submitted && work.isCopy) this.#estimate(work)
      if (work.state <= State.Submitted) return work.mark
    }
    return this.#marks.end
  }

  isWaiting(): boolean {
    return this.collect() < this.#marks.end
  }

  isFull(): boolean {
    return this.#work.size >= MAX_PENDING
  }

  abandon(fault: Fault): void {
    for (const work of this.#work.values()) {
      if (work.state === State.Encoded) work.state = State.Gone
      this.#receive(work, fault)
    }
  }

  refine(spans: Spans, root: number, open: number, bounds: TreeBounds): Fault | null {
    const marks = this.#marks
    const issuedNs = spans.cpuStartNs[root]
    const toNs = (timeMs: number) =>
      issuedNs + Math.round((timeMs - marks.issuedMs[open & marks.mask]) * NS_PER_MS)
    const [measured, originNs, isUnmeasured] = writeTrueTimes(spans, root, marks, open, this.#work)
    if (spans.length === root) return isUnmeasured ? UNMEASURABLE : null

    // Trees may overlap too, so each is chained to the start of the one before, and not to its end.
    bounds.widthNs = 0
    bounds.gapNs = measured.length > 0 ? originNs - this.#previousOriginNs : NaN
    this.#previousOriginNs = measured.length > 0 ? originNs : NaN
    bounds.earliestNs = issuedNs
    bounds.latestNs = toNs(performance.now())
    for (const { submittedMs, seenMs, beginNs, endNs } of measured) {
      bounds.earliestNs = Math.max(bounds.earliestNs, toNs(submittedMs) - beginNs + originNs)
      bounds.latestNs = Math.min(bounds.latestNs, toNs(seenMs) - endNs + originNs)
    }
    bounds.issuedNs = bounds.earliestNs
    return null
  }

  #receive(work: Work, fault: Fault | null, beginNs: number = 0, endNs: number = 0): void {
    if (work.state !== State.Submitted) return
    if (fault === NO_TIMESTAMPS) {
      // Apple's GPUs don't stamp an empty pass. Any other would be missing from its frame's time.
      if (!work.mayHaveDrawn) return this.#leaveUnmeasured(work)
      this.needsDrawCalls = true
    }
    work.state = State.Measured
    work.beginNs = beginNs
    work.endNs = endNs
    work.seenMs = performance.now()
    if (endNs - beginNs > (work.seenMs - work.submittedMs + IMPOSSIBLE_SLACK_MS) * NS_PER_MS)
      fault = IMPOSSIBLE
    if (fault) {
      work.state = State.Gone
      this.#marks.spoil(work.mark, fault)
    } else if (!work.isCopy) {
      this.#finishOrder.add(work)
    }
    this.facts.resolutionNs = Number(this.reader.stepNs) || null
  }

  #estimate(copy: Work): void {
    const [before, after] = copy.neighbours
    if (before.state === State.Submitted || after.state === State.Submitted) return
    if (
      before.state === State.Measured &&
      after.state === State.Measured &&
      after.beginNs >= before.endNs
    ) {
      this.#receive(copy, null, before.endNs, after.beginNs)
      copy.addedNs = after.beginNs - before.endNs
      // Just before the pass that waited for it.
      copy.rank = after.rank - 0.5
    } else this.#leaveUnmeasured(copy)
  }

  #leaveUnmeasured(work: Work): void {
    work.state = State.Unmeasured
    // A new object each time, since snapshots keep the old one.
    const { passes, copies } = this.facts.unmeasured!
    this.facts.unmeasured = work.isCopy
      ? { passes, copies: copies + 1 }
      : { passes: passes + 1, copies }
  }
}
