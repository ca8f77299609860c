// WebGPU makes a pipeline at once and compiles it in another process, which holds up later frames.
// So beside the call itself, the time until that process next answers is taken.

import type { LoggedCause } from '../../model/stall-log.js'
import { NS_PER_MS } from '../../model/recording.js'
import { COMPILES } from '../../model/stalls.js'
import { ownCalls } from '../../timers/own-calls.js'
import type { EngineNames } from '../engine-names.js'
import { pipelineName } from '../webgpu/pass-names.js'
import type { PipelineFacts } from '../webgpu/resources.js'
import type { WgslModule } from '../webgpu/wgsl.js'
import type { StallRows } from '../work.js'
import { NOTABLE_MS, type CauseParts, type StallWriter } from './stall-writer.js'

export class GpuCompiles {
  readonly #device: GPUDevice
  readonly #queue: GPUQueue
  readonly #stalls: StallWriter
  readonly #engine: EngineNames
  readonly #rows: StallRows
  /** Each is replaced in its box as more is learnt. */
  readonly #modules = new WeakMap<WgslModule, Box>()
  readonly #unused = new WeakMap<PipelineFacts, CauseParts>()
  readonly #firstUses: Box[] = []
  #lastAnswerMs = 0

  constructor(device: GPUDevice, stalls: StallWriter, engine: EngineNames, rows: StallRows) {
    this.#device = ownCalls(device)
    this.#queue = ownCalls(device.queue)
    this.#stalls = stalls
    this.#engine = engine
    this.#rows = rows
  }

  afterModule(module: WgslModule, label: string, startMs: number): void {
    if (!this.#stalls.isRecording()) return
    const subject = label || 'shader module'
    const parts = { kind: 'compile', subject, call: 'createShaderModule', isPart: true } as const
    this.#modules.set(module, this.#addCreation(parts, startMs))
  }

  afterPipeline(pipeline: PipelineFacts, label: string, call: string, startMs: number): void {
    if (!this.#stalls.isRecording()) return
    const subject = this.#engine.subject() ?? pipelineName(pipeline, label)
    const parts: CauseParts = { kind: 'compile', subject, call }
    this.#unused.set(pipeline, { ...parts, isPart: true })
    // That of an asynchronous one holds nothing up.
    if (!call.endsWith('Async')) this.#addCreation(parts, startMs)
    for (const { module } of pipeline.stages) {
      const box = this.#modules.get(module)
      if (box && this.#modules.delete(module)) this.#revise(box, { subject })
    }
  }

  /** Drivers finish compiling in a pipeline's first draw. */
  afterSetPipeline(pipeline: PipelineFacts): void {
    const parts = this.#unused.get(pipeline)
    if (!parts) return
    this.#unused.delete(pipeline)
    this.#firstUses.push(this.#add(parts, performance.now(), 0))
  }

  afterSubmit(): void {
    if (this.#firstUses.length > 0) {
      this.#timeAnswer(this.#firstUses.splice(0), this.#queue.onSubmittedWorkDone())
    }
  }

  #addCreation(parts: CauseParts, startMs: number): Box {
    const ms = performance.now() - startMs
    if (ms >= NOTABLE_MS) this.#rows.showPastStall(COMPILES, startMs, ms)
    const box = this.#add(parts, startMs, ms)
    // With nothing in it, this scope can take no error of the page's.
    this.#device.pushErrorScope('validation')
    this.#timeAnswer([box], this.#device.popErrorScope())
    return box
  }

  #add(parts: CauseParts, startMs: number, ms: number): Box {
    const cause = this.#stalls.newCause(parts)
    const stall = this.#stalls.add(cause, startMs, ms)
    if (stall) stall.isFirstDraw = true
    return { cause }
  }

  /** Answers come in order, so each is billed from the one before. */
  #timeAnswer(boxes: Box[], answer: Promise<unknown>): void {
    const askedMs = performance.now()
    const onAnswer = () => {
      const sinceMs = Math.max(askedMs, this.#lastAnswerMs)
      this.#lastAnswerMs = performance.now()
      const backgroundNs = Math.round(((this.#lastAnswerMs - sinceMs) * NS_PER_MS) / boxes.length)
      for (const box of boxes) this.#revise(box, { backgroundNs })
    }
    // It fails only if the device is lost.
    answer.then(onAnswer, () => {})
  }

  #revise(box: Box, parts: Partial<CauseParts>): void {
    box.cause &&= this.#stalls.revise({ ...box.cause, ...parts })
  }
}

interface Box {
  cause: LoggedCause | undefined
}
