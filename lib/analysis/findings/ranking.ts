// The one order of findings: by the time that each takes from the recording as a whole.

import type { Finding } from '../report-types.js'

/** Failed draws come first, as they falsify the rest. What has no time comes last. */
export function ranked(findings: Finding[], frames: number): Finding[] {
  const costMs = ({ kind, when, ms, frameCount = 1 }: Finding) => {
    if (kind === 'failed-draws') return Number.MAX_VALUE
    if (ms === null) return -1
    return ms * (when === 'slow frames' ? frameCount : when === 'loading' ? 1 : frames)
  }
  return [...findings].sort((a, b) => costMs(b) - costMs(a))
}
