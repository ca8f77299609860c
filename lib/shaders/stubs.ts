// Makes a function return at once, to see whether anyone would miss it.

import { insertion, type Splice } from '../model/splices.js'
import { areSureToEnd } from './endings.js'
import type { Program, ShaderFunction } from './program.js'
import { allStatements } from './sites.js'

export interface Stub {
  /** What it returns, as code. */
  result: string
  splice: Splice
}

/** With the values that most often mean "no effect". None if a wrong one could keep a loop from ending. */
export function stubsOf(program: Program, stubbed: ShaderFunction): Stub[] {
  if (stubbed.hasOutputs || !areSureToEnd(program, allStatements(program))) return []
  // The body stays, as a WebGPU pipeline's own layout follows the bindings that it names.
  return resultsOf(stubbed).map((result) => ({
    result,
    splice: insertion(stubbed.body.start + 1, ` if (true) { return ${result}; }`),
  }))
}

function resultsOf({ result, parameters }: ShaderFunction): string[] {
  if (!result) return ['']
  const type = result.type.split(' ').at(-1)!
  if (!/^(float|f32|vec[234](f|<f32>)?)$/.test(type)) return []
  const shape = JSON.stringify(result.components)
  const passedOn = parameters.find(
    ({ name, components }) => /^\w/.test(name) && JSON.stringify(components) === shape,
  )
  const constants = ['1.0', '0.0'].map((value) =>
    type.startsWith('vec') ? `${type}(${value})` : value,
  )
  return [...constants, ...(passedOn ? [passedOn.name] : [])]
}
