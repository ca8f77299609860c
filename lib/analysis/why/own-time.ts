import type { Report, ScopeReport } from '../report-types.js'

/** Its GPU time in a frame that has it. */
export function ownMsOf({ gpuSelfMs }: ScopeReport): number {
  return gpuSelfMs?.median ?? 0
}

/** Nearly every one is enough, as a frame may have only cleared or uploaded. */
export function isInEveryFrame({ presence }: ScopeReport): boolean {
  return presence >= 0.9
}

export function frameGpuMsOf({ scopes }: Report): number {
  return scopes.find(({ path }) => path.length === 1 && path[0] === 'frame')?.gpuMs?.median ?? 0
}

/** Whether a scope's own time can be held against an experiment. */
function areScopesTrusted(report: Report): boolean {
  const { timer, verdict, syncVerdict, overCounts, undisturbed } = report
  const hasFailed = (timer === 'query' ? verdict : syncVerdict) === 'unreliable'
  return !hasFailed && !overCounts && !undisturbed
}

export interface OwnTime {
  ms: number
  /** Of the frame. Null if the recorded frame's time says nothing of a replayed one's. */
  share: number | null
}

/** Null if the timer can't be trusted. */
export function trustedOwnTimeOf(scope: ScopeReport, report: Report): OwnTime | null {
  if (!areScopesTrusted(report)) return null
  const [ms, frameMs] = [ownMsOf(scope), frameGpuMsOf(report)]
  // A rare scope's frame is not the median one, and many timers run on while the GPU waits for script.
  const isLikeReplay = isInEveryFrame(scope) && frameScriptMsOf(report) < frameMs / 2
  return { ms, share: isLikeReplay ? ms / frameMs : null }
}

export function frameScriptMsOf({ scopes }: Report): number {
  return scopes.find(({ path }) => path.length === 1 && path[0] === 'frame')?.cpuMs?.median ?? 0
}
