// Lets a frame or worker draw only when it is asked to, so that `compare` can run two pages in turns.

import { PageClock } from '../lockstep/page-clock.js'
import { PageRandom } from '../lockstep/page-random.js'
import { TaskGate } from '../lockstep/task-gate.js'
import { TaskSpans } from '../lockstep/task-spans.js'
import { TickGate } from '../frames/tick-gate.js'
import { isTickAwaited, tickCount } from '../frames/ticks.js'
import type { Undo } from '../hooks/wraps.js'
import { AGENT, type Agent, type AgentSettings, type TurnResult } from './protocol.js'

/** What is needed of a context. */
export interface Player {
  readonly id: number
  /** That of its next frame. */
  frameNumber(): number
  /** Waits until the GPU has done its work. */
  finish(): void | Promise<unknown>
}

/** While it loads, a page that draws from timers or messages may get so far ahead of its turn. */
const LOADING_LEAD_FRAMES = 30

/** It begins held, so that the page can load its files before its first animation frame. */
export class Turns {
  readonly #ticks = new TickGate()
  readonly spans = new TaskSpans()
  readonly tasks = new TaskGate(this.spans.begin)
  readonly #clock: PageClock | undefined
  readonly #random: PageRandom | undefined
  #releaseTicks: Undo | null = this.#ticks.hold()
  /** Those that have drawn, each with its frame number as this turn began. */
  readonly #players = new Map<Player, number>()
  /** Contexts that draw one after another make one frame. These are in the latest. */
  readonly #inFrame = new Set<Player>()
  #frames = 0
  #frameLimit = 0
  #framesAtRest: number | null = null
  #strayFrames = 0
  #lastTick = tickCount
  #turnStartTick = tickCount
  #isLoading = true
  #onPlayed = () => {}

  constructor({ epochMs }: NonNullable<AgentSettings['turns']>) {
    if (epochMs === null) return
    this.#clock = new PageClock(epochMs, () => this.#releaseTicks !== null)
    this.#random = new PageRandom()
  }

  /**
   * Resolves once it has drawn so many frames and holds itself back again, or is asked to rest. While it
   * `isLoading`, only its animation frames are held back.
   */
  play(frames: number, isLoading: boolean): Promise<void> {
    this.#isLoading = isLoading
    this.#turnStartTick = tickCount
    this.#strayFrames = this.#frames - (this.#framesAtRest ?? this.#frames)
    this.#frameLimit = this.#frames + frames
    for (const player of this.#players.keys()) this.#players.set(player, player.frameNumber())
    this.#releaseTicks?.()
    this.#releaseTicks = null
    this.tasks.release()
    return new Promise((resolve) => (this.#onPlayed = resolve))
  }

  /** Resolves when the GPU has done all that it drew. */
  async rest(): Promise<TurnResult> {
    this.hold()
    // A page that the debugger has stopped answers in the middle of a call.
    await new Promise((resolve) => setTimeout(resolve))
    await this.#finish()
    this.#framesAtRest = this.#frames
    const ranges = [...this.#players].map(([player, from]) => [
      player.id,
      [from, player.frameNumber()],
    ])
    return {
      frames: this.#frames,
      clockMs: this.#clock?.timeMs() ?? null,
      strayFrames: this.#strayFrames,
      wasStarved: isTickAwaited && tickCount === this.#turnStartTick && this.#frames > 0,
      randomCallers: this.#random?.callerCount() ?? 0,
      ranges: Object.fromEntries(ranges),
    }
  }

  /** Moves the page's clock ahead. Call between turns. */
  skip(ms: number): void {
    this.#clock?.skip(ms)
  }

  /** Call after each frame that drew. */
  afterFrame(player: Player): void {
    if (!this.#players.has(player)) this.#players.set(player, player.frameNumber())
    const isNew = this.#inFrame.size === 0 || this.#inFrame.has(player)
    if (isNew) this.#inFrame.clear()
    this.#inFrame.add(player)
    if (!isNew) return
    if (this.#lastTick === tickCount) this.#clock?.step()
    this.#lastTick = tickCount
    this.#random?.afterFrame()
    if (++this.#frames < this.#frameLimit) return
    // On WebGL this blocks, so that the browser's own work can't run beside the frame's. Other
    // contexts' frames must have ended by then.
    void Promise.resolve().then(() => this.#finish())
    this.hold()
  }

  undo(): void {
    for (const part of [this.#random, this.#clock, this.tasks, this.#ticks]) part?.undo()
  }

  #finish(): Promise<unknown> {
    return Promise.all([...this.#players.keys()].map((player) => player.finish()))
  }

  /** A window around it is held too, whose loop may be what draws here. */
  hold(): void {
    this.#releaseTicks ??= this.#ticks.hold()
    // Until it draws, its tasks are loading, or serve another frame or worker.
    const freeFrames = this.#isLoading ? this.#frameLimit + LOADING_LEAD_FRAMES : 0
    if (this.#frames > freeFrames) this.tasks.hold()
    this.#onPlayed()
    if (globalThis.frameElement) (Reflect.get(parent, AGENT) as Agent | undefined)?.turns?.hold()
  }
}
