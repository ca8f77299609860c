// Where a canvas lies in the viewport, and how to move the rest of its picture into that place.

import type { Box } from '../../model/pictures.js'

/** What is in sight of one canvas, in the viewport's CSS pixels. */
export interface CanvasBox extends Box {
  /** Among all of the page's frames. */
  id: string
  /** With what the viewport and the elements around it cut off. */
  whole: Box
}

/** Moves a canvas's picture left and up within its box, by shares of its size. */
export interface Pan {
  id: string
  xShare: number
  yShare: number
}

export function isVisible(element: Element): boolean {
  return element.checkVisibility({ visibilityProperty: true, opacityProperty: true })
}

/** Of a canvas with that id, or of the canvases inside an iframe. */
export function boxesInSight(element: Element, content: string | CanvasBox[]): CanvasBox[] {
  if (!isVisible(element)) return []
  const own = contentOf(element)
  const placed = (box: Box) => toViewport(element, box, own)
  const all = { left: 0, top: 0, right: own.width, bottom: own.height }
  const clips = clipsOf(element)
  return (typeof content === 'string' ? [{ ...all, id: content, whole: all }] : content)
    .map((box) => ({
      ...clips.reduce(overlapOf, placed(box)),
      id: box.id,
      whole: placed(box.whole),
    }))
    .filter((box) => box.right > box.left && box.bottom > box.top)
}

/** Gives the style for each pan of that canvas. Unlike scrolling, it moves no box and fires no event. */
export function panStyleOf(canvas: Element): (pan: Pan) => string {
  const { width, height } = contentOf(canvas)
  const [x, y] = splitPair(getComputedStyle(canvas).objectPosition)
  // A pan is along the viewport's axes, and the canvas may be mirrored or turned.
  const { a, b, c, d } = [canvas, ...containersOf(canvas)].reduce(
    (inner, each) => transformOf(each).multiply(inner),
    new DOMMatrix(),
  )
  const toCanvas = new DOMMatrix([a, b, c, d, 0, 0]).inverse()
  return ({ xShare, yShare }) => {
    const shift = toCanvas.transformPoint({
      x: xShare * (Math.abs(a) * width + Math.abs(c) * height),
      y: yShare * (Math.abs(b) * width + Math.abs(d) * height),
    })
    return `object-position: calc(${x} - ${shift.x}px) calc(${y} - ${shift.y}px)`
  }
}

/** Its `rotate`, `scale` and `transform`, in the order that CSS applies them. */
function transformOf(element: Element): DOMMatrix {
  const { rotate, scale, transform } = getComputedStyle(element)
  const axis = rotate.replace('none', '0deg').split(' ')
  const angle = axis.pop()
  const turn = axis.length === 3 ? `rotate3d(${axis}, ${angle})` : `rotate${axis}(${angle})`
  const factors = scale.replace('none', '1').split(' ').slice(0, 2)
  return new DOMMatrix(`${turn} scale(${factors})`).multiply(new DOMMatrix(transform))
}

/** For a box that is measured from `origin`, within the element and before any transform. */
function toViewport(element: Element, box: Box, origin: { left: number; top: number }): Box {
  const { left, top, width, height } = element.getBoundingClientRect()
  const { offsetWidth, offsetHeight } = element as HTMLElement
  const toX = (x: number) => left + ((origin.left + x) * width) / offsetWidth
  const toY = (y: number) => top + ((origin.top + y) * height) / offsetHeight
  return { left: toX(box.left), top: toY(box.top), right: toX(box.right), bottom: toY(box.bottom) }
}

/** The viewport and the containers that hide their overflow, less their scrollbars. */
function clipsOf(element: Element): Box[] {
  const clips = containersOf(element).flatMap((each) => {
    const { clientLeft: left, clientTop: top, clientWidth: right, clientHeight: bottom } = each
    const { overflowX, overflowY } = getComputedStyle(each)
    // An inline element has no such size, and clips nothing.
    if (!right || overflowX === 'visible' || overflowY === 'visible') return []
    return toViewport(each, { left: 0, top: 0, right, bottom }, { left, top })
  })
  return [
    ...clips,
    { left: 0, top: 0, right: visualViewport!.width, bottom: visualViewport!.height },
  ]
}

/** Those that its place follows, up to the body, whose overflow is usually the viewport's. */
function containersOf(element: Element): Element[] {
  const { parentElement, parentNode, offsetParent } = element as HTMLElement
  const isOutOfFlow = ['absolute', 'fixed'].includes(getComputedStyle(element).position)
  const next = isOutOfFlow ? offsetParent : (parentElement ?? (parentNode as ShadowRoot).host)
  return next instanceof HTMLElement && !next.matches('body, :root')
    ? [next, ...containersOf(next)]
    : []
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

function overlapOf(a: Box, b: Box): Box {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  }
}

/** At the space that is outside all brackets. */
function splitPair(value: string): string[] {
  let depth = 0
  const at = [...value].findIndex((character) => {
    depth += Number(character === '(') - Number(character === ')')
    return character === ' ' && depth === 0
  })
  return [value.slice(0, at), value.slice(at + 1)]
}
