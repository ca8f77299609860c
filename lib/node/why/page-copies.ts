// Opens the recorded page again, with one thing changed, and finds the same context in it.

import type { AgentSettings } from '../../page/agent/protocol.js'
import { HUNG, type Guard } from '../record/guard.js'
import type { Viewport } from '../record/options.js'
import { PageRecording } from '../record/record-page.js'
import type { ContextResult } from '../../session/results.js'
import { openTab } from '../record/tab.js'
import { UNALTERED } from '../../model/edits.js'
import { isQuiet } from '../../session/progress.js'
import { keepAlive, RemoteFrame } from '../../session/replay/remote-frame.js'
import { scriptAgain, resizing } from '../record/nudges.js'

/** Enough to learn the size of its canvas. */
const RECORDED_FRAMES = 2
/** It is still left to settle, and its first replay warms it further. */
const WARMUP_FRAMES = 2

const SILENT = { progress() {}, warn() {} }

/** One copy of the page, frozen. */
export interface Copy {
  /** Of its unaltered frame, in replays for about so long. */
  timeMs(forMs: number): Promise<number[]>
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

  async viewport(): Promise<Viewport> {
    const size = '({ width: innerWidth, height: innerHeight, deviceScaleFactor: devicePixelRatio })'
    return (await this.#guard.wait(this.#original.page.evaluate(size), HUNG)) as Viewport
  }

  /** Null if it fails, or lacks the context. */
  async open(viewport: Viewport, isAntialiasingOff: boolean = false): Promise<Copy | null> {
    const { page: original, options, interrupts } = this.#original
    const tab = await this.#guard.wait(openTab(original.browser(), options, true), HUNG)
    let stopHeartbeat = () => {}
    const close = async () => {
      stopHeartbeat()
      if (this.#closers.delete(close)) await tab.close()
    }
    this.#closers.add(close)
    const frames = options.script ? null : RECORDED_FRAMES
    const brief = {
      ...options,
      viewport,
      frames,
      warmup: options.warmup ?? WARMUP_FRAMES,
      seconds: null,
      load: false,
      // Its last frame need be kept only if the page comes to rest.
      why: isQuiet(this.#like.context) ? options.why : undefined,
      sampling: false,
      checksDistortion: false,
    }
    const recording = new PageRecording(tab.page, brief, SILENT, interrupts)
    const warming = recording.warm({ ...this.#settings, isAntialiasingOff }).catch(() => null)
    const warm = await this.#guard.wait(warming)
    const { realmName, status } = this.#like
    const context = warm?.contexts.findLast(
      (each) => each.realmName === realmName && each.status.id === status.id,
    )
    if (!context) return close().then(() => null)
    stopHeartbeat = keepAlive(recording.session!)
    const nudge = scriptAgain(recording) ?? resizing(tab.page)
    const frame = new RemoteFrame(context, {
      nudge,
      isExperiment: true,
      limitMs: options.timeoutMs,
    })
    const isFrozen = await warm!.guard.wait(frame.freeze(), HUNG).catch(() => false)
    if (!isFrozen) return close().then(() => null)
    const timeMs = async (forMs: number) => {
      const { roundsMs } = await warm!.guard.wait(frame.time([UNALTERED], forMs), HUNG)
      return roundsMs.map(([ms]) => ms!)
    }
    return { timeMs, pixels: context.canvasPixels(), close }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#closers].map((close) => close()))
  }
}
