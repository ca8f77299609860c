import { Patches } from '../recorder/patches.js'

/** When the running animation tick began, or NaN outside one. */
export let tickStartMs = NaN

const listeners = new Set<() => void>()
let patches: Patches

function endTick(): void {
  if (Number.isNaN(tickStartMs)) return
  tickStartMs = NaN
  for (const listener of listeners) listener()
}

/**
 * Calls `listener` as each animation tick ends: after all of its callbacks, and after whatever they
 * resolved, but before the browser paints. Returns the undo.
 */
export function onTickEnd(listener: () => void): () => void {
  if (listeners.size === 0) watchTicks()
  listeners.add(listener)
  return () => {
    listeners.delete(listener)
    if (listeners.size > 0) return
    patches.undo()
    tickStartMs = NaN
  }
}

function watchTicks(): void {
  // A callback of our own is kept last in the queue for the next tick.
  let lastInQueue = 0
  let wasAskedOutsideTick = false
  patches = new Patches()
  patches.wrap(globalThis, 'requestAnimationFrame', (request, [callback]) => {
    if (typeof callback !== 'function') return request(callback)
    const id = request((timeMs: number) => {
      if (Number.isNaN(tickStartMs) && listeners.size > 0) {
        const startMs = (tickStartMs = performance.now())
        lastInQueue = 0
        // In case a callback from before we attached has moved ours on to the next tick.
        if (wasAskedOutsideTick) setTimeout(() => startMs === tickStartMs && endTick())
        wasAskedOutsideTick = false
      }
      callback(timeMs)
    })
    wasAskedOutsideTick ||= Number.isNaN(tickStartMs)
    cancelAnimationFrame(lastInQueue)
    lastInQueue = request(endTick)
    return id
  })
}
