// A small picture of the canvases, where they lie in the viewport. Nothing else of the page is in it,
// since a form or a name beside them may be private.

import type { CanvasBox, Pan } from '../../page/agent/canvas-boxes.js'
import type { Canvases, CanvasView } from '../../page/agent/canvas-view.js'
import { AGENT } from '../../page/agent/protocol.js'
import { PICTURE_BACKDROP, type Image } from '../../model/pictures.js'
import type { ProtocolSession, Realm } from '../driver.js'
import { waitAtMost } from '../wait-at-most.js'
import { capturePng } from './capture.js'
import { revealClosedRoots } from './closed-roots.js'

const STYLE = {
  sidePixels: 960,
  /** Of base64. A noisy page must leave room for its passes. */
  maxCharacters: 150_000,
  backdrop: PICTURE_BACKDROP,
  /** Of 255, in any channel. Less is dithering. */
  leastDifference: 3,
}
/** An iframe that doesn't answer is left out. */
const IFRAME_WAIT_MS = 3000

/** Something of the page other than its canvases may be in the screenshot. */
export class HtmlNotHidden extends Error {
  constructor(readonly flat: Screenshot['flat']) {
    super('more than the canvases was in the screenshot')
  }
}

export interface Screenshot {
  image: Image
  /** If each canvas is all one colour: whether those are greys, as an empty canvas is, or not. */
  flat: 'grey' | 'coloured' | null
}

/** The viewport at full resolution. Only what lies in the boxes may be used. */
export interface Viewport {
  /** Base64. */
  png: string
  boxes: CanvasBox[]
  /** The viewport's, in the boxes' CSS pixels. */
  width: number
}

export interface ViewportShot extends Viewport {
  /** After each list of pans that was asked for. */
  pannedPngs: string[]
  which: Canvases
  /** If not, something other than a canvas may lie in the boxes. */
  wasHidden: boolean
}

/** Gives a list of pans for each further screenshot. */
type Panning = (first: Viewport) => Pan[][]

/** Null if no canvas is in sight. The page shows only its canvases meanwhile, for at most `limitMs` a screenshot. */
export async function shootCanvases(
  realms: Realm[],
  limitMs: number,
  panning: Panning = () => [],
): Promise<ViewportShot | null> {
  // A page may draw out of sight, and copy that to a 2D canvas.
  return (await shoot('gpu', realms, limitMs, panning)) ?? shoot('any', realms, limitMs, panning)
}

/** The same, made small enough to save. */
export async function takeScreenshot(realms: Realm[], limitMs: number): Promise<Screenshot | null> {
  const shot = await shootCanvases(realms, limitMs)
  if (!shot) return null
  const page = realms.find(({ kind }) => kind === 'page')!
  // A screenshot that the browser scales changes the page's emulated screen for a moment.
  const screenshot = await callUnseen(page.session(), develop, shot, STYLE)
  if (!shot.wasHidden) throw new HtmlNotHidden(screenshot.flat)
  return screenshot
}

async function shoot(
  which: Canvases,
  realms: Realm[],
  limitMs: number,
  panning: Panning,
): Promise<ViewportShot | null> {
  const page = realms.find(({ kind }) => kind === 'page')!
  const iframes = realms.filter(({ kind }) => kind === 'iframe')
  const views = new Map<Realm, CanvasView>()
  const viewer = `globalThis.${AGENT}?.canvases`
  const revealing = new Map<ProtocolSession, Promise<void>>()
  const show = async (realm: Realm) => {
    const session = realm.session()
    if (!revealing.has(session)) revealing.set(session, revealClosedRoots(session))
    await revealing.get(session)
    const call = `${viewer}.show('${which}', ${JSON.stringify([...views.values()])}, ${limitMs})`
    return (await realm.evaluate(call)) as CanvasView | null | undefined
  }
  const restore = (realm: Realm) => realm.evaluate(`${viewer}.restore()`)
  const pannedPngs: string[] = []
  let first: Viewport
  let wasHidden: unknown[]
  try {
    // A frame is listed after its parent, which must know what it shows.
    for (const iframe of iframes.toReversed()) {
      const view = await waitAtMost(IFRAME_WAIT_MS, show(iframe))
      if (view) views.set(iframe, view)
    }
    const view = await show(page)
    if (!view) return null
    views.set(page, view)
    const png = await capturePng(page.session(), limitMs)
    first = { png, boxes: view.boxes, width: await callUnseen(page.session(), () => innerWidth) }
    for (const pans of panning(first)) {
      const call = `${viewer}.pan(${JSON.stringify(pans)}, ${limitMs})`
      await Promise.all([...views.keys()].map((realm) => realm.evaluate(call)))
      pannedPngs.push(await capturePng(page.session(), limitMs))
    }
  } finally {
    for (const iframe of iframes) if (!views.has(iframe)) restore(iframe).catch(() => {})
    wasHidden = await Promise.all([...views.keys()].map(restore))
  }
  return { ...first, pannedPngs, which, wasHidden: wasHidden.every(Boolean) }
}

/** Runs `work` in the page, in a world that the page's scripts can't see. */
async function callUnseen<Args extends unknown[], Result>(
  session: ProtocolSession,
  work: (...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result>> {
  const { frameTree } = await session.send('Page.getFrameTree')
  const world = { frameId: frameTree.frame.id, worldName: 'webgl-profiler pictures' }
  const { executionContextId } = await session.send('Page.createIsolatedWorld', world)
  const { result, exceptionDetails } = await session.send('Runtime.callFunctionOn', {
    functionDeclaration: String(work),
    executionContextId,
    arguments: args.map((value) => ({ value })),
    awaitPromise: true,
    returnByValue: true,
  })
  if (exceptionDetails) throw new Error(exceptionDetails.text)
  return result.value
}

/** Runs in the page. It keeps only what lies in the boxes, in case anything else was not hidden. */
async function develop(shot: ViewportShot, style: typeof STYLE): Promise<Screenshot> {
  const { png, boxes } = shot
  const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0))
  const whole = await createImageBitmap(new Blob([bytes]))
  const pixelRatio = whole.width / shot.width
  for (let side = style.sidePixels; ; side *= 0.7) {
    const scale = Math.min(1, side / Math.max(whole.width, whole.height))
    const [width, height] = [whole.width, whole.height].map((each) => Math.ceil(each * scale))
    const canvas = new OffscreenCanvas(width, height)
    const context = canvas.getContext('2d', { willReadFrequently: true, alpha: false })!
    context.imageSmoothingQuality = 'high'
    context.fillStyle = style.backdrop
    context.fillRect(0, 0, width, height)
    let [isFlat, isGrey] = [true, true]
    for (const box of boxes) {
      // A pixel on the edge is partly something else's.
      const [x, y] = [box.left, box.top].map((each) => Math.ceil(each * pixelRatio))
      const [right, bottom] = [box.right, box.bottom].map((each) => Math.floor(each * pixelRatio))
      if (right <= x || bottom <= y) continue
      const own = new OffscreenCanvas(right - x, bottom - y)
      const ownContext = own.getContext('2d', { willReadFrequently: true })!
      ownContext.drawImage(whole, -x, -y)
      const { data } = ownContext.getImageData(0, 0, own.width, own.height)
      const isAlike = (a: number, b: number) => Math.abs(a - b) < style.leastDifference
      isFlat &&= data.every((value, at) => isAlike(value, data[at % 4]))
      isGrey &&= isAlike(data[0], data[1]) && isAlike(data[0], data[2])
      context.drawImage(own, x * scale, y * scale, own.width * scale, own.height * scale)
    }
    const blob = await canvas.convertToBlob({ type: 'image/webp', quality: 0.8 })
    if ((blob.size * 4) / 3 > style.maxCharacters) continue
    const encoded = new Uint8Array(await blob.arrayBuffer())
    const base64 = btoa(Array.from(encoded, (byte) => String.fromCharCode(byte)).join(''))
    const image = { type: blob.type as Image['type'], base64, width, height }
    return { image, flat: isFlat ? (isGrey ? 'grey' : 'coloured') : null }
  }
}
