// The samples that fall within a recording, as they are saved beside its two tracks.

import type { WeightedStacks } from '../../files/speedscope/viewer-tracks.js'
import { NS_PER_MS } from '../../model/recording.js'
import { FunctionFrames, pathTo } from './function-frames.js'
import type { CallNode, Sample } from './samples.js'

const BROWSER_NAMES: Partial<Record<Sample['kind'], string>> = {
  garbage: '(garbage collector)',
  browser: '(browser)',
  idle: '(idle)',
}

/** Idle time is kept, so that the rest lies where it did from `fromMs` on. */
export function scriptProfile(
  samples: Sample[],
  fromMs: number,
  toMs: number,
  functions: FunctionFrames,
): WeightedStacks {
  const profile: WeightedStacks = { stacks: [], weightsNs: [] }
  const frames = new Map<CallNode, WeightedStacks['stacks'][number][number]>()
  const frameOf = (node: CallNode) => {
    const at = functions.frameOf(node)
    const name = functions.nameOf(node) ?? '(anonymous)'
    if (!frames.has(node))
      frames.set(node, { name, file: at?.file, line: at?.line, col: at?.column })
    return frames.get(node)!
  }
  let last: Pick<Sample, 'kind' | 'node'> | undefined
  let lastNs = 0
  function add({ kind, node }: Pick<Sample, 'kind' | 'node'>, endMs: number): void {
    const endNs = Math.round((Math.min(endMs, toMs) - fromMs) * NS_PER_MS)
    if (endNs <= lastNs) return
    if (last?.kind !== kind || last.node !== node) {
      // Our own code, with none of the page's around it, would have no stack at all.
      const name = BROWSER_NAMES[kind] ?? (node ? undefined : '(profiler)')
      profile.stacks.push([...pathTo(node).map(frameOf), ...(name ? [{ name }] : [])])
      profile.weightsNs.push(0)
    }
    profile.weightsNs[profile.weightsNs.length - 1] += endNs - lastNs
    last = { kind, node }
    lastNs = endNs
  }
  add({ kind: 'idle', node: null }, samples[0]?.atMs ?? fromMs)
  for (const sample of samples) add(sample, sample.atMs + sample.ms)
  return profile
}
