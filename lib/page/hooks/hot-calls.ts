// Wrappers for the calls that a page makes thousands of times a frame. Each is written out, with its
// own arguments: the JavaScript engine then allocates no list for them, and learns which method
// lies beneath, which one wrapper for all methods would keep from it.
/* eslint-disable prefer-rest-params */

import type { Method, Wrap } from './wraps.js'

/** What such a wrapper needs of the method's site. */
export interface HotSite {
  readonly wrap: Wrap
  /** Returns false, having notified nobody, if the call must go the general way. */
  notifyHot(target: object, a: unknown, b: unknown, c?: unknown, d?: unknown, e?: unknown): boolean
  /** The general way. */
  call(target: object, args: unknown[]): unknown
}

export const HOT_WRAPPERS: Partial<Record<string, (site: HotSite) => Method>> = {
  drawElements: (site) =>
    function (this: object, mode, count, type, offset) {
      return arguments.length === 4 && site.notifyHot(this, mode, count)
        ? site.wrap.inner.call(this, mode, count, type, offset)
        : site.call(this, [...arguments])
    },
  drawArrays: (site) =>
    function (this: object, mode, first, count) {
      return arguments.length === 3 && site.notifyHot(this, mode, first, count)
        ? site.wrap.inner.call(this, mode, first, count)
        : site.call(this, [...arguments])
    },
  drawElementsInstanced: (site) =>
    function (this: object, mode, count, type, offset, instances) {
      return arguments.length === 5 && site.notifyHot(this, mode, count, type, offset, instances)
        ? site.wrap.inner.call(this, mode, count, type, offset, instances)
        : site.call(this, [...arguments])
    },
  drawArraysInstanced: (site) =>
    function (this: object, mode, first, count, instances) {
      return arguments.length === 4 && site.notifyHot(this, mode, first, count, instances)
        ? site.wrap.inner.call(this, mode, first, count, instances)
        : site.call(this, [...arguments])
    },
  bindTexture: (site) =>
    function (this: object, target, texture) {
      return arguments.length === 2 && site.notifyHot(this, target, texture)
        ? site.wrap.inner.call(this, target, texture)
        : site.call(this, [...arguments])
    },
}
