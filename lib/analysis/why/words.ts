// Puts the result of a scope's experiments into words.

import type { Coverage } from '../../model/edits.js'
import {
  CAUSES,
  type Estimate,
  type Parts,
  type ScopeCause,
  type ScopeWhy,
} from '../../model/why.js'
import { forEngine, type Setting } from '../findings/rules/rule.js'
import type { ScopeReport } from '../report-types.js'
import { arePrimitivesTiny, isVertexShaderSlow } from './cause.js'

/** The count of one pixel ends at 255. */
const SATURATED_LAYERS = 250
const SMALL_DRAWS = { count: 50, primitives: 500 }

const ADVICE: Record<ScopeCause, Record<string, string> & { any: string }> = {
  geometry: {
    any: 'Draw fewer primitives, with simpler meshes or levels of detail, or do less in the vertex shader.',
    'three.js':
      'Draw fewer primitives, with a simpler geometry or a LOD, or do less in the vertex shader.',
    'Babylon.js':
      'Draw fewer primitives, with simpler meshes or mesh.addLODLevel(), or do less in the vertex shader.',
    'MapLibre GL': "Raise a GeoJSON source's tolerance, or give the layer a minzoom or a filter.",
  },
  overdraw: {
    any: 'Draw fewer or smaller layers, trim their empty parts, or draw opaque ones first, from the front.',
    PixiJS: 'Draw fewer or smaller layers, or flatten those that stand still into one texture.',
    'MapLibre GL': 'Merge or filter the features that overlap, or make them smaller.',
  },
  shader: {
    any: 'Do less for each pixel, move work to the vertex shader or a texture, or draw it at a lower resolution.',
  },
  textures: {
    any: 'Take fewer samples, or use smaller or compressed textures, with mipmaps where they are drawn small.',
  },
}
const BATCH = 'These are many small draws: join them, or draw them as instances.'
const FEWER_PIXELS = 'Draw it on fewer pixels or at a lower resolution, or do less for each.'
const LESS_FOR_VERTICES = 'Do less in the vertex shader, or run it for fewer vertices.'
const LESS_COMPUTE = 'Dispatch fewer workgroups, do less in each, or run it less often.'
const LESS = 'Draw less of it, or draw it less often.'

export function formatAmount(ms: number): string {
  const size = Math.abs(ms)
  // A frame on a GPU may take under a millisecond.
  const text = ms.toFixed(
    size >= 99.5 ? 0 : size >= 0.995 || size === 0 ? 1 : size >= 0.0995 ? 2 : 3,
  )
  return Number(text) === 0 ? text.replace('-', '') : text
}

export function formatEstimate({ ms, interval }: Estimate): string {
  return `${formatAmount(ms)} ms (${interval.map(formatAmount).join(' to ')})`
}

/** Without the frame, or a pass that is named after it. */
export function scopeWords({ path }: Pick<ScopeReport, 'path'>): string {
  const names = path.length > 1 ? path.slice(1) : path
  return names.filter((name, depth) => name !== names[depth + 1]).join(' > ')
}

/** What each part is called. With textures unknown, `fragments` stands for the three that it holds. */
const PART_WORDS = {
  geometry: 'geometry',
  overdraw: 'rasterizing and blending',
  shader: 'fragment shader',
  textures: 'textures',
  fragments: 'work for each pixel',
}
type Part = keyof typeof PART_WORDS

export function causeWords(why: ScopeWhy, scope: ScopeReport, setting: Setting): string {
  const { cause, parts, coverage } = why
  const covered = coverage?.pixels ? `, on ${coverageWords(coverage)}` : ''
  const amount = (part: Estimate | undefined) => `${formatAmount(part!.ms)} ms`
  switch (cause) {
    case 'geometry':
      return isVertexShaderSlow(parts)
        ? `geometry, in the vertex shader: ${amount(parts.vertexShader)}, for ${geometryWords(scope, coverage)}`
        : `geometry: ${geometryWords(scope, coverage)}${partsOf(parts)[0] === 'overdraw' ? ', too small to rasterize well' : ''}`
    case 'overdraw':
      return `overdraw: each of ${counted(coverage!.pixels, 'pixel')} is drawn ${timesWords(coverage!)}`
    case 'shader':
      return `the fragment shader's arithmetic: ${amount(parts.shader)}${covered}`
    case 'textures':
      return `sampling textures: ${amount(parts.textures)}${covered}`
  }
  if (isCompute(why, setting)) return 'compute work'
  const [largest] = partsOf(parts)
  if (!largest || why.saved.interval[0] <= 0) return `its saving is too small to split${covered}`
  return `its largest part is ${largest === 'shader' ? 'the ' : ''}${PART_WORDS[largest]}: ${amount(parts[largest])}${covered}`
}

/** Null if it has no parts. */
export function splitWords(parts: Parts): string | null {
  const words = partsOf(parts).map(
    (part) => `${PART_WORDS[part]} ${formatAmount(Math.max(parts[part]!.ms, 0))}`,
  )
  return words.length > 1 ? `split, in ms: ${words.join(', ')}` : null
}

/** Those that add up to the saving, largest first. */
function partsOf(parts: Parts): Part[] {
  const all: Part[] = parts.overdraw && parts.shader ? [...CAUSES] : ['geometry', 'fragments']
  return all.filter((part) => parts[part]).sort((a, b) => parts[b]!.ms - parts[a]!.ms)
}

export function adviceFor(why: ScopeWhy, { counts }: ScopeReport, setting: Setting): string {
  if (isCompute(why, setting)) return LESS_COMPUTE
  const largest = why.cause ?? partsOf(why.parts)[0]
  if (!largest) return LESS
  const areTiny = arePrimitivesTiny(counts?.primitives ?? null, why.coverage)
  const part = largest === 'overdraw' && areTiny ? 'geometry' : largest
  // Rasterizing that is no overdraw is the price of the pixels themselves.
  if (part === 'fragments' || (part === 'overdraw' && !why.cause)) return FEWER_PIXELS
  const [draws, primitives] = [counts?.draws ?? 0, counts?.primitives ?? Infinity]
  const areSmall = draws >= SMALL_DRAWS.count && primitives / draws < SMALL_DRAWS.primitives
  if (part === 'geometry' && isVertexShaderSlow(why.parts)) return LESS_FOR_VERTICES
  if (part === 'geometry' && areSmall) return BATCH
  return forEngine(setting, ADVICE[part]) ?? ADVICE[part].any
}

function isCompute({ parts }: ScopeWhy, { isWebGPU }: Setting): boolean {
  return isWebGPU && !parts.geometry
}

function geometryWords({ counts }: ScopeReport, coverage: Coverage | undefined): string {
  const { primitives = null, draws = null } = counts ?? {}
  return [
    primitives === null ? 'its primitives' : counted(primitives, 'primitive'),
    draws !== null && draws > 1 && `in ${counted(draws, 'draw')}`,
    coverage && `on ${counted(coverage.pixels, 'pixel')}`,
  ]
    .filter(Boolean)
    .join(' ')
}

function coverageWords(coverage: Coverage): string {
  return `${counted(coverage.pixels, 'pixel')} drawn ${timesWords(coverage)}`
}

function timesWords({ layers }: Coverage): string {
  if (layers > SATURATED_LAYERS) return `over ${SATURATED_LAYERS} times`
  return layers < 1.05 ? 'once' : `${Number(layers.toFixed(layers < 10 ? 1 : 0))} times`
}

export function counted(count: number, noun: string): string {
  if (count >= 1e6) return `${(count / 1e6).toFixed(1)} million ${noun}s`
  const whole = Math.round(count)
  return `${whole.toLocaleString('en-US')} ${noun}${whole === 1 ? '' : 's'}`
}
