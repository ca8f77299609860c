// Times WebGL's uploads, image decoding included.

import type { Args, CallHook, CallTable } from '../hooks/calls.js'
import { boundBuffer, boundTexture } from './state/bound.js'
import { BUFFER_UPLOAD_CALLS, TEXTURE_UPLOAD_CALLS } from './state/call-names.js'
import type { GL } from '../../core/timers/gl-context.js'
import { ownCalls } from '../../core/timers/own-calls.js'
import type { EngineNames } from '../scopes/engine-names.js'
import { labelOf } from './names/labels.js'
import type { StallWriter } from '../stalls/stall-writer.js'
import { bufferUpload, textureUpload } from '../stalls/upload-sizes.js'
import { Uploads } from '../stalls/uploads.js'

const UNIFORM_BUFFER = 0x8a11

export function uploadCalls(): CallTable<GlUploads> {
  const rowOf = (call: string): [string, CallHook<GlUploads>] => [
    call,
    {
      before: (uploads, args) => uploads.begin(args[0]),
      after: (uploads, args) => uploads.end(call, args),
    },
  ]
  return Object.fromEntries([...TEXTURE_UPLOAD_CALLS, ...BUFFER_UPLOAD_CALLS].map(rowOf))
}

export class GlUploads {
  readonly #gl: GL
  readonly #stalls: StallWriter
  readonly #uploads: Uploads
  readonly #clock = performance
  #startMs = NaN

  constructor(gl: GL, stalls: StallWriter, engine: EngineNames) {
    this.#gl = ownCalls(gl)
    this.#stalls = stalls
    this.#uploads = new Uploads(stalls, engine)
  }

  begin(target: number): void {
    // Engines fill a uniform buffer for every draw, and reading the clock would cost more than that.
    const isTimed = target !== UNIFORM_BUFFER && this.#stalls.isRecording()
    this.#startMs = isTimed ? this.#clock.now() : NaN
  }

  end(call: string, args: Args): void {
    if (Number.isNaN(this.#startMs)) return
    const ms = this.#clock.now() - this.#startMs
    const isBuffer = call.startsWith('buffer')
    const upload = isBuffer ? bufferUpload(call, args) : textureUpload(call, args)
    this.#uploads.add(call, this.#startMs, ms, upload, () => {
      const object = isBuffer
        ? boundBuffer(this.#gl, args[0])
        : boundTexture(this.#gl, args[0], call.endsWith('3D'))
      return { object, label: object ? labelOf(object) : undefined }
    })
  }
}
