// Checks that the rules which hide a page's HTML took effect. A page's own important rule can win
// over them, from a `style` attribute, a layer or a shadow tree.

import type { Box } from '../../model/pictures.js'

export type Root = Document | ShadowRoot

export const CLEAR_MASK = 'linear-gradient(rgba(0, 0, 0, 0), rgba(0, 0, 0, 0))'

/** The browser draws these in the top layer, from elements that no rule of ours reaches. */
const OUT_OF_REACH = ':is(select:open, :active-view-transition)'
const PICTURE = /\b(url|paint)\(/
const CLEAR_COLOUR = /^rgba\(.*, 0\)$/

/** What the screenshot is to show. */
export interface Kept {
  /** The canvases, and the elements around them. */
  elements: Set<Element>
  boxes: Box[]
}

/** Whether anything but the canvases could be legible in their boxes. */
export function isAnyHtmlExposed(roots: Root[], kept: Kept): boolean {
  const shadows = new Map(roots.map((root) => [(root as ShadowRoot).host, root]))
  return roots.some(
    (root) =>
      root.querySelector(OUT_OF_REACH) ||
      [...root.querySelectorAll('*')].some((each) => isExposed(each, shadows.get(each), kept)),
  )
}

/** By what it paints itself. Its children are asked in their turn, as one may be in the top layer. */
function isExposed(element: Element, shadow: Root | undefined, { elements, boxes }: Kept): boolean {
  const style = getComputedStyle(element)
  if (isHidden(style)) return false
  const overlaps = (rect: DOMRect) => boxes.some((box) => isOverlapping(rect, box))
  const isPainting = (pseudo: string) => {
    const pseudoStyle = getComputedStyle(element, pseudo)
    return pseudoStyle.content !== 'none' && !isHidden(pseudoStyle)
  }
  if (isPainting('::before') || isPainting('::after')) return true
  const isContainer = elements.has(element) || shadow !== undefined
  // Any other may be an image or a field.
  if (!isContainer && [...element.getClientRects()].some(overlaps)) return true
  if (isContainer && PICTURE.test(style.backgroundImage + style.borderImageSource)) return true
  if (isTextClear(style)) return false
  const slotted = element instanceof HTMLSlotElement ? element.assignedNodes() : []
  return [...element.childNodes, ...(shadow?.childNodes ?? []), ...slotted].some((node) => {
    if (node.nodeType !== node.TEXT_NODE) return false
    const range = document.createRange()
    range.selectNode(node)
    return [...range.getClientRects()].some(overlaps)
  })
}

/** Opacity and masks do nothing to an element that has no box of its own. */
function isHidden({ display, opacity, maskImage }: CSSStyleDeclaration): boolean {
  if (display === 'contents') return false
  return display === 'none' || opacity === '0' || maskImage === CLEAR_MASK
}

function isTextClear(style: CSSStyleDeclaration): boolean {
  const colours = [style.webkitTextFillColor, style.webkitTextStrokeColor]
  return style.textShadow === 'none' && colours.every((colour) => CLEAR_COLOUR.test(colour))
}

function isOverlapping(a: Box, b: Box): boolean {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom
}
