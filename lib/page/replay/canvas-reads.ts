// Tells when the page copies a canvas, as one with several views does between them.

import { CallObserver, rowsFor } from '../hooks/calls.js'
import type { Undo } from '../hooks/wraps.js'

const BY_CLASS = {
  CanvasRenderingContext2D: ['drawImage', 'createPattern'],
  OffscreenCanvasRenderingContext2D: ['drawImage', 'createPattern'],
  HTMLCanvasElement: ['toDataURL', 'toBlob'],
  OffscreenCanvas: ['convertToBlob', 'transferToImageBitmap'],
  WebGLRenderingContext: ['texImage2D', 'texSubImage2D'],
  WebGL2RenderingContext: ['texImage2D', 'texSubImage2D', 'texImage3D', 'texSubImage3D'],
  GPUQueue: ['copyExternalImageToTexture'],
}

/** `onRead` gets all that might be the source of a call. */
export function watchCanvasReads(onRead: (sources: unknown[]) => void): Undo {
  const observerOf = (names: string[]) =>
    new CallObserver<true>(
      'replay',
      rowsFor<true>(names, {
        before: (_, args, _name, target) => onRead([target, ...args, args[0]?.source]),
      }),
    )
  const ofGlobal = observerOf(['createImageBitmap'])
  ofGlobal.watch(globalThis, true)
  const ofClasses = Object.entries(BY_CLASS).map(([name, methods]) => {
    const observer = observerOf(methods)
    observer.watchClass(Reflect.get(globalThis, name)?.prototype, true)
    return observer
  })
  return () => [ofGlobal, ...ofClasses].forEach((observer) => observer.undo())
}
