// Sorts resources into groups by kind, name and the place that made them, within bounds.

import { findCallers, stackKey } from '../hooks/callers.js'
import { cleanName, cutName } from '../../model/addresses.js'
import type { LoggedGroup } from '../../model/memory-tally.js'
import { MAX_GROUPS, RESOURCE_KINDS, type ResourceKind } from '../../model/memory.js'
import type { LoggedCall, Origin } from '../../model/origin.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import type { Caller } from '../../model/stack.js'
import { STACK_DEPTH } from '../scopes/places.js'

const MAX_SITES = 1000
/** Names from one place that differ only in their numbers, such as `tile 12/7`. More are one group. */
const MAX_NUMBERED_NAMES = 16
const MAX_NAMES_AT_SITE = 1000
const MAX_NAME_CHARACTERS = 200

/** One place in the page's code that makes resources. */
export interface Site extends LoggedCall {
  isOlder?: true
  byName: Map<string, LoggedGroup>
  byStem: Map<string, LoggedGroup[]>
}

export class ResourceGroups {
  /** For the canvas, and for places past the limit. */
  readonly nowhere = newSite([])
  /** For resources whose making we didn't see. */
  readonly older: Site = { ...newSite([]), isOlder: true }
  readonly #sites = new Map<string, Site>()
  readonly #log: ScopeLogEntry[]
  readonly #onLimit: () => void
  #count = 0

  constructor(log: ScopeLogEntry[], onLimit: () => void) {
    this.#log = log
    this.#onLimit = onLimit
  }

  /** That of the running call. */
  siteHere(): Site {
    const callers = findCallers(STACK_DEPTH)
    return this.#siteOf(stackKey(callers), { callers }) ?? this.#pastLimit()
  }

  /** For a resource of `site` that the engine made for a thing of the app's. */
  siteFor(site: Site, origins: Origin[]): Site {
    const key = origins.map(({ callers = [], snippets }) => stackKey(callers) + snippets?.[0]?.text)
    return this.#siteOf(`for ${key}`, { callers: site.callers, origins }) ?? site
  }

  /** `othersName` is for a name that only gives a size. It goes to the sizes that get no group of their own. */
  idOf(site: Site, kind: ResourceKind, wholeName: string, othersName?: string): number {
    const name = cutName(wholeName, MAX_NAME_CHARACTERS)
    const known = site.byName.get(`${kind} ${name}`)
    if (known) return known.id
    // Without its digits, a key in an address could pass for words.
    const stem = othersName ?? cleanName(name).replace(/\b[\da-f]{8,}(-[\da-f]{4,})*\b|\d+/gi, '#')
    const alike = site.byStem.get(stem) ?? []
    if (alike.length >= MAX_NUMBERED_NAMES) {
      const isFirst = !site.byName.has(`${kind} ${stem}`) && !othersName
      for (const group of isFirst ? alike : []) {
        if (group.name !== stem) this.#log.push({ group: Object.assign(group, { name: stem }) })
      }
      return this.#find(site, kind, stem).id
    }
    if (site.byName.size >= MAX_NAMES_AT_SITE) {
      this.#onLimit()
      return this.#find(site, kind, 'others').id
    }
    const group = this.#find(site, kind, name)
    if (group.name === name) site.byStem.set(stem, [...alike, group])
    return group.id
  }

  /** Undefined if there are too many. */
  #siteOf(key: string, { callers, origins }: LoggedCall): Site | undefined {
    if (!this.#sites.has(key) && this.#sites.size < MAX_SITES)
      this.#sites.set(key, { ...newSite(callers), origins })
    return this.#sites.get(key)
  }

  #find(site: Site, kind: ResourceKind, name: string): LoggedGroup {
    let group = site.byName.get(`${kind} ${name}`)
    if (group) return group
    const isLastResort = site === this.nowhere && name === 'others'
    if (this.#count >= MAX_GROUPS - RESOURCE_KINDS.length && !isLastResort) {
      return this.#find(this.#pastLimit(), kind, 'others')
    }
    const { callers, origins, isOlder } = site
    group = { id: this.#count++, kind, name, callers, origins, isOlder }
    site.byName.set(`${kind} ${name}`, group)
    this.#log.push({ group })
    return group
  }

  #pastLimit(): Site {
    this.#onLimit()
    return this.nowhere
  }
}

function newSite(callers: Caller[]): Site {
  return { callers, byName: new Map(), byStem: new Map() }
}
