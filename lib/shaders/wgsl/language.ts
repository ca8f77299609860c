// How WGSL spells what the experiments add.

import type { FnElem } from 'wesl/core'
import { MAX_RUNS } from '../../model/shader-split.js'
import { insertion, type Span } from '../../model/splices.js'
import type { Language, Scalar } from '../program.js'

const TYPES = { float: 'f32', half: 'f16', int: 'i32', uint: 'u32', bool: 'bool' }
const OWN_MAIN = 'wpMain'
const UNIFORMITY_DIRECTIVE = /diagnostic\s*\([^)]*derivative_uniformity\s*,?\s*\)\s*;/

export function wgslLanguage(text: string, entry: FnElem): Language {
  const textOf = ({ start, end }: Span) => text.slice(start, end)
  return {
    literal: (value, scalar) => `${TYPES[scalar]}(${value})`,
    declare: (name, scalar, value) => `var ${name}: ${TYPES[scalar]}${value ? ` = ${value}` : ''};`,
    declareAs: (name, type, value) => `var ${name}${type ? `: ${type}` : ''} = ${value};`,
    choose: (test, ifTrue, ifFalse) => `select(${ifFalse}, ${ifTrue}, ${test})`,
    once: (body) => `loop { ${body} break; }`,
    globals: (declarations) => [
      insertion(
        0,
        UNIFORMITY_DIRECTIVE.test(text) ? '' : 'diagnostic(off, derivative_uniformity);',
      ),
      insertion(text.length, `\n${declarations.join(' ')}`),
    ],
    declareGlobal: (name, scalar: Scalar) => `var<private> ${name}: ${TYPES[scalar]};`,
    hasFreeIndices: true,
    isOrderFree: true,
    countersPerPixel: 8,
    givingCounters(counters) {
      const { name, params, attributes = [], returnAttributes = [] } = entry
      const values = counters.map((each, at) => `u32(min(${each}, ${MAX_RUNS})${at ? '' : ' + 1'})`)
      const words = [0, 2, 4, 6].map((at) => `${values[at]} | (${values[at + 1]} << 16)`)
      const declared = params.map((each) =>
        [...(each.attributes ?? []), each.name].map(textOf).join(' '),
      )
      const passed = params.map((each) => textOf(each.name.decl))
      const removed = [
        ...attributes,
        ...params.flatMap((each) => each.attributes ?? []),
        ...returnAttributes,
      ]
      return [
        ...removed.map(({ start, end }) => ({ start, end, text: '' })),
        { start: name.start, end: name.end, text: OWN_MAIN },
        insertion(
          text.length,
          `\n@fragment fn ${textOf(name)}(${declared}) -> @location(0) vec4u { ${OWN_MAIN}(${passed}); return vec4u(${words}); }`,
        ),
      ]
    },
  }
}
