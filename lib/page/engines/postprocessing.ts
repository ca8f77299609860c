// pmndrs postprocessing. Its passes and effects carry their names as strings, which a minifier keeps.

import type { Adapter, Engine, Foreign } from '../scopes/engine-names.js'
import type { ThreePasses } from './three-passes.js'
import { hookRenderer } from './three.js'

/** Each hook leaves an undo behind, and an app may make its passes anew again and again. */
const MAX_HOOKS = 5000
const MAX_EFFECTS_NAMED = 4

/** Takes the composer, and hooks its renderer too. */
const adapter: Adapter = (composer, names) => {
  if (!isComposer(composer)) return false
  const hooked = hookRenderer(composer.renderer, names)
  if (!hooked) return false
  const { passes, materialNames } = hooked
  const jobs = new WeakMap<object, string>()
  const outer: Pick<ThreePasses, 'effect' | 'effectThings'>[] = []
  let hooks = 0

  const enter = (owner: Foreign) => {
    outer.push({ effect: passes.effect, effectThings: passes.effectThings })
    passes.effect = jobs.get(owner)
    passes.effectThings = [...(owner.effects?.length === 1 ? owner.effects : []), owner, composer]
  }
  const leave = () => Object.assign(passes, outer.pop())

  function nameJobs(): void {
    // Twins are numbered by their places, so that passes which are made anew keep their rows.
    const counts = new Map<string, number>()
    function add(owner: Foreign, method: string, name: string): string {
      const count = (counts.get(name) ?? 0) + 1
      counts.set(name, count)
      if (!jobs.has(owner) && hooks++ < MAX_HOOKS) names.during(owner, method, enter, leave)
      jobs.set(owner, count > 1 ? `${name} #${count}` : name)
      return jobs.get(owner)!
    }
    for (const pass of composer.passes) {
      const job = add(pass, 'render', passName(pass))
      if (!Array.isArray(pass.effects)) continue
      // An effect draws to targets of its own in `update`. Then one shader applies them all.
      for (const effect of pass.effects) add(effect, 'update', String(effect.name || 'Effect'))
      const material = pass.fullscreenMaterial
      if (material?.name === 'EffectMaterial') materialNames.set(material, job)
    }
  }
  return names.during(composer, 'render', nameJobs)
}

function passName({ name, effects }: Foreign): string {
  if (name !== 'EffectPass' || !effects?.length) return String(name || 'Pass')
  const named = effects.slice(0, MAX_EFFECTS_NAMED).map((effect: Foreign) => effect.name)
  return `EffectPass (${named.join(', ')}${effects.length > named.length ? ', …' : ''})`
}

function isComposer(candidate: object): boolean {
  return ['passes', 'inputBuffer', 'outputBuffer'].every((key) => Object.hasOwn(candidate, key))
}

export const postprocessing: Engine = {
  name: 'postprocessing',
  adapter,
  contextPaths: ['renderer.getContext()'],
  isInstance: isComposer,
}
