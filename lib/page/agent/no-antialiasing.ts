// Takes antialiasing from a copy of a page, to show what it costs. Contexts and targets get their
// samples as they are made, so no replay can do that.

import { CallObserver } from '../hooks/calls.js'
import { contextClasses } from '../webgl/state/gl-state.js'

export function withoutAntialiasing(): CallObserver<true> {
  const observer = new CallObserver<true>('replay', {
    getContext: {
      around: (_, [type, options], proceed) =>
        proceed(type, /webgl/.test(type) ? { ...options, antialias: false } : options),
    },
    renderbufferStorageMultisample: {
      around: (_, [target, , ...storage], proceed) => proceed(target, 0, ...storage),
    },
  })
  const canvases = [globalThis.HTMLCanvasElement, globalThis.OffscreenCanvas]
  for (const prototype of [...canvases.map((each) => each?.prototype), ...contextClasses()]) {
    observer.watchClass(prototype, true)
  }
  return observer
}
