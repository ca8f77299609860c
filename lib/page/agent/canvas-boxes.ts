// Where a canvas lies in the viewport, and how to move the rest of its picture into that place.

import type { Box } from '../../model/pictures.js'

/** What is in sight of one canvas, in the viewport's CSS pixels. */
export interface CanvasBox extends Box {
  /** Among all of the page's frames. */
  id: string
  /** With what lies outside the viewport. */
  whole: Box
}

/** Moves a canvas's picture left and up within its box, by shares of its size. */
export interface Pan {
  id: string
  xShare: number
  yShare: number
}

/** Of a canvas with that id, or of the canvases inside an iframe. */
export function boxesInSight(element: Element, content: string | CanvasBox[]): CanvasBox[] {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return []
  const { left, top, width, height } = element.getBoundingClientRect()
  const { offsetWidth, offsetHeight } = element as HTMLElement
  const own = contentOf(element)
  const toX = (x: number) => left + ((own.left + x) * width) / offsetWidth
  const toY = (y: number) => top + ((own.top + y) * height) / offsetHeight
  const placed = (box: Box) => ({
    left: toX(box.left),
    top: toY(box.top),
    right: toX(box.right),
    bottom: toY(box.bottom),
  })
  const all = { left: 0, top: 0, right: own.width, bottom: own.height }
  return (typeof content === 'string' ? [{ ...all, id: content, whole: all }] : content)
    .map((box) => ({ ...withinViewport(placed(box)), id: box.id, whole: placed(box.whole) }))
    .filter((box) => box.right > box.left && box.bottom > box.top)
}

/** Gives the style for each pan of that canvas. Unlike scrolling, it moves no box and fires no event. */
export function panStyleOf(canvas: Element): (pan: Pan) => string {
  const { width, height } = contentOf(canvas)
  const [x, y] = getComputedStyle(canvas).objectPosition.match(/\w+\(.*?\)|\S+/g)!
  return ({ xShare, yShare }) =>
    `object-position: calc(${x} - ${xShare * width}px) calc(${y} - ${yShare * height}px)`
}

/** Inside its border and padding, before any transform. */
function contentOf(element: Element): DOMRect {
  const { clientLeft, clientTop, clientWidth, clientHeight } = element
  const style = getComputedStyle(element)
  const [left, top, right, bottom] = ['left', 'top', 'right', 'bottom'].map((side) =>
    parseFloat(style.getPropertyValue(`padding-${side}`)),
  )
  const [width, height] = [clientWidth - left - right, clientHeight - top - bottom]
  return new DOMRect(clientLeft + left, clientTop + top, width, height)
}

function withinViewport({ left, top, right, bottom }: Box): Box {
  return {
    left: Math.max(left, 0),
    top: Math.max(top, 0),
    right: Math.min(right, innerWidth),
    bottom: Math.min(bottom, innerHeight),
  }
}
