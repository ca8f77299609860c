// Holds a page's animation back, as a hidden tab's is, while the timer is checked beside it.

import { TickGate } from '../frames/tick-gate.js'

/** The global that lets it go again. It is gone once the promise that it gives has resolved. */
export const RELEASE = '__webglProfilerRelease'

const LAST_TICK_MS = 2000

/** It lets go by itself after `limitMs`, in case whoever asked has been killed. */
export function holdTicks(limitMs: number): void {
  if (RELEASE in globalThis || !globalThis.requestAnimationFrame) return
  const gate = new TickGate()
  const endHold = gate.hold()
  const timer = setTimeout(release, limitMs)
  Object.defineProperty(globalThis, RELEASE, { value: release, configurable: true })

  async function release(): Promise<void> {
    clearTimeout(timer)
    endHold()
    // Until what was held has run, the page can cancel it only through the gate.
    await new Promise((done) => {
      requestAnimationFrame(done)
      setTimeout(done, globalThis.document?.hidden ? 0 : LAST_TICK_MS)
    })
    gate.undo()
    Reflect.deleteProperty(globalThis, RELEASE)
  }
}
