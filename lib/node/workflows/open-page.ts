// A page that has been recorded, and is kept open at a frozen frame for as long as there are questions.

import type { SpeedscopeFile } from '../../files/speedscope/file.js'
import { cleanShader } from '../../model/addresses.js'
import { faultOf, NoReplay } from '../../session/replay/remote-frame.js'
import type { ContextResult } from '../../session/results.js'
import { explainScope } from '../../session/why/explain-scopes.js'
import { type Draws, FrozenScene, type Tried } from '../../session/why/frozen-scene.js'
import type { Wait } from '../../session/why/study-scopes.js'
import { findParts } from '../../session/why/try-change.js'
import { HUNG } from '../record/guard.js'
import type { KeptPage, Listener } from '../record/options.js'
import { USUAL_FRAMES } from './option-values.js'
import { prepareRecord, type RecordJob, withExperiments } from './record.js'
import type { WhySettings } from './settings.js'

/** Its message says why there is no frozen frame to ask about. */
export class NotFrozen extends Error {}

/** A scope by some of its path, in the context with that index, or else in any. */
export interface ScopeName {
  text: string
  context?: number
}

export class OpenPage {
  /** What ended the recording early. The page is then closed. */
  error: Error | undefined
  readonly #over = new AbortController()
  #job!: RecordJob
  #results: ContextResult[] = []
  #running: Promise<unknown> = Promise.resolve()
  #open: { kept: KeptPage; scene: FrozenScene; wait: Wait } | undefined
  #whyNotFrozen = ''
  #experimenting: Promise<void> | undefined

  constructor(readonly listener: Listener) {}

  /** Once. `makeRoom` is awaited when all that needs no browser has been checked. Throws if nothing was recorded. */
  async record(
    target: string,
    settings: WhySettings,
    makeRoom: () => Promise<unknown>,
  ): Promise<void> {
    const { signal } = this.#over
    let onFrozen = () => {}
    const frozen = new Promise<void>((resolve) => (onFrozen = resolve))
    const keep = async (kept: KeptPage) => {
      const scene = await kept.guard.wait(FrozenScene.of(kept.frozen), HUNG).catch(faultOf)
      // One that can't be held would only keep the GPU busy.
      if (typeof scene === 'string') return void (this.#whyNotFrozen = scene)
      this.#results = kept.frozen.contexts
      this.#open = { kept, scene, wait: (work) => kept.guard.wait(work, HUNG) }
      onFrozen()
      // The run's guard ends this wait.
      await new Promise(() => {})
    }
    const usualFrames = USUAL_FRAMES.record
    this.#job = await prepareRecord(target, withExperiments({ ...settings, usualFrames, keep }))
    await makeRoom()
    // What a run says as it ends would be taken for news of the next page.
    const warn = (message: string) => void (signal.aborted || this.listener.warn(message))
    const running = this.#job.run({ ...this.listener, warn }, { stop: signal, hurry: signal })
    this.#running = running.then(({ runs: [results = []], error }) => {
      if (!this.#open) [this.#results, this.error] = [results, error]
      this.#whyNotFrozen ||= error!.message
      this.#open = undefined
    })
    await Promise.race([frozen, this.#running])
    signal.throwIfAborted()
    if (this.#results.length === 0) throw this.error
  }

  /** Null while it is. */
  whyNotFrozen(): string | null {
    return this.#open ? null : this.#whyNotFrozen
  }

  /** Of all that has been found so far. Its recordings are in the order of the contexts. */
  file(): SpeedscopeFile {
    return this.#job.fileOf([this.#results])
  }

  /** Runs the experiments of `why`, once. */
  async experiment(): Promise<void> {
    await (this.#experimenting ??= this.#frozen().kept.experiment())
  }

  /** A file of one context, with experiments on that scope alone. Undefined if it has no draws of its own. */
  async explain(context: number, path: string[]): Promise<SpeedscopeFile | undefined> {
    const { kept, wait } = this.#frozen()
    const each = kept.frozen.contexts[context]
    const recording = await explainScope(each, path, wait, this.listener.progress)
    return recording && this.#job.fileOf([[{ ...each, recording }]])
  }

  /** As it was compiled, less any secret in its comments. */
  async fragmentShaderOf(name: ScopeName): Promise<string> {
    const { source } = await this.#frozen().scene.fragmentShaderOf(await this.#drawsOf(name))
    return cleanShader(source)
  }

  async tryWithout(name: ScopeName): Promise<Tried> {
    const { scene, wait } = this.#frozen()
    return scene.tryWithout(await this.#drawsOf(name), wait)
  }

  async tryShader(name: ScopeName, text: string): Promise<Tried> {
    const { scene, wait } = this.#frozen()
    return scene.tryShader(await this.#drawsOf(name), text, wait)
  }

  /** Fixes are numbered from 1, in the order of the contexts and of their recordings' fixes. */
  async tryFixes(numbers: number[]): Promise<Tried> {
    const { kept, scene, wait } = this.#frozen()
    const all = kept.frozen.contexts.flatMap((context) =>
      (context.fixOrders ?? []).map((order) => ({ context, order })),
    )
    const chosen = [...new Set(numbers)].map((number) => {
      const fix = all[number - 1]
      if (!fix) throw new NoReplay(`there is no fix ${number}, as ${all.length} have been found`)
      if (fix.order.steps.length > 0) return fix
      throw new NoReplay(`fix ${number} changes nothing within a frame, so no replay can show it`)
    })
    const [{ context, order }] = chosen
    if (chosen.some((each) => each.context !== context))
      throw new NoReplay('those fixes are of different contexts, and must be tried apart')
    const steps = chosen.flatMap((each) => each.order.steps)
    return scene.tryFix({ context, order: { ...order, steps } }, wait)
  }

  /** Resolves once the browser has gone. `reason` ends the sentence "The page is closed, as …". */
  async close(reason: string): Promise<void> {
    this.#over.abort(new NotFrozen(reason))
    await this.#running.catch(() => {})
  }

  #frozen() {
    if (this.#open) return this.#open
    throw new NotFrozen(this.#whyNotFrozen)
  }

  #drawsOf({ text, context }: ScopeName): Promise<Draws> {
    const { kept, scene, wait } = this.#frozen()
    const contexts = context === undefined ? scene.contexts : [kept.frozen.contexts[context]]
    return findParts(contexts, text, wait)
  }
}
