// Keeps the profiler's own timers and controls from being blamed, as the page's script, for a slow frame.

import type { LongScript } from '../intercept/long-scripts.js'

const OWN_NAME = 'webgl-profiler'

export function ownCallback(callback: () => void): () => void {
  return Object.defineProperty(() => callback(), 'name', { value: OWN_NAME })
}

/** @internal */
export function isOwnScript({ functionName, url, invoker }: LongScript): boolean {
  // The page's callbacks are wrapped, and so have no address. The one that ends each tick is not.
  const endsTick = invoker === 'FrameRequestCallback' && url !== '' && functionName.startsWith('#')
  const isControl =
    /\/webgl-profiler\.js\b/.test(url) && /\.on(click|input|change|scroll)$/.test(invoker)
  return endsTick || isControl || functionName === OWN_NAME
}
