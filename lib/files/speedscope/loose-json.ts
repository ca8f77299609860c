// Reads values of unchecked JSON as leniently as speedscope does.

export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** A number as speedscope reads it: numeric text counts, and null is 0. Otherwise NaN. */
export function looseNumber(value: unknown): number {
  if (typeof value === 'number') return value
  return typeof value === 'string' || value === null ? Number(value) : NaN
}

/** An array index as speedscope reads it, or -1 if it finds nothing there. */
export function looseIndex(value: unknown, length: number): number {
  const index = typeof value === 'string' && /^(0|[1-9]\d*)$/.test(value) ? Number(value) : value
  return typeof index === 'number' && Number.isInteger(index) && index >= 0 && index < length
    ? index
    : -1
}

/** A value for a message, kept short whatever the file holds. */
export function shown(value: unknown): string {
  if (value === undefined) return 'missing'
  if (typeof value === 'object' && value !== null)
    return Array.isArray(value) ? 'a list' : 'an object'
  return typeof value === 'string' ? JSON.stringify(value.slice(0, 60)) : String(value)
}
