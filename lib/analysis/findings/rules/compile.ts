import type { Cause } from '../../../model/stalls.js'
import { forEngine, formatNs, lacks, type Rule, type Setting } from './rule.js'

const MAX_DIFFERENCES = 3
const NOTED_ASIDE_SHARE = 0.2
const LIGHTS = /^(NUM_\w+_LIGHT|(POINT|DIR|SPOT|HEMI)?LIGHT\d)/

/** What the adapters call the pass in which a composer draws the scene. */
const COMPOSED_SCENE = /^main scene\b/
const STEADY_LIGHTS = {
  'three.js':
    "Keep the number of lights the same: set a light's intensity to 0, and leave it visible.",
  'Babylon.js': "Keep the lights the same: set a light's intensity to 0, and leave it enabled.",
}

export const compile: Rule = ({ causes, subject, ns, asideNs, key }, when, setting) => {
  const programs = causes.filter(({ isPart }) => !isPart)
  const [first = causes[0]] = programs
  const noun = setting.isWebGPU ? 'pipelines' : 'programs'
  const isGroup = key === 'compiles'
  const count = isGroup
    ? Math.max(programs.length, new Set(causes.map((cause) => cause.subject)).size)
    : programs.length
  const isSerial =
    count > 3 && programs.filter(({ isLinkedAlone }) => isLinkedAlone).length > count / 2
  const isInDraw = !setting.isWebGPU && asideNs > ns / 2
  const aside = setting.isWebGPU
    ? 'away from the main thread'
    : `in ${count > 1 ? 'first draws' : 'its first draw'}`
  return {
    subject: isGroup ? `${count} ${noun}` : subject,
    stack: first.stack,
    what: isGroup
      ? `compiling ${count} ${noun}`
      : `compiling "${subject}"${count > 1 ? `, ${count} ${noun}` : ''}`,
    remarks: [
      isSerial && 'linked one at a time',
      isGroup ? `the slowest being "${subject}"` : when !== 'loading' && whyAgain(first),
      asideNs > ns * NOTED_ASIDE_SHARE &&
        `${asideNs > ns * 0.95 ? 'nearly all' : formatNs(asideNs)} of it ${aside}`,
    ],
    advice:
      when === 'loading'
        ? loadingAdvice(causes, isSerial, setting)
        : advice(first, isInDraw, setting),
  }
}

function whyAgain({ differences }: Cause): string | undefined {
  if (!differences) return undefined
  if (differences.length === 0) return 'again, from the very same source'
  const words = differences.slice(0, MAX_DIFFERENCES).map(({ name, from, to }) => {
    // Engines leave out a count of 0.
    const isCount = /^NUM_|\[\]$/.test(name)
    if (isCount || (from && to)) return `${name} went from ${from ?? 0} to ${to ?? 0}`
    return `${name} was ${to === null ? 'removed' : 'defined'}`
  })
  const more = differences.length - words.length
  const last = more > 0 ? `${more} more changed` : words.pop()
  return `again because ${words.length > 0 ? `${words.join(', ')} and ` : ''}${last}`
}

/** The engine's way to compile that very program without drawing, if it has one. */
function callAhead({ path }: Cause, setting: Setting): string | undefined {
  return forEngine(setting, {
    'three.js': threeCallAhead(path, setting),
    'Babylon.js': 'material.forceCompilationAsync(mesh)',
  })
}

/** It compiles the scene's own materials, and for the target that is set. So no shadow's, and no effect's. */
function threeCallAhead(path: string[] | undefined, setting: Setting): string | undefined {
  const call = `renderer.${lacks(setting, 'compileAsync') ? 'compile' : 'compileAsync'}(scene, camera)`
  const isComposed = (names: string[]) => names.some((name) => COMPOSED_SCENE.test(name))
  if (setting.isWebGPU || lacks(setting, 'EffectComposer')) {
    // The node renderer has a target of its own for the scene, and `pass()` makes others.
    const hasPass = setting.scene?.places.some((place) =>
      place.path.some((name) => /^scene pass/.test(name)),
    )
    return hasPass || path?.some((name) => /^shadow map/.test(name)) ? undefined : call
  }
  if (!path) return call
  if (isComposed(path)) {
    const buffer = setting.engines.includes('postprocessing') ? 'inputBuffer' : 'readBuffer'
    return `renderer.setRenderTarget(composer.${buffer}), then ${call}, then setRenderTarget(null)`
  }
  const hasComposer = setting.scene?.places.some((place) => isComposed(place.path))
  return path.includes('canvas') && !hasComposer ? call : undefined
}

function advice(cause: Cause, isInDraw: boolean, setting: Setting): string {
  const { differences } = cause
  if (differences?.length === 0)
    return 'Keep the material or program, and use it again instead of making it anew.'
  const call = callAhead(cause, setting)
  const lights =
    differences?.some(({ name }) => LIGHTS.test(name)) && forEngine(setting, STEADY_LIGHTS)
  // These calls link a program, and draw nothing.
  const ahead = `while loading: ${call}${isInDraw ? ', and then draw it once' : ''}.`
  if (lights) return call ? `${lights} Or compile each variant ${ahead}` : lights
  const whose = forEngine(setting, {
    'three.js': ' Its mesh must be in the scene by then, and may be hidden.',
  })
  if (call) return `Compile it ${ahead}${whose ?? ''}`
  if (setting.engines.length > 0)
    return 'Draw with it once while loading, so that it is compiled before it is needed.'
  return setting.isWebGPU
    ? 'Make it ahead of time, with createRenderPipelineAsync() or createComputePipelineAsync().'
    : 'Link it and draw with it once while loading, or poll KHR_parallel_shader_compile before using it.'
}

function loadingAdvice(causes: Cause[], isSerial: boolean, setting: Setting): string {
  const call = causes.map((cause) => callAhead(cause, setting)).find(Boolean)
  if (call && !lacks(setting, 'compileAsync'))
    return `Share materials, and let them compile side by side before the first frame: ${call.replace(/\w+\.\w+Async/, 'await $&')}.`
  if (setting.engines.length > 0)
    return 'Use fewer different materials and effects in the first view.'
  if (setting.isWebGPU)
    return 'Make pipelines with createRenderPipelineAsync(), and await them all together.'
  return isSerial
    ? 'Link all the programs first, and only then ask for any status or location, so that they compile side by side.'
    : 'Compile only what the first frame needs, and poll KHR_parallel_shader_compile for the rest.'
}
