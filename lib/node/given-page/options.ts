// Checks the options of `attach()`, which may come from a program with no types.

import type { AttachOptions } from './types.js'

export type Settings = Required<AttachOptions>

const DEFAULTS: Settings = {
  detail: 'material',
  timer: 'auto',
  sampling: true,
  redact: false,
  timeoutMs: 30_000,
}
/** A timer of Node's that is set for longer goes off at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1

const oneOf = (...values: unknown[]): Rule => ({
  allows: (value) => values.includes(value),
  words: values.map(shown).join(' or '),
})

interface Rule {
  allows(value: unknown): boolean
  words: string
}

const RULES: Record<keyof Settings, Rule> = {
  detail: oneOf('pass', 'material', 'draw'),
  timer: oneOf('auto', 'query', 'sync'),
  sampling: oneOf(true, false),
  redact: oneOf(true, false),
  timeoutMs: {
    allows: (value) => typeof value === 'number' && value > 0 && value <= MAX_TIMEOUT_MS,
    words: `a number above 0 and up to ${MAX_TIMEOUT_MS}`,
  },
}

export function resolveOptions(options: AttachOptions): Settings {
  if (typeof options !== 'object' || options === null) {
    throw new TypeError(`attach(): the options must be an object, not ${shown(options)}`)
  }
  const given = Object.entries(options).filter(([, value]) => value !== undefined)
  for (const [name, value] of given) {
    if (!Object.hasOwn(RULES, name)) {
      const names = Object.keys(RULES).join(', ')
      throw new TypeError(`attach() has no option ${shown(name)}. It has ${names}`)
    }
    const { allows, words } = RULES[name as keyof Settings]
    if (!allows(value))
      throw new RangeError(`attach(): ${name} must be ${words}, not ${shown(value)}`)
  }
  return { ...DEFAULTS, ...Object.fromEntries(given) }
}

function shown(value: unknown): string {
  return typeof value === 'string' ? `'${value}'` : String(value)
}
