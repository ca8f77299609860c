// Opens the recorded page again, with one thing changed, and finds the same context in it.

import type { AgentSettings } from '../../page/agent/protocol.js'
import { HUNG, type Guard } from '../record/guard.js'
import type { RecordOptions } from '../record/options.js'
import { PageRecording } from '../record/record-page.js'
import type { ContextResult } from '../../session/results.js'
import { openTab } from '../record/tab.js'
import { RemoteExperiments } from './remote-experiments.js'
import { keepRunningScript } from './repeat-script.js'

/** Enough to learn the size of its canvas. */
const RECORDED_FRAMES = 2
const HOLD_PATIENCE_MS = 1000
const SILENT = { progress() {}, warn() {} }

type Viewport = NonNullable<RecordOptions['viewport']>

/** One copy of the page, warm and drawing. */
export interface Copy {
  remote: RemoteExperiments
  /** Those of its canvas. */
  pixels: number
  close(): Promise<unknown>
}

export class PageCopies {
  readonly #original: PageRecording
  readonly #settings: AgentSettings
  readonly #like: ContextResult
  readonly #guard: Guard
  readonly #closers = new Set<() => Promise<unknown>>()

  constructor(original: PageRecording, settings: AgentSettings, like: ContextResult, guard: Guard) {
    this.#original = original
    this.#settings = settings
    this.#like = like
    this.#guard = guard
  }

  /** So that it takes nothing from the copies. Gives its viewport. */
  async holdOriginal(): Promise<Viewport> {
    await new RemoteExperiments(this.#like.context, this.#guard).takeTurn(1, HOLD_PATIENCE_MS)
    const size = '({ width: innerWidth, height: innerHeight, deviceScaleFactor: devicePixelRatio })'
    return (await this.#guard.wait(this.#original.page.evaluate(size), HUNG)) as Viewport
  }

  /** Null if it fails, or lacks the context. */
  async open(viewport: Viewport, isAntialiasingOff: boolean = false): Promise<Copy | null> {
    const { page: original, options, interrupts } = this.#original
    const tab = await this.#guard.wait(openTab(original.browser(), options, true), HUNG)
    let stopScript = () => {}
    const close = async () => {
      stopScript()
      if (this.#closers.delete(close)) await tab.close()
    }
    this.#closers.add(close)
    const frames = options.script ? null : RECORDED_FRAMES
    const brief = {
      ...options,
      viewport,
      frames,
      seconds: null,
      load: false,
      sampling: false,
      checksDistortion: false,
    }
    const recording = new PageRecording(tab.page, brief, SILENT, interrupts)
    const warming = recording
      .warm({ ...this.#settings, experiments: { isAntialiasingOff } })
      .catch(() => null)
    const warm = await this.#guard.wait(warming)
    const { realmName, status } = this.#like
    const context = warm?.contexts.findLast(
      (each) => each.realmName === realmName && each.status.id === status.id,
    )
    if (!context) return close().then(() => null)
    stopScript = keepRunningScript(recording)
    const remote = new RemoteExperiments(context, warm!.guard)
    return { remote, pixels: context.canvasPixels(), close }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#closers].map((close) => close()))
  }
}
