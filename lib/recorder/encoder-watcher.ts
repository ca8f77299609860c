import { OWN_LABEL, type TimestampReader } from '../timers/webgpu/timestamp-reader.js'
import type { TimestampTimer } from '../timers/webgpu/timestamp-timer.js'
import type { Work } from '../timers/webgpu/work.js'
import { AutoScopes } from './auto-scopes.js'
import { Patches } from './patches.js'
import type { Recorder } from './recorder.js'

const COPIES = [
  'copyBufferToBuffer',
  'copyBufferToTexture',
  'copyTextureToBuffer',
  'copyTextureToTexture',
  'clearBuffer',
]
const MAX_PIPELINES_NAMED = 3
const SKIPPED = '(skipped scopes)'

type PassDescriptor = Partial<GPURenderPassDescriptor>

/** Opens a scope for each pass and copy that a device's encoders are given. */
export class EncoderWatcher {
  readonly patches = new Patches()
  readonly #recorder: Recorder
  readonly #scopes: AutoScopes
  readonly #textureLabels = new WeakMap<object, string>()
  /** What each command buffer holds, and the recording that it belongs to. */
  readonly #contents = new WeakMap<GPUCommandBuffer, [TimestampTimer, Work][]>()
  readonly #reader: () => TimestampReader
  /** Set while we encode commands of our own. */
  #isOwnCall = false

  constructor(device: GPUDevice, recorder: Recorder, reader: () => TimestampReader) {
    const { patches } = this
    this.#recorder = recorder
    this.#reader = reader
    this.#scopes = new AutoScopes(recorder, patches)
    const labels = this.#textureLabels
    patches.replace(
      globalThis.GPUTexture?.prototype,
      'createView',
      (create) =>
        function (this: GPUTexture, ...args) {
          const view = create.apply(this, args)
          if (this.label) labels.set(view, this.label)
          return view
        },
    )
    patches.wrap(device, 'createCommandEncoder', (create, args) => {
      const encoder = create(...args)
      if (recorder.writer && args[0]?.label !== OWN_LABEL) this.#watch(encoder)
      return encoder
    })
    patches.wrap(device.queue, 'submit', (submit, [iterable]) => {
      const buffers = [...iterable]
      this.#beforeSubmit(buffers)
      return submit(buffers)
    })
    // It lies between submissions, so no two passes of one can bracket it.
    patches.wrap(device.queue, 'copyExternalImageToTexture', (copy, args) => {
      if (recorder.writer) this.#timer().countUnmeasured(true)
      return copy(...args)
    })
  }

  #timer(): TimestampTimer {
    return this.#recorder.session!.timer as TimestampTimer
  }

  #beforeSubmit(buffers: GPUCommandBuffer[]): void {
    const contents = buffers.flatMap((buffer) => {
      const found = this.#contents.get(buffer) ?? []
      this.#contents.delete(buffer)
      return found
    })
    for (const timer of new Set(contents.map(([owner]) => owner))) {
      this.#reader().expect(
        timer.submit(contents.filter(([owner]) => owner === timer).map(([, work]) => work)),
      )
    }
  }

  /** An encoder lives for one submission, so its wrappers go when it does. */
  #watch(encoder: GPUCommandEncoder): void {
    const patches = new Patches()
    const groups: string[] = []
    const contents: [TimestampTimer, Work][] = []
    const begin = (name: string, isCopy: boolean): Work | undefined => {
      const work = this.#isOwnCall ? undefined : this.#open(groups, name, isCopy)
      if (work) contents.push([this.#timer(), work])
      return work
    }
    const closeFrom = (depth: number) => {
      this.#scopes.closeFrom(depth)
      this.#recorder.writer?.cut()
    }

    patches.wrap(
      encoder,
      'pushDebugGroup',
      (call, [label]) => (groups.push(String(label)), call(label)),
    )
    patches.wrap(
      encoder,
      'popDebugGroup',
      (call) => (groups.pop(), closeFrom(groups.length), call()),
    )
    for (const name of COPIES) {
      patches.wrap(encoder, name, (call, args) => {
        call(...args)
        if (begin(name, true)) closeFrom(groups.length)
      })
    }
    for (const kind of ['Render', 'Compute']) {
      patches.wrap(encoder, `begin${kind}Pass`, (call, [descriptor]) => {
        const label = descriptor?.label || this.#attachmentLabel(descriptor, true)
        const fallback = this.#attachmentLabel(descriptor, false) || `${kind.toLowerCase()} pass`
        const work = begin(label || fallback, false)
        if (!work) return call(descriptor)
        const [ours, afterEnd] = this.#withTimestamps(encoder, descriptor, work)
        const pass = call(ours)
        if (!label && work.name !== SKIPPED) nameByPipelines(pass, work, patches)
        patches.wrap(pass, 'end', (end) => (end(), afterEnd?.(), closeFrom(groups.length)))
        return pass
      })
    }
    patches.wrap(encoder, 'finish', (finish, args) => {
      const buffer = finish(...args)
      this.#contents.set(buffer, contents)
      return buffer
    })
  }

  #open(groups: string[], name: string, isCopy: boolean): Work | undefined {
    const { writer, session } = this.#recorder
    if (!writer) return
    const { end } = session!.marks
    const { skippedDepth } = writer
    // A pass in a skipped scope still takes the frame's time, so it is kept without its name.
    const isSkipped = skippedDepth > 0 && writer.depth > 0 && this.#scopes.path.length === 0
    if (isSkipped) writer.skippedDepth = 0
    this.#scopes.show(isSkipped ? [SKIPPED] : [...groups, name], groups.length)
    const isMarked = writer.skippedDepth === 0 && session!.marks.end > end
    const work = isMarked ? this.#timer().add(isSkipped ? SKIPPED : name, isCopy) : undefined
    if (isSkipped) {
      this.#scopes.close()
      writer.skippedDepth = skippedDepth
    }
    return work
  }

  /** Returns the descriptor to use, which is never the app's own changed, and what to do at the end. */
  #withTimestamps(
    encoder: GPUCommandEncoder,
    descriptor: PassDescriptor | undefined,
    work: Work,
  ): [PassDescriptor, (() => void)?] {
    const reader = this.#reader()
    const theirs = descriptor?.timestampWrites
    if (!theirs) {
      work.slot = reader.takeSlot()
      return [
        Object.create(descriptor ?? null, {
          timestampWrites: { value: reader.writesFor(work.slot), enumerable: true },
        }),
      ]
    }
    const { querySet, beginningOfPassWriteIndex: begin, endOfPassWriteIndex: end } = theirs
    if (begin === undefined || end === undefined) return [descriptor]
    work.slot = reader.takeSlot()
    work.isBorrowed = true
    const borrow = () => {
      this.#isOwnCall = true
      reader.borrow(encoder, querySet, [begin, end], work.slot)
      this.#isOwnCall = false
    }
    return [descriptor, borrow]
  }

  /** A view's label is the last resort, as engines give views names such as `colorAttachment_0`. */
  #attachmentLabel(descriptor: PassDescriptor | undefined, ofTexture: boolean): string | undefined {
    const colours = descriptor?.colorAttachments
    // Any other iterable might be used up by reading it.
    const colour = Array.isArray(colours) ? colours.find(Boolean) : undefined
    const view = colour?.resolveTarget ?? colour?.view ?? descriptor?.depthStencilAttachment?.view
    return ofTexture ? this.#textureLabels.get(view) : view?.label
  }
}

function nameByPipelines(pass: object, work: Work, patches: Patches): void {
  const labels = new Set<string>()
  patches.wrap(pass, 'setPipeline', (call, [pipeline]) => {
    call(pipeline)
    if (!pipeline.label || labels.size > MAX_PIPELINES_NAMED) return
    // three.js adds a prefix, and a number that differs between runs.
    labels.add(pipeline.label.replace(/^(?:render|compute)Pipeline_(.+)_\d+$/, '$1'))
    work.name =
      [...labels].slice(0, MAX_PIPELINES_NAMED).sort().join(', ') +
      (labels.size > MAX_PIPELINES_NAMED ? ', …' : '')
  })
}
