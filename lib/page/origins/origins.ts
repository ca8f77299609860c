// Knows where the app made each of its engine's objects. It keeps none of them alive.

import type { Origin } from '../../model/origin.js'
import { callersAmong } from '../hooks/callers.js'
import { readStack, type StackSite } from '../hooks/stack-sites.js'

/** Enough to get from an engine's base class, through an effect that makes its parts, out to the app. */
const DEPTH = 24
const MAX_KNOWN_STACKS = 4000

const origins = new WeakMap<object, Origin>()
const knownStacks = new Map<string, StackSite[]>()
const byStack = new WeakMap<StackSite[], Origin>()

/** Others who may know of an object, by the name of what they follow. They are asked seldom. */
export const originFinders = new Map<string, (thing: object) => Origin[]>()

/** The same object for the same stack. */
export function originHere(): Origin {
  if (knownStacks.size > MAX_KNOWN_STACKS) knownStacks.clear()
  const sites = readStack(DEPTH, knownStacks)
  if (!byStack.has(sites)) byStack.set(sites, { callers: callersAmong(sites, DEPTH) })
  return byStack.get(sites)!
}

export function setOrigin(thing: object, origin: Origin): void {
  origins.set(thing, origin)
}

/** Undefined if nothing is known of any. What is no object is passed over. */
export function originsOf(things: unknown[]): Origin[] | undefined {
  const objects = new Set(things.filter((thing): thing is object => Object(thing) === thing))
  const found = [...objects].flatMap((thing) => [
    ...(origins.has(thing) ? [origins.get(thing)!] : []),
    ...[...originFinders.values()].flatMap((find) => quietly(find, thing)),
  ])
  return found.length > 0 ? found : undefined
}

/** A finder reads a library's private parts, which may have changed. */
function quietly(find: (thing: object) => Origin[], thing: object): Origin[] {
  try {
    return find(thing)
  } catch {
    return []
  }
}
