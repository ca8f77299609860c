// The WGSL that stands in for a page's own. Pure text.

import { CannotReplay } from '../frame.js'

const COMMENTS = /\/\*[^]*?\*\/|\/\/.*/g
const NAME = '[\\p{L}\\p{N}_]+'
const MASK = 'webglProfilerMask'

interface WgslFunction {
  /** Just inside its brackets, and its braces. */
  parametersAt: number
  bodyAt: number
  body: string
  returnType: string | undefined
}

/**
 * The same module, whose entry point returns zeros at once. A fragment shader decides that by its
 * input. With a constant, a compiler would drop the varyings too, and the vertex work behind them.
 */
export function skipping(source: string, stage: 'vertex' | 'fragment', entryPoint: string): string {
  const code = source.replace(COMMENTS, ' ')
  const entry = functionsIn(code).get(entryPoint)
  if (!entry) throw new CannotReplay(`its shader has no function ${entryPoint}`)
  const { parametersAt, bodyAt, returnType } = entry
  const takesMask = stage === 'fragment' && !/\bsample_mask\b/.test(code)
  const result = returnType ? `var zeros: ${returnType}; return zeros;` : 'return;'
  const directive = /diagnostic\s*\([^)]*derivative_uniformity\s*\)\s*;/.test(code)
    ? ''
    : 'diagnostic(off, derivative_uniformity);'
  return [
    directive + code.slice(0, parametersAt),
    takesMask ? `@builtin(sample_mask) ${MASK}: u32, ` : '',
    code.slice(parametersAt, bodyAt),
    ` if (${takesMask ? `${MASK} != 0u` : 'true'}) { ${result} }`,
    code.slice(bodyAt),
  ].join('')
}

/** Skipped, such a shader would hide what is behind it, and be credited with that saving. */
export function choosesItsDepth(source: string): boolean {
  return /\b(discard|frag_depth)\b/.test(source.replace(COMMENTS, ' '))
}

/** Those that an entry point or its callees name, each as `group binding`. */
export function sampledTextures(source: string, entryPoint: string): Set<string> {
  const code = source.replace(COMMENTS, ' ')
  const functions = functionsIn(code)
  const names = new Set([entryPoint])
  for (const name of names) {
    for (const word of functions.get(name)?.body.match(new RegExp(NAME, 'gu')) ?? [])
      names.add(word)
  }
  const declarations = code.matchAll(
    new RegExp(
      `((?:@\\w+\\s*\\([^)]*\\)\\s*)+)var\\s+(${NAME})\\s*:\\s*texture_(?!storage|external)`,
      'gu',
    ),
  )
  const numberOf = (attributes: string, attribute: string) =>
    parseInt(attributes.split(new RegExp(`@${attribute}\\s*\\(`))[1])
  return new Set(
    [...declarations].flatMap(([, attributes, name]) =>
      names.has(name) ? `${numberOf(attributes, 'group')} ${numberOf(attributes, 'binding')}` : [],
    ),
  )
}

function functionsIn(code: string): Map<string, WgslFunction> {
  const functions = new Map<string, WgslFunction>()
  for (const { 0: head, 1: name, index } of code.matchAll(
    new RegExp(`\\bfn\\s+(${NAME})\\s*\\(`, 'gu'),
  )) {
    const bodyAt = code.indexOf('{', index) + 1
    let end = bodyAt
    for (let depth = 1; depth > 0 && end < code.length; end++)
      depth += Number(code[end] === '{') - Number(code[end] === '}')
    const returnType = code
      .slice(index, bodyAt - 1)
      .split('->')[1]
      ?.replace(/@\w+(\s*\([^)]*\))?/g, '')
      .trim()
    functions.set(name, {
      parametersAt: index + head.length,
      bodyAt,
      body: code.slice(bodyAt, end),
      returnType,
    })
  }
  return functions
}
