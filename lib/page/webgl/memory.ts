// Reports to the tracker what a WebGL context's calls allocate and free.

import { rowsFor, type Args, type CallHook, type CallTable } from '../hooks/calls.js'
import { boundBuffer } from './state/bound.js'
import type { GlState } from './state/gl-state.js'
import type { ResourceKind } from '../../model/memory.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { GL } from '../../core/timers/gl-context.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { EngineNames } from '../scopes/engine-names.js'
import { definedName } from './names/defined-names.js'
import { formatName } from './names/gl-formats.js'
import { bufferUpload, textureUpload } from '../stalls/upload-sizes.js'
import { blockOf } from './state/format-sizes.js'
import { TextureImages, type Image } from './state/texture-images.js'
import { bufferShape, imageShape } from '../memory/image-sizes.js'
import type { MemoryTracker } from '../memory/memory-tracker.js'
import { TEXTURE_UPLOAD_CALLS } from './state/call-names.js'
import type { SurfaceKind } from './state/surfaces.js'

const LOST = 'webglcontextlost'
/** Browsers refuse a larger buffer. */
const MAX_BUFFER_BYTES = 2 ** 31

const RGBA8 = 0x8058
/** Browsers choose this number. Asking for it would wait for the GPU process. */
const CANVAS_SAMPLES = 4
const BUFFER_USES: Record<number, string> = {
  0x8892: 'vertex',
  0x8893: 'index',
  0x88eb: 'pixel',
  0x88ec: 'pixel',
  0x8a11: 'uniform',
}

type Row = CallHook<GlMemory>

export function memoryCalls(): CallTable<GlMemory> {
  const made = (kind: ResourceKind): Row => ({
    after: ({ tracker }, _, object) => object && tracker.create(object, kind),
  })
  const upload = (call: string): Row => ({
    after: (memory, args) => memory.afterTextureUpload(call, args),
  })
  return {
    createTexture: made('texture'),
    createBuffer: made('buffer'),
    createRenderbuffer: made('renderbuffer'),
    createProgram: made('program'),
    ...rowsFor<GlMemory>(['deleteTexture', 'deleteBuffer', 'deleteRenderbuffer', 'deleteProgram'], {
      after: ({ tracker }, [object]) => tracker.delete(object),
    }),
    ...Object.fromEntries(TEXTURE_UPLOAD_CALLS.map((call) => [call, upload(call)])),
    bufferData: { after: (memory, args) => memory.afterBufferData(args) },
    linkProgram: { after: (memory, [program]) => memory.afterLink(program) },
  }
}

export class GlMemory implements RecorderObserver {
  readonly tracker: MemoryTracker
  readonly #context: GlState
  readonly #gl: GL
  readonly #engine: EngineNames

  readonly #formatNames = new Map<string, string>()
  /** Stands for the drawing buffer, of which a restored context has a new one. */
  #canvas = { width: 0, height: 0, format: 0 }
  #isLost = false

  constructor(context: GlState, tracker: MemoryTracker, engine: EngineNames) {
    this.tracker = tracker
    this.#context = context
    this.#gl = ownCalls(context.gl)
    this.#engine = engine
    context.gl.canvas?.addEventListener?.(LOST, this.#afterLoss, true)
    context.onRestored(() => (this.#isLost = false))
    context.surfaces.onChange = (object, kind, images) => this.#afterChange(object, kind, images)
  }

  afterTextureUpload(call: string, args: Args): void {
    const texture = this.#context.surfaces.textureAt(args[0])
    const { data, file } = textureUpload(call, args)
    if (texture) this.tracker.fill(texture, data, file)
  }

  afterBufferData(args: Args): void {
    const [target, sizeOrData] = args
    const buffer = boundBuffer(this.#gl, target)
    if (!buffer || sizeOrData === null) return
    const isSize = typeof sizeOrData === 'number'
    const bytes = isSize ? Math.trunc(sizeOrData) : bufferUpload('bufferData', args).bytes
    if (bytes > MAX_BUFFER_BYTES) return
    this.tracker.define(buffer, 'buffer', bytes, () =>
      bufferShape(bytes, BUFFER_USES[target] ?? 'buffer'),
    )
    if (!isSize) this.tracker.fill(buffer, sizeOrData)
  }

  afterLink(program: WebGLProgram): void {
    if (this.#isLost) return
    const stages = this.#context.programs.stagesOf(program)
    const name = this.#engine.subject() ?? definedName(stages, 'SHADER_NAME') ?? 'unnamed'
    this.tracker.define(program, 'program', 0, () => [name, 'other names'])
  }

  beforeStart(): void {
    this.afterFrame()
  }

  beforeStop(): void {
    this.afterFrame()
  }

  afterFrame(): void {
    const gl = this.#context.gl
    const { drawingBufferWidth: width, drawingBufferHeight: height } = gl
    const format = (gl as { drawingBufferFormat?: number }).drawingBufferFormat || RGBA8
    const canvas = this.#canvas
    // A lost context has a size of 0, before its event has come.
    if (!width || (width === canvas.width && height === canvas.height && format === canvas.format))
      return
    Object.assign(canvas, { width, height, format })
    const { antialias, depth, stencil } = this.#gl.getContextAttributes?.() ?? {}
    const colourBytes = blockOf(format).bytes
    const depthBytes = depth ? 4 : Number(Boolean(stencil))
    // With antialiasing, the samples are resolved into a second image.
    const pixelBytes = antialias
      ? colourBytes + CANVAS_SAMPLES * (colourBytes + depthBytes)
      : colourBytes + depthBytes
    const name = `${width}×${height}${antialias ? ', antialiased' : ''}`
    this.tracker.define(canvas, 'canvas', width * height * pixelBytes, () => [
      name,
      'drawing buffer',
    ])
  }

  detach(): void {
    this.#context.gl.canvas?.removeEventListener?.(LOST, this.#afterLoss, true)
  }

  #afterLoss = (): void => {
    this.#isLost = true
    this.#canvas = { width: 0, height: 0, format: 0 }
    this.tracker.clear(true)
  }

  #afterChange(object: object, kind: SurfaceKind, images: TextureImages): void {
    const { top, isCube } = images
    const shapeOf = () =>
      imageShape(top!, this.#formatName(top!) + (isCube ? ' cube map' : ''), top!.samples)
    this.tracker.define(object, kind, images.bytes(), shapeOf)
  }

  #formatName(image: Image): string {
    const key = `${image.format} ${image.type}`
    if (!this.#formatNames.has(key)) {
      const { family } = blockOf(image.format)
      this.#formatNames.set(key, family ?? formatName(this.#context.constants, image))
    }
    return this.#formatNames.get(key)!
  }
}
