// A frozen frame on a simulated GPU, timed by the real ReplayTimer.
import { ReplayTimer } from '../../lib/page/replay/timing.js'

/** `work` has each part's `path` and `ms`. The clock moves in steps, and every wait for the GPU has a price. */
export function simulatedFrame(work, { restMs = 0, drainMs = 0.4, stepMs = 0.1, speed } = {}) {
  const parts = work.map(({ path }) => ({ key: path.join(), path, draws: 1 }))
  let [nowMs, queuedMs] = [0, 0]
  const playable = (leftOut) => ({
    stage: (repeats) => () => {
      const kept = work.filter(({ path }) => !leftOut.includes(path.join()))
      queuedMs += repeats * kept.reduce((total, { ms }) => total + ms, restMs)
    },
  })
  function drain() {
    nowMs += queuedMs / (speed?.(nowMs) ?? 1) + drainMs
    queuedMs = 0
  }
  const clock = () => Math.floor(nowMs / stepMs) * stepMs
  const timer = new ReplayTimer({ drain, unaltered: playable([]) }, stepMs, clock)
  return {
    spentMs: () => nowMs,
    freeze: async () => parts,
    time: (edits, forMs) =>
      timer.time(
        edits.map(({ keys }) => playable(keys)),
        forMs,
      ),
  }
}
