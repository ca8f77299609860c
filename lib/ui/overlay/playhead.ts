import { readLiveView, type LiveFrame, type LiveView } from '../../api/live-view.js'
import type { Profiler } from '../../api/profiler.js'
import { GRAPH_FRAMES } from './graph.js'

/** Which frames are on show: the newest, or while paused, those around a picked one. */
export class Playhead {
  /** Every frame that was kept at the pause. Null while live. */
  held: LiveView | null = null
  /** Of the picked frame among those held. */
  index = 0
  /** Where the graphs end among the held frames. */
  #end = 0
  readonly #profiler: () => Profiler | undefined

  /** It asks for the profiler each time, and so keeps no context alive unless it is paused. */
  constructor(profiler: () => Profiler | undefined) {
    this.#profiler = profiler
  }

  /** What there is to show now. */
  look(): [view: LiveView | null, graphed: LiveFrame[], picked?: LiveFrame] {
    const view = this.held ?? this.#read(GRAPH_FRAMES)
    const frames = view?.frames ?? []
    if (!this.held) return [view, frames]
    const graphed = frames.slice(Math.max(0, this.#end - GRAPH_FRAMES), this.#end)
    return [view, graphed, frames[this.index]]
  }

  /** Pauses if need be, and picks the frame at the index that `choose` gives. */
  pick(choose: (frames: LiveFrame[]) => number): void {
    const view = this.held ?? this.#read()
    const count = view?.frames.length
    if (!count) return
    const index = Math.max(0, Math.min(choose(view.frames), count - 1))
    if (!this.held) this.#end = count
    // The graphs stay still for as long as the picked frame is in them.
    if (index >= this.#end || index < this.#end - GRAPH_FRAMES) {
      this.#end = Math.min(count, Math.max(GRAPH_FRAMES, index + GRAPH_FRAMES / 2))
    }
    this.held = view
    this.index = index
  }

  /** Picks the frame with this number, or the next one kept. */
  pickNumber(number: number): void {
    this.pick((frames) => frames.filter((frame) => frame.number < number).length)
  }

  /** Picks the frame at `rank` from the slowest, by the larger of its GPU time and its CPU time with the stalls before it. */
  pickSlowest(rank: number): void {
    const costMs = ({ gpuMs, cpuMs, leadMs = 0 }: LiveFrame) =>
      Math.max(gpuMs || 0, cpuMs + leadMs) || 0
    this.pick((frames) =>
      frames.indexOf([...frames].sort((a, b) => costMs(b) - costMs(a))[rank % frames.length]),
    )
  }

  #read(count?: number): LiveView | null {
    const profiler = this.#profiler()
    return profiler ? readLiveView(profiler, count) : null
  }
}
