// Works out the condition of an `#if`, once its macros have been expanded.

type Operation = (a: number, b: number) => number | boolean

/** From the loosest binding to the tightest. */
const LEVELS: Record<string, Operation>[] = [
  { '||': (a, b) => a !== 0 || b !== 0 },
  { '&&': (a, b) => a !== 0 && b !== 0 },
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '>': (a, b) => a > b, '<=': (a, b) => a <= b, '>=': (a, b) => a >= b },
  { '<<': (a, b) => a << b, '>>': (a, b) => a >> b },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': Math.imul, '/': (a, b) => (a / b) | 0, '%': (a, b) => (a % b) | 0 },
]

export function isTrue(tokens: string[]): boolean {
  let at = 0
  function binary(level: number): number {
    if (level === LEVELS.length) return unary()
    let value = binary(level + 1)
    while (Object.hasOwn(LEVELS[level], tokens[at]))
      value = Number(LEVELS[level][tokens[at++]](value, binary(level + 1)))
    return value
  }
  function unary(): number {
    const token = tokens[at++] ?? ''
    if (token === '!') return Number(!unary())
    if (token === '-') return -unary()
    if (token === '~') return ~unary()
    if (token === '+') return unary()
    if (token !== '(') return parseInt(token, /^0\d/.test(token) ? 8 : undefined) || 0
    const value = binary(0)
    at++
    return value
  }
  return binary(0) !== 0
}
