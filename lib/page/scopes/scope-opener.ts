// Makes a path of up to three automatic scopes the open one, with as few switches of the timer as can be.

import { OUTSIDE_FRAMES } from '../../model/recording.js'
import type { Recorder } from '../../core/recorder/recorder.js'

/** Script that runs for this long between two materials is no part of their pass either. */
const PASS_BREAK_MS = 4

export class ScopeOpener {
  readonly #recorder: Recorder
  readonly #wanted: string[] = []
  readonly #clock = performance

  constructor(recorder: Recorder) {
    this.#recorder = recorder
  }

  isAnyOpen(): boolean {
    return this.#recorder.session!.autoScopes.path.length > 0
  }

  /** Whether this is the one automatic scope that is open. */
  isOnlyOpen(name: string): boolean {
    const { path } = this.#recorder.session!.autoScopes
    return path.length === 1 && path[0] === name
  }

  /**
   * Opens the first `depth` of the names, as from `setUpMs` on the CPU's track. A third is opened even
   * if it is open already. Returns how many scopes it added to the recording.
   */
  show(depth: number, setUpMs: number, first: string, second?: string, third?: string): number {
    const { writer, autoScopes } = this.#recorder.session!
    const { path } = autoScopes
    const isOutside =
      path.length > 0 ? path[0] === OUTSIDE_FRAMES : writer.depth + writer.skippedDepth === 0
    const from = isOutside ? 1 : 0
    const isSame =
      depth < 3 &&
      path.length === from + depth &&
      (depth < 1 || path[from] === first) &&
      (depth < 2 || path[from + 1] === second)
    if (isSame) return 0
    const wanted = this.#wanted
    wanted[0] = OUTSIDE_FRAMES
    wanted[from] = first
    wanted[from + 1] = second!
    wanted[from + 2] = third!
    wanted.length = from + depth
    const isAfterBreak = (setUpMs || this.#clock.now()) - autoScopes.lastWorkMs > PASS_BREAK_MS
    const keep = isAfterBreak ? from : from + 2
    let kept = from
    while (kept < keep && kept < path.length && path[kept] === wanted[kept]) kept++
    autoScopes.show(wanted, keep, setUpMs)
    return writer.skippedDepth > 0 ? 0 : wanted.length - kept
  }

  /** So that the next `show` opens its first scope afresh. It must follow at once. */
  closeFirst(): void {
    this.#recorder.session!.autoScopes.closeUncut(this.#firstIndex())
  }

  /** The first scope's mark has been given this name. */
  noteFirstRenamed(name: string): void {
    this.#recorder.session!.autoScopes.path[this.#firstIndex()] = name
  }

  #firstIndex(): number {
    return this.#recorder.session!.autoScopes.path[0] === OUTSIDE_FRAMES ? 1 : 0
  }
}
