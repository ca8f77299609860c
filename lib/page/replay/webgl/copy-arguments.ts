// Copies a call's arguments as WebGL reads them. Of a list only the part that is meant is kept, as
// it may be a view of a whole WebAssembly heap. The offset into it then becomes 0.

import type { Args } from '../../hooks/calls.js'
import { type ImageCopies, classOf, isImage, copyImage } from '../copy-image.js'
import { type FrameLog, CannotReplay } from '../frame.js'

type View = Uint8Array

/** For calls with an offset after their data: where the data is, and the offset, which a length may follow. */
const SLICED: [name: RegExp, dataAt: number, offsetAt: number][] = [
  [/^uniformMatrix/, 2, 3],
  [/^uniform.*v$/, 1, 2],
  [/^bufferData$/, 1, 3],
  [/^bufferSubData$/, 2, 3],
  [/^compressedTexImage2D$/, 6, 7],
  [/^compressedTex(Image3D|SubImage2D)$/, 7, 8],
  [/^compressedTexSubImage3D$/, 9, 10],
]
/** For uploads of pixels: where their size and data are. */
const PIXELS: Record<string, { sizeAt: number; sides: number; dataAt: number }> = {
  texImage2D: { sizeAt: 3, sides: 2, dataAt: 8 },
  texImage3D: { sizeAt: 3, sides: 3, dataAt: 9 },
  texSubImage2D: { sizeAt: 4, sides: 2, dataAt: 8 },
  texSubImage3D: { sizeAt: 5, sides: 3, dataAt: 10 },
}
/** No pixel has more. */
const MAX_CHANNELS = 4
const MAX_ALIGNMENT_BYTES = 8
/** Of the lists of `clearBuffer` and `vertexAttrib` calls. */
const VECTOR_LENGTH = 4

export function copyArguments(
  gl: WebGL2RenderingContext,
  name: string,
  given: Args,
  log: FrameLog,
  images: ImageCopies,
): Args {
  if (given.every((arg) => typeof arg !== 'object')) return given
  const args = [...given]
  const narrow = (dataAt: number, offsetAt: number, length: number) => {
    if (!ArrayBuffer.isView(args[dataAt])) return
    args[dataAt] = partOf(args[dataAt], args[offsetAt] ?? 0, length)
    if (offsetAt < args.length) args[offsetAt] = 0
  }
  const [, dataAt, offsetAt] = SLICED.find(([pattern]) => pattern.test(name)) ?? []
  const pixels = PIXELS[name]
  if (dataAt) narrow(dataAt, offsetAt!, args[offsetAt! + 1] || Infinity)
  else if (pixels) narrow(pixels.dataAt, pixels.dataAt + 1, mostElements(gl, args, pixels))
  else if (name.startsWith('clearBuffer')) narrow(2, 3, VECTOR_LENGTH)
  else if (name.startsWith('multiDraw')) {
    // Each list is followed by the offset into it, and the number of draws comes last.
    args.forEach((_, at) => narrow(at, at + 1, args.at(-1)))
  }
  return args.map((arg) => copyOf(arg, log, images))
}

function copyOf(arg: Args[number], log: FrameLog, images: ImageCopies): unknown {
  if (typeof arg !== 'object' || arg === null) return arg
  if (Array.isArray(arg)) return [...arg]
  if (ArrayBuffer.isView(arg) || /ArrayBuffer$/.test(classOf(arg))) {
    log.reserve(arg.byteLength)
    return arg.slice ? arg.slice() : partOf(arg, 0, Infinity).slice()
  }
  if (classOf(arg).startsWith('WebGL')) return arg
  if (isImage(arg)) return copyImage(arg, log, images)
  if ('next' in arg)
    throw new CannotReplay('a call is given an iterator, which can be read only once')
  return Symbol.iterator in arg ? [...arg] : Number(arg)
}

/** A `DataView` counts in bytes. */
function partOf(view: ArrayBufferView, offset: number, length: number): View {
  const list =
    'subarray' in view
      ? (view as View)
      : new Uint8Array(view.buffer, view.byteOffset, view.byteLength)
  return list.subarray(offset, offset + length)
}

/** That an upload can read, whatever its format. */
function mostElements(
  gl: WebGL2RenderingContext,
  args: Args,
  { sizeAt, sides }: (typeof PIXELS)[string],
): number {
  const [width, height, depth = 1] = args.slice(sizeAt, sizeAt + sides)
  const stored = (name: number | undefined) => (name ? gl.getParameter(name) : 0)
  const rowPixels = Math.max(stored(gl.UNPACK_ROW_LENGTH), stored(gl.UNPACK_SKIP_PIXELS) + width)
  const rows = Math.max(stored(gl.UNPACK_IMAGE_HEIGHT), stored(gl.UNPACK_SKIP_ROWS) + height)
  const images = stored(gl.UNPACK_SKIP_IMAGES) + depth
  return (rowPixels * MAX_CHANNELS + MAX_ALIGNMENT_BYTES) * rows * images
}
