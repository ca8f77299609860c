// Times the calls on one WebGPU device that can hold up a frame.

import type { Args, CallHook, CallTable } from '../hooks/calls.js'
import type { ResizeListener } from '../hooks/canvas-sizes.js'
import { UPLOAD_BYTES } from '../../model/counters.js'
import type { CountSink } from '../counts/draw-runs.js'
import type { EngineNames } from '../scopes/engine-names.js'
import { gpuBlockOf } from './format-sizes.js'
import type { GpuResources } from './resources.js'
import type { StallRows } from '../scopes/work.js'
import { GpuCompiles } from './compiles.js'
import { GpuDelays } from './delays.js'
import { Resizes } from '../stalls/resizes.js'
import { NOTABLE_MS, type StallWriter } from '../stalls/stall-writer.js'
import { bufferUpload, describeSource, viewBytes, type Upload } from '../stalls/upload-sizes.js'
import { isNotable, Uploads } from '../stalls/uploads.js'

/** Engines write a few uniforms for every draw, and reading the clock would cost more than that. */
const LEAST_TIMED_BYTES = 4096
const LEAST_FOLLOWED_BYTES = 2 ** 20

type TimedCall = (stalls: GpuStalls, args: Args, result: GPUObjectBase, call: string) => void

function timed(calls: string[], after: TimedCall): CallTable<GpuStalls> {
  const rowOf = (call: string): CallHook<GpuStalls> => ({
    before: (stalls) => stalls.begin(),
    after: (stalls, args, result) => after(stalls, args, result, call),
  })
  return Object.fromEntries(calls.map((call) => [call, rowOf(call)]))
}

/** `resources` must have been notified of each call's result first. */
export function deviceStallCalls(resources: GpuResources): CallTable<GpuStalls> {
  const kinds = ['createRenderPipeline', 'createComputePipeline']
  return {
    ...timed(['createShaderModule'], ({ compiles, startMs }, _, module) =>
      compiles.afterModule(resources.module(module)!, module.label, startMs),
    ),
    ...timed(
      kinds.flatMap((kind) => [kind, `${kind}Async`]),
      ({ compiles, startMs }, [{ label }], _, call) =>
        compiles.afterPipeline(resources.newestPipeline!, String(label ?? ''), call, startMs),
    ),
  }
}

export function queueStallCalls(): CallTable<GpuStalls> {
  return {
    writeBuffer: {
      around(stalls, args, proceed) {
        const upload = bufferUpload('writeBuffer', args)
        const isTimed = upload.bytes >= LEAST_TIMED_BYTES
        if (isTimed) stalls.begin()
        proceed(...args)
        if (isTimed) stalls.afterUpload('writeBuffer', args[0], upload)
        else stalls.counts.count(UPLOAD_BYTES, upload.bytes)
      },
    },
    ...timed(['writeTexture'], (stalls, [{ texture }, data, layout, size], _, call) => {
      const { width, height, layers } = extentOf(size)
      const laidOutBytes = layout.bytesPerRow * (layout.rowsPerImage ?? height) * layers
      const bytes = Math.min(viewBytes(data), laidOutBytes || Infinity)
      stalls.afterUpload(call, texture, { bytes, width, height, data })
    }),
    ...timed(['copyExternalImageToTexture'], (stalls, [{ source }, { texture }, size], _, call) => {
      const { width, height } = extentOf(size)
      const bytes = width * height * gpuBlockOf(texture.format).bytes || 0
      stalls.afterUpload(call, texture, { ...describeSource(source), bytes, width, height })
    }),
    submit: { after: ({ compiles }) => compiles.afterSubmit() },
  }
}

function extentOf(size: GPUExtent3D): { width: number; height: number; layers: number } {
  const { width, height, depthOrArrayLayers } = size as GPUExtent3DDict
  const sides = Array.isArray(size) ? size : [width, height, depthOrArrayLayers]
  return { width: sides[0], height: sides[1] ?? 1, layers: sides[2] ?? 1 }
}

export class GpuStalls {
  readonly compiles: GpuCompiles
  readonly resizes: ResizeListener
  /** Of the running call. */
  startMs = 0
  readonly #stalls: StallWriter
  readonly #uploads: Uploads
  readonly #delays: GpuDelays
  readonly #followed = new WeakSet<object>()
  readonly #rows: StallRows
  readonly #clock = performance

  constructor(
    device: GPUDevice,
    stalls: StallWriter,
    engine: EngineNames,
    rows: StallRows,
    readonly counts: CountSink,
  ) {
    this.#delays = new GpuDelays(device, stalls)
    this.compiles = new GpuCompiles(this.#delays, stalls, engine, rows)
    this.resizes = new Resizes(stalls, rows)
    this.#uploads = new Uploads(stalls, engine)
    this.#stalls = stalls
    this.#rows = rows
  }

  begin(): void {
    this.startMs = this.#clock.now()
  }

  afterUpload(call: string, object: GPUObjectBase, upload: Upload): void {
    if (!this.#stalls.isRecording()) return
    const ms = this.#clock.now() - this.startMs
    if (ms >= NOTABLE_MS) this.#rows.showPastStall('uploads', this.startMs, ms)
    this.counts.count(UPLOAD_BYTES, upload.bytes)
    const filled = isNotable(ms, upload) ? { object, label: object.label } : null
    const cause = this.#uploads.add(call, this.startMs, ms, upload, filled)
    if (upload.bytes < LEAST_FOLLOWED_BYTES || this.#followed.has(object)) return
    // Or its delay would be put down to a pipeline that is made with it.
    this.#followed.add(object)
    // Once for a cause, since a page may make such a resource in every frame, and the log only grows.
    const box = { cause: cause && this.#followed.has(cause) ? undefined : cause }
    if (cause) this.#followed.add(cause)
    this.#delays.timeCalls(box)
    this.#delays.timeQueue([box])
  }
}
