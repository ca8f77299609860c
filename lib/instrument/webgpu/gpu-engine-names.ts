// On WebGPU an engine's draws are learnt from the engine itself. The device doesn't see those that
// are replayed from a bundle, and its pipelines are shared between materials.

import { warnOfOwnError } from '../../recorder/warnings.js'
import { EngineNames } from '../engine-names.js'
import type { PassNotes } from './pass-notes.js'

export class GpuEngineNames extends EngineNames {
  /** Hooks on an engine's classes keep the names alive, which must not keep the device. */
  readonly #passes: WeakRef<PassNotes>

  constructor(passes: PassNotes) {
    super()
    this.#passes = new WeakRef(passes)
    passes.takeJobsFrom(() => {
      const job = this.pass()
      // A name that the engine merely has from a label is left to the label, as released.
      return job && job !== this.formerPass() ? String(job) : undefined
    })
  }

  /** The engine is drawing to its open pass, with the names that are set. */
  noteDraw(material: string | undefined = this.material): void {
    try {
      this.#passes.deref()?.noteEngineDraw(material && String(material))
    } catch (error) {
      // This runs inside the engine's own draw.
      warnOfOwnError(error)
    }
    if (this.isForNextDraw) this.clear()
  }
}
