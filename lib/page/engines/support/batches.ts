// 2D engines draw many objects in one call, whose times can't be distinguished. Such a batch costs
// about what it covers, so it is named for the objects that cover the most.

import type { Foreign } from '../../scopes/engine-names.js'

export const OTHER_BATCHES = 'other batches'
/** So naming a batch takes the same time, whatever its size. */
const MAX_PARTS_READ = 128
const MAX_TRIANGLES_READ = 4
/** An object that fills the view says more than the colour behind it, which no object draws. */
const BACKGROUND_WEIGHT = 0.9

export interface BatchName {
  name: string
  /** The part that covers the most, of those that it is named for. */
  thing: Foreign
}

/** `thingAt` and `areaAt` are asked about a batch's parts: its sprites, quads or triangles. */
export function describeBatch(
  count: number,
  thingAt: (index: number) => Foreign,
  nameOf: (thing: Foreign) => string,
  areaAt: (index: number) => number,
): BatchName {
  if (count === 1) return { name: nameOf(thingAt(0)), thing: thingAt(0) }
  const kinds = new Map<string, BatchName & { area: number; largestArea: number }>()
  function add(thing: Foreign, area: number): void {
    const name = nameOf(thing)
    const kind = kinds.get(name) ?? { name, thing, area: 0, largestArea: 0 }
    if (area > kind.largestArea) Object.assign(kind, { thing, largestArea: area })
    kind.area += area
    kinds.set(name, kind)
  }
  add(thingAt(0), 0)
  add(thingAt(count - 1), 0)
  const step = Math.max(1, count / MAX_PARTS_READ)
  for (let position = step / 2; position < count; position += step) {
    const index = Math.floor(position)
    const thing = thingAt(index)
    add(thing, (areaAt(index) || 0) * (thing ? 1 : BACKGROUND_WEIGHT))
  }
  const { name, thing } = [...kinds.values()].reduce((a, b) => (b.area > a.area ? b : a))
  return { name: kinds.size > 1 ? `${name} and others` : name, thing }
}

/** `a`, `b` and `c` are where the corners' x lie in `floats`, each with its y after it. */
export function triangleArea(floats: ArrayLike<number>, a: number, b: number, c: number): number {
  const cross =
    (floats[b] - floats[a]) * (floats[c + 1] - floats[a + 1]) -
    (floats[c] - floats[a]) * (floats[b + 1] - floats[a + 1])
  return Math.abs(cross) / 2
}

/** An estimate, from a few of the triangles that `count` indices from `start` on describe. */
export function indexedArea(
  floats: ArrayLike<number>,
  floatsPerVertex: number,
  indices: ArrayLike<number>,
  start: number,
  count: number,
): number {
  const triangles = Math.floor(count / 3)
  const step = Math.max(1, triangles / MAX_TRIANGLES_READ)
  let area = 0
  for (let position = step / 2; position < triangles; position += step) {
    const at = start + 3 * Math.floor(position)
    area += triangleArea(
      floats,
      indices[at] * floatsPerVertex,
      indices[at + 1] * floatsPerVertex,
      indices[at + 2] * floatsPerVertex,
    )
  }
  return area * step
}

/**
 * Which object put each part into the open batch, for engines that don't keep that. It is notified how
 * full the batch is whenever an object starts or ends, and holds none once the frame is drawn.
 */
export class BatchOwners {
  readonly #drawing: Foreign[] = []
  /** Runs of parts, each with its owner and its first index. */
  readonly #owners: Foreign[] = [undefined]
  readonly #starts: number[] = [0]

  /** The innermost object that is being drawn. */
  current(): Foreign {
    return this.#drawing.at(-1)
  }

  enter(object: Foreign, partsInBatch: number): void {
    this.#drawing.push(object)
    this.#startRun(object, partsInBatch)
  }

  leave(partsInBatch: number): void {
    this.#drawing.pop()
    this.#startRun(this.current(), partsInBatch)
  }

  /** The running object may go on into the next batch. */
  afterBatch(): void {
    this.#owners.length = this.#starts.length = 1
    this.#owners[0] = this.current()
  }

  /** For an engine that may not say that every object has ended. */
  afterFrame(): void {
    this.#drawing.length = 0
    this.afterBatch()
  }

  ownerAt(index: number): Foreign {
    let [low, high] = [0, this.#starts.length - 1]
    while (low < high) {
      const middle = (low + high + 1) >> 1
      if (this.#starts[middle] <= index) low = middle
      else high = middle - 1
    }
    return this.#owners[low]
  }

  #startRun(owner: Foreign, start: number): void {
    // A batch that we didn't see end.
    if (start < this.#starts.at(-1)!) this.afterBatch()
    if (start > this.#starts.at(-1)!) {
      this.#starts.push(start)
      this.#owners.push(owner)
    } else this.#owners[this.#owners.length - 1] = owner
  }
}
