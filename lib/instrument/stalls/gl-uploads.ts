// Times WebGL's uploads, image decoding included, and says what each fills.

import { rowsFor, type Args, type CallTable } from '../../intercept/calls.js'
import { BUFFER_UPLOAD_CALLS, TEXTURE_UPLOAD_CALLS } from '../../intercept/gl-call-names.js'
import { boundBuffer, boundTexture } from '../../intercept/gl-bound.js'
import type { LoggedCause } from '../../model/stall-log.js'
import type { GL } from '../../timers/gl-context.js'
import { ownCalls } from '../../timers/own-calls.js'
import type { EngineNames } from '../engine-names.js'
import { labelOf } from '../names/labels.js'
import { NOTABLE_MS, type StallWriter } from './stall-writer.js'
import { bufferUploadBytes, textureUpload, type Upload } from './upload-sizes.js'

const UNIFORM_BUFFER = 0x8a11
/** Smaller and quicker ones are added up by call, without asking what they fill. */
const NOTABLE_BYTES = 262_144

export function uploadCalls(): CallTable<GlUploads> {
  const rowOf = (call: string): CallTable<GlUploads> =>
    rowsFor<GlUploads>([call], {
      before: (uploads, args) => uploads.begin(args[0]),
      after: (uploads, args) => uploads.end(call, args),
    })
  return Object.assign({}, ...[...TEXTURE_UPLOAD_CALLS, ...BUFFER_UPLOAD_CALLS].map(rowOf))
}

export class GlUploads {
  readonly #gl: GL
  readonly #stalls: StallWriter
  readonly #engine: EngineNames
  readonly #clock = performance
  readonly #smallByCall = new Map<string, LoggedCause | undefined>()
  readonly #byResource = new WeakMap<object, LoggedCause | undefined>()
  #startMs = NaN

  constructor(gl: GL, stalls: StallWriter, engine: EngineNames) {
    this.#gl = ownCalls(gl)
    this.#stalls = stalls
    this.#engine = engine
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
    const upload = isBuffer ? { bytes: bufferUploadBytes(call, args) } : textureUpload(call, args)
    const cause =
      ms >= NOTABLE_MS || upload.bytes >= NOTABLE_BYTES
        ? this.#causeOf(call, args[0], upload, ms)
        : this.#smallCause(call)
    this.#stalls.add(cause, this.#startMs, ms, upload.bytes)
  }

  #smallCause(call: string): LoggedCause | undefined {
    if (!this.#smallByCall.has(call)) {
      const resource = resourceOf(call)
      const parts = {
        kind: 'upload',
        subject: `small ${resource} updates`,
        call,
        resource,
      } as const
      this.#smallByCall.set(call, this.#stalls.newCause(parts))
    }
    return this.#smallByCall.get(call)
  }

  #causeOf(call: string, target: number, upload: Upload, ms: number): LoggedCause | undefined {
    const resource = resourceOf(call)
    const object =
      resource === 'buffer'
        ? boundBuffer(this.#gl, target)
        : boundTexture(this.#gl, target, call.endsWith('3D'))
    if (object && ms < NOTABLE_MS && this.#byResource.has(object))
      return this.#byResource.get(object)
    const { source = 'data', width, height, file } = upload
    const name = object && (labelOf(object) || this.#engine.resourceName(object))
    const owner = this.#engine.subject()
    const described = width ? `${width}×${height} ${resource}` : resource
    const subject = name || file || (owner ? `${resource} of ${owner}` : described)
    const cause = this.#stalls.causeHere({
      kind: 'upload',
      subject,
      call,
      resource,
      source,
      width,
      height,
    })
    if (object) this.#byResource.set(object, cause)
    return cause
  }
}

function resourceOf(call: string): 'buffer' | 'texture' {
  return call.startsWith('buffer') ? 'buffer' : 'texture'
}
