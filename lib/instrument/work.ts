// What WebGL's and WebGPU's automatic scopes have in common.

export const DETAILS = ['pass', 'material', 'draw'] as const
export type Detail = (typeof DETAILS)[number]

/** A WebGPU pass counts as a draw, and a blit as a clear. */
export type WorkKind = 'draw' | 'clear' | 'transfer'

/** Told of a call that makes the GPU work before it gets a scope, whether or not the profiler runs. */
export interface WorkObserver {
  /** WebGPU gives the `name` of the pass or copy. */
  beforeWork(kind: WorkKind, name?: string): void
}

/** Gives a stall a row of its own, beside the passes. */
export interface StallRows {
  /** As from `startMs` on the CPU's track, if it is over already. Returns whether the profiler runs. */
  openStallRow(name: string, startMs?: number): boolean
  noteStallRowEnd(timeMs: number): void
}
