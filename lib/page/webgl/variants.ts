// Finds what a new program differs in from an earlier one of its family, which is why it was compiled.

import type { Stages } from './state/programs.js'
import type { Cause } from '../../model/stalls.js'
import { definedName } from './names/defined-names.js'

const DEFINE = /^[ \t]*#define[ \t]+(\w+)(?![\w(])[ \t]*(.*)/gm
const UNIFORM_ARRAY = /\buniform\s[\w\s]*?\b(\w+)\s*\[\s*(\d+)\s*\]/g
/** three.js writes these macros' values straight into the text, as the lengths of arrays. */
const THREE_MACROS: Record<string, string> = {
  directionalLights: 'NUM_DIR_LIGHTS',
  pointLights: 'NUM_POINT_LIGHTS',
  spotLights: 'NUM_SPOT_LIGHTS',
  rectAreaLights: 'NUM_RECT_AREA_LIGHTS',
  hemisphereLights: 'NUM_HEMI_LIGHTS',
  directionalLightShadows: 'NUM_DIR_LIGHT_SHADOWS',
  pointLightShadows: 'NUM_POINT_LIGHT_SHADOWS',
  spotLightShadows: 'NUM_SPOT_LIGHT_SHADOWS',
  clippingPlanes: 'NUM_CLIPPING_PLANES',
}
const MAX_FAMILIES = 500
const MAX_IN_FAMILY = 8
const MAX_DIFFERENCES = 20
const MAX_VALUE_CHARACTERS = 40

type Differences = NonNullable<Cause['differences']>

interface Variant {
  settings: Map<string, string>
  textHash: number
}

export class Variants {
  readonly #families = new Map<string | number, Variant[]>()

  /** Undefined if it is the first of its family, or differs in more than its settings can tell. */
  add(stages: Stages): Differences | undefined {
    const text = stages.map(({ source }) => source).join('\n')
    const type = definedName(stages, 'SHADER_TYPE')
    const name = definedName(stages, 'SHADER_NAME')
    const family =
      type || name ? `${type} ${name}` : hashOf(text.replace(DEFINE, '').replace(/[\s\d]+/g, ''))
    const variant = { settings: settingsOf(text, type !== undefined), textHash: hashOf(text) }
    const earlier = this.#families.get(family) ?? []
    if (this.#families.size >= MAX_FAMILIES)
      this.#families.delete(this.#families.keys().next().value!)
    this.#families.set(family, [variant, ...earlier].slice(0, MAX_IN_FAMILY))
    if (earlier.some(({ textHash }) => textHash === variant.textHash)) return []
    const [fewest] = earlier
      .map(({ settings }) => differencesOf(settings, variant.settings))
      .sort((a, b) => a.length - b.length)
    return fewest?.length ? fewest.slice(0, MAX_DIFFERENCES) : undefined
  }
}

function settingsOf(text: string, isThree: boolean): Map<string, string> {
  const settings = new Map<string, string>()
  for (const [, name, length] of text.matchAll(UNIFORM_ARRAY)) {
    if (!isThree) settings.set(`${name}[]`, length)
    else if (Object.hasOwn(THREE_MACROS, name)) settings.set(THREE_MACROS[name], length)
  }
  // The first counts: an engine's own come ahead of those under conditions in the body.
  for (const [, name, value] of [...text.matchAll(DEFINE)].reverse()) {
    if (name !== 'SHADER_NAME') settings.set(name, value.trim().slice(0, MAX_VALUE_CHARACTERS))
  }
  return settings
}

function differencesOf(before: Map<string, string>, after: Map<string, string>): Differences {
  return [...new Set([...after.keys(), ...before.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .reverse()
    .map((name) => ({ name, from: before.get(name) ?? null, to: after.get(name) ?? null }))
}

function hashOf(text: string): number {
  let hash = 0
  for (let index = 0; index < text.length; index++) {
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0
  }
  return hash
}
