// The names of GL's numbers, from the context's own constants, so that no table of them need be shipped.

import type { GL } from '../../../core/timers/gl-context.js'

export class GlConstants {
  readonly #gl: GL
  #namesByValue: Map<number, string[]> | undefined

  constructor(gl: GL) {
    this.#gl = gl
  }

  /** The first that `pattern` fits, or else the number in hexadecimal. */
  nameOf(value: number, pattern: RegExp = /./): string {
    this.#namesByValue ??= this.#list()
    const name = this.#namesByValue.get(value)?.find((each) => pattern.test(each))
    return name ?? `0x${Number(value).toString(16)}`
  }

  #list(): Map<number, string[]> {
    const names = new Map<number, string[]>()
    for (const name in this.#gl) {
      if (!/^[A-Z]/.test(name)) continue
      const value = this.#gl[name as keyof GL] as number
      names.set(value, [...(names.get(value) ?? []), name])
    }
    return names
  }
}
