import type { Block } from '../../model/block.js'
import type { History } from '../../model/history.js'
import { MarkKind, NOT_A_FRAME, type Marks } from '../../model/marks.js'
import { NS_PER_MS } from '../../model/recording.js'
import { TreeBounds, type Timer } from '../timers/timer.js'
import { ClockAligner } from './clock-aligner.js'
import type { Omissions } from './omissions.js'

const MAX_INTERNED_NAMES = 4096
export const HISTORY_FULL =
  'The kept frames hold over 1,000,000 scopes, so older ones were let go early.'

/** Rebuilds scope trees from timed marks and stores them, or drops them if any interval is bad. */
export class TreeBuilder {
  readonly aligner = new ClockAligner()
  /** Whether the latest tree was kept, so that the next follows on from it. */
  isUnbroken = true
  readonly #bounds = new TreeBounds()
  readonly #openRows: number[] = []
  /** Lets equal names built afresh on each call share one string. Forgetting only costs memory. */
  readonly #names = new Map<string, string>()
  readonly #marks: Marks
  readonly #history: History
  readonly #omissions: Omissions
  readonly #originMs: number

  constructor(marks: Marks, history: History, omissions: Omissions, originMs: number) {
    this.#marks = marks
    this.#history = history
    this.#omissions = omissions
    this.#originMs = originMs
  }

  /** Converts a reading of `performance.now()` to the recording's timeline. */
  toNs(timeMs: number): number {
    return Math.round((timeMs - this.#originMs) * NS_PER_MS)
  }

  /** GPU time between trees, which is the interval of the mark that ended the earlier one. */
  gapNs(mark: number): number {
    const marks = this.#marks
    const slot = mark & marks.mask
    return this.isUnbroken && !marks.fault[slot] ? marks.gpuNs[slot] : NaN
  }

  /** Takes the tree from mark `open` to mark `close`. If it is kept, calls `onTree`. */
  build(
    open: number,
    close: number,
    timer: Timer,
    onTree: (block: Block, root: number) => void,
  ): void {
    const marks = this.#marks
    const frameNumber = marks.frameNumber[open & marks.mask]
    for (let mark = open; mark < close; mark++) {
      const fault = marks.fault[mark & marks.mask]
      if (!fault) continue
      this.#omissions.drop(fault, frameNumber, this.toNs(marks.issuedMs[open & marks.mask]))
      this.isUnbroken = false
      return
    }

    const block = this.#history.reserve((close - open + 1) / 2)
    const { spans } = block
    const root = spans.length
    this.#bounds.gapNs = this.gapNs(open - 1)
    this.#writeRows(block, open, close)
    const issuedNs = spans.cpuStartNs[root]
    const fault = timer.refine?.(spans, root, open, this.#bounds)
    if (fault) this.#omissions.drop(fault, frameNumber, issuedNs)
    if (spans.length === root) return
    this.aligner.place(this.#bounds)
    for (let row = root; row < spans.length; row++) {
      spans.gpuStartNs[row] += this.aligner.startNs
      spans.gpuEndNs[row] += this.aligner.startNs
    }
    const tree = block.trees++
    block.frameNumber[tree] = frameNumber
    block.gapNs[tree] = this.#bounds.gapNs
    block.uncertaintyNs[tree] = this.aligner.uncertaintyNs
    this.isUnbroken = true
    if (!this.#history.commit(spans.length - root, frameNumber !== NOT_A_FRAME)) {
      this.#omissions.noteLimit(HISTORY_FULL)
    }
    onTree(block, root)
  }

  /** Writes the tree with GPU times counted from its own start, and finds the bounds of that start. */
  #writeRows({ spans }: Block, open: number, close: number): void {
    const marks = this.#marks
    const openRows = this.#openRows
    const root = spans.length
    let depth = 0
    let offsetNs = 0
    let earliestNs = -Infinity
    let latestNs = Infinity
    for (let mark = open; mark <= close; mark++) {
      const slot = mark & marks.mask
      const kind = marks.kind[slot]
      const issuedNs = this.toNs(marks.issuedMs[slot])
      const opens = kind === MarkKind.Open || kind === MarkKind.OpenRoot
      if (opens) {
        const row = (openRows[depth++] = spans.length++)
        spans.name[row] = this.#intern(marks.name[slot])
        spans.cpuStartNs[row] = issuedNs
        spans.gpuStartNs[row] = offsetNs
        spans.counts.clearRow(row)
      } else {
        const row = openRows[--depth]
        spans.cpuEndNs[row] = issuedNs
        spans.gpuEndNs[row] = offsetNs
        spans.size[row] = spans.length - row
        if (depth === 0) break
      }
      spans.counts.addRow(openRows[depth - 1], marks.counts, slot)
      const intervalNs = marks.gpuNs[slot]
      if (opens || intervalNs > 0) earliestNs = Math.max(earliestNs, issuedNs - offsetNs)
      offsetNs += intervalNs
      latestNs = Math.min(latestNs, this.toNs(marks.seenMs[slot]) - offsetNs)
    }
    const bounds = this.#bounds
    bounds.issuedNs = spans.cpuStartNs[root]
    bounds.earliestNs = earliestNs
    bounds.latestNs = latestNs
    bounds.widthNs = offsetNs
  }

  #intern(name: string): string {
    const known = this.#names.get(name)
    if (known !== undefined) return known
    if (this.#names.size >= MAX_INTERNED_NAMES) this.#names.clear()
    this.#names.set(name, name)
    return name
  }
}
