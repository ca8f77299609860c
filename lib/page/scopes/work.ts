// What WebGL's and WebGPU's automatic scopes have in common.

export const DETAILS = ['pass', 'material', 'draw'] as const
export type Detail = (typeof DETAILS)[number]

/** A WebGPU pass counts as a draw, and a blit as a clear. */
export type WorkKind = 'draw' | 'clear' | 'transfer'

/** Notified of a call that makes the GPU work before it gets a scope, whether or not the profiler runs. */
export interface WorkObserver {
  /** WebGPU gives the `name` of the pass or copy. */
  beforeWork(kind: WorkKind, name?: string): void
}

/** Gives a stall a row of its own, beside the passes. */
export interface StallRows {
  showPastStall(name: string, startMs: number, ms: number): void
}

/** For a stall that is known to be coming. A timer that counts idle time then bills no draw for it. */
export interface OpenStallRows extends StallRows {
  /** Returns whether the profiler runs. */
  openStallRow(name: string): boolean
  noteStallRowEnd(timeMs: number): void
}
