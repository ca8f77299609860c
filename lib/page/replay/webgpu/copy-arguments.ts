// Copies a call's arguments as WebGPU reads them, since engines fill the same objects again.

import type { Args } from '../../hooks/calls.js'
import { isImage, classOf } from '../copy-image.js'

/** The members of its dictionaries that a replay needs. An engine's own may lead to its whole scene. */
const MEMBERS = new Set(
  `label layout entries binding resource buffer offset size
  format dimension aspect baseMipLevel mipLevelCount baseArrayLayer arrayLayerCount swizzle
  colorAttachments view depthSlice resolveTarget clearValue loadOp storeOp r g b a maxDrawCount
  depthStencilAttachment depthClearValue depthLoadOp depthStoreOp depthReadOnly
  stencilClearValue stencilLoadOp stencilStoreOp stencilReadOnly
  texture mipLevel origin x y z width height depthOrArrayLayers bytesPerRow rowsPerImage
  source flipY colorSpace premultipliedAlpha
  vertex fragment compute module entryPoint constants buffers arrayStride stepMode attributes
  shaderLocation targets blend color alpha operation srcFactor dstFactor writeMask
  primitive topology stripIndexFormat frontFace cullMode unclippedDepth
  depthStencil depthWriteEnabled depthCompare stencilFront stencilBack compare failOp depthFailOp passOp
  stencilReadMask stencilWriteMask depthBias depthBiasSlopeScale depthBiasClamp
  multisample count mask alphaToCoverageEnabled`.split(/\s+/),
)

export interface Command {
  name: string
  args: Args
}

export function copyCommand(name: string, args: Args): Command {
  const [first, second, third, start, length] = args
  if (name === 'setBindGroup' && args.length > 3)
    return { name, args: [first, second, [...third.subarray(start, start + length)]] }
  if (name === 'setImmediates')
    return { name, args: [first, bytesOf(second, third, start).slice()] }
  return { name, args: args.map(copyValue) }
}

export function copyValue<Value>(value: Value): Value {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map(copyValue) as Value
  if (isGpuObject(value) || isImage(value)) return value
  // What is left of an iterator is nothing, which the replay's check finds out.
  if (Symbol.iterator in value) return Array.from(value as Iterable<unknown>, copyValue) as Value
  const copy: Record<string, unknown> = {}
  const listed = Object.getPrototypeOf(value) === Object.prototype ? Object.keys(value) : []
  // No listing shows the getters of a class, or what a proxy answers for.
  for (const name of listed.length > 0 ? listed : MEMBERS) {
    const member = MEMBERS.has(name) ? Reflect.get(value, name) : undefined
    if (member !== undefined) copy[name] = name === 'constants' ? { ...member } : copyValue(member)
  }
  return copy as Value
}

/** The part that a call means. It counts in elements, or in bytes where there are none. */
export function bytesOf(
  data: AllowSharedBufferSource,
  offset: number = 0,
  length?: number,
): Uint8Array {
  const whole = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data)
  const step = Reflect.get(data, 'BYTES_PER_ELEMENT') ?? 1
  return whole.subarray(offset * step, length === undefined ? undefined : (offset + length) * step)
}

export function isGpuObject(value: object): boolean {
  return classOf(value).startsWith('GPU')
}
