// What is kept for each of a page's contexts and devices. It keeps none of them alive.

type Target = object & { canvas?: object }

export class Registry<Entry> {
  readonly #byTarget = new WeakMap<object, Entry>()

  add(target: Target, entry: Entry): void {
    this.#byTarget.set(target, entry)
    if (target.canvas) this.#byTarget.set(target.canvas, entry)
  }

  /** Whether this very context, device or canvas has an entry. */
  has(target: object): boolean {
    return this.#byTarget.has(target)
  }

  /** A WebGL context goes by its canvas, which a tool's copy of a context has too. */
  find(target: object): Entry | undefined {
    const isWebGL = 'drawArrays' in target && 'canvas' in target
    return this.#byTarget.get(isWebGL ? (target.canvas as object) : target)
  }
}
