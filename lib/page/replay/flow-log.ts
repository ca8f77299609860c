// Gathers the flow of one frame as its calls come.

import type { Flow, FlowResource, FlowStep } from '../../model/flow.js'
import { classOf, isImage } from './copy-image.js'
import { imageSize } from '../hooks/image-size.js'
import { hashOf } from './hash.js'
import { contextOf } from './images/thumbnail.js'

/** Repeating a smaller upload costs next to nothing. */
const LEAST_HASHED_BYTES = 16_384

export class FlowLog {
  /** Some of the frame's work, or of what that reads, is unknown. */
  hasGaps = false
  readonly #steps: FlowStep[] = []
  readonly #resources = new Map<string, () => FlowResource>()
  /** The copied arguments of uploads. Only a frame that is looked at has them hashed. */
  readonly #uploads = new Map<FlowStep, unknown[]>()
  /** By pass. */
  readonly #visits = new Map<string, number>()
  #lastPass = ''
  #lastShape = ''

  /** `describe` is called only if the flow is asked for. Gives `id` back. */
  resource(id: string, describe: () => FlowResource): string {
    if (!this.#resources.has(id)) this.#resources.set(id, describe)
    return id
  }

  /** Gives its turn. */
  add(step: Omit<FlowStep, 'calls' | 'turn'>): string {
    const { reads, ...shape } = step
    const last = this.#steps.at(-1)!
    if (this.#lastShape === (this.#lastShape = JSON.stringify(shape)) && !step.opens) {
      last.calls++
      for (const read of reads) if (!last.reads.includes(read)) last.reads.push(read)
      return last.turn
    }
    const turn = `${step.key} ${this.#visitOf(step)}`
    this.#steps.push({ ...step, turn, calls: 1 })
    return turn
  }

  addEscape(reads: string[]): void {
    this.add({ kind: 'escape', key: '', pass: [], reads, writes: [] })
  }

  addUpload(image: string, args: unknown[]): void {
    const writes = [{ image, how: 'covers' as const }]
    this.#lastShape = ''
    this.#steps.push({ kind: 'upload', key: '', turn: '', pass: [], calls: 1, reads: [], writes })
    this.#uploads.set(this.#steps.at(-1)!, args)
  }

  discard(images: string[]): void {
    const last = this.#steps.at(-1)
    if (last) last.discards = [...(last.discards ?? []), ...images]
    this.#lastShape = ''
  }

  read(): Flow {
    for (const [step, args] of this.#uploads) step.data = dataOf(args)
    this.#uploads.clear()
    const resources = [...this.#resources].map(([id, describe]) => [id, describe()])
    return {
      steps: [...this.#steps],
      resources: Object.fromEntries(resources),
      hasGaps: this.hasGaps,
    }
  }

  #visitOf({ pass, opens, kind, writes }: Omit<FlowStep, 'calls' | 'turn'>): number {
    if (pass.length === 0) return 0
    const name = JSON.stringify(pass)
    const isAfresh = opens || (kind === 'clear' && writes.some(({ how }) => how === 'replaces'))
    if (isAfresh || name !== this.#lastPass)
      this.#visits.set(name, (this.#visits.get(name) ?? 0) + 1)
    this.#lastPass = name
    return this.#visits.get(name)!
  }
}

/** Undefined if it is small, or its content can't be had, as a video's. */
function dataOf(args: unknown[]): FlowStep['data'] {
  const source = args.find((arg): arg is object => ArrayBuffer.isView(arg) || isImage(arg))
  const whole = args.find((arg) => classOf(arg) === 'ArrayBuffer') as ArrayBuffer | undefined
  const bytes = whole ? new Uint8Array(whole) : source && bytesIn(source)
  if (!bytes || bytes.byteLength < LEAST_HASHED_BYTES) return undefined
  const place = new TextEncoder().encode(JSON.stringify(args.filter((arg) => arg !== source)))
  return { hash: hashOf(bytes, hashOf(place)), bytes: bytes.byteLength }
}

function bytesIn(source: object): ArrayBufferView | undefined {
  if (ArrayBuffer.isView(source)) return source
  if (classOf(source) === 'ImageData') return (source as ImageData).data
  const { width = 0, height = 0 } = imageSize(source)
  if (width * height === 0 || classOf(source).includes('Video')) return undefined
  const context = contextOf(width, height)
  context.drawImage(source as ImageBitmap, 0, 0)
  return context.getImageData(0, 0, width, height).data
}
