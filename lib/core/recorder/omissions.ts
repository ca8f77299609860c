import type { Fault } from '../../model/faults.js'
import { NOT_A_FRAME } from '../../model/marks.js'
import { noDrops, type DroppedFrame } from '../../model/recording.js'
import type { Warnings } from './warnings.js'

const MAX_DROPPED_FRAMES_LISTED = 1000

/** The account of everything that a recording left out. */
export class Omissions {
  readonly dropped = noDrops()
  readonly droppedFrames: DroppedFrame[] = []
  readonly faults = new Set<Fault>()
  readonly notes = new Set<string>()
  warmupFrames = 0
  cutScopes = 0

  constructor(readonly warnings: Warnings) {}

  drop(fault: Fault, frameNumber: number, atNs: number): void {
    this.dropped[fault.countedAs]++
    if (!this.faults.has(fault)) this.warnings.once(`Dropping timings: ${fault.reason}.`)
    this.faults.add(fault)
    if (frameNumber === NOT_A_FRAME) return
    this.droppedFrames.push({ number: frameNumber, atNs, cause: fault.countedAs })
    if (this.droppedFrames.length > MAX_DROPPED_FRAMES_LISTED) this.droppedFrames.shift()
  }

  /** Adds a caveat to the report. */
  note(message: string): void {
    this.notes.add(message)
  }

  /** Warns of a limit that was hit: now on the console, and later in the report. */
  noteLimit(message: string): void {
    this.warnings.once(message)
    this.notes.add(message)
  }
}
