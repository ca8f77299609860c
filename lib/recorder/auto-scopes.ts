import type { Patches } from './patches.js'
import type { Recorder } from './recorder.js'

/**
 * Scopes that the profiler opens by itself. They are always the innermost ones: they close ahead
 * of any scope or frame call of the app's, and share its switch of the timer.
 */
export class AutoScopes {
  /** The names of those that are open, outermost first. */
  readonly path: string[] = []
  readonly #recorder: Recorder
  #isCloseQueued = false

  constructor(recorder: Recorder, patches: Patches) {
    this.#recorder = recorder
    for (const method of ['push', 'pop', 'beginFrame', 'endFrame', 'stop']) {
      patches.wrap(recorder, method, (call, args) => {
        this.closeFrom(0)
        try {
          return call(...args)
        } finally {
          recorder.writer?.cut()
        }
      })
    }
    patches.add(() => this.close())
  }

  /** Makes `names` the open path, keeping at most `keep` of the scopes that already match it. */
  show(names: string[], keep: number = Infinity): void {
    const { path } = this
    const writer = this.#recorder.writer!
    let depth = 0
    while (depth < keep && depth < path.length && path[depth] === names[depth]) depth++
    this.closeFrom(depth)
    for (; depth < names.length; depth++) writer.open((path[depth] = names[depth]))
    writer.cut()
    if (this.#isCloseQueued) return
    // Left open past the running script, they would be billed the idle time that follows.
    this.#isCloseQueued = true
    void Promise.resolve().then(() => {
      this.#isCloseQueued = false
      this.close()
    })
  }

  close(): void {
    this.closeFrom(0)
    this.#recorder.writer?.cut()
  }

  /** Leaves the switch of the timer to the caller. */
  closeFrom(depth: number): void {
    for (const { path } = this; path.length > depth; path.pop()) this.#recorder.writer!.close()
  }
}
