import {
  CONTEXT_LOST,
  IMPOSSIBLE,
  NO_TIMESTAMPS,
  OVERFLOW,
  type Fault,
} from '../../../model/faults.js'
import { ownCalls } from '../own-calls.js'

/** A query set holds at most 4,096 timestamps, and each pass takes two. */
const SLOTS = 2048
export const OWN_LABEL = 'webgl-profiler'
export const TIMESTAMP_FEATURE = 'timestamp-query'
const PAIR_BYTES = 16
const MAX_READ_BUFFERS = 32
const RESOLVE_ALIGNMENT = 256
// GPUBufferUsage, which is a global only where WebGPU is.
const MAP_READ = 1
const COPY_SRC = 4
const COPY_DST = 8
const QUERY_RESOLVE = 512

/** A place in one of the app's query sets, with the end that was last read from it. */
export interface AppSlot {
  lastEnd: bigint
}

/** @internal */
export interface Reading {
  slot: number
  /** Set if its pair comes from the app's own query set. */
  borrowedFrom: AppSlot | undefined
  /** Called once, with a fault or with nanoseconds from the first timestamp seen. */
  deliver(fault: Fault | null, beginNs?: number, endNs?: number): void
}

/**
 * One query set, and the buffers that bring its timestamps back. Slots are handed out in a ring and
 * never wait to be freed: the queue runs in order, so a pair is safe once its resolve is queued.
 */
export class TimestampReader {
  /** The largest step that divides every timestamp so far. */
  stepNs = 0n
  /** Passes that were encoded with our objects, less those submitted. */
  unsubmitted = 0
  readonly #device: GPUDevice
  readonly #querySet: GPUQuerySet
  readonly #buffers: GPUBuffer[] = []
  readonly #free: GPUBuffer[] = []
  readonly #resolved: GPUBuffer
  readonly #borrowed: GPUBuffer
  /** Each slot's latest pair. A pass that writes none leaves it there to be read again. */
  readonly #lastOwnPairs = new BigUint64Array(2 * SLOTS)
  readonly #lastBorrowedPairs = new BigUint64Array(2 * SLOTS)
  /** Slots whose latest pair was never read, and so can be distinguished from a new one only by its age. */
  readonly #unreadSlots = new Set<number>()
  /** By the index of the end. */
  readonly #appSlots = new WeakMap<GPUQuerySet, AppSlot[]>()
  /** The latest end in any earlier read-back. */
  #readUntil = 0n
  #batch = new Map<number, Reading>()
  #nextSlot = 0
  #readBuffers = 0
  /** Why buffers have run out. Those of a lost device never come back. */
  #noBuffer = OVERFLOW
  #originNs: bigint | undefined

  constructor(device: GPUDevice) {
    this.#device = ownCalls(device)
    this.#querySet = this.#device.createQuerySet({
      label: OWN_LABEL,
      type: 'timestamp',
      count: 2 * SLOTS,
    })
    this.#resolved = this.#createBuffer(QUERY_RESOLVE | COPY_SRC | COPY_DST)
    this.#borrowed = this.#createBuffer(COPY_SRC | COPY_DST)
  }

  takeSlot(): number {
    this.unsubmitted++
    return (this.#nextSlot = (this.#nextSlot + 1) % SLOTS)
  }

  writesFor(slot: number): GPURenderPassTimestampWrites {
    return {
      querySet: this.#querySet,
      beginningOfPassWriteIndex: 2 * slot,
      endOfPassWriteIndex: 2 * slot + 1,
    }
  }

  appSlotAt(querySet: GPUQuerySet, endIndex: number): AppSlot {
    const slots = this.#appSlots.get(querySet) ?? []
    this.#appSlots.set(querySet, slots)
    return (slots[endIndex] ??= { lastEnd: 0n })
  }

  /** Copies the app's pair in its own encoder, before a later pass can reuse or destroy the set. */
  borrow(encoder: GPUCommandEncoder, querySet: GPUQuerySet, indices: number[], slot: number): void {
    const own = ownCalls(encoder)
    indices.forEach((index, half) => {
      own.resolveQuerySet(querySet, index, 1, this.#resolved, half * RESOLVE_ALIGNMENT)
      own.copyBufferToBuffer(
        this.#resolved,
        half * RESOLVE_ALIGNMENT,
        this.#borrowed,
        slot * PAIR_BYTES + 8 * half,
        8,
      )
    })
  }

  /** Call just before these passes are submitted. */
  expect(readings: Reading[]): void {
    this.unsubmitted -= readings.length
    if (readings.some(({ slot }) => this.#batch.has(slot))) this.flush()
    for (const reading of readings) {
      // Two passes of one submission share the slot, and there is no telling whose pair is left.
      const rival = this.#batch.get(reading.slot)
      if (rival) for (const loser of [rival, reading]) loser.deliver(OVERFLOW)
      this.#batch.set(reading.slot, reading)
    }
  }

  /** Queues the read-back of everything submitted so far. Never waits. */
  flush(): void {
    const readings = [...this.#batch.values()]
    if (readings.length === 0) return
    this.#batch.clear()
    const fail = (fault: Fault) => {
      for (const reading of readings) {
        this.#unreadSlots.add(reading.slot)
        reading.deliver(fault)
      }
    }
    const buffer =
      this.#free.pop() ??
      (this.#readBuffers < MAX_READ_BUFFERS &&
        ++this.#readBuffers &&
        this.#createBuffer(MAP_READ | COPY_DST))
    if (!buffer) return fail(this.#noBuffer)

    const slots = readings.map(({ slot }) => slot)
    const first = Math.min(...slots)
    const count = Math.max(...slots) - first + 1
    // A submission of our own, which can't take the app's down with it or fall with the app's.
    const encoder = this.#device.createCommandEncoder({ label: OWN_LABEL })
    encoder.resolveQuerySet(this.#querySet, 2 * first, 2 * count, this.#resolved, 0)
    for (const { slot, borrowedFrom } of readings) {
      if (borrowedFrom)
        encoder.copyBufferToBuffer(
          this.#borrowed,
          slot * PAIR_BYTES,
          this.#resolved,
          (slot - first) * PAIR_BYTES,
          PAIR_BYTES,
        )
    }
    encoder.copyBufferToBuffer(this.#resolved, 0, buffer, 0, count * PAIR_BYTES)
    ownCalls(this.#device.queue).submit([encoder.finish()])
    buffer
      .mapAsync(MAP_READ, 0, count * PAIR_BYTES)
      .then(() => {
        const stamps = new BigUint64Array(buffer.getMappedRange(0, count * PAIR_BYTES))
        const readUntil = this.#readUntil
        for (const reading of readings) {
          const index = 2 * (reading.slot - first)
          this.#read(reading, stamps[index], stamps[index + 1], readUntil)
        }
        buffer.unmap()
        this.#free.push(buffer)
      })
      .catch(() => fail((this.#noBuffer = CONTEXT_LOST)))
  }

  dispose(): void {
    // The app may yet submit an encoder that names them. Garbage collection frees them then.
    const isInUse = this.unsubmitted > 0
    for (const object of isInUse ? this.#buffers.slice(2) : [this.#querySet, ...this.#buffers])
      object.destroy()
  }

  #read(reading: Reading, begin: bigint, end: bigint, readUntil: bigint): void {
    const isStale = this.#isStale(reading, begin, end, readUntil)
    if (!begin || !end || isStale) return reading.deliver(NO_TIMESTAMPS)
    if (end < begin) return reading.deliver(IMPOSSIBLE)
    if (end > this.#readUntil) this.#readUntil = end
    for (let rest of [begin, end]) while (rest) [this.stepNs, rest] = [rest, this.stepNs % rest]
    this.#originNs ??= begin
    reading.deliver(null, Number(begin - this.#originNs), Number(end - this.#originNs))
  }

  /** Whether the pair was left by an earlier pass. Remembers it for the next time. */
  #isStale(
    { slot, borrowedFrom }: Reading,
    begin: bigint,
    end: bigint,
    readUntil: bigint,
  ): boolean {
    const lastPairs = borrowedFrom ? this.#lastBorrowedPairs : this.#lastOwnPairs
    const isRepeat = begin === lastPairs[2 * slot] || end === lastPairs[2 * slot + 1]
    // The app may use its slot twice within one tick of the clock, but not for a pass of any length.
    const isRepeatOfApp = end === borrowedFrom?.lastEnd && end > begin
    const isUnreadAndOld = this.#unreadSlots.delete(slot) && end < readUntil
    lastPairs[2 * slot] = begin
    lastPairs[2 * slot + 1] = end
    if (borrowedFrom) borrowedFrom.lastEnd = end
    return isRepeat || isRepeatOfApp || isUnreadAndOld
  }

  #createBuffer(usage: number): GPUBuffer {
    const buffer = this.#device.createBuffer({ label: OWN_LABEL, size: SLOTS * PAIR_BYTES, usage })
    this.#buffers.push(buffer)
    return buffer
  }
}
