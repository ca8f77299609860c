// Setting a canvas's size remakes its buffers, and waits for the GPU, even if the size stays the same.

import type { ResizeListener } from '../hooks/canvas-sizes.js'
import type { LoggedCause } from '../../model/stall-log.js'
import type { StallRows } from '../scopes/work.js'
import { NOTABLE_MS, type StallWriter } from './stall-writer.js'

const MAX_GAP_MS = 5

export class Resizes implements ResizeListener {
  readonly #stalls: StallWriter
  readonly #rows: StallRows
  /** Once each, since a page may resize in every frame, and the log only grows. */
  readonly #completed = new WeakSet<LoggedCause>()
  #firstSide: { side: string; cause: LoggedCause | undefined; endMs: number } | undefined

  constructor(stalls: StallWriter, rows: StallRows) {
    this.#stalls = stalls
    this.#rows = rows
  }

  afterResize(
    { width, height }: { width: number; height: number },
    side: string,
    startMs: number,
    ms: number,
  ): void {
    const first = this.#firstSide
    this.#firstSide = undefined
    // Between its two sides, a canvas has a size that nobody asked for.
    const isSecond = first && first.side !== side && startMs - first.endMs < MAX_GAP_MS
    if (isSecond && first.cause && !this.#completed.has(first.cause)) {
      this.#completed.add(first.cause)
      this.#stalls.revise({ ...first.cause, width, height })
    }
    let cause: LoggedCause | undefined
    if (ms >= NOTABLE_MS && this.#stalls.isRecording()) {
      this.#rows.showPastStall('canvas resize', startMs, ms)
      cause = this.#stalls.causeHere({ kind: 'resize', subject: 'canvas', width, height })
      this.#stalls.add(cause, startMs, ms)
    }
    if (!isSecond) this.#firstSide = { side, cause, endMs: performance.now() }
  }
}
