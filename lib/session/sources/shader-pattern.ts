// Brings a shader as it was written, and as it was compiled, to one form in which they can be
// compared: without what engines add, remove or respell on the way.

import { HOLE } from './script-strings.js'

/** Fixed pieces of text, with anything at all between them. */
export type Glob = string[]

export interface ShaderPattern {
  /** Its `main`, from the name to the closing brace. */
  main: Glob | undefined
  /** Its other functions, constants and definitions, or all of it if it is a few lines. */
  others: Glob[]
  /** How much of it is fixed. */
  characters: number
}

export const MAIN = 'main(){'
const COMMENT = /\/\/.*|\/\*[^]*?(?:\*\/|$)/g
/** Engines that move a shader to another version of GLSL swap these. */
const RESPELLINGS: [RegExp, string][] = [
  [/\b(?:gl_FragColor|glFragColor|pc_fragColor|out_FragColor|fragmentColor)\b/g, 'COLOR'],
  [/\btexture(?:2D|Cube)(Lod|Proj|Grad)?(?:EXT)?\b/g, 'texture$1'],
  [/\bmain\s*\(\s*void\s*\)/g, 'main()'],
]
/** Engines move, merge and rewrite these, so only the name that one declares is looked for. */
const DECLARATION = /^(?:uniform|varying|attribute|in|out|flat|layout)\b/

export function normalSource(source: string): string {
  return squeezed(withDefinesClosed(source.replace(COMMENT, ' ')))
}

/** Each line in the same form, without comments. */
export function normalLines(text: string): string[] {
  return text
    .replace(COMMENT, (comment) => comment.replace(/[^\n]/g, ''))
    .split('\n')
    .map(squeezed)
}

export function patternOf(text: string): ShaderPattern {
  const open = withHolesForDirectives(text.replace(COMMENT, ' '))
    // three.js puts numbers in their place.
    .replace(/\b(?:NUM|UNION)_\w*(?:LIGHT|CLIPPING)\w*/g, HOLE)
  const pattern: ShaderPattern = { main: undefined, others: [], characters: 0 }
  for (const part of topLevelParts(withDefinesClosed(open))) {
    const plain = part.replaceAll(HOLE, ' ').trim()
    if (/^precision\b/.test(plain)) continue
    const normal = squeezed(DECLARATION.test(plain) ? declaredName(part) : part)
    const mainAt = normal.indexOf(`void${MAIN}`)
    const glob = (mainAt < 0 ? normal : normal.slice(mainAt + 'void'.length))
      .split(HOLE)
      .filter(Boolean)
    if (glob.length === 0) continue
    // A `main` that is left open has its end in another string.
    if (mainAt >= 0) pattern.main = glob
    else pattern.others.push(glob)
    pattern.characters += glob.join('').length
  }
  return pattern
}

/** All of a few lines as one glob, since they must stay together. */
export function globOf(text: string): Glob {
  const open = withHolesForDirectives(text.replace(COMMENT, ' '))
  return squeezed(withDefinesClosed(open)).split(HOLE).filter(Boolean)
}

export function hasGlob(text: string, glob: Glob): boolean {
  let at = 0
  for (const piece of glob) {
    at = text.indexOf(piece, at)
    if (at < 0) return false
    at += piece.length
  }
  return true
}

/** Each function whose name ends in `main`, since an engine may rename the user's and call it. */
export function mainsOf(normal: string): string[] {
  const mains: string[] = []
  for (let start = normal.indexOf(MAIN); start >= 0; start = normal.indexOf(MAIN, start + 1)) {
    let end = start + MAIN.length
    for (let depth = 1; depth > 0 && end < normal.length; end++) {
      if (normal[end] === '{') depth++
      else if (normal[end] === '}') depth--
    }
    mains.push(normal.slice(start, end))
  }
  return mains
}

/** What is included, unrolled or conditional may come out as anything, or as nothing. */
function withHolesForDirectives(text: string): string {
  let depth = 0
  const lines = text.split('\n').map((line) => {
    const directive = /^\s*#\s*(.*)/.exec(line)?.[1] ?? ''
    if (/^(if|pragma unroll_loop_start)/.test(directive)) depth++
    const isOpen = depth > 0 || /^(include|import|pragma glslify)/.test(directive)
    if (/^(endif|pragma unroll_loop_end)/.test(directive)) depth = Math.max(0, depth - 1)
    return isOpen ? HOLE : line
  })
  return lines.join('\n')
}

/** Drops directives, but for a `#define` with a value. That becomes a statement, so that 4 is not 40. */
function withDefinesClosed(text: string): string {
  return text.replace(/^[ \t]*#.*/gm, (line) =>
    /#\s*define\s+(?!SHADER_NAME)\w+\b\s*\S/.test(line) ? `${line};` : '',
  )
}

function topLevelParts(text: string): string[] {
  const parts: string[] = []
  let start = 0
  let depth = 0
  for (const { 0: mark, index } of text.matchAll(/[;{}]/g)) {
    if (mark !== ';') depth += mark === '{' ? 1 : -1
    if (depth > 0) continue
    parts.push(text.slice(start, index + 1))
    start = index + 1
  }
  return [...parts, text.slice(start)]
}

function declaredName(declaration: string): string {
  const name = /(\w+)\s*(?:\[[^\]]*\]\s*)?;$/.exec(declaration.slice(-100))?.[1]
  return name ?? ''
}

function squeezed(text: string): string {
  const respelt = RESPELLINGS.reduce((sofar, [from, to]) => sofar.replace(from, to), text)
  return respelt.replace(/\s+/g, '')
}
