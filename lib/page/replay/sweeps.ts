// Changes the order of some draws in a list of calls. A draw needs the state that the calls ahead of
// it set, so the list is gone through once for each group of draws, and only that group is drawn.

import type { Reordering } from '../../model/edits.js'

/** The draws of one keep their order. More would cost more in repeated calls than they saved. */
const MAX_SWEEPS = 12

export interface Sweeping<Item> {
  /** Undefined for a call that only sets state. */
  keyOf(item: Item): string | undefined
  /** Whether it is a draw that may be moved. */
  isMovable(item: Item): boolean
  /** Brings back the state that the list begins with. */
  rewind: Item[]
}

export function reordered<Item>(
  items: Item[],
  { keys, last }: Reordering,
  { keyOf, isMovable, rewind }: Sweeping<Item>,
): Item[] {
  const moved = items.filter((item) => keys.includes(keyOf(item)!) && isMovable(item))
  if (moved.length < 2) return items
  const sweeps = last ? 2 : Math.min(moved.length, MAX_SWEEPS)
  const sweepOf = new Map(
    moved.map((item, at) => [
      item,
      last ? Number(keyOf(item) === last) : sweeps - 1 - Math.floor((at * sweeps) / moved.length),
    ]),
  )
  const end = items.lastIndexOf(moved.at(-1)!) + 1
  const swept = Array.from({ length: sweeps }, (_, sweep) => [
    ...(sweep > 0 ? rewind : []),
    ...items
      .slice(0, end)
      .filter((item) => keyOf(item) === undefined || (sweepOf.get(item) ?? 0) === sweep),
  ])
  return [...swept.flat(), ...items.slice(end)]
}
