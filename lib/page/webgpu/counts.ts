// Counts the work of a WebGPU device: that of each pass and bundle, and what lies between passes.

import { rowsFor, type Args, type CallTable } from '../hooks/calls.js'
import {
  COMPILE_COUNT,
  COUNTER_NAMES,
  DRAWS,
  PRIMITIVES,
  UNKNOWN_COUNT,
  UPLOAD_BYTES,
  type Counter,
} from '../../model/counters.js'
import type { Marks } from '../../model/marks.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import type { TextureFacts } from './resources.js'
import type { WorkObserver } from '../scopes/work.js'
import { DrawRuns, type CountSink } from '../counts/draw-runs.js'
import { primitivesOf } from '../counts/primitives.js'

/** Counts that are yet to be given to a scope. */
export class HeldCounts implements CountSink {
  readonly #amounts = COUNTER_NAMES.map(() => 0)

  count(counter: Counter, amount: number): void {
    this.#amounts[counter] += amount
  }

  addTo(sink: CountSink): void {
    this.#amounts.forEach((amount, counter) => amount !== 0 && sink.count(counter, amount))
  }

  addToMark(marks: Marks, mark: number): void {
    this.addTo({ count: (counter, amount) => marks.countAt(mark, counter, amount) })
  }
}

/** Of one pass or bundle. */
export class EncodedCounts extends HeldCounts {
  /** Null in a bundle, whose draws are encoded only once. */
  readonly #runs: DrawRuns | null
  readonly #textures: (TextureFacts[] | undefined)[] = []
  #pipeline: object | undefined
  #mode = -1

  constructor(isPass: boolean) {
    super()
    this.#runs = isPass ? new DrawRuns() : null
  }

  /** `pipeline` stands for it, and `mode` is -1 if it was made before we came. */
  setPipeline(pipeline: { mode: number }): void {
    if (pipeline !== this.#pipeline) this.#runs?.end()
    this.#pipeline = pipeline
    this.#mode = pipeline.mode
  }

  setTextures(index: number, textures: TextureFacts[] | undefined): void {
    const old = this.#textures[index]
    if (textures === old) return
    this.#textures[index] = textures
    const isSame =
      old?.length === textures?.length && old!.every((each, at) => each === textures![at])
    if (!isSame) this.#runs?.end()
  }

  addDraw(primitives: number): void {
    this.count(DRAWS, 1)
    this.count(PRIMITIVES, primitives)
    this.#runs?.add(primitives, this)
  }

  /** Of a bundle that was made before we came. */
  addUnknownDraws(): void {
    this.count(DRAWS, UNKNOWN_COUNT)
    this.count(PRIMITIVES, UNKNOWN_COUNT)
  }

  addDirectDraw(args: Args): void {
    this.addDraw(primitivesOf(this.#mode, args[0]) * (args[1] ?? 1))
  }
}

export function drawCountCalls(): CallTable<EncodedCounts> {
  return {
    ...rowsFor<EncodedCounts>(['draw', 'drawIndexed'], {
      before: (counts, args) => counts.addDirectDraw(args),
    }),
    ...rowsFor<EncodedCounts>(
      ['drawIndirect', 'drawIndexedIndirect', 'multiDrawIndirect', 'multiDrawIndexedIndirect'],
      { before: (counts) => counts.addDraw(UNKNOWN_COUNT) },
    ),
  }
}

export function deviceCountCalls(): CallTable<CountSink> {
  const calls = ['createRenderPipeline', 'createComputePipeline']
  return {
    ...rowsFor<CountSink>([...calls, ...calls.map((call) => `${call}Async`)], {
      after: (counts) => counts.count(COMPILE_COUNT, 1),
    }),
    createBuffer: {
      after: (counts, [{ mappedAtCreation }], { size }) =>
        mappedAtCreation && counts.count(UPLOAD_BYTES, size),
    },
  }
}

/** Uploads and compiles. A frame begins only with its first pass, and takes those that came before it. */
export class DeviceCounts implements CountSink, WorkObserver, RecorderObserver {
  readonly #recorder: Recorder
  #early: HeldCounts | undefined

  constructor(recorder: Recorder) {
    this.#recorder = recorder
  }

  count(counter: Counter, amount: number): void {
    const { writer, session } = this.#recorder
    if (!writer) return
    const sink = writer.depth > 0 ? session!.marks : (this.#early ??= new HeldCounts())
    sink.count(counter, amount)
  }

  /** Must be notified after whatever begins frames. */
  beforeWork(): void {
    if (!this.#early || !this.#recorder.writer?.depth) return
    this.#early.addTo(this.#recorder.session!.marks)
    this.#early = undefined
  }

  afterStop(): void {
    this.#early = undefined
  }
}
