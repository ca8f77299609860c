// Finds what grows in a thread's heap, from what was live after each collection of garbage.

import { findGrowth, type Series } from '../analysis/findings/growth.js'
import { HEAP_LEAK } from '../analysis/thresholds.js'
import { editableStack } from '../model/origin.js'
import type { CodeLookup } from '../model/stack.js'
import { sum } from '../model/statistics.js'
import { MAX_HEAP_GROWTHS, type Heap, type LoggedWasm } from '../model/thread.js'
import { FunctionFrames } from './script/function-frames.js'
import type { Allocations, CallNode } from './script/samples.js'

/** A sample has only the small object that leads to a buffer. These make one. */
const MAKES_BUFFER = /Array$|^(ArrayBuffer|slice|from|map|getImageData|createImageData)$/

type Pool = 'objects' | 'buffers'
export type HeapSize = Record<Pool, number>

/** A stretch of the page's life, which ended with a collection. */
export interface HeapStretch {
  seconds: number
  size: HeapSize
  live: Allocations
}

export interface HeapSamples {
  /** While it was recorded, with whatever garbage there was. */
  sizes: HeapSize[]
  recorded: HeapStretch
  /** Two more, if something may be growing. */
  later: HeapStretch[]
}

/** What may have piled up while it was recorded. Garbage from before can hide a part of the buffers'. */
export function keptBytes({ sizes, recorded }: Omit<HeapSamples, 'later'>): HeapSize {
  return {
    objects: liveBytes(recorded),
    buffers: recorded.size.buffers - Math.min(...sizes.map(({ buffers }) => buffers)),
  }
}

export interface HeapReading {
  samples: HeapSamples
  wasm: LoggedWasm[]
  /** Of the frames in which a leak would grow, on the page's clock. */
  rangeMs: [from: number, to: number]
  /** A script drove the page, which may leak only while it does. */
  hadActions: boolean
}

export function heapOf(
  { samples, wasm, rangeMs, hadActions }: HeapReading,
  code: CodeLookup,
): Heap {
  const functions = new FunctionFrames(code)
  const growths = [
    ...(['objects', 'buffers'] as const).flatMap((pool) => {
      const { recorded, later } = samples
      const isGoingOn = goesOn(samples, pool)
      if (!isGoingOn && !(hadActions && rose(samples, pool))) return []
      const stretches = isGoingOn ? later : [recorded]
      const bytes = isGoingOn ? sum(gainsIn(samples, pool)) : keptBytes(samples)[pool]
      const site = largestSite([...stretches, recorded], pool, functions)
      const stack = site ? functions.stackOf(site) : []
      const isInLibrary = !site || functions.stackOf(site, true).length === 0
      return {
        pool,
        bytes,
        seconds: sum(stretches.map(({ seconds }) => seconds)),
        stack,
        ...(isInLibrary && { isInLibrary }),
      }
    }),
    ...wasm.flatMap((memory) => wasmGrowth(memory, rangeMs, code) ?? []),
  ]
  return {
    bytes: { ...samples.recorded.size, wasm: sum(wasm.map(({ sizes }) => sizes.at(-1)?.[1] ?? 0)) },
    growths: growths.sort((a, b) => b.bytes - a.bytes).slice(0, MAX_HEAP_GROWTHS),
  }
}

function goesOn(samples: HeapSamples, pool: Pool): boolean {
  const { recorded, later } = samples
  const keptPerSecond = keptBytes(samples)[pool] / recorded.seconds
  const leastPerSecond = Math.max(HEAP_LEAK.bytesPerSecond, keptPerSecond * HEAP_LEAK.paceKept)
  return (
    later.length > 0 &&
    gainsIn(samples, pool).every((bytes, at) => bytes >= leastPerSecond * later[at].seconds)
  )
}

/** In each later stretch. The agent's objects are in the heap too, and only the page's count. */
function gainsIn({ recorded, later }: HeapSamples, pool: Pool): number[] {
  return later.map((stretch, at) => {
    const bytes = stretch.size[pool] - (later[at - 1] ?? recorded).size[pool]
    return pool === 'objects' ? Math.min(bytes, liveBytes(stretch)) : bytes
  })
}

function liveBytes({ live }: HeapStretch): number {
  return sum(live.sites.map(({ bytes }) => bytes))
}

/** In many steps, as against one load. */
function rose(samples: HeapSamples, pool: Pool): boolean {
  const series: Series = [...samples.sizes, samples.recorded.size].map((size, at) => [
    at,
    size[pool],
  ])
  const growth = findGrowth(series, [0, series.length - 1])
  return Math.min(keptBytes(samples)[pool], growth?.amount ?? 0) >= HEAP_LEAK.bytes
}

/** Of the first stretch that has any. */
function largestSite(
  stretches: HeapStretch[],
  pool: Pool,
  functions: FunctionFrames,
): CallNode | undefined {
  const sites = stretches
    .map(({ live }) =>
      live.sites.filter(
        ({ node }) => pool === 'objects' || (!node.caller && MAKES_BUFFER.test(node.name)),
      ),
    )
    .find(({ length }) => length > 0)
  const byLine = new Map<string, Allocations['sites'][number]>()
  for (const { node, bytes } of sites ?? []) {
    const key = JSON.stringify(functions.stackOf(node)[0])
    byLine.set(key, { node, bytes: bytes + (byLine.get(key)?.bytes ?? 0) })
  }
  return [...byLine.values()].sort((a, b) => b.bytes - a.bytes)[0]?.node
}

function wasmGrowth(
  { sizes, origin }: LoggedWasm,
  [fromMs, toMs]: [number, number],
  code: CodeLookup,
): Heap['growths'][number] | null {
  const series = sizes.slice(
    Math.max(
      sizes.findLastIndex(([atMs]) => atMs < fromMs),
      0,
    ),
  )
  const growth = series.length > 0 && findGrowth(series, [fromMs, toMs])
  if (!growth || growth.amount < HEAP_LEAK.bytes) return null
  const seconds = (series.at(-1)![0] - Math.max(series[0][0], fromMs)) / 1000
  const stack = editableStack({ callers: origin.callers ?? [] }, code, true)
  return seconds > 0 ? { pool: 'wasm', bytes: growth.amount, seconds, stack } : null
}
