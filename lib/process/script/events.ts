// Finds the event behind each of the page's handlers. A sample has only its functions, so this goes by
// which event had last begun.

import type { FrameEntry } from '../../model/stall-log.js'
import type { ThreadLog } from '../../model/thread.js'
import { pathTo } from './function-frames.js'
import type { CallNode, Sample } from './samples.js'

/** Other script also follows an event now and then. */
const LEAST_SHARE = 0.6

/** By outermost function. All three lists are in order. */
export function findHandlers(
  samples: Sample[],
  inputs: ThreadLog['inputs'],
  entries: FrameEntry[],
): Map<CallNode, string> {
  const votes = new Map<CallNode, (string | undefined)[]>()
  let [nextInput, nextEntry] = [0, 0]
  let running: ThreadLog['inputs'][number] | undefined
  for (const { kind, node, atMs } of inputs.length > 0 ? samples : []) {
    while (inputs[nextInput]?.[1] <= atMs) running = inputs[nextInput++]
    for (; entries[nextEntry]?.endMs <= atMs; nextEntry++)
      if (running && running[1] < entries[nextEntry].endMs) running = undefined
    const [root] = pathTo(node)
    if (kind === 'idle' || root?.isCallback) running = undefined
    if (kind !== 'script' || !root) continue
    if (!votes.has(root)) votes.set(root, [])
    votes.get(root)!.push(running?.[0])
  }
  return new Map(
    [...votes].flatMap(([root, types]) => {
      const isUsual = (type: string | undefined) =>
        types.filter((each) => each === type).length >= types.length * LEAST_SHARE
      const type = [...new Set(types)].find(isUsual)
      return type ? [[root, type]] : []
    }),
  )
}
