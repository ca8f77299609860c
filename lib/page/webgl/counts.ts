// Counts the work of a WebGL context's calls, each in the scope that has just been opened for it.

import type { Args, CallHook, CallTable } from '../hooks/calls.js'
import { BUFFER_UPLOAD_CALLS, DRAW_CALLS, TEXTURE_UPLOAD_CALLS } from './state/call-names.js'
import type { WatchedContext } from './state/calls.js'
import { COMPILE_COUNT, PRIMITIVES, UPLOAD_BYTES, type Counter } from '../../model/counters.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { bufferUpload, textureUpload } from '../stalls/upload-sizes.js'
import { DrawRuns } from '../counts/draw-runs.js'
import { primitivesOf } from '../counts/primitives.js'

const UNIFORM_BUFFER = 0x8a11

type Row = CallHook<GlCounts>

export function countCalls(): CallTable<GlCounts> {
  const rows = (calls: string[], rowOf: (call: string) => Row) =>
    Object.fromEntries(calls.map((call) => [call, rowOf(call)]))
  return {
    ...rows(DRAW_CALLS, (call) => (call.startsWith('multi') ? multiDrawRow(call) : drawRow(call))),
    ...rows(TEXTURE_UPLOAD_CALLS, (call) => ({
      after: (counts, args) => counts.add(UPLOAD_BYTES, textureUpload(call, args).bytes),
    })),
    ...rows(BUFFER_UPLOAD_CALLS, (call) => ({
      after: (counts, args) => counts.addBufferUpload(args[0], bufferUpload(call, args).bytes),
    })),
    linkProgram: { after: (counts) => counts.add(COMPILE_COUNT, 1) },
  }
}

function drawRow(call: string): Row {
  const isArrays = call.includes('Arrays')
  const countAt = call === 'drawRangeElements' ? 3 : isArrays ? 2 : 1
  const instancesAt = call.includes('Instanced') ? (isArrays ? 3 : 4) : 0
  return {
    before(counts, args) {
      const instances = instancesAt ? Math.max(args[instancesAt] | 0, 0) : 1
      counts.addDraw(primitivesOf(args[0], args[countAt]) * instances, false)
    },
  }
}

/** Each list is followed by the offset into it. */
function multiDrawRow(call: string): Row {
  const isArrays = call.includes('Arrays')
  const countsAt = isArrays ? 3 : 1
  const instancesAt = call.includes('Instanced') ? (isArrays ? 5 : 6) : 0
  const bases = call.includes('BaseVertex') ? 2 : Number(call.includes('BaseInstance'))
  const drawsAt = (isArrays ? 5 : 6) + (instancesAt ? 2 : 0) + 2 * bases
  const item = (args: Args, at: number, draw: number) => args[at][args[at + 1] + draw]
  return {
    before(counts, args) {
      let primitives = 0
      const draws = Math.min(args[drawsAt], args[countsAt]?.length)
      for (let draw = 0; draw < draws; draw++) {
        const instances = instancesAt ? item(args, instancesAt, draw) : 1
        primitives += primitivesOf(args[0], item(args, countsAt, draw)) * instances
      }
      counts.addDraw(primitives, true)
    },
  }
}

export class GlCounts implements RecorderObserver {
  readonly #context: WatchedContext
  readonly #recorder: Recorder
  readonly #runs = new DrawRuns()
  /** Uniform buffers are filled ahead of the draw that they are for, while another's scope is open. */
  #uniformBytes = 0
  /** As of the last draw. */
  #program: WebGLProgram | null = null
  #targetVersion = -1
  #textures = 0

  constructor(context: WatchedContext, recorder: Recorder) {
    this.#context = context
    this.#recorder = recorder
  }

  add(counter: Counter, amount: number): void {
    if (amount !== 0 && this.#recorder.writer) this.#recorder.session!.marks.count(counter, amount)
  }

  addBufferUpload(target: number, bytes: number): void {
    if (target !== UNIFORM_BUFFER) this.add(UPLOAD_BYTES, bytes)
    else if (this.#recorder.writer) this.#uniformBytes += bytes
  }

  addDraw(primitives: number, isMultiDraw: boolean): void {
    if (!this.#recorder.writer) return
    const { marks } = this.#recorder.session!
    marks.count(PRIMITIVES, primitives)
    if (this.#uniformBytes > 0) marks.count(UPLOAD_BYTES, this.#uniformBytes)
    this.#uniformBytes = 0
    if (this.#hasStateChanged() || isMultiDraw) this.#runs.end()
    this.#runs.add(primitives, marks)
  }

  afterFrame(): void {
    this.#runs.end()
    this.#program = null
  }

  /** Many pages bind the same textures again for each draw. */
  #hasStateChanged(): boolean {
    const { bindings, surfaces } = this.#context
    const textures = surfaces.takeBindsHash() || this.#textures
    const isSame =
      textures === this.#textures &&
      bindings.program === this.#program &&
      bindings.targetVersion === this.#targetVersion
    if (isSame) return false
    this.#textures = textures
    this.#program = bindings.program
    this.#targetVersion = bindings.targetVersion
    return true
  }
}
