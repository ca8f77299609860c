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

/** A scope's own time, and that of a frame that has it. Null if the timer's can't be trusted. */
export function trustedTimesOf(
  scope: ScopeReport,
  report: Report,
): { ownMs: number; frameMs: number } | null {
  if (!areScopesTrusted(report)) return null
  const ownMs = ownMsOf(scope)
  // The median frame lacks a scope that is in under half of them.
  return { ownMs, frameMs: frameGpuMsOf(report) + (scope.presence < 0.5 ? ownMs : 0) }
}

export function frameScriptMsOf({ scopes }: Report): number {
  return scopes.find(({ path }) => path.length === 1 && path[0] === 'frame')?.cpuMs?.median ?? 0
}
