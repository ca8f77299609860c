// Distinguishes our GL errors from the page's. The page gets its own later, and never ours.

import { raiseErrors, takeErrors } from '../../../core/timers/error-flags.js'
import type { GL } from '../../../core/timers/gl-context.js'
import { ownCalls } from '../../../core/timers/own-calls.js'

const CONTEXT_LOST = 0x9242
const NAMES: Record<number, string> = {
  0x500: 'INVALID_ENUM',
  0x501: 'INVALID_VALUE',
  0x502: 'INVALID_OPERATION',
  0x505: 'OUT_OF_MEMORY',
  0x506: 'INVALID_FRAMEBUFFER_OPERATION',
  [CONTEXT_LOST]: 'CONTEXT_LOST_WEBGL',
}

export class GlErrors {
  /** The names of all that the page has made with no help from us, as far as anyone has looked. */
  readonly usual = new Set<string>()
  /** The name of the latest of those, for whoever cleared this to find. */
  latest: string | undefined
  /** The page's, which we have read and it has yet to ask for. */
  readonly #unread = new Set<number>()
  readonly #gl: GL

  constructor(gl: GL) {
    this.#gl = ownCalls(gl)
  }

  /** Call where all errors so far are the page's. */
  keepForPage(): void {
    for (const error of takeErrors(this.#gl)) this.#unread.add(this.#note(error))
  }

  /** Call where all are ours. Gives the name of the first. */
  takeOurs(): string | undefined {
    return takeErrors(this.#gl).map(nameOf)[0]
  }

  /** Call where they may be either's. Gives the name of the first that the page never makes alone. */
  takeUnusual(): string | undefined {
    return takeErrors(this.#gl)
      .map(nameOf)
      .find((name) => !this.usual.has(name))
  }

  /** What the page's `getError()` would give without us. */
  answer(getError: () => number): number {
    if (this.#unread.size > 0 && this.#gl.isContextLost()) this.afterLoss()
    if (this.#unread.size === 0) return this.#note(getError())
    // A flag that has been set again since is still one flag.
    this.keepForPage()
    const [oldest] = this.#unread
    this.#unread.delete(oldest)
    return oldest
  }

  /** A lost context reports only its loss. */
  afterLoss(): void {
    for (const error of this.#unread) if (error !== CONTEXT_LOST) this.#unread.delete(error)
  }

  /** For when `getError` is the browser's again. */
  giveBack(): void {
    raiseErrors(this.#gl, this.#unread)
    this.#unread.clear()
  }

  #note(error: number): number {
    if (error && error !== CONTEXT_LOST) this.usual.add((this.latest = nameOf(error)))
    return error
  }
}

function nameOf(error: number): string {
  return NAMES[error] ?? `error ${error}`
}
