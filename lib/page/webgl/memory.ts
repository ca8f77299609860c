// Reports to the tracker what a WebGL context's calls allocate and free.

import { rowsFor, type Args, type CallHook, type CallTable } from '../hooks/calls.js'
import { boundBuffer, boundTexture } from './state/bound.js'
import type { WatchedContext } from './state/calls.js'
import type { ResourceKind } from '../../model/memory.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { GL } from '../../core/timers/gl-context.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { EngineNames } from '../scopes/engine-names.js'
import { definedName } from './names/defined-names.js'
import { formatName } from './names/gl-formats.js'
import { bufferUpload, textureUpload } from '../stalls/upload-sizes.js'
import { blockOf } from './format-sizes.js'
import { TextureImages, type Image } from './textures.js'
import { bufferShape, imageShape, levelBytes } from '../memory/image-sizes.js'
import type { MemoryTracker, Shape } from '../memory/memory-tracker.js'

const LOST = 'webglcontextlost'
const TEXTURE_3D = 0x806f
const TEXTURE_2D_ARRAY = 0x8c1a
const TEXTURE_BASE_LEVEL = 0x813c
const TEXTURE_MAX_LEVEL = 0x813d
/** The parameter that gives each limit, and how much every context allows without being asked. */
const LIMITS = {
  side: [0x0d33, 2048],
  depth: [0x8073, 256],
  layers: [0x88ff, 256],
  samples: [0x8d57, 4],
}
/** Browsers refuse a larger buffer. */
const MAX_BUFFER_BYTES = 2 ** 31
const RENDERBUFFER_BINDING = 0x8ca7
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
  const each = (calls: string[], after: (memory: GlMemory, args: Args, call: string) => void) =>
    Object.fromEntries(
      calls.map((call): [string, Row] => [
        call,
        { after: (memory, args) => after(memory, args, call) },
      ]),
    )
  const in2DAnd3D = (...calls: string[]) => calls.flatMap((call) => [`${call}2D`, `${call}3D`])
  return {
    createTexture: made('texture'),
    createBuffer: made('buffer'),
    createRenderbuffer: made('renderbuffer'),
    createProgram: made('program'),
    ...rowsFor<GlMemory>(['deleteTexture', 'deleteBuffer', 'deleteRenderbuffer', 'deleteProgram'], {
      after: (memory, [object]) => memory.afterDelete(object),
    }),
    ...each(in2DAnd3D('texImage', 'compressedTexImage'), (memory, args, call) =>
      memory.afterTexImage(call, args),
    ),
    ...each(in2DAnd3D('texSubImage', 'compressedTexSubImage'), (memory, args, call) =>
      memory.afterTexSubImage(call, args),
    ),
    ...each(in2DAnd3D('texStorage'), (memory, [target, levels, format, width, height, depth = 1]) =>
      memory.changeTexture(target, { format, width, height, depth }, (images, image) =>
        images.allocate(target, Math.trunc(levels), image),
      ),
    ),
    copyTexImage2D: {
      after: (memory, [target, level, format, , , width, height]) =>
        memory.changeTexture(target, { format, width, height, depth: 1 }, (images, image) =>
          images.define(target, level, image),
        ),
    },
    generateMipmap: { after: (memory, [target]) => memory.afterGenerateMipmap(target) },
    texParameteri: {
      before(memory, args) {
        if (args[1] === TEXTURE_BASE_LEVEL) memory.limitLevels(args[0], 'baseLevel', args[2])
        if (args[1] === TEXTURE_MAX_LEVEL) memory.limitLevels(args[0], 'maxLevel', args[2])
      },
    },
    bufferData: { after: (memory, args) => memory.afterBufferData(args) },
    renderbufferStorage: {
      after: (memory, [, format, width, height]) =>
        memory.defineRenderbuffer(0, format, width, height),
    },
    ...each(
      ['renderbufferStorageMultisample', 'renderbufferStorageMultisampleEXT'],
      (memory, [, samples, format, width, height]) =>
        memory.defineRenderbuffer(samples, format, width, height),
    ),
    linkProgram: { after: (memory, [program]) => memory.afterLink(program) },
  }
}

type Size = Pick<Image, 'format' | 'type' | 'width' | 'height' | 'depth'>

export class GlMemory implements RecorderObserver {
  readonly tracker: MemoryTracker
  readonly #context: WatchedContext
  readonly #gl: GL
  readonly #engine: EngineNames
  readonly #textures = new WeakMap<WebGLTexture, TextureImages>()
  readonly #formatNames = new Map<string, string>()
  /** Stands for the drawing buffer, of which a restored context has a new one. */
  #canvas = { width: 0, height: 0, format: 0 }
  #isLost = false

  constructor(context: WatchedContext, tracker: MemoryTracker, engine: EngineNames) {
    this.tracker = tracker
    this.#context = context
    this.#gl = ownCalls(context.gl)
    this.#engine = engine
    context.gl.canvas?.addEventListener?.(LOST, this.#afterLoss, true)
    context.onRestored(() => (this.#isLost = false))
  }

  afterDelete(object: object): void {
    this.#textures.delete(object)
    this.tracker.delete(object)
  }

  afterTexImage(call: string, args: Args): void {
    const [target, level, format] = args
    const { width = 0, height = 0, data, file } = textureUpload(call, args)
    const is3D = call.endsWith('3D')
    const type = args[is3D ? 8 : args.length > 8 ? 7 : 4]
    const size = { format, width, height, depth: is3D ? args[5] : 1 }
    const texture = this.changeTexture(
      target,
      call.startsWith('compressed') ? size : { ...size, type },
      (images, image) => images.define(target, level, image),
    )
    if (texture) this.tracker.fill(texture, data, file)
  }

  afterTexSubImage(call: string, args: Args): void {
    const texture = boundTexture(this.#gl, args[0], call.endsWith('3D'))
    const { data, file } = textureUpload(call, args)
    if (texture) this.tracker.fill(texture, data, file)
  }

  /** Returns the texture, unless GL must have refused the call. */
  changeTexture(
    target: number,
    size: Size,
    change: (images: TextureImages, image: Image) => boolean,
  ): WebGLTexture | null {
    const isAllowed =
      this.#isAllowed(size) &&
      this.#isWithin(target === TEXTURE_3D ? 'depth' : 'layers', size.depth)
    const texture = isAllowed ? this.#bound(target) : null
    if (!texture) return null
    const images = this.#imagesOf(texture)
    if (change(images, imageOf(size, target))) this.#defineTexture(texture, images)
    return texture
  }

  afterGenerateMipmap(target: number): void {
    const texture = this.#bound(target)
    const images = this.#textures.get(texture!)
    if (images?.generateMipmaps(target)) this.#defineTexture(texture!, images)
  }

  limitLevels(target: number, limit: 'baseLevel' | 'maxLevel', level: number): void {
    const texture = this.#bound(target)
    if (texture && level >= 0) this.#imagesOf(texture)[limit] = level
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

  defineRenderbuffer(samples: number, format: number, width: number, height: number): void {
    const size = { format, width, height, depth: 1 }
    const renderbuffer =
      this.#isAllowed(size) &&
      this.#isWithin('samples', samples) &&
      this.#gl.getParameter(RENDERBUFFER_BINDING)
    if (!renderbuffer) return
    const image = imageOf(size)
    const bytes = levelBytes(image.block, image, 0) * Math.max(samples, 1)
    this.tracker.define(renderbuffer, 'renderbuffer', bytes, () =>
      imageShape(image, this.#formatName(image), samples),
    )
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

  #isAllowed({ width, height }: Size): boolean {
    return this.#isWithin('side', width) && this.#isWithin('side', height)
  }

  #isWithin(limit: keyof typeof LIMITS, amount: number): boolean {
    const [parameter, surely] = LIMITS[limit]
    return amount >= 0 && (amount <= surely || amount <= this.#gl.getParameter(parameter))
  }

  #bound(target: number): WebGLTexture | null {
    const is3D =
      (target === TEXTURE_3D || target === TEXTURE_2D_ARRAY) && 'texImage3D' in this.#context.gl
    return boundTexture(this.#gl, target, is3D)
  }

  #imagesOf(texture: WebGLTexture): TextureImages {
    if (!this.#textures.has(texture)) this.#textures.set(texture, new TextureImages())
    return this.#textures.get(texture)!
  }

  #defineTexture(texture: WebGLTexture, images: TextureImages): void {
    const shapeOf = (): Shape =>
      imageShape(images.top!, this.#formatName(images.top!) + (images.isCube ? ' cube map' : ''))
    this.tracker.define(texture, 'texture', images.bytes(), shapeOf)
  }

  #formatName(image: Image): string {
    const key = `${image.format} ${image.type}`
    if (!this.#formatNames.has(key)) {
      const { family } = blockOf(image.format)
      this.#formatNames.set(
        key,
        family ?? formatName(this.#context.constants, { ...image, samples: 0 }),
      )
    }
    return this.#formatNames.get(key)!
  }
}

/** GL drops the fraction of a size, as of one that was scaled by a pixel ratio. */
function imageOf(size: Size, target?: number): Image {
  const [width, height, depth] = [size.width, size.height, size.depth].map(Math.trunc)
  const block = blockOf(size.format, size.type)
  return { ...size, width, height, depth, block, isVolume: target === TEXTURE_3D }
}
