import type { LiveFrame } from '../../api/live-view.js'
import { html } from './dom.js'

export const GRAPH_FRAMES = 100
const HEIGHT_PX = 40
/** The scale follows this share of the frames, so that one spike doesn't flatten the rest. */
const SHARE_IN_SCALE = 0.95
const COLOURS = { gpu: '#5fd4b0', cpu: '#7fb2ff', interval: '#c3a6ff' }
/** Frames that keep up come a little early or late, and one that misses is a whole period late. */
const LATE_INTERVAL = 1.5
const OVER_BUDGET = '#ff7a6b'
const DROPPED = '#ffd16655'
const MARK = '#fff9'

/** @internal */
export interface Graph {
  element: HTMLElement
  /** The newest of `frames` goes at the right edge. */
  draw(track: keyof typeof COLOURS, frames: LiveFrame[], picked?: LiveFrame): void
}

/**
 * A bar for each frame, against the budget. The canvas has one column of pixels for each, and is
 * enlarged without smoothing, which is sharp at any pixel ratio and zoom. Redrawing SVG or DOM
 * bars would make the browser repaint the panel, at several times the cost.
 */
export function createGraph(
  budgetMs: number,
  label: Element[],
  onPick: (framesFromRight: number) => void,
): Graph {
  const canvas = html('canvas', { width: GRAPH_FRAMES, height: HEIGHT_PX })
  const context = canvas.getContext('2d')!
  canvas.onclick = ({ offsetX }) =>
    onPick(Math.floor((1 - offsetX / canvas.offsetWidth) * GRAPH_FRAMES))
  const element = html('div', {}, html('p', {}, ...label), canvas)
  let drawnTrack = ''

  function draw(track: keyof typeof COLOURS, frames: LiveFrame[], picked?: LiveFrame): void {
    if (track !== drawnTrack) element.style.color = COLOURS[track]
    drawnTrack = track
    const limitMs = track === 'interval' ? budgetMs * LATE_INTERVAL : budgetMs
    const timesMs = new Float64Array(frames.map((frame) => frame[`${track}Ms`]))
    const sortedMs = timesMs.filter((ms) => ms >= 0).sort()
    const highMs = sortedMs[Math.floor((sortedMs.length - 1) * SHARE_IN_SCALE)] ?? 0
    const topMs = Math.max(limitMs, highMs) * 1.3
    // Rounded up, so that any measured time leaves a mark.
    const heightOf = (ms: number) => Math.ceil((ms / topMs) * HEIGHT_PX) || 1
    let colour = ''
    const fill = (style: string, x: number, height: number) => {
      if (style !== colour) context.fillStyle = colour = style
      context.fillRect(x, HEIGHT_PX - height, 1, height)
    }

    context.clearRect(0, 0, GRAPH_FRAMES, HEIGHT_PX)
    timesMs.forEach((ms, index) => {
      const x = GRAPH_FRAMES - frames.length + index
      if (ms >= 0) fill(ms > limitMs ? OVER_BUDGET : COLOURS[track], x, heightOf(ms))
      else if (!frames[index].tree) fill(DROPPED, x, HEIGHT_PX)
      if (frames[index] === picked) fill(MARK, x, HEIGHT_PX)
    })
    context.fillStyle = MARK
    context.fillRect(0, HEIGHT_PX - heightOf(budgetMs), GRAPH_FRAMES, 1)
  }
  return { element, draw }
}
