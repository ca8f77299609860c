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

export function quoted(...names: string[]): string {
  return names.map((name) => JSON.stringify(name)).join(', ')
}
