// A small picture of the viewport. A screenshot that the browser scales changes the page's emulated
// screen for a moment, so it is taken whole, and shrunk in a world that the page's scripts can't see.

import type { Image } from '../../model/pictures.js'
import type { ProtocolSession } from '../driver.js'

const SIDE_PIXELS = 960
/** Of base64. A noisy page must leave room for its passes. */
const MAX_CHARACTERS = 150_000

const SHRINK = `async (jpeg) => {
  const bytes = Uint8Array.from(atob(jpeg), (character) => character.charCodeAt(0))
  const whole = await createImageBitmap(new Blob([bytes]))
  for (let side = ${SIDE_PIXELS}; ; side *= 0.7) {
    const scale = Math.min(1, side / Math.max(whole.width, whole.height))
    const [width, height] = [whole.width, whole.height].map((each) => Math.ceil(each * scale))
    const canvas = new OffscreenCanvas(width, height)
    const context = canvas.getContext('2d', { willReadFrequently: true, alpha: false })
    context.imageSmoothingQuality = 'high'
    context.drawImage(whole, 0, 0, width, height)
    const blob = await canvas.convertToBlob({ type: 'image/webp', quality: 0.8 })
    if (blob.size * 4 / 3 > ${MAX_CHARACTERS}) continue
    const encoded = new Uint8Array(await blob.arrayBuffer())
    const base64 = btoa(Array.from(encoded, (byte) => String.fromCharCode(byte)).join(''))
    return { type: blob.type, base64, width, height }
  }
}`

export async function takeScreenshot(session: ProtocolSession): Promise<Image | undefined> {
  const makeWorld = async () => {
    const { frameTree } = await session.send('Page.getFrameTree')
    const world = { frameId: frameTree.frame.id, worldName: 'webgl-profiler pictures' }
    return (await session.send('Page.createIsolatedWorld', world)).executionContextId
  }
  const [{ data }, executionContextId] = await Promise.all([
    session.send('Page.captureScreenshot', { format: 'jpeg', quality: 92 }),
    makeWorld(),
  ])
  const { result } = await session.send('Runtime.callFunctionOn', {
    functionDeclaration: SHRINK,
    executionContextId,
    arguments: [{ value: data }],
    awaitPromise: true,
    returnByValue: true,
  })
  return result.value
}
