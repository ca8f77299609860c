// The WebGPU calls that are watched, from a device down to its passes.

import { CallObserver, rowsFor, type Args } from '../hooks/calls.js'
import { onResize, watchCanvasSizes } from '../hooks/canvas-sizes.js'
import { watchTicks } from '../frames/ticks.js'
import type { Method } from '../hooks/wraps.js'
import { OWN_LABEL } from '../../core/timers/webgpu/timestamp-reader.js'
import type { Work } from '../../core/timers/webgpu/work.js'
import { drawCountCalls, EncodedCounts, deviceCountCalls } from './counts.js'
import { GpuMemory } from './memory.js'
import type { MemoryTracker } from '../memory/memory-tracker.js'
import { deviceStallCalls, queueStallCalls, type GpuStalls } from './stalls.js'
import { drawCalls } from './draw-calls.js'
import { givenName, targetView } from './pass-names.js'
import { type BundleContents, type OpenPass } from './pass-notes.js'
import { SKIPPED, type PassScopes, type TimedWork } from './pass-scopes.js'
import { GpuResources } from './resources.js'
import { withTimestamps } from './timestamp-writes.js'

const COPY_CALLS = [
  'copyBufferToBuffer',
  'copyBufferToTexture',
  'copyTextureToBuffer',
  'copyTextureToTexture',
  'clearBuffer',
]

interface EncoderState {
  scopes: PassScopes
  stalls: GpuStalls
  /** The open debug groups. */
  groups: string[]
  contents: TimedWork[]
}

interface PassState {
  encoder: EncoderState
  work: Work
  counts: EncodedCounts
  /** Its textures distinguish a ping-pong from a second target, for a pass that may go by its shaders. */
  areReadsNoted: boolean
  /** Null in a skipped scope. */
  noted: OpenPass | null
  /** If not, setting a pipeline is taken for drawing. */
  areDrawsWatched: boolean
  afterEnd: (() => void) | undefined
}

interface BundleState {
  pipelines: BundleContents
  counts: EncodedCounts
}

/** One set of wrappers, for any number of devices. It keeps none of them alive. */
export class GpuInstruments {
  readonly resources = new GpuResources()
  readonly #textures = new CallObserver('gpuResources', this.resources.textureCalls())
  readonly #bundles = new WeakMap<object, BundleState>()
  readonly #memory = new GpuMemory()
  readonly #drawCounts = new CallObserver('counts', drawCountCalls())
  readonly #deviceCounts = new CallObserver('counts', deviceCountCalls())
  readonly #stallsByDevice = new WeakMap<object, GpuStalls>()
  readonly #deviceStalls = new CallObserver('compiles', deviceStallCalls(this.resources))
  readonly #queueStalls = new CallObserver('uploads', queueStallCalls())
  readonly #unwatchers = [watchTicks(), watchCanvasSizes()]

  readonly #canvases = new CallObserver<true>('uploads', {
    configure: {
      after: (_, [{ device }], _result, context) => {
        const stalls = this.#stallsByDevice.get(device)
        if (stalls) onResize((context as GPUCanvasContext).canvas, stalls.resizes)
      },
    },
  })

  readonly #devices = new CallObserver<PassScopes>('gpuResources', {
    ...this.resources.deviceCalls(),
    createRenderBundleEncoder: {
      after: (_, _args, encoder) => {
        const counts = new EncodedCounts(false)
        this.#bundleEncoders.watchBriefly(encoder, { pipelines: new Set(), counts })
        this.#drawCounts.watchBriefly(encoder, counts)
      },
    },
    createCommandEncoder: {
      // Even while stopped, since an engine may make its encoder a frame ahead.
      after: (scopes, [descriptor], encoder, device) => {
        // Another copy of this library may be profiling the device too.
        if (descriptor?.label === OWN_LABEL) return
        const stalls = this.#stallsByDevice.get(device)!
        this.#encoders.watchBriefly(encoder, { scopes, stalls, groups: [], contents: [] })
      },
    },
  })

  readonly #queues = new CallObserver<PassScopes>('scopes', {
    submit: {
      around(scopes, args, proceed) {
        if (!args[0]?.[Symbol.iterator]) return proceed(...args)
        // It may be an iterator, which can be read only once.
        const buffers = [...args[0]]
        scopes.beforeSubmit(buffers)
        return proceed(buffers)
      },
    },
    copyExternalImageToTexture: { before: (scopes, _, name) => scopes.beforeQueueCopy(name) },
  })

  readonly #encoders = new CallObserver<EncoderState>('scopes', {
    pushDebugGroup: { after: ({ groups }, [label]) => groups.push(String(label)) },
    popDebugGroup: {
      before({ scopes, groups }) {
        groups.pop()
        scopes.close(groups.length)
      },
    },
    ...rowsFor<EncoderState>(COPY_CALLS, {
      before({ scopes, groups, contents }, _, name) {
        const timed = scopes.open(groups, name, true)
        if (timed) contents.push(timed)
        scopes.close(groups.length)
      },
    }),
    beginRenderPass: { around: (...call) => this.#beginPass('render pass', ...call) },
    beginComputePass: { around: (...call) => this.#beginPass('compute pass', ...call) },
    finish: { after: ({ scopes, contents }, _, buffer) => scopes.finishEncoder(buffer, contents) },
  })

  readonly #passes = new CallObserver<PassState>('scopes', {
    setPipeline: {
      after: ({ encoder, work, noted, counts, areDrawsWatched }, [pipeline]) => {
        if (!areDrawsWatched) work.mayHaveDrawn = true
        const facts = this.resources.pipeline(pipeline)
        counts.setPipeline(facts)
        if (noted) encoder.scopes.notes.setPipeline(noted, facts)
        encoder.stalls.compiles.afterSetPipeline(facts)
      },
    },
    setBindGroup: {
      before: ({ encoder, noted, counts, areReadsNoted }, args) => {
        const textures = this.resources.texturesIn(args[1])
        counts.setTextures(args[0], textures)
        if (textures && areReadsNoted) encoder.scopes.notes.read(noted!, textures)
      },
    },
    executeBundles: {
      before: ({ encoder, work, noted, counts }, [bundles]) => {
        work.mayHaveDrawn ||= bundles?.length !== 0
        // Any other iterable might be used up by reading it.
        for (const bundle of Array.isArray(bundles) ? bundles : [null]) {
          const state = this.#bundles.get(bundle)
          if (!state) counts.addUnknownDraws()
          state?.counts.addTo(counts)
          if (state && noted) encoder.scopes.notes.executeBundle(noted, state.pipelines)
        }
      },
    },
    end: {
      after({ encoder, work, noted, counts, afterEnd }, _args, _result, pass) {
        encoder.scopes.addCounts(work, counts)
        encoder.scopes.close(encoder.groups.length, work)
        if (noted) encoder.scopes.notes.end(noted)
        encoder.scopes.onPassEnd?.(pass, noted ? [...noted.parents, work.name] : [])
        afterEnd?.()
      },
    },
  })

  readonly #bundleEncoders = new CallObserver<BundleState>('gpuResources', {
    setPipeline: {
      after: ({ pipelines, counts }, [pipeline]) => {
        const facts = this.resources.pipeline(pipeline)
        pipelines.add(facts)
        counts.setPipeline(facts)
      },
    },
    finish: { after: (state, _, bundle) => this.#bundles.set(bundle, state) },
  })

  readonly #draws = new CallObserver('scopes', drawCalls())

  /** Wraps the browser's classes now, before the page can save a method. */
  prepare(): void {
    this.#textures.watchClass(globalThis.GPUTexture?.prototype, true)
    this.#textures.watchClass(globalThis.GPUCanvasContext?.prototype, true)
    this.#canvases.watchClass(globalThis.GPUCanvasContext?.prototype, true)

    this.#memory.prepare()
    this.#deviceCounts.prepare(globalThis.GPUDevice?.prototype)
    this.#drawCounts.prepare(globalThis.GPURenderPassEncoder?.prototype)
    this.#deviceStalls.prepare(globalThis.GPUDevice?.prototype)
    this.#devices.prepare(globalThis.GPUDevice?.prototype)
    this.#queues.prepare(globalThis.GPUQueue?.prototype)
    this.#queueStalls.prepare(globalThis.GPUQueue?.prototype)
    this.#encoders.prepare(globalThis.GPUCommandEncoder?.prototype)
    this.#passes.prepare(globalThis.GPURenderPassEncoder?.prototype)
    this.#passes.prepare(globalThis.GPUComputePassEncoder?.prototype)
  }

  watch(device: GPUDevice, scopes: PassScopes, stalls: GpuStalls, tracker: MemoryTracker): void {
    this.prepare()
    this.#stallsByDevice.set(device, stalls)
    const isBehindProxy = !isRealDevice(device)
    this.#memory.watch(device, tracker, isBehindProxy)
    this.#deviceCounts.watch(device, stalls.counts, isBehindProxy)
    this.#deviceStalls.watch(device, stalls, isBehindProxy)
    this.#devices.watch(device, scopes, isBehindProxy)
    this.#queues.watch(device.queue, scopes, isBehindProxy)
    this.#queueStalls.watch(device.queue, stalls, isBehindProxy)
  }

  undo(): void {
    const observers = [this.#textures, this.#devices, this.#queues, this.#encoders, this.#passes]
    const onDemand = [this.#bundleEncoders, this.#draws]
    const ofCounts = [this.#memory, this.#drawCounts, this.#deviceCounts]
    const ofStalls = [this.#deviceStalls, this.#queueStalls, this.#canvases]
    for (const observer of [...observers, ...onDemand, ...ofStalls, ...ofCounts]) observer.undo()
    for (const unwatch of this.#unwatchers) unwatch()
  }

  #beginPass(
    kind: string,
    state: EncoderState,
    args: Args,
    begin: Method,
    encoder: object,
  ): object {
    const [descriptor] = args
    const given = givenName(descriptor, this.resources)
    const firstName = given || targetView(descriptor)?.label || kind
    const timed = state.scopes.open(state.groups, firstName, false)
    if (!timed) return begin(...args)
    const { timer, work } = timed
    const ours = withTimestamps(timer.reader, encoder as GPUCommandEncoder, descriptor, work)
    let pass: object
    try {
      pass = begin(ours.descriptor)
    } catch (error) {
      // The page may catch this and carry on, with no pass to wait for.
      work.discard()
      state.scopes.close(state.groups.length, work)
      throw error
    }
    state.contents.push(timed)
    const noted =
      work.name === SKIPPED
        ? null
        : state.scopes.notes.begin({ work, kind, given }, descriptor, this.resources)
    const areDrawsWatched = timer.needsDrawCalls
    if (areDrawsWatched) this.#draws.watchBriefly(pass, work)
    const counts = new EncodedCounts(true)
    const areReadsNoted =
      Boolean(noted?.result) && firstName === kind && this.resources.hasUnlabelledPipelines
    this.#drawCounts.watchBriefly(pass, counts)
    this.#passes.watchBriefly(pass, {
      encoder: state,
      work,
      counts,
      noted,
      areDrawsWatched,
      areReadsNoted,
      afterEnd: ours.afterEnd,
    })

    return pass
  }
}

/** Whether its prototype takes it as a `this`, as it doesn't a proxy or a copy. */
function isRealDevice(device: GPUDevice): boolean {
  try {
    return Reflect.get(Object.getPrototypeOf(device), 'queue', device) === device.queue
  } catch {
    return false
  }
}
