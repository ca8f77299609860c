import { runToEnd } from '../../lib/model/job.js'
import { siteWords } from '../../lib/model/shader-split.js'
import { CostModel } from '../../lib/shaders/costs.js'
import { readShader } from '../../lib/shaders/read.js'

/** A fragment shader, unless it is WGSL with another entry point. Its entry point is `main`. */
export function shaderOf(source) {
  const stage = /@(compute|vertex)/.exec(source)?.[1] ?? 'fragment'
  return {
    stage,
    source,
    entryPoint: source.includes('fn main') ? 'main' : undefined,
    keys: ['part'],
  }
}

export const nameOf = (site) => siteWords({ kind: site.kind, name: site.function.name })

/** With its functions and loops by name, as in `loop in march`. */
export function readProgram(source) {
  const program = runToEnd(readShader(shaderOf(source)))
  const sites = new CostModel(program).nodes.map(({ site }) => site)
  return { program, sites, siteOf: (name) => sites.find((site) => nameOf(site) === name) }
}
