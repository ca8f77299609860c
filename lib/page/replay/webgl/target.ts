// Asks GL what a framebuffer draws into, in as much detail as reading or saving it needs.

import type { Attachments } from '../../webgl/state/surfaces.js'
import type { Plane } from '../frame.js'
import { type Raster, type Size } from '../images/raster.js'
import type { GlWorkspace } from './workspace.js'

export interface GlPlane extends Plane {
  /** Its attachment point, or `BACK` for the canvas. */
  point: number
  /** Its texture or renderbuffer. Null is the canvas. */
  object: object | null
  isTexture: boolean

  level: number
  /** Left out in WebGL1, which tells only once it is bound for reading. */
  kind?: Raster['kind']
  channels: number
  /** Its own, which a multisampled one must be resolved to. Depth always has it in WebGL2. */
  exactFormat?: number
  /** One that can be blitted to, and holds all its values. */
  wideFormat?: number
}

export interface GlTarget extends Size {
  framebuffer: WebGLFramebuffer | null
  /** Those that draws write to. */
  colours: GlPlane[]
  /** The canvas's can't be read, and is left out. */
  depth?: GlPlane
  hasDepth: boolean
  hasStencil: boolean
  isMultisampled: boolean
  /** It has only depth, and was made before we came, so its size is that of the viewport. */
  isSizeGuessed: boolean
}

const WHOLE = {
  isTexture: false,
  slice: 0,
  isCubeFace: false,
  isCanvas: false,
  level: 0,
  channels: 4,
}
/** FLOAT, HALF_FLOAT and HALF_FLOAT_OES. */
const FLOAT_TYPES = [0x1406, 0x140b, 0x8d61]
const RGBA16_EXT = 0x805b
/** No pixel is likely to have it in every byte. */
const UNREAD = 0xa5

/** Undefined if it is incomplete, so that nothing can be drawn to it. */
export function describeTarget(
  workspace: GlWorkspace,
  framebuffer: WebGLFramebuffer | null,
): GlTarget | undefined {
  const { gl, context } = workspace
  return workspace.use(() => {
    gl.bindFramebuffer(workspace.drawTarget, framebuffer)
    if (gl.checkFramebufferStatus(workspace.drawTarget) !== gl.FRAMEBUFFER_COMPLETE)
      return undefined
    const common = {
      framebuffer,
      hasDepth: gl.getParameter(gl.DEPTH_BITS) > 0,
      hasStencil: gl.getParameter(gl.STENCIL_BITS) > 0,
    }
    if (!framebuffer) return { ...common, ...describeCanvas(gl) }
    const planesAt = (points: number[]) =>
      points.flatMap((point) => planeAt(workspace, point) ?? [])
    const colours = planesAt(colourPoints(workspace, context.surfaces.attachmentsOf(framebuffer)))
    const [depth] = planesAt([gl.DEPTH_ATTACHMENT, ...(workspace.isWebGL2 ? [] : [DEPTH_STENCIL])])
    const first = colours[0] ?? depth
    if (!first) return undefined
    const isMultisampled = !first.isTexture && gl.getParameter(gl.SAMPLES) > 0
    for (const plane of isMultisampled ? colours : []) {
      plane.exactFormat = askRenderbuffer(workspace, plane, gl.RENDERBUFFER_INTERNAL_FORMAT)
    }
    return { ...common, ...sizeOf(workspace, first), colours, depth, isMultisampled }
  })
}

/** A framebuffer of ours with only that plane, which is bound for reading until `use` ends. */
export function bindAlone(workspace: GlWorkspace, plane: GlPlane): WebGLFramebuffer | null {
  const { gl, readTarget } = workspace
  const framebuffer = plane.object && gl.createFramebuffer()
  gl.bindFramebuffer(readTarget, framebuffer)
  if (!plane.object) return null
  workspace.afterwards(() => gl.deleteFramebuffer(framebuffer))
  attach(workspace, [readTarget, pointOf(gl, plane)], plane, plane.object)
  return framebuffer
}

/** `object` is the plane's own, or one of the same shape. */
export function attach(
  { gl, context }: GlWorkspace,
  place: [target: number, point: number],
  { object: own, isTexture, isCubeFace, slice, level }: GlPlane,
  object: object,
): void {
  const { depth = 1, isVolume } = (own && context.surfaces.surfaceOf(own).storage) ?? {}
  if (!isTexture) gl.framebufferRenderbuffer(...place, gl.RENDERBUFFER, object)
  else if (isCubeFace) gl.framebufferTexture2D(...place, slice, object, level)
  else if (slice > 0 || depth > 1 || isVolume)
    gl.framebufferTextureLayer(...place, object, level, slice)
  else gl.framebufferTexture2D(...place, gl.TEXTURE_2D, object, level)
}

/** Where it goes in a framebuffer that has nothing else. */
export function pointOf(gl: WebGL2RenderingContext, { kind, exactFormat, point }: GlPlane): number {
  if (kind !== 'depth') return gl.COLOR_ATTACHMENT0
  const hasStencil =
    exactFormat && [gl.DEPTH24_STENCIL8, gl.DEPTH32F_STENCIL8].some((each) => each === exactFormat)
  return hasStencil ? DEPTH_STENCIL : point
}

/** How the colours that are bound for reading can be read. */
export function pixelLayout(
  gl: WebGL2RenderingContext,
  { kind, wideFormat }: Partial<GlPlane>,
): PixelLayout {
  kind ??= FLOAT_TYPES.includes(gl.getParameter(gl.IMPLEMENTATION_COLOR_READ_TYPE))
    ? 'float'
    : 'bytes'
  if (kind === 'bytes') return { kind, Values: Uint8Array, format: gl.RGBA, type: gl.UNSIGNED_BYTE }
  if (kind === 'float') return { kind, Values: Float32Array, format: gl.RGBA, type: gl.FLOAT }
  const format = gl.RGBA_INTEGER
  return wideFormat === gl.RGBA32I
    ? { kind, Values: Int32Array, format, type: gl.INT }
    : { kind, Values: Uint32Array, format, type: gl.UNSIGNED_INT }
}

export interface PixelLayout {
  kind: Raster['kind']
  Values: new (length: number) => Raster['values']
  format: number
  type: number
}

const DEPTH_STENCIL = 0x821a
const RGBA16F = 0x881a

/** Reading it resolves its samples. */
function describeCanvas(gl: WebGL2RenderingContext) {
  const kind = Reflect.get(gl, 'drawingBufferFormat') === RGBA16F ? 'float' : 'bytes'
  const plane: GlPlane = {
    ...WHOLE,
    point: gl.BACK,
    object: null,
    surface: 'canvas',
    isCanvas: true,
    kind,
  }
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl
  return { width, height, colours: [plane], isMultisampled: false, isSizeGuessed: false }
}

function colourPoints(
  { gl, isWebGL2 }: GlWorkspace,
  attachments: Attachments | undefined,
): number[] {
  if (isWebGL2) {
    const length = gl.getParameter(gl.MAX_DRAW_BUFFERS)
    const buffers = Array.from({ length }, (_, index) => gl.getParameter(gl.DRAW_BUFFER0 + index))
    return buffers.filter((point) => point !== gl.NONE)
  }
  // Asking about any other is an error, unless the page has the extension.
  const known = [...(attachments?.keys() ?? [])]
  const further = known.filter((at) => at > gl.COLOR_ATTACHMENT0 && at < gl.DEPTH_ATTACHMENT)
  return [gl.COLOR_ATTACHMENT0, ...further.sort((a, b) => a - b)]
}

function planeAt(
  { gl, isWebGL2, drawTarget, context }: GlWorkspace,
  point: number,
): GlPlane | undefined {
  const ask = (name: number) => gl.getFramebufferAttachmentParameter(drawTarget, point, name)
  const type = ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
  if (!type) return undefined
  const object = ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME)
  const plane: GlPlane = { ...WHOLE, point, object, surface: '' }
  if (type === gl.TEXTURE) {
    const face = ask(gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE)
    plane.isTexture = true
    plane.isCubeFace = Boolean(face)
    plane.slice = face || (isWebGL2 ? ask(gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER) : 0)
    plane.level = ask(gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)
  }
  plane.surface = `${context.surfaces.surfaceOf(object).id} ${plane.level}`
  const isDepth = point === gl.DEPTH_ATTACHMENT || point === DEPTH_STENCIL
  if (isDepth) Object.assign(plane, { kind: 'depth', channels: 1 })
  return isWebGL2 ? { ...plane, ...(isDepth ? depthFormat : colourFormat)(gl, ask) } : plane
}

type Ask = (name: number) => number

function colourFormat(gl: WebGL2RenderingContext, ask: Ask): Partial<GlPlane> {
  const bits = [
    gl.FRAMEBUFFER_ATTACHMENT_RED_SIZE,
    gl.FRAMEBUFFER_ATTACHMENT_GREEN_SIZE,
    gl.FRAMEBUFFER_ATTACHMENT_BLUE_SIZE,
    gl.FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE,
  ].map(ask)
  const channels = bits.filter(Boolean).length
  const type = ask(gl.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
  // The page has shown that floats of this size can be drawn to, and no more than that.
  if (type === gl.FLOAT)
    return { channels, kind: 'float', wideFormat: bits[0] > 16 ? gl.RGBA32F : gl.RGBA16F }
  if (type === gl.INT) return { channels, kind: 'integer', wideFormat: gl.RGBA32I }
  if (type === gl.UNSIGNED_INT) return { channels, kind: 'integer', wideFormat: gl.RGBA32UI }
  if (bits[0] > 8)
    return { channels, kind: 'bytes', wideFormat: bits[0] > 10 ? RGBA16_EXT : gl.RGB10_A2 }
  const isSrgb = ask(gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) === gl.SRGB
  return { channels, kind: 'bytes', wideFormat: isSrgb ? gl.SRGB8_ALPHA8 : gl.RGBA8 }
}

function depthFormat(gl: WebGL2RenderingContext, ask: Ask): Partial<GlPlane> {
  const bits = ask(gl.FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE)
  if (ask(gl.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0)
    return { exactFormat: bits > 24 ? gl.DEPTH32F_STENCIL8 : gl.DEPTH24_STENCIL8 }
  if (bits > 24) return { exactFormat: gl.DEPTH_COMPONENT32F }
  return { exactFormat: bits > 16 ? gl.DEPTH_COMPONENT24 : gl.DEPTH_COMPONENT16 }
}

function sizeOf(workspace: GlWorkspace, plane: GlPlane) {
  const { gl, context } = workspace
  const { storage } = context.surfaces.surfaceOf(plane.object!)
  if (storage) {
    const [width, height] = [storage.width, storage.height].map((side) => side >> plane.level || 1)
    return { width, height, isSizeGuessed: false }
  }
  if (!plane.isTexture) {
    const [width, height] = [gl.RENDERBUFFER_WIDTH, gl.RENDERBUFFER_HEIGHT].map((name) =>
      askRenderbuffer(workspace, plane, name),
    )
    return { width, height, isSizeGuessed: false }
  }
  if (plane.kind !== 'depth') return { ...measure(workspace, plane), isSizeGuessed: false }
  const [left, bottom, width, height] = gl.getParameter(gl.VIEWPORT)
  const [right, top] = [left + width, bottom + height].map((side) => Math.max(side, 1))
  return { width: right, height: top, isSizeGuessed: true }
}

/** GL can't be asked for a texture's size, but reading past its edge leaves the array as it was. */
function measure(workspace: GlWorkspace, plane: GlPlane): Size {
  const { gl } = workspace
  bindAlone(workspace, plane)
  workspace.packPlainly()
  const { Values, format, type } = pixelLayout(gl, plane)
  const most = gl.getParameter(gl.MAX_TEXTURE_SIZE)
  const pixelsIn = (width: number, height: number) => {
    const values = new Values(most * 4)
    const bytes = new Uint8Array(values.buffer).fill(UNREAD)
    gl.readPixels(0, 0, width, height, format, type, values)
    return Math.ceil((bytes.findLastIndex((byte) => byte !== UNREAD) + 1) / (bytes.length / most))
  }
  return { width: pixelsIn(most, 1), height: pixelsIn(1, most) }
}

export function askRenderbuffer(workspace: GlWorkspace, { object }: GlPlane, name: number): number {
  const { gl } = workspace
  workspace.keep(gl.RENDERBUFFER_BINDING, (bound) => gl.bindRenderbuffer(gl.RENDERBUFFER, bound))
  gl.bindRenderbuffer(gl.RENDERBUFFER, object)
  return gl.getRenderbufferParameter(gl.RENDERBUFFER, name)
}
