// Keeps the profiler's own timers and controls from being blamed, as the page's script, for a slow frame.
// It goes by when they ran, since in the user's bundle they have no file or name of their own.

const MAX_MARKS = 512

const marksMs: number[] = []

/** Says that the running callback or task is ours. */
export function markOwnWork(): void {
  if (marksMs.push(performance.now()) > MAX_MARKS) marksMs.shift()
}

export function ownCallback(callback: () => void): () => void {
  return () => (markOwnWork(), callback())
}

/** Only of the latest few seconds. */
export function isOwnWork(startMs: number, ms: number): boolean {
  return marksMs.findLast((atMs) => atMs < startMs + ms)! >= startMs
}
