// The experiments on one context of a page, as seen from outside it.

import { AGENT } from '../../page/agent/protocol.js'
import type { Sample, Study } from '../../model/trials.js'
import type { CapturedContext } from '../../session/captured-context.js'
import { HUNG, type Guard } from '../record/guard.js'

export class RemoteExperiments {
  readonly #context: CapturedContext
  readonly #guard: Guard

  constructor(context: CapturedContext, guard: Guard) {
    this.#context = context
    this.#guard = guard
  }

  /** Goes on with these, and gives the samples that are new. Null if the context has gone. */
  run(studies: Study[]): Promise<Sample[] | null> {
    return this.#call(`run(${JSON.stringify(studies)})`)
  }

  /** Null if the page could not be held back since its last turn. */
  takeTurn(frames: number, patienceMs: number): Promise<Sample[] | null> {
    return this.#call(`takeTurn(${frames}, ${patienceMs})`)
  }

  async #call(method: string): Promise<Sample[] | null> {
    const { realm, status } = this.#context
    const call = `globalThis.${AGENT}?.experimentsOn(${status.id})?.${method} ?? null`
    const answer = realm.evaluate(call).catch(() => null)
    return (await this.#guard.wait(answer, HUNG)) as Sample[] | null
  }
}
