// Says what each upload fills, for WebGL and WebGPU alike.

import type { LoggedCause } from '../../model/stall-log.js'
import type { EngineNames, NamedResource } from '../scopes/engine-names.js'
import { NOTABLE_MS, type StallWriter } from './stall-writer.js'
import type { Upload } from './upload-sizes.js'

/** Smaller and quicker ones are added up by call, without asking what they fill. */
const NOTABLE_BYTES = 262_144

/** The texture or buffer, and the name that the page has put on it. */
export interface Filled {
  object: object | null
  label: string | undefined
}

export function isNotable(ms: number, { bytes }: Upload): boolean {
  return ms >= NOTABLE_MS || bytes >= NOTABLE_BYTES
}

export class Uploads {
  readonly #stalls: StallWriter
  readonly #engine: EngineNames
  readonly #smallByCall = new Map<string, LoggedCause | undefined>()
  readonly #causes = new WeakMap<object, LoggedCause | undefined>()
  readonly #names = new WeakMap<object, NamedResource | undefined>()

  constructor(stalls: StallWriter, engine: EngineNames) {
    this.#stalls = stalls
    this.#engine = engine
  }

  /** `filled` is null unless it `isNotable`. */
  add(
    call: string,
    startMs: number,
    ms: number,
    upload: Upload,
    filled: Filled | null,
  ): LoggedCause | undefined {
    const cause = filled ? this.#causeOf(call, upload, filled, ms) : this.#smallCause(call)
    this.#stalls.add(cause, startMs, ms, upload.bytes)
    return cause
  }

  #smallCause(call: string): LoggedCause | undefined {
    if (!this.#smallByCall.has(call)) {
      const resource = resourceOf(call)
      const subject = `small ${resource}s`
      this.#smallByCall.set(
        call,
        this.#stalls.newCause({ kind: 'upload', subject, call, resource }),
      )
    }
    return this.#smallByCall.get(call)
  }

  #causeOf(call: string, upload: Upload, filled: Filled, ms: number): LoggedCause | undefined {
    const { object, label } = filled
    if (object && ms < NOTABLE_MS && this.#causes.has(object)) return this.#causes.get(object)
    const { source = 'data', width, height, file, data } = upload
    const resource = resourceOf(call)
    const isNew = object && !this.#names.has(object)
    if (isNew) this.#names.set(object, this.#engine.describeResource(object, data))
    const { name: given, origins } = this.#names.get(object!) ?? {}
    const name = given || label || file
    const owner = this.#engine.subject()
    const unnamed = owner
      ? `${resource} of ${owner}`
      : width
        ? `${width}×${height} texture`
        : resource
    const parts = { kind: 'upload', call, resource, source, width, height } as const
    const cause = this.#stalls.causeHere({ ...parts, subject: name || unnamed }, origins)
    if (object) this.#causes.set(object, cause)
    if (isNew && cause && !name) this.#nameLater(new WeakRef(object), cause)
    return cause
  }

  /** A resource that uploads as it is made gets its name only afterwards. */
  #nameLater(reference: WeakRef<object>, cause: LoggedCause): void {
    this.#stalls.atFrameEnd(() => {
      const object = reference.deref()
      const found = object && this.#engine.describeResource(object, undefined)
      if (!found?.name) return
      this.#names.set(object!, found)
      this.#stalls.rename(cause, found.name)
    })
  }
}

function resourceOf(call: string): 'buffer' | 'texture' {
  return /buffer/i.test(call) ? 'buffer' : 'texture'
}
