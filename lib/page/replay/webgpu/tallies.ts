// Draws a pass to a target of our own, to count its fragments or what their shader does.

import { CannotReplay, type Counters, type Layers, MAX_COUNTED_PIXELS } from '../frame.js'
import type { Size } from '../images/raster.js'
import { clearedDepth } from './copier.js'
import { COUNT_FORMAT, type GpuEditor, RUNS_FORMAT } from './editor.js'
import type { GpuFrameLog } from './log.js'
import { type Pass, encode, isWork, sizeOf } from './passes.js'

const ROW_ALIGNMENT_BYTES = 256
const RUNS_PIXEL_BYTES = 16

export async function layersIn(log: GpuFrameLog, pass: Pass, editor: GpuEditor): Promise<Layers> {
  const { bytes, ...size } = await tally(log, pass, editor, false)
  return { ...size, pass: pass.path, counts: bytes, isBottomUp: false }
}

export async function countersIn(
  log: GpuFrameLog,
  pass: Pass,
  editor: GpuEditor,
): Promise<Counters> {
  const { bytes, ...size } = await tally(log, pass, editor, true)
  return { ...size, values: new Uint16Array(bytes.buffer), isBottomUp: false }
}

/** Gives the stencil, or with `hasColour`, the colours. */
async function tally(
  { own: { device }, descriptors, reader }: GpuFrameLog,
  pass: Pass,
  editor: GpuEditor,
  hasColour: boolean,
): Promise<Size & { bytes: Uint8Array }> {
  const { width, height } = sizeOf(pass.drawing!.colours[0] ?? pass.drawing!.depth)
  if (hasColour && width * height > MAX_COUNTED_PIXELS)
    throw new CannotReplay('its target is too large')
  const rowBytes = width * (hasColour ? RUNS_PIXEL_BYTES : 1)
  const bytesPerRow = Math.ceil(rowBytes / ROW_ALIGNMENT_BYTES) * ROW_ALIGNMENT_BYTES
  const commands = editor.commandsOf(pass)
  const isReversed = pass.commands.some(
    (each) =>
      isWork(each) &&
      descriptors.pipelines.get(each.pipeline!)?.depthStencil?.depthCompare?.startsWith('greater'),
  )
  const rows = await reader.readBytes(bytesPerRow * height, (encoder, buffer) => {
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC
    const make = (format: GPUTextureFormat) =>
      device.createTexture({ size: [width, height], format, usage })
    const [depth, colours] = [make(COUNT_FORMAT), hasColour ? [make(RUNS_FORMAT)] : []]
    const descriptor = {
      colorAttachments: colours.map((texture) => ({
        view: texture.createView(),
        loadOp: 'clear',
        storeOp: 'store',
      })),
      depthStencilAttachment: clearedDepth(depth.createView(), COUNT_FORMAT, isReversed ? 0 : 1),
    }
    encode(encoder, { name: 'beginRenderPass', args: [descriptor], commands })
    encoder.copyTextureToBuffer(
      hasColour ? { texture: colours[0] } : { texture: depth, aspect: 'stencil-only' },
      { buffer, bytesPerRow },
      [width, height],
    )
    return [depth, ...colours]
  })
  const bytes = new Uint8Array(rowBytes * height)
  for (let row = 0; row < height; row++)
    bytes.set(rows.subarray(row * bytesPerRow, row * bytesPerRow + rowBytes), row * rowBytes)
  return { width, height, bytes }
}
