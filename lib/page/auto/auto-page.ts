// The contexts and devices of the page. It keeps none of them alive.

import { EngineFinder } from '../discover/engine-finder.js'
import { Registry } from '../discover/registry.js'
import { AutoContext, type Attached } from './auto-context.js'
import { TimerChecks } from './timer-checks.js'

export class AutoPage {
  readonly engines = new EngineFinder()
  readonly checks = new TimerChecks(() => this.contexts().filter(isOpen).length)
  /** Checks that are under way. They load the GPU, so what is recorded meanwhile is thrown away. */
  runningChecks = 0
  readonly registry = new Registry<AutoContext>()
  readonly #onDraw: () => void
  #references: WeakRef<AutoContext>[] = []

  /** `onDraw` is called inside each context's first draw. */
  constructor(onDraw: () => void) {
    this.#onDraw = onDraw
  }

  add(target: object, attach: (context: AutoContext) => Attached): void {
    const context = new AutoContext(target, this.engines, this.#afterFirstDraw, attach)
    this.registry.add(target, context)
    this.#references.push(new WeakRef(context))
  }

  /** Oldest first. */
  contexts(): AutoContext[] {
    this.#references = this.#references.filter((reference) => reference.deref())
    return this.#references.map((reference) => reference.deref()!)
  }

  #afterFirstDraw = ({ attached }: AutoContext): void => {
    this.#onDraw()
    // The check waits for the GPU, so with no timer to check it is left until GPU times are asked for.
    const check = attached.whyNoGpuTimes() ? undefined : attached.checkTimers()
    if (!check) return
    this.runningChecks++
    void check.then(() => {
      if (--this.runningChecks > 0) return
      for (const context of this.contexts()) if (context.recorder.writer) context.restart()
    })
  }
}

function isOpen({ attached }: AutoContext): boolean {
  return !attached.backend.isLost()
}
