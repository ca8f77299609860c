// The name that the user gave to the function around a place in their source. The text is read
// outwards from the place itself, since a minifier may have moved it into another function.

const NAME = String.raw`#?[\p{ID_Start}_$][\p{ID_Continue}$]*`
const pattern = (source: string) => new RegExp(source.replaceAll('NAME', NAME), 'u')

const TYPE_PARAMETERS = /<[^()]*>\s*$/
const RETURN_TYPE = /\)\s*:[^;=(){}]+$/
const LAST_WORD = pattern(String.raw`(NAME)\s*$`)
const DECLARED = pattern(String.raw`\bfunction\b[\s*]*(NAME)?\s*$`)
const ASSIGNED = pattern(
  String.raw`(?:\b(?:const|let|var)\s+(NAME)\s*:[^=;\n]+=|(?:(NAME)\.prototype\.)?(NAME)\s*[=:])\s*(?:useCallback\(\s*)?(?:async\s*)?$`,
)
const CLASS = pattern(String.raw`(?:(NAME)\s*=\s*class|\bclass\s+(NAME))(?:[\s<][^;{}]*)?$`)
const KEYWORD = /^(if|for|while|switch|catch|with|await)$/
/** More than any function's head, leaving out its parameters. */
const HEAD_CHARACTERS = 200

/**
 * `code` has its comments and literals blanked. `startOffset` is where the engine says that the
 * running function begins, which is the only sign of an arrow function with no braces.
 */
export function functionNameAt(code: string, offset: number, startOffset: number): string | null {
  for (let brace = openerBefore(code, offset); ; brace = openerBefore(code, brace)) {
    if (brace < startOffset && startOffset <= offset) {
      const arrow = code.indexOf('=>', startOffset)
      if (arrow >= 0 && arrow < offset) return nameByHead(code, arrow + 2) ?? null
    }
    if (brace < 0) return null
    const name = nameByHead(code, brace)
    if (name !== undefined) return name
  }
}

/** The same for the function whose head is at `offset`, at or ahead of its parameters. */
export function functionNameFrom(code: string, offset: number): string | null {
  const lead = /[^;(){}\n]*?(\(|=>)/y
  lead.lastIndex = offset
  const mark = lead.exec(code)?.[1]
  if (mark !== '(') return mark ? (nameByHead(code, lead.lastIndex) ?? null) : null
  let at = lead.lastIndex
  for (let depth = 1; depth > 0 && at < code.length; at++) {
    depth += Number(code[at] === '(') - Number(code[at] === ')')
  }
  // A bundler's wrapper is mapped to the top of a file, where there is no function.
  const tail = /\s*(?::[^;=(){}]+)?(=>|(?=\{))/y
  tail.lastIndex = at
  return tail.test(code) ? (nameByHead(code, tail.lastIndex) ?? null) : null
}

/** Of the function whose body begins at `body`. Undefined if that is some other block. */
function nameByHead(code: string, body: number): string | null | undefined {
  let end = trimmedEnd(code, body)
  const isArrow = code.endsWith('=>', end)
  if (isArrow) end = trimmedEnd(code, end - 2)
  const returnType = RETURN_TYPE.exec(headBefore(code, end))
  if (returnType) end -= returnType[0].length - 1
  if (code[end - 1] === ')') end = openerBefore(code, end - 1, '(', ')')
  else if (isArrow) end -= LAST_WORD.exec(headBefore(code, end))?.[0].length ?? 0
  else return undefined
  const head = headBefore(code, end).replace(TYPE_PARAMETERS, '')
  if (isArrow) return assignedName(code, head, end)
  const declared = DECLARED.exec(head)
  if (declared) return declared[1] ?? assignedName(code, head.slice(0, declared.index), end)
  const method = LAST_WORD.exec(head)?.[1]
  if (!method) return head.trimEnd().endsWith(']') ? null : undefined
  if (KEYWORD.test(method)) return undefined
  const owner = classAround(code, end)
  return method === 'constructor' ? (owner ?? null) : qualified(owner, method)
}

function assignedName(code: string, head: string, offset: number): string | null {
  const match = ASSIGNED.exec(head)
  // A branch of `a ? b : () => {}` is not named `b`, nor is an attribute in markup a name.
  if (!match || /\?\s*$/.test(head.slice(0, match.index))) return null
  const [, typed, owner, name] = match
  return typed ?? qualified(owner ?? classAround(code, offset), name)
}

function classAround(code: string, offset: number): string | undefined {
  const match = CLASS.exec(headBefore(code, openerBefore(code, offset)))
  const name = match?.[1] ?? match?.[2]
  return name === 'extends' ? undefined : name
}

function qualified(owner: string | undefined, name: string): string {
  return owner ? `${owner}.${name}` : name
}

/** The bracket that is still open at `offset`, or -1. */
function openerBefore(code: string, offset: number, opener = '{', closer = '}'): number {
  let depth = 0
  for (let at = offset - 1; at >= 0; at--) {
    if (code[at] === closer) depth++
    else if (code[at] === opener && depth-- === 0) return at
  }
  return -1
}

function trimmedEnd(code: string, end: number): number {
  while (end > 0 && code[end - 1] <= ' ') end--
  return end
}

function headBefore(code: string, end: number): string {
  return end < 0 ? '' : code.slice(Math.max(0, end - HEAD_CHARACTERS), end)
}
