// A file's table of stack frames: when two are the same, and what a reference means.

import { shortened } from '../../views/terminal-text.js'
import { isObject, looseIndex, shown } from './loose-json.js'

/** Frames are the same when name, file, line and column all are. */
export function frameIdentity(frame: unknown): string {
  const { name, file, line, col } = isObject(frame) ? frame : ({} as Record<string, unknown>)
  return JSON.stringify(
    [name, file, line, col].map((part) => (isPlain(part) ? String(part) : null)),
  )
}

function isPlain(value: unknown): boolean {
  return typeof value === 'string' || typeof value === 'number'
}

/** A file's frames as speedscope would resolve them, for checking references to them. */
export class FrameTable {
  readonly #frames: unknown[]
  /** The frame that each index ends up as. A `key` property makes speedscope fuse frames. */
  readonly #resolved: Int32Array
  readonly #defects = new Map<number, string>()

  constructor(frames: unknown[]) {
    this.#frames = frames
    this.#resolved = new Int32Array(frames.length)
    const identities = new Map<number, string>()
    const identityOf = (index: number) => {
      if (!identities.has(index)) identities.set(index, frameIdentity(frames[index]))
      return identities.get(index)
    }
    const byKey = new Map<unknown, number>()
    frames.forEach((frame, index) => {
      const key = isObject(frame) && 'key' in frame ? frame.key : index
      const first = byKey.get(key) ?? index
      byKey.set(key, first)
      this.#resolved[index] = first
      if (this.name(index) === undefined) this.#defects.set(index, `frame ${index} has no name`)
      else if (first !== index && frameIdentity(frame) !== identityOf(first)) {
        this.#defects.set(index, `a "key" property fuses frame ${index} with frame ${first}`)
      }
    })
    for (const index of this.#defects.keys()) this.#resolved[index] = -1
  }

  /** The frame that a reference means, or -1 if it is out of range or defective. */
  resolve(reference: unknown): number {
    const index = looseIndex(reference, this.#frames.length)
    return index < 0 ? -1 : this.#resolved[index]
  }

  whyUnresolved(reference: unknown): string {
    const count = this.#frames.length
    return (
      this.#defects.get(looseIndex(reference, count)) ??
      `frame index is ${shown(reference)}, but the file has ${count} frame${count === 1 ? '' : 's'}`
    )
  }

  /** For a message. */
  name(reference: unknown): string | undefined {
    const frame = this.#frames[looseIndex(reference, this.#frames.length)]
    return isObject(frame) && typeof frame.name === 'string' ? shortened(frame.name) : undefined
  }
}
