// Keeps the profiler's own timers and controls from being blamed, as the page's script, for a slow frame.

import type { LongScript } from '../page/frames/long-scripts.js'

const OWN_NAME = 'webgl-profiler'
const OWN_FILE = /\/webgl-profiler(\.min)?\.js\b/

export function ownCallback(callback: () => void): () => void {
  return Object.defineProperty(() => callback(), 'name', { value: OWN_NAME })
}

/** @internal */
export function isOwnCallback({ functionName, url, invoker }: LongScript): boolean {
  // The page's callbacks are wrapped, and so have no address. The one that ends each tick is not.
  const endsTick = invoker === 'FrameRequestCallback' && url !== '' && functionName.startsWith('#')
  // Any other entry point in our file may be a wrapper around the page's own code.
  const isOurControl = OWN_FILE.test(url) && /\.on(?!message)\w+$/.test(invoker)
  return endsTick || isOurControl || functionName === OWN_NAME
}
