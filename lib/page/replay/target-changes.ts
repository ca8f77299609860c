import type { FixStep } from '../../model/edits.js'

export interface TargetChange {
  scale: number
  hasSamples: boolean
}

/** By resource: what the steps do to it together. One that is kept is not drawn to, and stays as it is. */
export function targetChanges(steps: FixStep[]): Map<string, TargetChange> {
  const changes = new Map<string, TargetChange>()
  for (const step of steps) {
    for (const id of step.kind === 'resize' || step.kind === 'dropSamples' ? step.resources : []) {
      const { scale, hasSamples } = changes.get(id) ?? { scale: 1, hasSamples: true }
      const change = step.kind === 'resize' ? { scale: scale * step.scale } : { hasSamples: false }
      changes.set(id, { scale, hasSamples, ...change })
    }
  }
  for (const step of steps)
    if (step.kind === 'keep') for (const id of step.resources) changes.delete(id)
  return changes
}
