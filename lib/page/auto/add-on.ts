// Find fixes and Report. Their code is many times the size of ours, so it is loaded only when asked for.

import { version } from '../../../package.json'
import { readLiveView, type LiveView } from '../../api/live-view.js'
import { runInSlices } from '../../api/run-in-slices.js'
import { writeSpeedscope } from '../../files/speedscope/write.js'
import type { Recording } from '../../model/recording.js'
import type { Status } from '../../ui/overlay/source.js'
import type { AgentSettings } from '../agent/protocol.js'
import type { AutoContext } from './auto-context.js'
import type { AutoPage } from './auto-page.js'
import type { GpuSample } from './gpu-sample.js'

/** The global under which that script leaves its `AddOnCode`. */
export const ADD_ON = '__webglProfilerAddOn'
const FILE_NAME = 'webgl-profiler.fixes.js'
const PROBLEM_MS = 15_000

export interface FixesOrder {
  engines: object[]
  checked: AgentSettings['checked']
  /** Ends the search. What it had found is still shown. */
  signal: AbortSignal
  progress(text: string): void
}

/** Each shows a report over the page. */
export interface AddOnCode {
  version: string
  findFixes(order: FixesOrder): Promise<void>
  report(speedscopeText: string): Promise<void>
}

export class AddOn {
  /** The recordings that the latest search ended, which Save still writes. */
  readonly interrupted = new WeakMap<AutoContext, LiveView | null>()
  readonly #page: AutoPage
  readonly #tag: HTMLScriptElement
  #code: AddOnCode | undefined
  #work: { headline: string; progress?: string; stop?: AbortController } | undefined
  #problem = { text: '', untilMs: 0 }

  /** `tag` is the one with `data-auto`. */
  constructor(page: AutoPage, tag: HTMLScriptElement) {
    this.#page = page
    this.#tag = tag
  }

  isBusy(): boolean {
    return this.#work !== undefined
  }

  /** Set while it is finding fixes. */
  stopper(): AbortController | undefined {
    return this.#work?.stop
  }

  status(): Status | null {
    if (this.#work)
      return {
        headline: this.#work.headline,
        warning: this.#work.progress,
        isBlank: true,
        areFindingsOlder: true,
      }
    return performance.now() < this.#problem.untilMs ? { warning: this.#problem.text } : null
  }

  /** The live recording stops meanwhile, as it would take replays for the page's frames. */
  findFixes(shown: AutoContext, sample: GpuSample | undefined): Promise<void> {
    sample?.close()
    const stop = new AbortController()
    return this.#run({ headline: 'Finding fixes', stop }, async (code) => {
      const contexts = this.#page.contexts()
      const running = contexts.filter(({ isHeld }) => !isHeld)
      for (const context of running) {
        context.hold()
        const ofSample = context === shown && sample?.interrupted
        this.interrupted.set(context, ofSample || readLiveView(context.profiler))
      }
      try {
        await shown.attached.checkTimers()
        await code.findFixes({
          engines: contexts.flatMap(({ engines }) => engines),
          checked: this.#page.checks.latest(),
          signal: stop.signal,
          progress: (text) => (this.#work!.progress = text),
        })
      } finally {
        for (const context of running) context.release()
      }
    })
  }

  report(recordings: () => Promise<Recording[]>): Promise<void> {
    return this.#run({ headline: 'Making the report' }, async (code) => {
      const pieces = await runInSlices(
        writeSpeedscope(await recordings(), { name: location.host, activeProfileIndex: 0 }),
      )
      await code.report(pieces.join(''))
    })
  }

  async #run(
    work: { headline: string; stop?: AbortController },
    use: (code: AddOnCode) => Promise<void>,
  ): Promise<void> {
    if (this.#work) return
    this.#work = work
    this.#problem.untilMs = 0
    try {
      await use((this.#code ??= await this.#load()))
    } catch (error) {
      this.#problem = { text: (error as Error).message, untilMs: performance.now() + PROBLEM_MS }
    }
    this.#work = undefined
  }

  async #load(): Promise<AddOnCode> {
    const script = document.createElement('script')
    const { href, pathname } = new URL(FILE_NAME, this.#tag.src || location.href)
    await new Promise((resolve) => {
      Object.assign(script, {
        src: href,
        nonce: this.#tag.nonce,
        onload: resolve,
        onerror: resolve,
      })
      document.head.append(script)
    }).catch(() => {}) // Trusted Types refuse the address.
    script.remove()
    const code = Reflect.get(globalThis, ADD_ON) as AddOnCode | undefined
    Reflect.deleteProperty(globalThis, ADD_ON)
    if (code?.version === version) return code
    const problem = code ? 'is of another version' : "couldn't be loaded"
    throw new Error(
      `${pathname} ${problem}. Copy it there from the package's dist folder, and allow it in any Content-Security-Policy.`,
    )
  }
}
