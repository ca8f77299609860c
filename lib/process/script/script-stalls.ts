// Turns samples into stalls of script, and of collecting garbage, for each frame and the gap before it.

import type { FrameEntry, LoggedStall, StallLog } from '../../model/stall-log.js'
import { MAX_LINK_MS, type Cause } from '../../model/stalls.js'
import { sum } from '../../model/statistics.js'
import type { ThreadLog } from '../../model/thread.js'
import { Activities } from './activities.js'
import { findHandlers } from './events.js'
import { pathTo, type FunctionFrames } from './function-frames.js'
import { SAMPLE_MS, type CallNode, type Sample } from './samples.js'

/** A shorter collection goes by the function that sets off most of them. */
const LEAST_OWN_GARBAGE_MS = 10
/** Far fewer samples than this mean that the machine gave the page no time, whatever it was running. */
const MAX_MS_PER_SAMPLE = 3 * SAMPLE_MS

export interface Sampled {
  samples: Sample[]
  inputs: ThreadLog['inputs']
  /** The first entry covers the time from here. */
  fromMs: number
  /** The entries up to this one are part of loading, in which all script counts. */
  loadedFrame?: number
}

/** Adds to the entries of `log`, which must be in order. */
export function addScriptStalls(
  { entries, causes }: StallLog,
  { samples, inputs, fromMs, loadedFrame = -1 }: Sampled,
  functions: FunctionFrames,
): void {
  const windows = windowsOf(entries, samples, fromMs).map((window, index) => {
    const { frame, startMs, endMs, dueMs = startMs } = entries[index]
    const kept = frame <= loadedFrame ? window : sinceRest(window, dueMs)
    const before = kept.filter(({ kind, atMs }) => kind === 'script' && atMs < startMs)
    return { samples: kept, busyMs: endMs - startMs + msOf(before) }
  })
  const activities = new Activities(windows, functions)
  const handlers = findHandlers(samples, inputs, entries)
  const ofKind = (all: Sample[], wanted: Sample['kind']) =>
    all.filter(({ kind }) => kind === wanted)
  const usualGarbage = activities.causeOfGarbage(
    windows.flatMap((each) => ofKind(each.samples, 'garbage')),
  )

  const ids = new Map<string, string>()
  const idOf = (cause: Cause) => {
    const key = JSON.stringify([cause.kind, cause.subject, cause.stack[0], cause.event])
    if (!ids.has(key)) causes.set(ids.set(key, `s${ids.size}`).get(key)!, cause)
    return ids.get(key)!
  }
  const msByOwner = new Map<CallNode, number>()
  for (const { node, ms } of windows.flatMap((each) => ofKind(each.samples, 'script'))) {
    const owner = node && activities.ownerOf(node)
    if (owner) msByOwner.set(owner, (msByOwner.get(owner) ?? 0) + ms)
  }
  // A function that several others call gets the stack of the one under which it takes longest.
  const idsByOwner = new Map(
    [...msByOwner]
      .sort((a, b) => b[1] - a[1])
      .map(([owner]) => {
        const event = handlers.get(pathTo(owner)[0])
        return [owner, idOf({ ...activities.causeOf(owner), ...(event && { event }) })]
      }),
  )

  let nextInput = 0
  entries.forEach((entry, index) => {
    const all = windows[index].samples
    const firstInput = nextInput
    while (inputs[nextInput]?.[1] < entry.endMs) nextInput++
    const events = inputs.slice(firstInput, nextInput).filter(([, atMs]) => atMs >= fromMs)
    const stallOf = (causeId: string, some: Sample[]): LoggedStall => {
      const calls = events.filter(([type]) => type === causes.get(causeId)!.event).length || 1
      return { causeId, startMs: some[0].atMs, ms: msOf(some), calls }
    }
    const stalls = [true, false].flatMap((isBefore) => {
      const part = all.filter(({ atMs }) => atMs < entry.startMs === isBefore)
      const byCause = new Map<string, Sample[]>()
      for (const sample of ofKind(part, 'script').filter(({ node }) => node)) {
        const id = idsByOwner.get(activities.ownerOf(sample.node!))!
        if (!byCause.has(id)) byCause.set(id, [])
        byCause.get(id)!.push(sample)
      }
      const garbage = ofKind(part, 'garbage')
      if (garbage.length > 0)
        byCause.set(
          idOf(
            msOf(garbage) < LEAST_OWN_GARBAGE_MS
              ? usualGarbage
              : activities.causeOfGarbage(garbage),
          ),
          garbage,
        )
      return [...byCause].map(([id, some]) => stallOf(id, some))
    })
    entry.stalls = [...entry.stalls, ...stalls]
    // With no function of the page's around it, such time is the agent's own.
    entry.callsMs = msOf(ofKind(all, 'graphics').filter(({ node }) => node))
    entry.browserMs = msOf(ofKind(all, 'browser'))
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

/** A lone sample says least of how long its function ran. */
function msOf(samples: Sample[]): number {
  const mostMs = Math.max(samples.length - 0.5, 0) * MAX_MS_PER_SAMPLE
  return Math.min(sum(samples.map(({ ms }) => ms)), mostMs)
}
