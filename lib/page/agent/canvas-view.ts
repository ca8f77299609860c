// Shows nothing of a document but its canvases, for the moment of a screenshot. Only a screenshot can
// see a canvas that has stopped drawing, as WebGL clears its buffer once it has been shown.
//
// The rest is made transparent by a style sheet. Unlike `visibility` or `display`, that moves nothing,
// keeps the focus and the pointer's target, and is no change to the DOM. What stays opaque gets a mask.

import { PICTURE_BACKDROP } from '../../model/pictures.js'
import { requestBrowserFrame } from './browser-globals.js'
import { boxesInSight, type CanvasBox, isVisible, type Pan, panStyleOf } from './canvas-boxes.js'
import { CLEAR_MASK, isAnyHtmlExposed, type Kept, type Root } from './exposed-html.js'

/** What one document shows. */
export interface CanvasView {
  /** Its index among its parent's frames, and so on from the top. Empty for the page itself. */
  framePath: number[]
  boxes: CanvasBox[]
}

/** `gpu` are those that WebGL or WebGPU draws on. */
export type Canvases = 'gpu' | 'any'

/** An iframe that is out of sight gets no animation frames. */
const PAINT_WAIT_MS = 1000

const EVERYTHING = '*, ::before, ::after, ::backdrop'
/** In a layer, which makes an important rule win over the page's own. */
const NO_TRANSITIONS = `@layer { ${EVERYTHING} { transition-duration: 0s !important; transition-delay: 0s !important } }`
/** For a canvas, and the elements around it, which must stay opaque. */
const UNPAINTED = [
  'background: none',
  'border-color: transparent',
  'border-image: none',
  'border-radius: 0',
  'outline: none',
  'box-shadow: none',
].join(' !important;')
/** For all elements, since one with `display: contents` has no opacity. */
const CLEAR_TEXT = [
  'text-shadow: none',
  '-webkit-text-fill-color: transparent',
  '-webkit-text-stroke-color: transparent',
].join(' !important;')

export class CanvasViewer {
  readonly #isRecorded: (canvas: HTMLCanvasElement) => boolean
  readonly #sheets = new Map<Root, CSSStyleSheet>()
  readonly #closedRoots = new WeakMap<Element, ShadowRoot>()
  /** For each canvas that is shown, by its id. */
  readonly #panners = new Map<string, (pan: Pan) => void>()
  #kept: Kept | undefined
  #timer: ReturnType<typeof setTimeout> | undefined

  constructor(isRecorded: (canvas: HTMLCanvasElement) => boolean) {
    this.#isRecorded = isRecorded
  }

  /** Only the DevTools protocol can find these. */
  addClosedRoot(root: ShadowRoot): void {
    this.#closedRoots.set(root.host, root)
  }

  /**
   * An iframe is shown only if it is among `inner`, which have hidden all else already. It lets go by
   * itself after `limitMs`. Null if no such canvas is in sight.
   */
  async show(which: Canvases, inner: CanvasView[], limitMs: number): Promise<CanvasView | null> {
    this.restore()
    const framePath = ownFramePath()
    // Its parent can't distinguish it from another iframe in a shadow tree.
    if (framePath.includes(-1)) return null
    const roots = this.#rootsIn(document)
    const shown = new Map<Element, CanvasBox[]>()
    const add = (element: Element, content: string | CanvasBox[]) => {
      const boxes = boxesInSight(element, content)
      if (boxes.length > 0) shown.set(element, boxes)
      return boxes.length > 0
    }
    this.#allCanvases(roots)
      .filter((canvas) => which === 'any' || this.#isGpu(canvas))
      .forEach((canvas, index) => {
        const id = [...framePath, index].join()
        if (add(canvas, id)) this.#panners.set(id, this.#pannerOf(canvas))
      })
    for (const iframe of document.querySelectorAll('iframe')) {
      const path = [...framePath, frameIndex(window, iframe.contentWindow)].join()
      add(iframe, inner.find((view) => view.framePath.join() === path)?.boxes ?? [])
    }
    const boxes = [...shown.values()].flat()
    if (boxes.length === 0) return null
    const slots = slotsIn(roots)
    const kept = new Set([...shown.keys()].flatMap((element) => withAncestors(element, slots)))
    this.#kept = { elements: kept, boxes }
    for (const root of roots) {
      const sheet = new CSSStyleSheet()
      sheet.replaceSync(rulesFor([...kept].filter((element) => element.getRootNode() === root)))
      root.adoptedStyleSheets.push(sheet)
      this.#sheets.set(root, sheet)
    }
    for (const [root, sheet] of this.#sheets) maskOpaque(root, sheet, kept)
    this.#restoreAfter(limitMs)
    // A screenshot waits for the page to be painted, but not for an iframe in another process.
    return framePath.length === 0 || (await isPainted()) ? { framePath, boxes } : null
  }

  /** While it shows its canvases: brings other parts of their pictures into sight. */
  async pan(pans: Pan[], limitMs: number): Promise<void> {
    this.#restoreAfter(limitMs)
    for (const pan of pans) this.#panners.get(pan.id)?.(pan)
    if (ownFramePath().length > 0 && !(await isPainted())) this.restore()
  }

  /** The canvases that the page draws on and hides, as many do until their scene has come. */
  countHidden(): number {
    return this.#allCanvases().filter((each) => this.#isRecorded(each) && !isVisible(each)).length
  }

  /** Those that it draws on and shows, in the viewport or not. One parked before the page's start is a helper. */
  countShown(): number {
    return this.#allCanvases().filter((canvas) => {
      const { right, bottom, width, height } = canvas.getBoundingClientRect()
      const isInPage = Math.min(width, height, right + scrollX, bottom + scrollY) > 1
      return isInPage && isVisible(canvas) && this.#isGpu(canvas)
    }).length
  }

  /** Returns whether all else had stayed hidden until now. */
  restore(): boolean {
    clearTimeout(this.#timer)
    const sheets = [...this.#sheets]
    this.#sheets.clear()
    this.#panners.clear()
    const kept = this.#kept
    this.#kept = undefined
    if (!kept) return false
    const wasHidden =
      sheets.every(([root, sheet]) => root.adoptedStyleSheets.includes(sheet)) &&
      !isAnyHtmlExposed(this.#rootsIn(document), kept)
    // In two steps, or what comes back would fade in, and the page would hear of that.
    for (const [, sheet] of sheets) sheet.replaceSync(NO_TRANSITIONS)
    document.documentElement.getBoundingClientRect()
    for (const [root, sheet] of sheets) {
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet)
    }
    return wasHidden
  }

  #restoreAfter(ms: number): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.restore(), ms)
  }

  #pannerOf(canvas: Element): (pan: Pan) => void {
    const styleFor = panStyleOf(canvas)
    // A rule is inserted first, and the first layer's important rules win.
    return (pan) =>
      this.#sheets
        .get(canvas.getRootNode() as Root)!
        .insertRule(`@layer { ${selectorOf(canvas)} { ${styleFor(pan)} !important } }`)
  }

  #isGpu(canvas: HTMLCanvasElement): boolean {
    return this.#isRecorded(canvas) || isTransferred(canvas)
  }

  #allCanvases(roots = this.#rootsIn(document)): HTMLCanvasElement[] {
    return roots.flatMap((root) => [...root.querySelectorAll('canvas')])
  }

  #rootsIn(root: Root): Root[] {
    const shadows = [...root.querySelectorAll('*')].flatMap(
      (host) => host.shadowRoot ?? this.#closedRoots.get(host) ?? [],
    )
    return [root, ...shadows.flatMap((shadow) => this.#rootsIn(shadow))]
  }
}

/** Its drawing was handed to an `OffscreenCanvas`. Asking for no kind of context makes none. */
function isTransferred(canvas: HTMLCanvasElement): boolean {
  try {
    canvas.getContext('')
    return false
  } catch {
    return true
  }
}

/** The slot of each element that has one. `assignedSlot` doesn't give those of closed roots. */
function slotsIn(roots: Root[]): Map<Element, Element> {
  const slots = roots.flatMap((root) => [...root.querySelectorAll('slot')])
  return new Map(
    slots.flatMap((slot) => slot.assignedElements().map((each) => [each, slot] as const)),
  )
}

function withAncestors(element: Element, slots: Map<Element, Element>): Element[] {
  const parent = slots.get(element) ?? element.parentElement
  const host = (element.parentNode as ShadowRoot | null)?.host
  const next = parent ?? host
  return [element, ...(next ? withAncestors(next, slots) : [])]
}

function rulesFor(kept: Element[]): string {
  const list = kept.map(selectorOf).join()
  return `${NO_TRANSITIONS} @layer {
    :root { background: ${PICTURE_BACKDROP} !important }
    ${EVERYTHING} { ${CLEAR_TEXT} !important }
    :where(${list}) { ${UNPAINTED} !important }
    :not(:where(${list})), ::before, ::after, ::backdrop { opacity: 0 !important }
  }`
}

/** For elements whose opacity the page insists on. A mask is slower, so no others get one. */
function maskOpaque(root: Root, sheet: CSSStyleSheet, kept: Set<Element>): void {
  const opaque = [...root.querySelectorAll('*')].filter(
    (element) => !kept.has(element) && getComputedStyle(element).opacity !== '0',
  )
  const list = opaque.map(selectorOf).join()
  if (list) sheet.insertRule(`@layer { ${list} { mask: ${CLEAR_MASK} no-clip !important } }`)
}

/** By its place, since a mark on it would be a change to the DOM. */
function selectorOf(element: Element): string {
  const { parentElement, parentNode, localName } = element
  if (element === document.documentElement) return ':root'
  const place = [...parentNode!.children].indexOf(element) + 1
  const own = `${CSS.escape(localName)}:nth-child(${place})`
  return `${parentElement ? selectorOf(parentElement) : ':host'} > ${own}`
}

/** These few properties can be read across origins. */
function ownFramePath(frame: Window = window): number[] {
  const { parent } = frame
  return parent === frame ? [] : [...ownFramePath(parent), frameIndex(parent, frame)]
}

function frameIndex(parent: Window, frame: Window | null): number {
  // The page may have a global of its own that is called `length`.
  for (let index = 0; frameAt(parent, index); index++) if (parent[index] === frame) return index
  return -1
}

/** Across origins, an index past the last throws. */
function frameAt(parent: Window, index: number): Window | undefined {
  try {
    return parent[index]
  } catch {
    return undefined
  }
}

function isPainted(): Promise<boolean> {
  return new Promise((resolve) => {
    setTimeout(resolve, PAINT_WAIT_MS, false)
    requestBrowserFrame(() => requestBrowserFrame(() => resolve(true)))
  })
}
