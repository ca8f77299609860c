// Memory as it is added up in the page. It is plain data, and keeps nothing of the page alive.

import { MAX_MEMORY_STEPS, type ResourceKind } from './memory.js'
import type { LoggedCall } from './origin.js'

/** It goes in the scene's log, where a later one of the same id replaces the earlier. */
export interface LoggedGroup extends LoggedCall {
  id: number
  kind: ResourceKind
  name: string
  /** Made before we attached. They come to light one by one, which is no growth. */
  isOlder?: true
}

/** By group id. */
export type Amounts = Record<number, [count: number, bytes: number]>

/** The state at the end of a frame. It lists only the groups that have changed since the last step. */
export interface MemoryStep {
  frame: number
  bytes: number
  peakBytes: number
  amounts: Amounts
}

export interface MemoryLog {
  isPartial: boolean
  steps: MemoryStep[]
  /** It lists every group. */
  loss?: MemoryStep
}

export class MemoryTally {
  bytes = 0
  isPartial = false
  #peakBytes = 0
  /** The running frame, or the next. */
  #frame = 0
  #isRecording = false
  #loss: MemoryStep | undefined
  #steps: MemoryStep[] = []
  readonly #amounts: Amounts = {}
  readonly #changed = new Set<number>()

  add(groupId: number, count: number, bytes: number): void {
    const amount = (this.#amounts[groupId] ??= [0, 0])
    amount[0] += count
    amount[1] += bytes
    this.bytes += bytes
    this.#peakBytes = Math.max(this.#peakBytes, this.bytes)
    this.#changed.add(groupId)
  }

  /** Everything is freed at once. */
  clear(isLoss: boolean): void {
    const ids = Object.keys(this.#amounts).map(Number)
    this.#closeStep()
    if (isLoss) this.#loss ??= this.#stepOf(ids)
    for (const id of ids) this.add(id, -this.#amounts[id][0], -this.#amounts[id][1])
    // Or the drop would hide what led up to it.
    this.#frame++
  }

  startRecording(nextFrame: number): void {
    this.#frame = nextFrame - 1
    this.#steps = [this.#stepOf(Object.keys(this.#amounts).map(Number))]
    if (this.#loss) this.#loss.frame = -1
    this.#frame = nextFrame
    this.#isRecording = true
  }

  afterFrame(nextFrame: number): void {
    this.#closeStep()
    this.#frame = Math.max(this.#frame, nextFrame)
  }

  stopRecording(): void {
    this.#closeStep()
    this.#isRecording = false
  }

  /** A copy, as of now. */
  read(): MemoryLog {
    this.#closeStep()
    return { isPartial: this.isPartial, steps: [...this.#steps], loss: this.#loss }
  }

  /** What has not been taken before. Undefined if that is nothing. */
  take(): MemoryLog | undefined {
    const log = this.read()
    this.#steps = []
    return log.steps.length > 0 ? log : undefined
  }

  #closeStep(): void {
    if (!this.#isRecording || this.#changed.size === 0) return
    appendStep(this.#steps, this.#stepOf(this.#changed))
    this.#changed.clear()
  }

  #stepOf(groupIds: Iterable<number>): MemoryStep {
    const amounts: Amounts = {}
    for (const id of groupIds) amounts[id] = [...this.#amounts[id]]
    return { frame: this.#frame, bytes: this.bytes, peakBytes: this.#peakBytes, amounts }
  }
}

/** Keeps one step for a frame. At the limit, neighbours are joined in pairs, all but the first. */
export function appendStep(steps: MemoryStep[], step: MemoryStep): void {
  steps.push(steps.at(-1)?.frame === step.frame ? joined(steps.pop()!, step) : step)
  if (steps.length <= MAX_MEMORY_STEPS) return
  const later = steps.splice(1)
  for (let index = 0; index < later.length; index += 2) {
    steps.push(joined(later[index], later[index + 1] ?? later[index]))
  }
}

function joined(earlier: MemoryStep, later: MemoryStep): MemoryStep {
  return { ...later, amounts: { ...earlier.amounts, ...later.amounts } }
}
