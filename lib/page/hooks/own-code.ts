// Distinguishes our frames from the page's. In the user's bundle we share a script with the app, so what is
// ours lies between two marks: this module, which comes first in our build, and the last of the
// entrances that the app uses. They are taken by top-level calls, which no minifier moves.

import { readStack, type StackSite } from './stack-sites.js'

/**
 * The place of its caller. A minifier moves a function that is used once to where it is used, so
 * naming `keptInPlace` a second time holds it, and all that it uses, between the marks.
 */
export function markOwnCode(keptInPlace?: unknown): OwnCodeMark {
  return { site: readStack(3)[2], keptInPlace }
}

export interface OwnCodeMark {
  site: StackSite | undefined
  keptInPlace: unknown
}

/** Taking it has V8 parse the whole script again. The agent's build drops it, as all of that is ours. */
const start = /* @__PURE__ */ markOwnCode()
let bounds: { first: StackSite; last: StackSite } | undefined

export function extendOwnCode({ site }: OwnCodeMark): void {
  if (site && start.site && (!bounds || isBefore(bounds.last, site)))
    bounds = { first: start.site, last: site }
}

/** The app may be in it too. */
export function isOwnScript(url: string): boolean {
  return url === start.site?.url
}

/** `innermost` is the frame that read the stack. With no marks, all of its script is ours. */
export function isOwnCode(site: StackSite, innermost: StackSite): boolean {
  if (!bounds) return isSameScript(site, innermost)
  const { first, last } = bounds
  if (!isSameScript(site, first)) return false
  return !isSameScript(last, first) || (!isBefore(site, first) && !isBefore(last, site))
}

function isSameScript(a: StackSite, b: StackSite): boolean {
  // The text of a stack has no hashes, and has a word for no address.
  if (a.hash !== undefined && b.hash !== undefined) return a.hash === b.hash && a.url === b.url
  return (a.url || '<anonymous>') === (b.url || '<anonymous>')
}

function isBefore(a: StackSite, b: StackSite): boolean {
  return (a.line - b.line || a.column - b.column) < 0
}
