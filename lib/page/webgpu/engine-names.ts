// On WebGPU an engine's draws are learnt from the engine itself. The device doesn't see those that
// are replayed from a bundle, and its pipelines are shared between materials.

import { warnOfOwnError } from '../../core/recorder/warnings.js'
import { EngineNames } from '../scopes/engine-names.js'
import type { PassNotes } from './pass-notes.js'

export class GpuEngineNames extends EngineNames {
  /** The engine's label for the target that it is drawing to. */
  targetLabel: () => string | undefined = () => undefined
  /** Hooks on an engine's classes keep the names alive, which must not keep the device. */
  readonly #passes: WeakRef<PassNotes>

  constructor(passes: PassNotes) {
    super()
    this.#passes = new WeakRef(passes)
    passes.takeOriginsFrom({
      ofPass: () => this.passOwner().origins,
      ofDraw: () => this.drawOrigins(),
    })
    passes.takeJobsFrom(() => {
      const job = this.pass()
      // The pass's own labels say more than its target's.
      return job && job !== this.targetLabel() ? String(job) : undefined
    })
  }

  /** The engine is drawing to its open pass, with the names that are set. */
  noteDraw(material: string | undefined = this.draw?.material): void {
    try {
      this.#passes.deref()?.noteEngineDraw(material && String(material))
    } catch (error) {
      // This runs inside the engine's own draw.
      warnOfOwnError(error)
    }
    if (this.isForNextDraw) this.clear()
  }
}
