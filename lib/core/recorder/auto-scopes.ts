import type { MarkWriter } from './mark-writer.js'

/**
 * Scopes that the profiler opens by itself. They are always the innermost ones: the recorder closes
 * them ahead of any scope or frame call of the app's, with which they share a switch of the timer.
 */
export class AutoScopes {
  /** The names of those that are open, outermost first. */
  readonly path: string[] = []
  /** NaN where scopes are closed as their work ends, as WebGPU's are. */
  lastWorkMs = NaN
  readonly #writer: MarkWriter
  #isCloseQueued = false

  constructor(writer: MarkWriter) {
    this.#writer = writer
  }

  /** The open scopes have been at work until this moment. What follows is their parent's CPU time. */
  noteWork(timeMs: number): void {
    this.lastWorkMs = timeMs
  }

  /**
   * Makes `names` the open path, keeping at most `keep` of the scopes that already match it. On the
   * CPU's track, those that it opens begin at `setUpMs`.
   */
  show(names: string[], keep: number = Infinity, setUpMs: number = NaN): void {
    const { path } = this
    let depth = 0
    while (depth < keep && depth < path.length && path[depth] === names[depth]) depth++
    this.closeUncut(depth)
    for (; depth < names.length; depth++) {
      path.push(names[depth])
      this.#writer.open(names[depth])
      this.#writer.backdate(setUpMs)
    }
    this.#writer.cut()
    if (this.#isCloseQueued) return
    // Left open past the running script, they would be billed the idle time that follows.
    this.#isCloseQueued = true
    void Promise.resolve().then(() => {
      this.#isCloseQueued = false
      this.close()
    })
  }

  /** Closes all but the outermost `keep`. */
  close(keep: number = 0): void {
    if (this.path.length <= keep) return
    this.closeUncut(keep)
    this.#writer.cut()
  }

  /** The same, but leaves the switch of the timer to the caller. */
  closeUncut(keep: number = 0): void {
    while (this.path.length > keep) {
      this.path.pop()
      this.#writer.close()
      this.#writer.backdate(this.lastWorkMs)
    }
  }
}
