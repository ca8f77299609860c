// Runs the timers' self-check once for each GPU, on a context of its own, so that it draws nothing
// in the app's and changes none of its state.

import {
  contextState,
  rendererName,
  type ContextState,
  type GL,
} from '../../core/timers/gl-context.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import { ownCallback } from '../../core/timers/own-work.js'
import { checkTimer } from '../../core/timers/self-check/check-timer.js'
import type { AgentSettings } from '../agent/protocol.js'

/** With this many contexts open, one more could make a phone's browser take the app's oldest away. */
const MAX_CONTEXTS = 7

type Verdicts = Partial<Pick<ContextState, 'verdict' | 'syncVerdict' | 'resolutionNs'>>

export class TimerChecks {
  readonly #byRenderer = new Map<string, Promise<Verdicts>>()
  readonly #done = new Map<string, Verdicts>()

  constructor(readonly countContexts: () => number) {}

  /** Gives `gl` what is known of its GPU. Returns false if that is yet to be checked. */
  applyTo(gl: GL, renderer: string): boolean {
    Object.assign(contextState(gl), this.#done.get(renderer))
    return this.#done.has(renderer)
  }

  /** Of the GPU that was checked last. */
  latest(): AgentSettings['checked'] {
    const [renderer, { verdict = null, syncVerdict, resolutionNs = null }] = [...this.#done].at(
      -1,
    ) ?? ['', {}]
    return renderer ? { renderer, verdict, syncVerdict, resolutionNs } : null
  }

  /** Never rejects. If the check can't be made, the timers stay unchecked. */
  async check(gl: GL, renderer: string): Promise<void> {
    if (!this.#byRenderer.has(renderer)) this.#byRenderer.set(renderer, this.#run(gl, renderer))
    this.#done.set(renderer, await this.#byRenderer.get(renderer)!.catch(() => ({})))
    this.applyTo(gl, renderer)
  }

  async #run(gl: GL, renderer: string): Promise<Verdicts> {
    // Out of the page's draw call, and behind the frame that it belongs to.
    await new Promise<void>((resolve) => setTimeout(ownCallback(resolve)))
    if (this.countContexts() > MAX_CONTEXTS) return {}
    const { powerPreference } = ownCalls(gl).getContextAttributes() ?? {}
    const canvas = Object.assign(document.createElement('canvas'), { width: 1, height: 1 })
    const type = 'getQueryParameter' in gl ? 'webgl2' : 'webgl'
    const probe = ownCalls(canvas).getContext(type, { powerPreference }) as GL | null
    if (!probe || rendererName(probe) !== renderer) return {}
    await checkTimer(probe)
    const { verdict, syncVerdict, resolutionNs } = contextState(probe)
    return { verdict, syncVerdict, resolutionNs }
  }
}
