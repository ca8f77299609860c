// The step from parsed JSON to a speedscope file that the rest of the code can trust.

import { InputError } from '../input-error.js'
import {
  SCHEMA_URL,
  type EventedProfile,
  type Frame,
  type Profile,
  type SampledProfile,
  type SpeedscopeFile,
} from './file.js'
import { describeFinding } from './findings.js'
import { isObject, looseNumber, type JsonObject } from './loose-json.js'
import { readMetadata, whyDamaged, whyTooNew } from './metadata.js'
import { validate } from './validate.js'

/**
 * Turns any JSON that speedscope would show right into a file that is true to its type, so that no
 * later step meets numeric text or a null. Works in place, since files can be large.
 */
export function normalize(json: unknown, warn: (message: string) => void): SpeedscopeFile {
  const error = validate(json).find(({ severity }) => severity === 'error')
  if (error) throw new InputError(describeFinding(error))
  const file = json as SpeedscopeFile
  file.$schema = SCHEMA_URL
  file.activeProfileIndex = Number(file.activeProfileIndex || 0)
  if (typeof file.name !== 'string') delete file.name
  if (typeof file.exporter !== 'string') delete file.exporter
  file.shared.frames = file.shared.frames.map(normalizeFrame)
  for (const profile of file.profiles) {
    const tooNew = whyTooNew(profile)
    if (tooNew) throw new InputError(tooNew)
    normalizeProfile(profile, file.shared.frames.length, warn)
  }
  return file
}

function normalizeFrame(frame: unknown): Frame {
  const { name, file, line, col, ...others } = isObject(frame)
    ? frame
    : ({} as Record<string, unknown>)
  // It would override the frame's identity, which a merge changes.
  delete others.key
  const position = (value: unknown) =>
    value === null || Number.isNaN(looseNumber(value)) ? undefined : looseNumber(value)
  return {
    name: typeof name === 'string' ? name : '',
    file: typeof file === 'string' ? file : undefined,
    line: position(line),
    col: position(col),
    ...others,
  }
}

function normalizeProfile(
  profile: Profile,
  frameCount: number,
  warn: (message: string) => void,
): void {
  if (typeof profile.name !== 'string') profile.name = ''
  if (typeof profile.unit !== 'string') profile.unit = 'none'
  profile.startValue = looseNumber(profile.startValue)
  const lastValue =
    profile.type === 'evented'
      ? normalizeEvents(profile, warn)
      : normalizeSamples(profile, frameCount)
  // Speedscope shows whichever is longer.
  profile.endValue = Math.max(looseNumber(profile.endValue), lastValue)
}

function normalizeEvents(profile: EventedProfile, warn: (message: string) => void): number {
  const { events } = profile
  let kept = 0
  let depth = 0
  let roots = 0
  for (const event of events) {
    if (event.type !== 'O' && event.type !== 'C') continue
    if (depth === 0) roots++
    depth += event.type === 'O' ? 1 : -1
    if (typeof event.at !== 'number') event.at = looseNumber(event.at)
    if (typeof event.frame !== 'number') event.frame = looseNumber(event.frame)
    events[kept++] = event
  }
  if (kept < events.length) {
    warn(
      `ignored ${events.length - kept} event(s) of unknown type in "${profile.name}", as speedscope does`,
    )
    events.length = kept
  }
  if (profile.webglProfiler !== undefined) {
    const key: unknown = profile.webglProfiler
    const damage = whyDamaged(key, roots)
    profile.webglProfiler = damage ? undefined : readMetadata(key as JsonObject)
    if (damage) warn(`ignored the damaged webglProfiler key of "${profile.name}": ${damage}`)
  }
  return events.at(-1)?.at ?? profile.startValue
}

function normalizeSamples(profile: SampledProfile, frameCount: number): number {
  const { samples, weights } = profile
  let total = 0
  samples.forEach((stack, index) => {
    weights[index] = looseNumber(weights[index])
    total += weights[index]
    for (let depth = 0; depth < stack.length; depth++) stack[depth] = looseNumber(stack[depth])
    // Speedscope skips a weightless sample unread, so its frames may not exist.
    const isFrame = (frame: number) => Number.isInteger(frame) && frame >= 0 && frame < frameCount
    if (weights[index] === 0 && !stack.every(isFrame)) stack.length = 0
  })
  return profile.startValue + total
}
