// The filters of PixiJS 7 and 8. They draw to pooled targets, whose identity and size change from
// frame to frame, so their passes are named for their job.

import { FILTERS } from '../../../model/made-up-names.js'
import type { Args } from '../../hooks/calls.js'
import type { EngineNames, Foreign } from '../../scopes/engine-names.js'
import { Passes, watch } from './hooks.js'
import { labelOf, nameOf, ownSourceOf } from './pixi-objects.js'
import { Numbering, wordsOf } from './words.js'

/** A container with its filters. Blend modes use filters too, and have no container. */
export interface Filtered {
  container: Foreign
  filters: Foreign[]
}

/** Version 7 doesn't name its filters' programs, so they are known by their text. */
const KINDS_BY_SOURCE: [RegExp, string][] = [
  [/vBlurTexCoords/, 'blur'],
  [/uniform float m\[20\]/, 'color matrix'],
  [/uniform sampler2D mapSampler;[^]*uniform highp vec4 inputSize/, 'displacement'],
  [/uniform float npmAlpha/, 'mask'],
  [/uniform float uNoise;\s*uniform float uSeed/, 'noise'],
  [/FXAA_REDUCE_MIN/, 'FXAA'],
  [/gl_FragColor = texture2D\(uSampler, vTextureCoord\) \* uAlpha;/, 'alpha'],
]

/** Text can be filtered as it is turned into a texture. */
const NOTHING_FILTERED: Filtered = { container: undefined, filters: [] }

const kindByFilter = new WeakMap<object, string | undefined>()

/** Returns the running pass. */
export function hookFilters(
  system: Foreign,
  names: EngineNames,
  filteredOf: (pushArgs: Args) => Filtered,
): Passes {
  const passes = new Passes(names)
  const numbering = new Numbering(names)
  const stack: Filtered[] = []
  watch(names, system, 'push', {
    enter(_, args) {
      passes.open('filter input')
      stack.push(filteredOf(args))
    },
  })
  watch(names, system, 'pop', {
    enter: () => passes.rename(FILTERS),
    leave() {
      passes.close()
      stack.pop()
    },
  })
  // A filter may go on to draw by itself, so a step's name holds until the next, or the end of `pop`.
  const isPopping = () => passes.current() === FILTERS
  names.during(system, 'pop', () => {
    const { container } = stack.at(-1)!
    names.set(labelOf(container), container)
  })
  watch(names, system, 'applyFilter', {
    enter: (_, [step]) => describe(step),
    leave: () => isPopping() || names.set(),
  })

  function describe(step: Foreign): void {
    const { container, filters } = (isPopping() && stack.at(-1)) || NOTHING_FILTERED
    const filter = filters.find((one) => one === step || Object.values(one).includes(step)) ?? step
    const kind = kindOf(filter) ?? kindOf(step)
    const label = labelOf(container)
    if (label) names.set(label, filter, { name: `${kind ?? 'custom'} filter` })
    else if (!kind) names.setUnnamed({ kind: 'Filter', material: step, ownSourceOf }, filter)
    else {
      const name = container ? `${kind} filter on ${nameOf(container)}` : `${kind} filter`
      names.set(numbering.nameOf(filter, name), filter)
    }
  }
  return passes
}

/** Undefined for a program that its author didn't name. */
function kindOf(filter: Foreign): string | undefined {
  if (!kindByFilter.has(filter)) {
    // A blur only runs two other filters.
    const { glProgram, program } = filter.blurXFilter ?? filter
    const source = glProgram?.fragment ?? program?.fragmentSrc ?? ''
    const name = /#define SHADER_NAME (\S+)/
      .exec(source)?.[1]
      .replace(/(-(horizontal|vertical)-pass)?(-filter)?(-fragment)?(-\d+)?$/, '')
    const isNamed = name && !/^pixi-(program|shader)$/.test(name)
    const kind = isNamed ? wordsOf(name) : KINDS_BY_SOURCE.find(([text]) => text.test(source))?.[1]
    kindByFilter.set(filter, kind)
  }
  return kindByFilter.get(filter)
}
