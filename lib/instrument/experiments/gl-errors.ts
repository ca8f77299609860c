// Tells an experiment's GL errors from the page's. The page gets its own later, and never ours.

import type { GL } from '../../timers/gl-context.js'

/** There is a flag for each kind of error, and no more kinds than this. */
const MAX_ERRORS = 6
const NAMES: Record<number, string> = {
  0x500: 'INVALID_ENUM',
  0x501: 'INVALID_VALUE',
  0x502: 'INVALID_OPERATION',
  0x505: 'OUT_OF_MEMORY',
  0x506: 'INVALID_FRAMEBUFFER_OPERATION',
  0x9242: 'CONTEXT_LOST_WEBGL',
}

export class GlErrors {
  /** The page's, which it has yet to ask for. */
  readonly unread: number[] = []
  /** Those that it makes with no help from us. */
  readonly #usual = new Set<number>()
  readonly #gl: GL

  constructor(gl: GL) {
    this.#gl = gl
  }

  /** Call where all errors so far are the page's. */
  keepForPage(): void {
    for (const error of this.#take()) {
      this.#usual.add(error)
      if (!this.unread.includes(error)) this.unread.push(error)
    }
  }

  /** Call where all are ours. Gives the name of the first. */
  takeOurs(): string | undefined {
    return nameOf(this.#take()[0])
  }

  /** Call where they may be either's. Gives the name of the first that the page never makes alone. */
  takeUnusual(): string | undefined {
    return nameOf(this.#take().find((error) => !this.#usual.has(error)))
  }

  #take(): number[] {
    const errors: number[] = []
    while (errors.length < MAX_ERRORS) {
      const error = this.#gl.getError()
      if (!error) break
      errors.push(error)
    }
    return errors
  }
}

function nameOf(error: number | undefined): string | undefined {
  return error === undefined ? undefined : (NAMES[error] ?? `error ${error}`)
}
