// Turns samples into stalls of script, and of collecting garbage, for each frame and the gap before it.

import type { FrameEntry, LoggedStall, StallLog } from '../../model/stall-log.js'
import { MAX_LINK_MS, type Cause } from '../../model/stalls.js'
import type { FunctionFrames } from './function-frames.js'
import { SAMPLE_MS, type CallNode, type Sample } from './samples.js'
import { ScriptBlame, type Spent, type Tree } from './script-blame.js'

const LEAST_GARBAGE_MS = 4
/** Far fewer samples than this mean that the machine gave the page no time, whatever it was running. */
const MAX_MS_PER_SAMPLE = 3 * SAMPLE_MS

/**
 * Adds to the entries of `log`, which must be in order. The first covers the time from `fromMs`.
 * Those up to `loadedFrame` are part of loading, in which all script counts.
 */
export function addScriptStalls(
  log: StallLog,
  samples: Sample[],
  fromMs: number,
  functions: FunctionFrames,
  loadedFrame: number = -1,
): void {
  const windows = windowsOf(log.entries, samples, fromMs).map((window, index) => {
    const { frame, startMs, dueMs = startMs } = log.entries[index]
    return frame <= loadedFrame ? window : sinceRest(window, dueMs)
  })
  const trees = windows.map((window) => treeOf(window.filter(({ kind }) => kind === 'script')))
  const blame = new ScriptBlame(trees, functions)
  const ids = new Map<string, string>()
  const stallOf = (cause: Cause, { startMs, ms }: Omit<Spent, 'samples'>): LoggedStall => {
    const key = JSON.stringify(cause)
    if (!ids.has(key)) log.causes.set(ids.set(key, `s${ids.size}`).get(key)!, cause)
    return { causeId: ids.get(key)!, startMs, ms, calls: 1 }
  }
  log.entries.forEach((entry, index) => {
    const garbage = treeOf(windows[index].filter(({ kind }) => kind === 'garbage'))
    const collected = garbage.get(null)
    entry.stalls = [
      ...entry.stalls,
      ...blame.of(trees[index]).map(([cause, spent]) => stallOf(cause, spent)),
      ...(collected && collected.ms >= LEAST_GARBAGE_MS
        ? [stallOf(blame.ofGarbage(garbage), collected)]
        : []),
    ]
  })
}

/** The samples of each frame and the gap before it. */
function windowsOf(entries: FrameEntry[], samples: Sample[], fromMs: number): Sample[][] {
  let next = 0
  return entries.map(({ endMs }) => {
    const window: Sample[] = []
    for (; samples[next]?.atMs < endMs; next++) {
      if (samples[next].atMs >= fromMs) window.push(samples[next])
    }
    return window
  })
}

/** What ran before the page came to rest held up no frame, however much it adds up to. */
function sinceRest(window: Sample[], dueMs: number): Sample[] {
  let idleMs = 0
  const restEnd = window.findLastIndex(
    ({ kind, atMs, ms }) => kind === 'idle' && atMs < dueMs && (idleMs += ms) > MAX_LINK_MS,
  )
  return window.slice(restEnd + 1)
}

function treeOf(samples: Sample[]): Tree {
  const tree: Tree = new Map()
  for (const { node, atMs, ms } of samples) {
    for (let at: CallNode | null | undefined = node; at !== undefined; at = at?.parent) {
      const spent = tree.get(at) ?? { startMs: atMs, ms: 0, samples: 0 }
      spent.ms += ms
      spent.samples++
      tree.set(at, spent)
    }
  }
  for (const spent of tree.values())
    spent.ms = Math.min(spent.ms, spent.samples * MAX_MS_PER_SAMPLE)
  return tree
}
