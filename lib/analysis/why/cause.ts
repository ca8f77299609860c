// Splits what a scope costs by the differences between its variants, and names a cause where they
// leave no doubt.

import type { Coverage, ShaderStage, Variant } from '../../model/edits.js'
import {
  type Estimate,
  type Experimented,
  type Parts,
  scaledBy,
  type ScopeCause,
} from '../../model/why.js'
import {
  CAUSE_CONFIDENCE,
  CREDIBLE_PARTS,
  LEAST_GEOMETRY,
  MIN_FRAGMENTS_PER_PRIMITIVE,
  LEAST_OVERDRAW_LAYERS,
  SLOW_VERTEX_SHADER_SHARE,
} from '../thresholds.js'
import { estimate } from './estimate.js'
import type { OwnTime } from './own-time.js'

/** Drawing each pixel once would save its shading too. So with many layers, a light shader is overdraw. */
const LAYERS_PER_WEIGHT = 3
const MAX_OVERDRAW_WEIGHT = 8

/** Of the shading. */
const MAX_STAND_IN_EXCESS = 0.25

/** The time of one replay of each variant, taken close together. */
export type Round = Contrast & { stepMs: number }

export interface ScopeFacts {
  /** Null if the timer can't be trusted. */
  timed: OwnTime | null
  primitives: number | null
  draws: number
  coverage?: Coverage
}

/** A weight for each variant's time. */
type Contrast = Partial<Record<Variant, number>>

const CONTRASTS = {
  saved: { unaltered: 1, leftOut: -1 },
  geometry: { scissored: 1, leftOut: -1 },
  vertexShader: { scissored: 1, noVertexShader: -1 },
  fragments: { unaltered: 1, scissored: -1 },
  overdraw: { noShader: 1, scissored: -1 },
  shader: { smallTextures: 1, noShader: -1 },
  textures: { unaltered: 1, smallTextures: -1 },
} satisfies Record<string, Contrast>
const SHADING: Contrast = { unaltered: 1, noShader: -1 }

/** Null if there are too few rounds. */
export function judge(given: Round[], facts: ScopeFacts): Experimented | null {
  const rounds = withFairStandIns(given)
  const measured = Object.entries(CONTRASTS).map(([name, each]) => [
    name,
    atSpeedOfAll(rounds, each),
  ])
  const { saved, ...parts }: Parts & { saved?: Estimate } = Object.fromEntries(
    measured.filter(([, found]) => found),
  )
  return saved ? { saved, parts, cause: findCause(rounds, parts, facts) } : null
}

/**
 * Stand-ins for which the shader stops early would have its arithmetic taken for sampling, so the
 * slower kind counts. If that is slower than the real textures too, neither does.
 */
function withFairStandIns(rounds: Round[]): Round[] {
  const difference = measure(rounds, { emptyTextures: 1, smallTextures: -1 })
  const slower = difference && difference.ms > 0 ? 'emptyTextures' : 'smallTextures'
  const [excess, shading] = [{ [slower]: 1, unaltered: -1 }, SHADING].map((it) =>
    measure(rounds, it),
  )
  const isFair =
    difference &&
    excess &&
    excess.interval[0] <= Math.max(shading?.ms ?? 0, 0) * MAX_STAND_IN_EXCESS
  return rounds.map((round) => ({ ...round, smallTextures: isFair ? round[slower] : undefined }))
}

/** The parts may be from the first rounds only, and the machine's speed may have changed since. */
function atSpeedOfAll(rounds: Round[], contrast: Contrast): Estimate | null {
  const found = measure(rounds, contrast)
  if (!found) return null
  const its = rounds.filter((round) =>
    entriesOf(contrast).every(([variant]) => round[variant] !== undefined),
  )
  const [allMs, itsMs] = [rounds, its].map((some) => measure(some, { unaltered: 1 })!.ms)
  return scaledBy(found, itsMs > 0 ? allMs / itsMs : 1)
}

function findCause(rounds: Round[], parts: Parts, facts: ScopeFacts): ScopeCause | null {
  const exceeds = (contrast: Contrast, other: Contrast = {}, weight: number = 1) =>
    (measure(rounds, plus(contrast, other, -weight), CAUSE_CONFIDENCE)?.interval[0] ?? 0) > 0
  const { geometry, overdraw, shader, textures } = CONTRASTS
  const { timed, coverage, primitives, draws } = facts
  const named = (cause: ScopeCause, contrast: Contrast) =>
    exceeds(contrast) && isCredible(rounds, contrast, timed) ? cause : null

  // Without its pixels, whatever the scope hid is drawn instead. That is no part of their cost.
  const isOccluder = (parts.overdraw?.ms ?? 0) < 0
  const fragments = isOccluder ? SHADING : CONTRASTS.fragments
  const isSlight =
    (primitives ?? Infinity) < LEAST_GEOMETRY.primitives && draws < LEAST_GEOMETRY.draws
  if (exceeds(geometry, fragments))
    return isSlight && !isVertexShaderSlow(parts) ? null : named('geometry', geometry)
  const withRaster = plus(geometry, overdraw, 1)
  const ofTinyPrimitives =
    !isSlight && arePrimitivesTiny(primitives, coverage) && exceeds(withRaster, SHADING)
      ? named('geometry', withRaster)
      : null
  if (!exceeds(fragments, geometry)) return ofTinyPrimitives

  const layers = coverage?.layers ?? 1
  const weight = Math.min(Math.max(layers / LAYERS_PER_WEIGHT, 1), MAX_OVERDRAW_WEIGHT)
  const raster = isOccluder ? {} : overdraw
  if (exceeds(textures, plus(CONTRASTS.fragments, textures, -1)) && !parts.overdraw) {
    return named('textures', textures)
  }
  for (const [cause, contrast, rival] of [
    ['shader', shader, textures],
    ['textures', textures, shader],
  ] as const) {
    if (exceeds(contrast, rival) && exceeds(contrast, raster, weight)) return named(cause, contrast)
  }
  const isLayered = layers >= LEAST_OVERDRAW_LAYERS && exceeds(overdraw, SHADING, 1 / weight)
  return ofTinyPrimitives ?? (isLayered ? named('overdraw', fragments) : null)
}

/**
 * Whether a part fits the scope's own time, as it was recorded or as a share of the replayed frame:
 * the machine's speed may have changed in between.
 */
function isCredible(rounds: Round[], part: Contrast, timed: OwnTime | null): boolean {
  if (!timed) return true
  const { least, most, frameShare } = CREDIBLE_PARTS
  const [partMs, frameMs] = [part, { unaltered: 1 }].map((each) => measure(rounds, each)!.ms)
  return [timed.ms, timed.share === null ? timed.ms : timed.share * frameMs].some(
    (ownMs) => partMs >= ownMs * least && partMs <= ownMs * most + frameMs * frameShare,
  )
}

/** Rasterizing then costs by the primitive, not by the pixel. */
export function arePrimitivesTiny(primitives: number | null, coverage?: Coverage): boolean {
  if (!coverage || !primitives) return false
  return (coverage.pixels * coverage.layers) / primitives < MIN_FRAGMENTS_PER_PRIMITIVE
}

/**
 * Some renderers run straight-line code even on the side of a branch that isn't taken, so that skipping
 * a shader saves little. `time` is what running it twice adds, which then has the last word.
 */
export function withShaderTime(
  found: Experimented,
  stage: ShaderStage,
  time: Estimate,
): Pick<Experimented, 'cause' | 'parts'> {
  const { cause, parts } = found
  const { vertexShader, geometry, overdraw, shader, textures, fragments } = parts
  const shifted = ({ ms, interval: [low, high] }: Estimate, byMs: number): Estimate => ({
    ms: ms + byMs,
    interval: [low + byMs, high + byMs],
  })
  if (stage === 'vertex' && geometry && time.interval[0] > (vertexShader?.ms ?? 0))
    return { cause, parts: { ...parts, vertexShader: time.ms < geometry.ms ? time : geometry } }
  if (stage !== 'fragment' || !overdraw || !shader || !textures) return { cause, parts }
  const skippedMs = fragments!.ms - overdraw.ms
  if (time.interval[0] <= skippedMs || overdraw.ms <= 0) return { cause, parts }
  const missedMs = Math.min(time.ms - skippedMs, overdraw.ms)
  const mended = {
    ...parts,
    shader: shifted(shader, missedMs),
    overdraw: shifted(overdraw, -missedMs),
  }
  const isMost = time.interval[0] - Math.max(textures.ms, 0) > found.saved.ms / 2
  // Drawing each pixel once would save its shading too.
  return { cause: isMost && cause !== 'overdraw' ? 'shader' : cause, parts: mended }
}

/** Whether that is what its geometry comes to, rather than the number of its primitives. */
export function isVertexShaderSlow({ vertexShader, geometry }: Parts): boolean {
  return Boolean(
    vertexShader &&
    geometry &&
    vertexShader.interval[0] > 0 &&
    vertexShader.ms >= geometry.ms * SLOW_VERTEX_SHADER_SHARE,
  )
}

function plus(contrast: Contrast, other: Contrast, weight: number): Contrast {
  const total = { ...contrast }
  for (const [variant, amount] of entriesOf(other)) {
    total[variant] = (total[variant] ?? 0) + amount * weight
  }
  return total
}

/** Over the rounds that have all of its variants. */
function measure(rounds: Round[], contrast: Contrast, confidence?: number): Estimate | null {
  const terms = entriesOf(contrast)
  const valuesMs = rounds.map((round) =>
    terms.reduce((total, [variant, weight]) => total + (round[variant] ?? NaN) * weight, 0),
  )
  return estimate(valuesMs.filter(Number.isFinite), rounds[0]?.stepMs, confidence)
}

function entriesOf(contrast: Contrast): [Variant, number][] {
  return Object.entries(contrast) as [Variant, number][]
}
