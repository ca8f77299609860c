// The display's period, which can't be known from a page that is too slow to keep up with it.

import { NS_PER_MS } from '../model/recording.js'
import type { Realm } from './driver.js'

const FRAMES = 8
const LIMIT_MS = 1000
/** From 500 Hz to 24 Hz. Outside that, the frame rate is unlimited or the tab is being throttled. */
const PERIOD_RANGE_MS = [2, 42]

/** Call it on a blank page. Undefined if the browser gives no steady frames. */
export async function measureRefreshNs(page: Pick<Realm, 'evaluate'>): Promise<number | undefined> {
  const timesMs = (await page.evaluate(
    `(${collectFrameTimes})(${FRAMES}, ${LIMIT_MS})`,
  )) as number[]
  const intervalsMs = timesMs.slice(1).map((ms, index) => ms - timesMs[index])
  // A busy machine misses refreshes, but never adds one. The very shortest may be a first frame's.
  const periodMs = intervalsMs.sort((a, b) => a - b)[1]
  const isSteady = periodMs >= PERIOD_RANGE_MS[0] && periodMs <= PERIOD_RANGE_MS[1]
  return isSteady ? Math.round(periodMs * NS_PER_MS) : undefined
}

/** Runs in the page. */
function collectFrameTimes(count: number, limitMs: number): Promise<number[]> {
  const timesMs: number[] = []
  return new Promise((resolve) => {
    setTimeout(resolve, limitMs, timesMs)
    requestAnimationFrame(function tick(timeMs) {
      if (timesMs.push(timeMs) < count) requestAnimationFrame(tick)
      else resolve(timesMs)
    })
  })
}
