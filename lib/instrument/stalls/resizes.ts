// Setting a canvas's size remakes its buffers, and waits for the GPU, even if the size stays the same.

import type { ResizeListener } from '../../intercept/canvas-sizes.js'
import type { StallRows } from '../work.js'
import { NOTABLE_MS, type StallWriter } from './stall-writer.js'

export class Resizes implements ResizeListener {
  readonly #stalls: StallWriter
  readonly #rows: StallRows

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
    if (ms < NOTABLE_MS || !this.#stalls.isRecording()) return
    this.#rows.showPastStall('canvas resize', startMs, ms)
    const cause = this.#stalls.causeHere({
      kind: 'resize',
      subject: 'canvas',
      call: side,
      width,
      height,
    })
    this.#stalls.add(cause, startMs, ms)
  }
}
