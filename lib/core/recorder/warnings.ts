const MAX_WARNINGS = 16

export function warn(message: string, ...details: unknown[]): void {
  console.warn(`webgl-profiler: ${message}`, ...details)
}

/** Says each thing once, since whatever goes wrong in a render loop does so 60 times a second. */
export class Warnings {
  readonly #said = new Set<string>()

  once(message: string, ...details: unknown[]): void {
    if (this.#said.has(message) || this.#said.size >= MAX_WARNINGS) return
    this.#said.add(message)
    warn(message, ...details)
  }
}

let ownErrors: Warnings | undefined

/** For an error of ours in the middle of one of the page's calls, which must go on regardless. */
export function warnOfOwnError(error: unknown): void {
  ownErrors ??= new Warnings()
  ownErrors.once(`Some work may be missing, after an error in the profiler: ${error}`, error)
}

export function quoted(...names: string[]): string {
  return names.map((name) => JSON.stringify(name)).join(', ')
}
