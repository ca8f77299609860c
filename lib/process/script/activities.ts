// Divides a thread's script among what its author would recognise: the engine's jobs, and those of their
// own functions that stand out, in the average frame or in a long one. All other time goes to its caller.

import type { Cause } from '../../model/stalls.js'
import { median, sum } from '../../model/statistics.js'
import { pathTo, type FunctionFrames } from './function-frames.js'
import type { CallNode, Sample } from './samples.js'

/** Samples are 4 ms apart, so less extra time than this may be chance. */
const OF_EXTRA = { leastMs: 10, apartMs: 50 }
/** The same, as shares of all the user's script. */
const OF_AVERAGE = { least: 0.04, apart: 0.2 }
/** A function stands in for its caller if it holds `most` of that, or `apart` of it and is long enough. */
const OF_CALLER = { most: 0.8, apart: 0.25 }
/** A frame that is this much longer than the median may hold a small stall that keeps coming. */
const LONG_BY_MS = 3
/** A function that has this much of its time under each of two callers is a helper, and says less than they do. */
const HELPER_SHARE = 0.03
const LISTED_CALLEE_SHARE = 0.2

/** One frame, and the gap before it. */
export interface FrameWindow {
  samples: Sample[]
  /** The frame's own length, and the script in the gap. */
  busyMs: number
}

/** Milliseconds by function, its callees included. The key null stands for all together. */
type Weights = Map<CallNode | null, number>

export class Activities {
  readonly #functions: FunctionFrames
  readonly #named = new Set<CallNode>()
  readonly #all: Weights
  readonly #children = new Map<CallNode | null, CallNode[]>()
  readonly #helpers: Set<CallNode['caller']>

  constructor(windows: FrameWindow[], functions: FunctionFrames) {
    this.#functions = functions
    const isOutsideJobs = ({ kind, node }: Sample) =>
      kind === 'script' && node && !functions.jobAt(node)
    const outsideJobs = windows.map(({ samples }) => samples.filter(isOutsideJobs))
    this.#all = weigh(outsideJobs.flat())
    for (const node of this.#all.keys()) {
      if (!node) continue
      if (!this.#children.has(node.parent)) this.#children.set(node.parent, [])
      this.#children.get(node.parent)!.push(node)
    }
    this.#helpers = this.#findHelpers()

    // With only a frame or two, as of a load, nothing is usual.
    const longMs =
      windows.length > 2 ? median(windows.map(({ busyMs }) => busyMs)) + LONG_BY_MS : -1
    const long = outsideJobs.filter((_, index) => windows[index].busyMs > longMs)
    const others = weigh(outsideJobs.filter((_, index) => windows[index].busyMs <= longMs).flat())
    const usualMs = others.get(null) ?? 0
    if (usualMs > 0)
      this.#pick(null, others, {
        leastMs: usualMs * OF_AVERAGE.least,
        apartMs: usualMs * OF_AVERAGE.apart,
      })
    for (const some of [long, ...long.map((each) => [each])]) {
      const share = some.length / (windows.length - long.length || 1)
      const extra = [...weigh(some.flat())].map(
        ([node, ms]) => [node, ms - (others.get(node) ?? 0) * share] as const,
      )
      this.#pick(null, new Map(extra), OF_EXTRA)
    }
  }

  /** The function that a sample's time is put down to. */
  ownerOf(node: CallNode): CallNode {
    let at = node
    while (!this.#named.has(at) && at.parent && !this.#functions.jobAt(at)) at = at.parent
    return this.#functions.jobAt(at)?.node ?? at
  }

  /** For what `ownerOf` gave. */
  causeOf(node: CallNode): Cause {
    const functions = this.#functions
    const job = functions.jobAt(node)?.job
    if (job)
      return {
        kind: 'script',
        subject: job,
        job,
        stack: functions.stackOf(node.parent ?? node, true),
      }
    const rest = (this.#children.get(node) ?? []).filter((child) => !this.#named.has(child))
    const callees = rest
      .filter((child) => this.#all.get(child)! >= this.#all.get(node)! * LISTED_CALLEE_SHARE)
      .sort((a, b) => this.#all.get(b)! - this.#all.get(a)!)
      .flatMap((child) => functions.nameOf(child) ?? [])
    return {
      kind: 'script',
      subject: functions.wordsFor(node),
      stack: functions.stackOf(node),
      ...(callees.length > 0 && { callees }),
      ...(functions.frameOf(node)?.isWasm && { job: 'WebAssembly' }),
    }
  }

  /** By the function that was running as most of these began. */
  causeOfGarbage(samples: Sample[]): Cause {
    const weights = weigh(samples)
    const most = [...weights]
      .filter(([, ms]) => ms >= weights.get(null)! / 2)
      .map(([node]) => pathTo(node))
    const deepest = most.sort((a, b) => b.length - a.length)[0]?.at(-1)
    const node = deepest && this.#userOf(deepest)
    const subject = (node && this.#functions.nameOf(node)) ?? 'garbage collection'
    return { kind: 'garbage-collection', subject, stack: node ? this.#functions.stackOf(node) : [] }
  }

  #pick(node: CallNode | null, weights: Weights, bars: typeof OF_EXTRA): void {
    const msOf = (each: CallNode | null) => weights.get(each) ?? 0
    const ms = msOf(node)
    const notable = (this.#children.get(node) ?? []).filter(
      (child) => msOf(child) >= bars.leastMs && !this.#saysLessThanCaller(child),
    )
    const isTaker = (child: CallNode) =>
      msOf(child) >= Math.min(ms * OF_CALLER.most, Math.max(bars.apartMs, ms * OF_CALLER.apart))
    const taken = !node || notable.some(isTaker) ? notable : []
    for (const child of taken) this.#pick(child, weights, bars)
    if (node && ms - sum(taken.map(msOf)) >= bars.leastMs) this.#named.add(this.#userOf(node))
  }

  #saysLessThanCaller({ parent, caller }: CallNode): boolean {
    return (
      this.#helpers.has(caller) &&
      Boolean(parent && this.#functions.isOwn(parent) && this.#functions.nameOf(parent))
    )
  }

  /** The user's function that it runs under, or that it is written in. Failing that, the nearest that is script at all. */
  #userOf(node: CallNode): CallNode {
    const functions = this.#functions
    const scripts = pathTo(node).filter(({ caller }) => caller)
    const isInner = (each: CallNode, at: number) =>
      !functions.nameOf(each) && at > 0 && functions.isOwn(scripts[at - 1])
    return (
      scripts.findLast((each, at) => functions.isOwn(each) && !isInner(each, at)) ??
      scripts.at(-1) ??
      node
    )
  }

  #findHelpers(): Set<CallNode['caller']> {
    const byFunction = new Map<CallNode['caller'], Map<CallNode['caller'] | undefined, number>>()
    for (const [node, ms] of this.#all) {
      if (!node?.caller || node.parent?.caller === node.caller) continue
      const byCaller = byFunction.get(node.caller) ?? new Map()
      byFunction.set(
        node.caller,
        byCaller.set(node.parent?.caller, (byCaller.get(node.parent?.caller) ?? 0) + ms),
      )
    }
    const isHelper = (timesMs: number[]) =>
      timesMs.filter((ms) => ms >= sum(timesMs) * HELPER_SHARE).length > 1
    return new Set(
      [...byFunction].flatMap(([caller, byCaller]) =>
        isHelper([...byCaller.values()]) ? [caller] : [],
      ),
    )
  }
}

function weigh(samples: Sample[]): Weights {
  const weights: Weights = new Map()
  for (const { node, ms } of samples) {
    for (let at: CallNode | null | undefined = node; at !== undefined; at = at?.parent)
      weights.set(at, (weights.get(at) ?? 0) + ms)
  }
  return weights
}
