// Where in the page's code the running call came from.

import type { Caller } from '../../model/stack.js'
import { isOwnCode } from './own-code.js'
import { isAddress, readStack, type StackSite } from './stack-sites.js'

/** Room for our own frames, so that they don't use up the depth that was asked for. */
const OWN_DEPTH = 20

/** Innermost first. Built-in functions are left out, as are ours. */
export function findCallers(maxDepth: number): Caller[] {
  return callersAmong(readStack(maxDepth + OWN_DEPTH), maxDepth)
}

/** The same for a stack that has been read. */
export function callersAmong([reader, ...sites]: StackSite[], maxDepth: number): Caller[] {
  return sites
    .filter((site) => !isOwnCode(site, reader))
    .slice(0, maxDepth)
    .map(toCaller)
}

/** The same for two stacks only if they go through the same places of the same scripts. */
export function stackKey(callers: Caller[]): string {
  return callers
    .map(({ script, line, column }) => `${line}:${column}:${Object.values(script)}`)
    .join()
}

export function toCaller({ url, hash, ...position }: StackSite): Caller {
  if (isAddress(url) || !hash) return { script: { url }, ...position }
  return { script: { scriptHash: hash }, ...(url && { sourceUrl: url }), ...position }
}
