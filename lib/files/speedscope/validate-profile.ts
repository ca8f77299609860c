// Checks the events or samples of one profile against what speedscope really accepts.

import type { Findings } from './findings.js'
import type { FrameTable } from './frame-table.js'
import { checkClose, checkEvented, checkOpen, checkSampled } from './generated/schema-checks.js'
import { isObject, looseNumber, shown, type JsonObject } from './loose-json.js'

// Each walk stops at its first error, as speedscope does: what follows would only echo it.

export function validateProfile(profile: unknown, frames: FrameTable, found: Findings): void {
  if (!isObject(profile)) return found.error(`the profile is ${shown(profile)}, not an object`)
  const isEvented = profile.type === 'evented'
  if (!isEvented && profile.type !== 'sampled') {
    return found.error(`type is ${shown(profile.type)}; it must be "evented" or "sampled"`)
  }
  for (const bound of ['startValue', 'endValue']) {
    if (Number.isFinite(looseNumber(profile[bound]))) continue
    return found.error(`${bound} is ${shown(profile[bound])}, so the profile has no length`)
  }
  for (const list of isEvented ? ['events'] : ['samples', 'weights']) {
    if (!Array.isArray(profile[list]))
      return found.error(`${list} is ${shown(profile[list])}, not a list`)
  }
  const check = isEvented ? checkEvented : checkSampled
  if (!check(profile as unknown)) found.schema(check.errors, 'the profile')

  const start = looseNumber(profile.startValue)
  const statedLength = looseNumber(profile.endValue) - start
  const length = isEvented
    ? validateEvents(profile.events as unknown[], start, frames, found)
    : validateSamples(profile, frames, found)
  if (statedLength < 0) found.warn('endValue is below startValue')
  else if (length !== undefined && length > statedLength) {
    found.warn(`the profile runs ${length - statedLength} past its endValue`)
  }
}

/** Returns the offset of the last event, unless it found an error. */
function validateEvents(
  events: unknown[],
  start: number,
  frames: FrameTable,
  found: Findings,
): number | undefined {
  if (events.length === 0) found.warn('the profile has no events')
  const fail = (index: number, message: string): undefined => {
    const scope = frames.name((events[index] as JsonObject | null)?.frame)
    found.error(message, { event: index, scope })
  }
  const openEvents: number[] = []
  const openFrames: number[] = []
  let lastOffset = 0
  for (let index = 0; index < events.length; index++) {
    const event = events[index] as JsonObject | null
    if (event === null) return fail(index, 'the event is null')
    const opens = event.type === 'O'
    if (!opens && event.type !== 'C') {
      found.warn('speedscope ignores an event whose type is not "O" or "C"', { event: index })
      continue
    }
    const frame = frames.resolve(event.frame)
    if (frame < 0) return fail(index, frames.whyUnresolved(event.frame))
    const offset = looseNumber(event.at) - start
    if (!Number.isFinite(offset)) return fail(index, `at is ${shown(event.at)}, not a time`)
    if (offset < lastOffset) {
      const earlier =
        offset < 0 ? `startValue (${start})` : `the event before (${lastOffset + start})`
      return fail(index, `time goes backwards: at (${shown(event.at)}) is below ${earlier}`)
    }
    lastOffset = offset
    if (opens) {
      openEvents.push(index)
      openFrames.push(frame)
    } else {
      openEvents.pop()
      const innermost = openFrames.pop()
      if (innermost === undefined) return fail(index, 'closes a scope while none is open')
      if (innermost !== frame) {
        const other = `"${frames.name(innermost)}" (frame ${innermost})`
        return fail(index, `closes frame ${frame} while ${other} is the innermost open scope`)
      }
    }
    const check = opens ? checkOpen : checkClose
    if (!check(event))
      found.schema(check.errors, 'the event', { event: index, scope: frames.name(frame) })
  }
  const unclosed = openEvents.pop()
  return unclosed === undefined ? lastOffset : fail(unclosed, 'the scope is never closed')
}

/** Returns the sum of the weights, unless it found an error. */
function validateSamples(
  profile: JsonObject,
  frames: FrameTable,
  found: Findings,
): number | undefined {
  const samples = profile.samples as unknown[]
  const weights = profile.weights as unknown[]
  if (samples.length !== weights.length) {
    found.error(`there are ${samples.length} samples but ${weights.length} weights`)
    return
  }
  let total = 0
  for (let sample = 0; sample < samples.length; sample++) {
    const stack = samples[sample]
    if (!Array.isArray(stack)) {
      found.error(`the sample is ${shown(stack)}, not a list of frames`, { sample })
      return
    }
    const weight = looseNumber(weights[sample])
    if (!(weight >= 0 && weight < Infinity)) {
      const scope = frames.name(stack.at(-1))
      found.error(`weight is ${shown(weights[sample])}; it must be a number from 0 up`, {
        sample,
        scope,
      })
      return
    }
    total += weight
    if (stack.length === 0) found.warn('an empty stack shows as a gap', { sample })
    for (const reference of stack) {
      if (frames.resolve(reference) >= 0) continue
      if (weights[sample] !== 0) {
        found.error(frames.whyUnresolved(reference), { sample, scope: frames.name(reference) })
        return
      }
      found.warn('a sample of weight 0 has a bad frame', { sample })
    }
  }
  return total
}
