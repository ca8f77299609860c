// How GLSL spells what the experiments add.

import { MAX_RUNS } from '../../model/shader-split.js'
import { insertion, type Span, type Splice } from '../../model/splices.js'
import type { Language, Scalar, ShaderFunction } from '../program.js'

const OWN_MAIN = 'wpMain'

/** `codeAt` is where the first declaration begins, after the directives. */
export function glslLanguage(
  text: string,
  version: number,
  codeAt: number,
  entry: ShaderFunction,
  outputQualifiers: Span[],
): Language {
  const isVersion3 = version >= 300
  const declare = (name: string, scalar: Scalar, value: string = literal(0, scalar)) =>
    `${scalar === 'bool' ? '' : 'highp '}${scalar} ${name} = ${value};`
  const globals = (declarations: string[]) => [insertion(codeAt, declarations.join(' '))]
  return {
    literal,
    declare,
    declareAs: (name, type, value) => `${type} ${name} = ${value};`,
    choose: (test, ifTrue, ifFalse) => `(${test} ? ${ifTrue} : ${ifFalse})`,
    once: (body) => `for (int wpOnce = 0; wpOnce < 1; wpOnce++) { ${body} }`,
    globals,
    declareGlobal: declare,
    hasFreeIndices: isVersion3,
    isOrderFree: false,
    countersPerPixel: isVersion3 ? 8 : 2,
    givingCounters(counters) {
      const values = counters.map((name, at) => `min(${name}, ${MAX_RUNS}.)${at ? '' : ' + 1.'}`)
      const colours = [...text.matchAll(/\bgl_Frag(Color|Data)\b/g)].map(
        ({ 0: name, 1: kind, index }): Splice => ({
          start: index,
          end: index + name.length,
          text: `wp${kind}`,
        }),
      )
      const giving = isVersion3 ? givingWords(values) : givingBytes(values)
      return [
        ...globals(['highp vec4 wpColor, wpData[8];']),
        ...colours,
        ...outputQualifiers.map((span) => ({ ...span, text: 'highp ' })),
        { start: entry.nameAt, end: entry.nameAt + entry.name.length, text: OWN_MAIN },
        insertion(text.length, `\n${giving}`),
      ]
    },
  }
}

function literal(value: number, scalar: Scalar): string {
  if (scalar === 'bool') return String(value !== 0)
  if (scalar === 'float') return Number.isInteger(value) ? value.toFixed(1) : String(value)
  return scalar === 'uint' ? `${value}u` : String(value)
}

function givingWords(values: string[]): string {
  const words = [0, 2, 4, 6].map((at) => `uint(${values[at]}) | uint(${values[at + 1]}) << 16`)
  return `out highp uvec4 wpCounters; void main() { ${OWN_MAIN}(); wpCounters = uvec4(${words}); }`
}

function givingBytes(values: string[]): string {
  const bytes = values.map((value) => `mod(${value}, 256.), floor((${value}) / 256.)`)
  return `void main() { ${OWN_MAIN}(); gl_FragColor = vec4(${bytes}) / 255.; }`
}
