// Cuts a page's canvases out of its screenshots, and sets them against another page's, one by one. Pure.

import { PNG } from 'pngjs'
import { pictureChange, type Pixels } from '../../model/picture-change.js'
import type { Box } from '../../model/pictures.js'
import { sum } from '../../model/statistics.js'
import type { PictureChange } from '../../model/why.js'
import type { ViewportShot } from '../../session/pictures/screenshot.js'
import { pixelRatioOf, tilingOf } from './canvas-tiles.js'
import { blankPixels, paste } from './pixels.js'

/** Where the scene is copied to a 2D canvas, one with less of the largest's area is taken for a widget. */
const WIDGET_SHARE = 0.25

/** One canvas, at the screen's resolution. */
export interface CanvasPixels extends Pixels {
  /** Where it lies, from the viewport's corner. */
  left: number
  top: number
  /** The widgets that could not be hidden, measured from its own corner. */
  covered: Box[]
}

/** In the order of the document. Null if there are none, or more than canvases may be in the shot. */
export function cutOutCanvases(shot: ViewportShot): CanvasPixels[] | null {
  if (!shot.wasHidden) return null
  const pixelRatio = pixelRatioOf(shot)
  const areaOf = ({ left, top, right, bottom }: Box) => (right - left) * (bottom - top)
  const leastArea = shot.which === 'any' ? Math.max(...shot.boxes.map(areaOf)) * WIDGET_SHARE : 0
  const widgets = shot.boxes.filter((box) => areaOf(box) < leastArea)
  const tiled = shot.boxes.flatMap((box) => {
    const { inSight, whole, shifts } = tilingOf(box, pixelRatio)
    if (widgets.includes(box) || shifts.length === 0) return []
    const { left, top } = whole
    const covered = shifts.flatMap(({ x, y }) =>
      widgets.map((widget) => ({
        left: Math.floor(widget.left * pixelRatio) + x - left,
        top: Math.floor(widget.top * pixelRatio) + y - top,
        right: Math.ceil(widget.right * pixelRatio) + x - left,
        bottom: Math.ceil(widget.bottom * pixelRatio) + y - top,
      })),
    )
    return { inSight, shifts, canvas: { ...blankOver(whole), left, top, covered } }
  })
  for (const [at, png] of [shot.png, ...shot.pannedPngs].entries()) {
    const viewport = PNG.sync.read(Buffer.from(png, 'base64'))
    for (const { inSight, shifts, canvas } of tiled.filter((each) => at < each.shifts.length)) {
      const [tile, { x, y }] = [blankOver(inSight), shifts[at]]
      paste(tile, viewport, -inSight.left, -inSight.top)
      paste(canvas, tile, inSight.left + x - canvas.left, inSight.top + y - canvas.top)
    }
  }
  return tiled.length > 0 ? tiled.map(({ canvas }) => canvas) : null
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
  for (const box of boxes) paste(copy, blankOver(box), box.left, box.top)
  return copy
}

function blankOver({ left, top, right, bottom }: Box): Pixels {
  return blankPixels(right - left, bottom - top)
}
