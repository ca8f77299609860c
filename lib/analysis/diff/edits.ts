// Follows scopes whose made-up names an edit has changed: a shader's hash or traits, a target's size,
// or the number that distinguishes it from others like it.

import { byContext } from './contexts.js'
import { pathKey, type Run, type ScopeTimes } from './runs.js'

const SIZE = /\b\d+[×x]\d+\b/g
const HASHED = /^shader [\da-z]{1,4}$/
const TRAITS = / \(([^()]*)\)(?: #\d+)?$| #\d+$/
/** Put after the name of a removed scope, if the head has given that name to another. */
const REMOVED_MARK = ' (in base)'

type Sides = [base: ScopeTimes[], head: ScopeTimes[]]
/** By the `pathKey` of a base's path. */
type Renames = Map<string, { path: string[]; isMatch: boolean }>

/** The base's runs, with each edited scope under the head's path, and its own in `editedFrom`. */
export function followEdits(base: Run[], head: Run[]): Run[] {
  const byItsContext = new Map<string | null, Renames>()
  for (const [context, runs] of byContext([base, head], (run) => run.context)) {
    byItsContext.set(context, findRenames(runs.map(scopesOf) as Sides))
  }
  return base.map((run) => {
    const renames = byItsContext.get(run.context)!
    if (renames.size === 0) return run
    const scopes = [...run.scopes].map(([key, scope]): [string, ScopeTimes] => {
      const { path, isMatch } = renames.get(key) ?? {}
      if (!path) return [key, scope]
      return [pathKey(path), { ...scope, path, editedFrom: isMatch ? scope.path : undefined }]
    })
    const counts = run.counts.map((scope) => ({
      ...scope,
      path: renames.get(pathKey(scope.path))?.path ?? scope.path,
    }))
    return { ...run, scopes: new Map(scopes), counts }
  })
}

/** In the order of execution. */
function scopesOf(runs: Run[]): ScopeTimes[] {
  return [...new Map(runs.flatMap(({ scopes }) => [...scopes])).values()]
}

function findRenames(sides: Sides): Renames {
  const headKeys = new Set(sides[1].map(({ path }) => pathKey(path)))
  const matches = new Map<ScopeTimes, ScopeTimes>()
  for (const alike of groupsOf(sides, ({ path, isAutomatic }) =>
    pathKey(path.map((name) => stemOf(name, isAutomatic))),
  )) {
    if (alike.some(({ length }) => length === 0)) continue
    for (const [before, after] of match(alike)) matches.set(before, after)
  }
  const taken = new Set([...matches.values()].map(({ path }) => pathKey(path)))
  const renames: Renames = new Map()
  for (const scope of sides[0]) {
    const key = pathKey(scope.path)
    const { path, shaderHash } = matches.get(scope) ?? {}
    const isEdited = shaderHash && scope.shaderHash && shaderHash !== scope.shaderHash
    if (path && (isEdited || pathKey(path) !== key)) renames.set(key, { path, isMatch: true })
    if (path || !headKeys.has(key) || !taken.has(key)) continue
    const marked = scope.path.with(-1, scope.path.at(-1) + REMOVED_MARK)
    renames.set(key, { path: marked, isMatch: false })
  }
  return renames
}

/** What is left of a name that no edit changes. Brackets in a name that the user gave are kept. */
function stemOf(name: string, isAutomatic: boolean | undefined): string {
  if (HASHED.test(name)) return 'shader'
  return (isAutomatic ? name.replace(TRAITS, '') : name).replace(SIZE, '')
}

/** Pairs scopes with the same stems, by the strongest evidence first. */
function match(alike: Sides): Map<ScopeTimes, ScopeTimes> {
  if (alike.flat().length === 2 && mayBeEdit(...alike.flat()))
    return new Map([[alike[0][0], alike[1][0]]])
  const matches = new Map<ScopeTimes, ScopeTimes>()
  const taken = new Set<ScopeTimes>()
  const matchBy = (keyOf: (scope: ScopeTimes) => unknown, accepts: (group: Sides) => boolean) => {
    const left = alike.map((side) => side.filter((each) => !matches.has(each) && !taken.has(each)))
    for (const [base, head] of groupsOf(left as Sides, keyOf)) {
      if (base.length !== head.length || !accepts([base, head])) continue
      base.forEach((scope, index) => matches.set(scope, head[index]))
      for (const scope of head) taken.add(scope)
    }
  }
  const always = () => true
  const areRelated = ([base, head]: Sides) =>
    base.every((scope, index) => mayBeEdit(scope, head[index]))
  matchBy(
    ({ shaderHash }) => shaderHash,
    ([base]) => base.length === 1 && base[0].shaderHash !== undefined,
  )
  matchBy(({ path }) => pathKey(path), always)
  matchBy(({ path }) => path.at(-1), always)
  matchBy(always, areRelated)
  // Something else was added or removed too, so each goes by the matched scope that it follows.
  const follows = new Map<ScopeTimes, ScopeTimes | undefined>()
  for (const side of alike) {
    let last: ScopeTimes | undefined
    for (const scope of side) {
      follows.set(scope, last)
      last = taken.has(scope) ? scope : (matches.get(scope) ?? last)
    }
  }
  matchBy((scope) => follows.get(scope), areRelated)
  return matches
}

/** Names whose traits have nothing in common are of two materials, unless one line wrote both. */
function mayBeEdit(...pair: ScopeTimes[]): boolean {
  const [before, after] = pair.map(({ path }) => TRAITS.exec(path.at(-1)!)?.[1]?.split(', '))
  if (!before || !after || before.some((trait) => after.includes(trait))) return true
  const [first, second] = pair.map(({ place }) => place?.shaderAt)
  return Boolean(first && first.file === second?.file && first.line === second.line)
}

function groupsOf(sides: Sides, keyOf: (scope: ScopeTimes) => unknown): Iterable<Sides> {
  const groups = new Map<unknown, Sides>()
  sides.forEach((scopes, side) => {
    for (const scope of scopes) {
      const key = keyOf(scope)
      if (!groups.has(key)) groups.set(key, [[], []])
      groups.get(key)![side].push(scope)
    }
  })
  return groups.values()
}
