// The units of time that a profile may have.

const NS_PER_UNIT = new Map([
  ['nanoseconds', 1],
  ['microseconds', 1e3],
  // Outside the schema, but old Austin files use it.
  ['μs', 1e3],
  ['milliseconds', 1e6],
  ['seconds', 1e9],
])

/** Undefined for a unit that is not a time. */
export function nsPerUnit(unit: string): number | undefined {
  return NS_PER_UNIT.get(unit)
}
