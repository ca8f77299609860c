// Cuts a page's canvases out of a screenshot, and sets them against another page's, one by one. Pure.

import { PNG } from 'pngjs'
import { pictureChange, type Pixels } from '../../model/picture-change.js'
import type { Box } from '../../model/pictures.js'
import { sum } from '../../model/statistics.js'
import type { PictureChange } from '../../model/why.js'
import type { ViewportShot } from '../../session/pictures/screenshot.js'
import { blankPixels, paste } from './pixels.js'

/** Where the scene is copied to a 2D canvas, one with less of the largest's area is taken for a widget. */
const WIDGET_SHARE = 0.25

/** What is in sight of one canvas, at the screen's resolution. */
export interface CanvasPixels extends Pixels {
  /** Where it lies in the screenshot. */
  left: number
  top: number
  /** The widgets that could not be hidden, measured from its own corner. */
  covered: Box[]
}

/** In the order of the document. Null if there are none, or more than canvases may be in the shot. */
export function cutOutCanvases(shot: ViewportShot): CanvasPixels[] | null {
  if (!shot.wasHidden) return null
  const whole = PNG.sync.read(Buffer.from(shot.png, 'base64'))
  const pixelRatio = whole.width / shot.width
  const areaOf = ({ left, top, right, bottom }: Box) => (right - left) * (bottom - top)
  const leastArea = shot.which === 'any' ? Math.max(...shot.boxes.map(areaOf)) * WIDGET_SHARE : 0
  const widgets = shot.boxes.filter((box) => areaOf(box) < leastArea)
  const canvases = shot.boxes.flatMap((box): CanvasPixels | [] => {
    // A pixel on the edge is partly something else's.
    const [left, top] = [box.left, box.top].map((each) => Math.ceil(each * pixelRatio))
    const [right, bottom] = [box.right, box.bottom].map((each) => Math.floor(each * pixelRatio))
    if (widgets.includes(box) || right <= left || bottom <= top) return []
    const pixels = blankPixels(right - left, bottom - top)
    paste(pixels, whole, -left, -top)
    const covered = widgets.map((widget) => ({
      left: Math.floor(widget.left * pixelRatio) - left,
      top: Math.floor(widget.top * pixelRatio) - top,
      right: Math.ceil(widget.right * pixelRatio) - left,
      bottom: Math.ceil(widget.bottom * pixelRatio) - top,
    }))
    return { ...pixels, left, top, covered }
  })
  return canvases.length > 0 ? canvases : null
}

/** Each canvas with its like, both blank wherever either has a widget. Null if their numbers or sizes differ. */
export function pairCanvases(
  base: CanvasPixels[],
  head: CanvasPixels[],
): [base: CanvasPixels, head: CanvasPixels][] | null {
  if (sizesOf(base) !== sizesOf(head)) return null
  return base.map((before, index) => {
    const covered = [...before.covered, ...head[index].covered]
    return [blanked(before, covered), blanked(head[index], covered)]
  })
}

/** The error is the worst canvas's, and the share is of all their pixels. Where a canvas lies is of no account. */
export function canvasesChange(base: CanvasPixels[], head: CanvasPixels[]): PictureChange {
  const pairs = pairCanvases(base, head)
  if (!pairs) return { verdict: 'changed', changedShare: 1, error: 1 }
  const changes = pairs.map((pair) => pictureChange(...pair))
  const areas = base.map(({ width, height }) => width * height)
  const changedPixels = sum(changes.map(({ changedShare }, index) => changedShare * areas[index]))
  const worst = changes.toSorted((a, b) => b.error - a.error || b.changedShare - a.changedShare)[0]
  return { ...worst, changedShare: changedPixels / sum(areas) }
}

export function sizesOf(canvases: CanvasPixels[]): string {
  return canvases.map(({ width, height }) => `${width}×${height}`).join(' and ')
}

function blanked(canvas: CanvasPixels, boxes: Box[]): CanvasPixels {
  if (boxes.length === 0) return canvas
  const copy = { ...canvas, data: canvas.data.slice() }
  for (const { left, top, right, bottom } of boxes)
    paste(copy, blankPixels(right - left, bottom - top), left, top)
  return copy
}
