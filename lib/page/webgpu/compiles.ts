// Follows each WebGPU pipeline from its shader modules to its first use.

import { COMPILES } from '../../model/stalls.js'
import type { EngineNames } from '../scopes/engine-names.js'
import { pipelineName } from './pass-names.js'
import type { PipelineFacts } from './resources.js'
import type { WgslModule } from './wgsl.js'
import type { StallRows } from '../scopes/work.js'
import type { Box, GpuDelays } from './delays.js'
import { NOTABLE_MS, type CauseParts, type StallWriter } from '../stalls/stall-writer.js'

export class GpuCompiles {
  readonly #delays: GpuDelays
  readonly #stalls: StallWriter
  readonly #engine: EngineNames
  readonly #rows: StallRows
  readonly #modules = new WeakMap<WgslModule, Box>()
  readonly #unused = new WeakMap<PipelineFacts, CauseParts>()
  readonly #firstUses: Box[] = []

  constructor(delays: GpuDelays, stalls: StallWriter, engine: EngineNames, rows: StallRows) {
    this.#delays = delays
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
      if (box && this.#modules.delete(module)) this.#delays.revise(box, { subject })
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
    if (this.#firstUses.length > 0) this.#delays.timeQueue(this.#firstUses.splice(0))
  }

  #addCreation(parts: CauseParts, startMs: number): Box {
    const ms = performance.now() - startMs
    if (ms >= NOTABLE_MS) this.#rows.showPastStall(COMPILES, startMs, ms)
    const box = this.#add(parts, startMs, ms)
    this.#delays.timeCalls(box)
    return box
  }

  #add(parts: CauseParts, startMs: number, ms: number): Box {
    const cause = this.#stalls.newCause(parts)
    const stall = this.#stalls.add(cause, startMs, ms)
    if (stall) stall.isFirstDraw = true
    return { cause }
  }
}
