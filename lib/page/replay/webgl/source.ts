// Shows a context's calls to the log of a frame.

import { ownCalls } from '../../../core/timers/own-calls.js'
import type { Recorder } from '../../../core/recorder/recorder.js'
import { type CallHook, CallObserver, rowsFor } from '../../hooks/calls.js'
import { onResize } from '../../hooks/canvas-sizes.js'
import { findStateExtensions } from '../../webgl/state/earlier-extensions.js'
import type { GlState } from '../../webgl/state/gl-state.js'
import { watchCanvasReads } from '../canvas-reads.js'
import type { FrameSource } from '../frame.js'
import { loggedCalls } from './calls.js'
import { GlFrameLog } from './log.js'
import type { GlUsage } from './usage.js'

const OBJECT_TESTS = ['isBuffer', 'isFramebuffer', 'isRenderbuffer', 'isTexture', 'isVertexArray']

export function glFrames(
  context: GlState,
  recorder: Recorder,
  usage: GlUsage,
): FrameSource<GlFrameLog> {
  let areExtensionsFound = context.isNew
  return {
    beginLog: () => new GlFrameLog(context, recorder, usage),
    unused: () => usage.unused(),
    isLost: () => ownCalls(context.gl).isContextLost(),

    watch(logOfCall, latest) {
      if (!areExtensionsFound)
        for (const each of findStateExtensions(context.gl)) context.addExtension(each)
      areExtensionsFound = true
      const rowOf = (name: string): CallHook<true> => ({
        around(_, args, proceed, target) {
          const log = logOfCall()
          return log ? log.onCall(target, name, args, proceed) : proceed(...args)
        },
      })
      const calls = new CallObserver<true>('replay', {
        ...Object.fromEntries(loggedCalls().map((name) => [name, rowOf(name)])),
        // Into a buffer, it is a write like any other.
        readPixels: {
          around(context, args, proceed, target) {
            latest()?.beforeReadBack()
            const isToBuffer = typeof args[6] === 'number'
            return isToBuffer
              ? rowOf('readPixels').around!(context, args, proceed, target)
              : proceed(...args)
          },
        },
        ...rowsFor<true>(OBJECT_TESTS, {
          around: (_, args, proceed) => !latest()?.isDeleted(args[0]) && proceed(...args),
        }),
        getUniformLocation: {
          after: (_, [, name], location) =>
            location && latest()?.uniformNames.set(location, String(name)),
        },
        transferToImageBitmap: { before: () => logOfCall()?.beforeTransfer() },
      })
      const undos = [
        context.observe(calls, true),
        () => calls.undo(),
        watchCanvasReads(
          (sources) => sources.includes(context.gl.canvas) && latest()?.beforeCanvasRead(),
        ),
        onResize(context.gl.canvas, { afterResize: () => logOfCall()?.afterResize() }),
      ]
      calls.watch(context.gl.canvas, true)
      return () => undos.forEach((undo) => undo())
    },
  }
}
