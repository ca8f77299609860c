// Gives each of WebGL's uploads its scope, counts its bytes and times it, image decoding included.

import type { GL } from '../../core/timers/gl-context.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import { UPLOAD_BYTES } from '../../model/counters.js'
import type { Args, CallHook, CallTable } from '../hooks/calls.js'
import { bufferUpload, textureUpload, type Upload } from '../stalls/upload-sizes.js'
import { isNotable, type Filled, type Uploads } from '../stalls/uploads.js'
import type { GlCounts } from './counts.js'
import { labelOf } from './names/labels.js'
import type { GlScopes } from './scopes.js'
import { boundBuffer, boundTexture } from './state/bound.js'
import { BUFFER_UPLOAD_CALLS, TEXTURE_UPLOAD_CALLS } from './state/call-names.js'

const UNIFORM_BUFFER = 0x8a11

type Row = [call: string, CallHook<GlUploads>]

export function uploadCalls(): CallTable<GlUploads> {
  const rowOf = (call: string, read: (call: string, args: Args) => Upload): Row => [
    call,
    {
      before: (uploads, args) => uploads.begin(args[0]),
      after: (uploads, args) => uploads.end(call, args[0], read(call, args)),
    },
  ]
  return Object.fromEntries([
    ...TEXTURE_UPLOAD_CALLS.map((call) => rowOf(call, textureUpload)),
    ...BUFFER_UPLOAD_CALLS.map((call) => rowOf(call, bufferUpload)),
  ])
}

export class GlUploads {
  readonly #gl: GL
  readonly #scopes: GlScopes
  readonly #counts: GlCounts
  readonly #stalls: Uploads
  readonly #clock = performance
  /** NaN unless the running call is being recorded. */
  #startMs = NaN

  constructor(gl: GL, scopes: GlScopes, counts: GlCounts, stalls: Uploads) {
    this.#gl = ownCalls(gl)
    this.#scopes = scopes
    this.#counts = counts
    this.#stalls = stalls
  }

  begin(target: number): void {
    // Engines fill a uniform buffer for every draw, as part of its set-up. A scope would double the
    // switches, and reading the clock would cost more than the upload.
    const isTimed = target !== UNIFORM_BUFFER && this.#scopes.beforeTransfer('uploads')
    this.#startMs = isTimed ? this.#clock.now() : NaN
  }

  end(call: string, target: number, upload: Upload): void {
    if (target === UNIFORM_BUFFER) return this.#counts.addUniformUpload(upload.bytes)
    const startMs = this.#startMs
    if (Number.isNaN(startMs)) return
    const endMs = this.#clock.now()
    this.#scopes.afterWork(endMs)
    this.#counts.add(UPLOAD_BYTES, upload.bytes)
    const filled = isNotable(endMs - startMs, upload) ? this.#filled(call, target) : null
    this.#stalls.add(call, startMs, endMs - startMs, upload, filled)
  }

  #filled(call: string, target: number): Filled {
    const object = call.startsWith('buffer')
      ? boundBuffer(this.#gl, target)
      : boundTexture(this.#gl, target, call.endsWith('3D'))
    return { object, label: object ? labelOf(object) : undefined }
  }
}
