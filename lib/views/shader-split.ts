// The split of a shader, as rows.

import type { ScopeWhyReport, ShaderFunction } from '../analysis/report-types.js'
import { boundWords, percent, runsWords } from '../analysis/why/report-shader.js'
import { formatCodeLine } from './scope-info-text.js'
import { shortened } from './terminal-text.js'

const MOST_ROWS = { features: 6, functions: 8, functionsBesideFeatures: 3, statements: 4 }
const LEAST_SHARE = 0.03
/** A function that is so much one loop, or so much of the whole, adds nothing to the other rows. */
const WHOLE_SHARE = 0.9
const MAX_CODE_CHARACTERS = 64

export interface ShaderRow {
  share: string
  /** Without the functions that it calls. Empty where that means nothing. */
  own: string
  words: string
}

export interface ShaderRows {
  title: string
  rows: ShaderRow[]
}

/** Null unless the scope's shader was split. */
export function shaderRows({ shader, functions, advice: lead }: ScopeWhyReport): ShaderRows | null {
  if (!shader || !functions) return null
  const features = shader.features.slice(0, MOST_ROWS.features)
  const isItsLoop = (each: ShaderFunction) =>
    functions.some(
      ({ name, share }) => name === `loop in ${each.name}` && share >= each.share * WHOLE_SHARE,
    )
  const isWrapper = ({ kind, share, selfShare }: ShaderFunction) =>
    kind === 'function' &&
    share >= shader.share * WHOLE_SHARE &&
    selfShare < shader.share * (1 - WHOLE_SHARE)
  const telling = functions.filter(
    (each) => each.share >= LEAST_SHARE && !isItsLoop(each) && !isWrapper(each),
  )
  const shown =
    features.length > 0
      ? telling.filter(({ stack }) => stack.length > 0).slice(0, MOST_ROWS.functionsBesideFeatures)
      : telling.slice(0, MOST_ROWS.functions)
  const statements = shader.statements
    .filter(
      ({ share, stack }) => share >= LEAST_SHARE && (features.length === 0 || stack.length > 0),
    )
    .slice(0, MOST_ROWS.statements)
  const of = shader.material
    ? `the ${shader.stage} shader of ${shortened(shader.material)}`
    : `its ${shader.stage} shader`
  return {
    title: `${of}, by running each part twice (share, and without its calls):`,
    rows: [
      ...features.map(({ name, share, advice }) => ({
        share: percent(share),
        own: '',
        words: advice && !lead?.includes(advice) ? `${name}. ${advice}` : name,
      })),
      ...shown.map((each) => ({
        share: percent(each.share),
        own: percent(each.selfShare),
        words: functionWords(each),
      })),
      ...statements.map((each) => ({
        share: percent(each.share),
        own: '',
        words: `${placeOf(each)}: ${shortened(each.code ?? each.name, MAX_CODE_CHARACTERS)}`,
      })),
    ],
  }
}

export function functionWords(each: ShaderFunction): string {
  const { name, runs, bound } = each
  const details = [runs && runsWords(each), bound?.name && `set by ${boundWords(bound)}`].filter(
    Boolean,
  )
  return `${name}, at ${placeOf(each)}${details.length > 0 ? `: ${details.join(', ')}` : ''}`
}

function placeOf({ stack: [frame], compiledLine }: ShaderFunction): string {
  return frame ? formatCodeLine(frame) : `compiled line ${compiledLine}`
}
