// Asks GL what the bound framebuffer draws into, in as much detail as reading it needs.

import type { GlState } from '../webgl/state/gl-state.js'
import { Unpictured, type Raster, type Size } from './readback.js'
import type { GlWorkspace } from './gl-workspace.js'

/** One image that is drawn to. */
export interface Plane {
  /** Its attachment point, or `BACK` for the canvas. */
  point: number
  /** Its texture or renderbuffer. Null is the canvas. */
  object: object | null
  isTexture: boolean
  /** A cube's face, or an array's layer. */
  slice: number
  isCubeFace: boolean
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
  colours: Plane[]
  /** The canvas's can't be read, and is left out. */
  depth?: Plane
  hasDepth: boolean
  hasStencil: boolean
  isMultisampled: boolean
  /** It was made before we came, so its size is that of the viewport. */
  isSizeGuessed: boolean
}

const WHOLE = { isTexture: false, slice: 0, isCubeFace: false, level: 0, channels: 4 }

export function describeTarget(workspace: GlWorkspace, context: GlState): GlTarget {
  const { gl } = workspace
  const { framebuffer } = context.bindings
  return workspace.use(() => {
    if (gl.checkFramebufferStatus(workspace.drawTarget) !== gl.FRAMEBUFFER_COMPLETE) {
      throw new Unpictured('its framebuffer is incomplete')
    }
    const common = {
      framebuffer,
      hasDepth: gl.getParameter(gl.DEPTH_BITS) > 0,
      hasStencil: gl.getParameter(gl.STENCIL_BITS) > 0,
    }
    if (!framebuffer) return { ...common, ...describeCanvas(gl) }
    const planesAt = (points: number[]) =>
      points.flatMap((point) => planeAt(workspace, point) ?? [])
    const colours = planesAt(colourPoints(workspace, context))
    const [depth] = planesAt([gl.DEPTH_ATTACHMENT, ...(workspace.isWebGL2 ? [] : [DEPTH_STENCIL])])
    const first = colours[0] ?? depth
    if (!first) throw new Unpictured('its target has neither colour nor depth')
    const isMultisampled = !first.isTexture && gl.getParameter(gl.SAMPLES) > 0
    for (const plane of isMultisampled ? colours : []) {
      plane.exactFormat = askRenderbuffer(workspace, plane, gl.RENDERBUFFER_INTERNAL_FORMAT)
    }
    return { ...common, ...sizeOf(workspace, context, first), colours, depth, isMultisampled }
  })
}

export function isSameImage(a: Plane, b: Plane): boolean {
  return a.object === b.object && a.slice === b.slice && a.level === b.level
}

const DEPTH_STENCIL = 0x821a
const RGBA16F = 0x881a

/** Reading it resolves its samples. */
function describeCanvas(gl: WebGL2RenderingContext) {
  const kind = Reflect.get(gl, 'drawingBufferFormat') === RGBA16F ? 'float' : 'bytes'
  const plane: Plane = { ...WHOLE, point: gl.BACK, object: null, kind }
  const { drawingBufferWidth: width, drawingBufferHeight: height } = gl
  return { width, height, colours: [plane], isMultisampled: false, isSizeGuessed: false }
}

function colourPoints({ gl, isWebGL2 }: GlWorkspace, { bindings, surfaces }: GlState): number[] {
  if (isWebGL2) {
    const length = gl.getParameter(gl.MAX_DRAW_BUFFERS)
    const buffers = Array.from({ length }, (_, index) => gl.getParameter(gl.DRAW_BUFFER0 + index))
    return buffers.filter((point) => point !== gl.NONE)
  }
  // Asking about any other is an error, unless the page has the extension.
  const known = [...(surfaces.attachmentsOf(bindings.framebuffer!)?.keys() ?? [])]
  const further = known.filter((at) => at > gl.COLOR_ATTACHMENT0 && at < gl.DEPTH_ATTACHMENT)
  return [gl.COLOR_ATTACHMENT0, ...further.sort((a, b) => a - b)]
}

function planeAt({ gl, isWebGL2, drawTarget }: GlWorkspace, point: number): Plane | undefined {
  const ask = (name: number) => gl.getFramebufferAttachmentParameter(drawTarget, point, name)
  const type = ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
  if (!type) return undefined
  const plane: Plane = { ...WHOLE, point, object: ask(gl.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) }
  if (type === gl.TEXTURE) {
    const face = ask(gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE)
    plane.isTexture = true
    plane.isCubeFace = Boolean(face)
    plane.slice = face || (isWebGL2 ? ask(gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER) : 0)
    plane.level = ask(gl.FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL)
  }
  const isDepth = point === gl.DEPTH_ATTACHMENT || point === DEPTH_STENCIL
  if (isDepth) Object.assign(plane, { kind: 'depth', channels: 1 })
  return isWebGL2 ? { ...plane, ...(isDepth ? depthFormat : colourFormat)(gl, ask) } : plane
}

type Ask = (name: number) => number

function colourFormat(gl: WebGL2RenderingContext, ask: Ask): Partial<Plane> {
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
  const isSrgb = ask(gl.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) === gl.SRGB
  return { channels, kind: 'bytes', wideFormat: isSrgb ? gl.SRGB8_ALPHA8 : gl.RGBA8 }
}

function depthFormat(gl: WebGL2RenderingContext, ask: Ask): Partial<Plane> {
  const bits = ask(gl.FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE)
  if (ask(gl.FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE) > 0)
    return { exactFormat: bits > 24 ? gl.DEPTH32F_STENCIL8 : gl.DEPTH24_STENCIL8 }
  if (bits > 24) return { exactFormat: gl.DEPTH_COMPONENT32F }
  return { exactFormat: bits > 16 ? gl.DEPTH_COMPONENT24 : gl.DEPTH_COMPONENT16 }
}

function sizeOf(workspace: GlWorkspace, { surfaces }: GlState, plane: Plane) {
  const { gl } = workspace
  const { storage } = surfaces.surfaceOf(plane.object!)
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
  const [left, bottom, width, height] = gl.getParameter(gl.VIEWPORT)
  const [right, top] = [left + width, bottom + height].map((side) => Math.max(side, 1))
  return { width: right, height: top, isSizeGuessed: true }
}

function askRenderbuffer(workspace: GlWorkspace, { object }: Plane, name: number): number {
  const { gl } = workspace
  workspace.keep(gl.RENDERBUFFER_BINDING, (bound) => gl.bindRenderbuffer(gl.RENDERBUFFER, bound))
  gl.bindRenderbuffer(gl.RENDERBUFFER, object)
  return gl.getRenderbufferParameter(gl.RENDERBUFFER, name)
}
