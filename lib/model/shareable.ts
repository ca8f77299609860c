// Cleans every address in a recording. All that is saved or reported goes through here, so whatever
// gives a name need not know what an address looks like.

import { cleanName, cleanPageText, cleanShader, cleanText, isOpaque } from './addresses.js'
import { ROWS_PER_STEP, type Job } from './job.js'
import type { Recording, RecordingFacts } from './recording.js'

/** Fields, at any depth, that hold names (`formerPath` is in older files). Any other text is cleaned as a sentence. */
const NAME_FIELDS = /^(name|subject|path|firstPath|formerPath|materials|loadedFrom)$/
/** Those of errors and of failed draws, which the page or the browser wrote. */
const PAGE_TEXT_FIELDS = /^(message|reason)$/
const UNTOUCHED_FIELDS = /^(base64|roots|renderer)$/

/** Gives each name one clean name, and keeps apart those that cleaning would make alike. */
export class CleanNames {
  readonly #given = new Map<string, string>()

  /** `names` are those that stand side by side, such as a recording's scopes. A later twin gets `#2`. */
  settle(names: Iterable<string>): void {
    const taken = new Set<string>()
    const changed: [name: string, cleaned: string, order: string][] = []
    for (const name of new Set(names)) {
      const cleaned = cleanName(name)
      if (cleaned === name || this.#given.has(name)) taken.add(this.of(name))
      else changed.push([name, cleaned, withoutKeys(name)])
    }
    // Engines sort their draws by depth, so `?id=1` and `?id=2` give the steadier order.
    changed.sort(([, , a], [, , b]) => Number(a > b) - Number(a < b))
    const lastNumbers = new Map<string, number>()
    for (const [name, cleaned] of changed) {
      let [free, number] = [cleaned, lastNumbers.get(cleaned) ?? 1]
      while (taken.has(free)) free = `${cleaned} #${++number}`
      lastNumbers.set(cleaned, number)
      taken.add(free)
      this.#given.set(name, free)
    }
  }

  of(name: string): string {
    return this.#given.get(name) ?? cleanName(name)
  }
}

/** The scopes are renamed in place. The facts are copied, since the page may still be adding to them. */
export function* shareable(
  recording: Recording,
  names: CleanNames = new CleanNames(),
): Job<Recording> {
  const { spans, cpuSpans, facts } = recording
  const scopeNames = new Set<string>()
  for (let row = 0; row < spans.length; row++) {
    scopeNames.add(spans.name[row])
    if (row % (8 * ROWS_PER_STEP) === 0) yield
  }
  names.settle(scopeNames)
  const cleaned = facts && (yield* shareableFacts(facts, names))
  const renamed = new Map([...scopeNames].map((name) => [name, names.of(name)]))
  if ([...renamed].some(([from, to]) => from !== to)) {
    const columns = new Set([spans.name, (cpuSpans ?? spans).name])
    for (const column of columns)
      column.forEach((name, row) => (column[row] = renamed.get(name) ?? name))
  }
  return { ...recording, name: cleanText(recording.name), facts: cleaned }
}

/** `names` has settled the scopes of that recording. */
export function* shareableFacts<Facts extends RecordingFacts>(
  facts: Facts,
  names: CleanNames,
): Job<Facts> {
  names.settle(facts.memory?.groups.map(({ name }) => name) ?? [])
  names.settle(Object.values(facts.causes ?? {}).map(({ subject }) => subject))
  return (yield* cleanInSteps(facts, '', names, 3)) as Facts
}

/** Yields down to `depth`, which reaches each place, shader and group. */
function* cleanInSteps(
  value: unknown,
  field: string,
  names: CleanNames,
  depth: number,
): Job<unknown> {
  if (depth === 0 || !value || typeof value !== 'object' || UNTOUCHED_FIELDS.test(field)) {
    return cleanValue(value, field, names)
  }
  const isList = Array.isArray(value)
  const entries: [string, unknown][] = Object.entries(value)
  for (const entry of entries) {
    entry[1] = yield* cleanInSteps(entry[1], isList ? field : entry[0], names, depth - 1)
    if (typeof entry[1] === 'object') yield
  }
  return isList ? entries.map(([, item]) => item) : Object.fromEntries(entries)
}

function cleanValue(value: unknown, field: string, names: CleanNames): unknown {
  if (typeof value === 'number' || UNTOUCHED_FIELDS.test(field)) return value
  if (typeof value === 'string') {
    if (field === 'source') return cleanShader(value)
    if (PAGE_TEXT_FIELDS.test(field)) return cleanPageText(value)
    return NAME_FIELDS.test(field) ? names.of(value) : cleanText(value)
  }
  if (Array.isArray(value)) return value.map((item) => cleanValue(item, field, names))
  if (!value || typeof value !== 'object') return value
  const entries = Object.entries(value).map(([key, each]) => [key, cleanValue(each, key, names)])
  return Object.fromEntries(entries)
}

/** What stays the same from one load to the next: not the port, a signature or the time at which it expires. */
function withoutKeys(name: string): string {
  return name.replace(/\/\/[^/]*|[\w%+-]{8,}/g, (part) =>
    isOpaque(part) || /^\/|\d{8}/.test(part) ? '' : part,
  )
}
