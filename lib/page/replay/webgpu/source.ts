// Shows a device's calls to the log of a frame. Commands are kept by their encoders until they are submitted.

import { OWN_LABEL } from '../../../core/timers/webgpu/timestamp-reader.js'
import type { InstrumentedDevice } from '../../discover/find-webgpu.js'
import { CallObserver, rowsFor } from '../../hooks/calls.js'
import { watchCanvasReads } from '../canvas-reads.js'
import { classOf } from '../copy-image.js'
import type { FrameSource } from '../frame.js'
import type { Resource } from './copier.js'
import { copyCommand } from './copy-arguments.js'
import { methodsOf } from './descriptors.js'
import { type DeviceParts, GpuFrameLog } from './log.js'
import type { Encoded, EncodedPass } from './passes.js'

const UPLOAD_CALLS = ['writeBuffer', 'writeTexture', 'copyExternalImageToTexture']

export function gpuFrames(
  parts: DeviceParts,
  { scopes, names }: Pick<InstrumentedDevice, 'scopes' | 'names'>,
): FrameSource<GpuFrameLog> {
  return {
    beginLog: () => new GpuFrameLog(parts),
    unused: () => parts.usage.unused(parts.device, parts.tracker),
    watch(logOfCall, latest) {
      /** By encoder, and then by its command buffer. */
      const encoded = new WeakMap<object, Encoded[]>()
      const passes = new WeakMap<object, EncodedPass>()
      /** Those of the page's own copy of the profiler. They come between frames, and are no new frame. */
      const readBacks = new WeakSet<object>()
      const commandsOf = (encoder: object) =>
        encoded.get(encoder) ?? encoded.set(encoder, []).get(encoder)!
      const onEncoders = new CallObserver<true>('replay', {
        ...rowsFor<true>(methodsOf(GPUCommandEncoder), {
          before: (_, args, name, encoder) => commandsOf(encoder).push(copyCommand(name, args)),
          after(_, _args, result, encoder) {
            if (!result || !classOf(result).endsWith('PassEncoder')) return
            passes.set(result, (commandsOf(encoder).at(-1)!.pass = { commands: [], path: [] }))
          },
        }),
        finish: {
          after(_, _args, buffer, encoder) {
            if ((encoder as GPUCommandEncoder).label === OWN_LABEL) readBacks.add(buffer)
            else encoded.set(buffer, commandsOf(encoder))
          },
        },
      })
      const onPasses = new CallObserver<true>(
        'replay',
        rowsFor<true>(methodsOf(GPURenderPassEncoder, GPUComputePassEncoder), {
          before(_, args, name, pass) {
            const material = names.draw?.material
            passes.get(pass)?.commands.push({
              ...copyCommand(name, args),
              material: material ? String(material) : undefined,
            })
          },
        }),
      )
      const onDevice = new CallObserver<true>('replay', {
        // An earlier observer has made a list of them.
        submit: {
          before: (_, [buffers]) =>
            Array.isArray(buffers) &&
            !readBacks.has(buffers[0]) &&
            logOfCall()?.beforeSubmit(buffers.map((each) => encoded.get(each))),
        },
        ...rowsFor<true>(UPLOAD_CALLS, {
          before: (_, args, name) => logOfCall()?.beforeUpload(name, args),
        }),
        importExternalTexture: {
          after: (_, [descriptor], texture) => logOfCall()?.afterImport(descriptor, texture),
        },
      })
      const onResources = new CallObserver<true>('replay', {
        destroy: {
          around: (_, args, proceed, resource) =>
            void (latest()?.putOffDestroying(resource as Resource) || proceed(...args)),
        },
        transferToImageBitmap: { before: () => latest()?.readCanvas() },
      })
      onEncoders.watchClass(GPUCommandEncoder.prototype, true)
      for (const { prototype } of [GPURenderPassEncoder, GPUComputePassEncoder])
        onPasses.watchClass(prototype, true)
      for (const { prototype } of [GPUBuffer, GPUTexture, OffscreenCanvas])
        onResources.watchClass(prototype, true)
      for (const target of [parts.device, parts.device.queue]) onDevice.watch(target, true)
      scopes.onPassEnd = (pass, path) => passes.has(pass) && (passes.get(pass)!.path = path)
      const unwatchCanvases = watchCanvasReads((sources) => latest()?.beforeCanvasRead(sources))
      return () => {
        scopes.onPassEnd = undefined
        unwatchCanvases()
        for (const observer of [onEncoders, onPasses, onDevice, onResources]) observer.undo()
      }
    },
  }
}
