// Makes names out of what engines know about things that nobody named, and bounds their number.

const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i
/** Things that share a name and still get a row each. */
const MAX_NUMBERED = 16
const MAX_NUMBERED_NAMES = 1000
/** A switch of the timer costs about 20 µs, so this many take 5 ms. */
const MAX_SWITCHES_PER_FRAME = 256

/** `id` as text, unless it is missing or one that the engine made up at random. */
export function givenName(id: unknown): string | undefined {
  if (typeof id === 'number') return String(id)
  return typeof id === 'string' && id !== '' && !UUID.test(id) ? id : undefined
}

/** `colorMatrix`, `ColorMatrix`, `color_matrix` and `color-matrix` all give `color matrix`. */
export function wordsOf(identifier: string): string {
  return identifier
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[-_]+/g, ' ')
    .toLowerCase()
}

export function withDetail(kind: string, detail: string | undefined): string {
  return detail ? `${kind} (${detail})` : kind
}

/** Distinguishes things of one name, as `name` and `name #2`. An app may make them without end. */
export class Numbering {
  readonly #byName = new Map<string, { count: number; given: WeakMap<object, string> }>()
  readonly #frames: { readonly frame: number }
  /** Undefined once it is over. */
  #firstFrame: number | undefined

  constructor(frames: { readonly frame: number }) {
    this.#frames = frames
    this.#firstFrame = frames.frame
  }

  nameOf(owner: object, name: string): string {
    // An engine may be hooked at any point of a frame, so only the next has the same order in every run.
    if (this.#firstFrame !== undefined && this.#firstFrame !== this.#frames.frame) {
      this.#firstFrame = undefined
      this.#byName.clear()
    }
    let entry = this.#byName.get(name)
    if (!entry) {
      if (this.#byName.size >= MAX_NUMBERED_NAMES) return name
      entry = { count: 0, given: new WeakMap() }
      this.#byName.set(name, entry)
    }
    let given = entry.given.get(owner)
    if (given === undefined) {
      const number = ++entry.count
      given = number === 1 ? name : `${name} #${number > MAX_NUMBERED ? 'others' : number}`
      entry.given.set(owner, given)
    }
    return given
  }
}

/** Each change of name switches the timer. Thousands in a frame would distort what they measure. */
export class SwitchBudget {
  #switches = 0
  #last: string | undefined

  startFrame(): void {
    this.#switches = 0
  }

  /** Whether the next draw may go under `name`. If not, it goes under one name for all the rest. */
  allows(name: string): boolean {
    if (name !== this.#last) this.#switches++
    this.#last = name
    return this.#switches <= MAX_SWITCHES_PER_FRAME
  }
}
