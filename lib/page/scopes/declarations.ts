// What a shader declares, which an edit to its body leaves as it was.

const COMMENTS = /\/\*[^]*?(?:\*\/|$)|\/\/.*/g
const UNIFORMS = /\buniform\s+(?:(?:lowp|mediump|highp)\s+)?(\w+)\s*(\{|[\w\s,[\]]+)/g
const INPUTS = /\b(?:attribute|varying|in)\s+(?:(?:lowp|mediump|highp)\s+)?\w+\s+(\w+)\s*;/g
const DEFINES = /#define[ \t]+(\w+)/g
/** Nearly every shader has some of these. */
const COMMONPLACE =
  /time|resolution|texel|viewport|projection|camera|matrix|aspect|pixel_?ratio|orthographic|^.?_?frame$/i
const MAX_DECLARATIONS = 300
const MAX_NAME_CHARACTERS = 32

export interface Declarations {
  /** The most informative first: textures, then other values, the fragment stage's ahead of the vertex's. */
  uniforms: string[]
  /** Everything else. */
  others: string[]
}

/** Takes the fragment stage first. */
export function findDeclarations(sources: string[]): Declarations {
  const text = sources.map((source) => source.replace(COMMENTS, ' ')).join('\n;')
  const uniforms = [...text.matchAll(UNIFORMS)].flatMap(([, type, list]) => {
    const names = list === '{' ? [type] : list.split(',').map((name) => /\w*/.exec(name.trim())![0])
    return names.map((name) => ({ name, type }))
  })
  const notable = uniforms.filter(({ name, type }) => !COMMONPLACE.test(name) && !/^mat/.test(type))
  const isTexture = ({ type }: { type: string }) => Number(/sampler/.test(type))
  const named = (notable.length > 0 ? notable : uniforms.filter(({ type }) => !/^mat/.test(type)))
    .sort((a, b) => isTexture(b) - isTexture(a))
    .map(({ name }) => name)
  const others = [DEFINES, INPUTS].flatMap((pattern) =>
    [...text.matchAll(pattern)].map(([, name]) => name),
  )
  return { uniforms: tidy(named), others: tidy([...others, ...uniforms.map(({ name }) => name)]) }
}

export function tidy(names: string[]): string[] {
  const short = names.filter(Boolean).map((name) => name.slice(0, MAX_NAME_CHARACTERS))
  return [...new Set(short)].slice(0, MAX_DECLARATIONS)
}
