// Gives a recording its scene, and its made-up names their final wording: the page met them one at a
// time, some in frames that were not kept, and knew its functions only as they were minified.

import { numbered, spell, distinguish, Wordings, type MadeUp } from '../model/made-up-names.js'
import type { Recording } from '../model/recording.js'
import { sceneOf, type LoggedPlace, type ScopeLogEntry } from '../model/scope-log.js'
import type { Shader } from '../model/scope-info.js'
import type { Spans } from '../model/spans.js'
import type { CodeLookup } from '../model/stack.js'
import type { Cause } from '../model/stalls.js'

interface Node {
  name: string
  parent: Node | null
  children: Map<string, Node>
  place?: LoggedPlace
  isKept?: boolean
}

/** A made-up name, with the scopes that have it. */
interface Row {
  madeUp: MadeUp
  nodes: Node[]
}

/** `pagePaths` is given each place's path as the page knows it, by the JSON of its final one. */
export function withScopeInfo(
  recording: Recording,
  log: ScopeLogEntry[],
  code: CodeLookup,
  pagePaths?: Map<string, string[]>,
): Recording {
  const top = treeOf(log)
  const kept: Node[] = []
  visitRows(recording.spans, top, (node) => {
    if (!node.isKept) kept.push(node)
    node.isKept = true
  })
  const { scene, shaderOf } = sceneOfKept(log, kept, code)
  rename(rowsOf(log, kept), log, code, shaderOf)
  for (const spans of [recording.spans, recording.cpuSpans]) {
    if (spans) visitRows(spans, top, ({ name }, row) => (spans.name[row] = name))
  }
  kept
    .filter(({ place }) => place)
    .forEach((node, index) => (scene.places[index].path = pathOf(node)))
  for (const node of kept) {
    if (node.place) pagePaths?.set(JSON.stringify(pathOf(node)), node.place.path)
  }
  for (const cause of Object.values(recording.facts!.causes ?? {})) renameCause(cause, top)
  for (const failed of recording.facts!.failedDraws ?? []) failed.path &&= renamed(failed.path, top)
  const notes = [...recording.facts!.notes, ...code.notes()]
  return { ...recording, facts: { ...recording.facts!, scene, notes } }
}

/** A program goes by the row of its first draw. */
function renameCause(cause: Cause, top: Node): void {
  const { firstPath, path } = cause
  if (!firstPath || !path) return
  Object.assign(cause, { firstPath: renamed(firstPath, top), path: renamed(path, top) })
  if (cause.subject === firstPath.at(-1)) cause.subject = cause.firstPath!.at(-1)!
}

function renamed(path: string[], top: Node): string[] {
  let node: Node | undefined = top
  return path.map((name) => (node = node?.children.get(name))?.name ?? name)
}

function treeOf(log: ScopeLogEntry[]): Node {
  const top: Node = { name: '', parent: null, children: new Map() }
  for (const { place } of log.filter((entry) => 'place' in entry)) {
    let node = top
    for (const name of place.path) {
      const child = node.children.get(name) ?? { name, parent: node, children: new Map() }
      node.children.set(name, child)
      node = child
    }
    node.place = place
  }
  return top
}

function pathOf({ parent, name }: Node): string[] {
  return parent ? [...pathOf(parent), name] : []
}

/** Visits each row that has a node, parents first. */
function visitRows(spans: Spans, top: Node, visit: (node: Node, row: number) => void): void {
  const open = [{ node: top, end: Infinity }]
  for (let row = 0; row < spans.length;) {
    while (open.at(-1)!.end <= row) open.pop()
    const node = open.at(-1)!.node.children.get(spans.name[row])
    if (node) open.push({ node, end: row + spans.size[row] })
    if (node) visit(node, row)
    row += node ? 1 : spans.size[row]
  }
}

/** Its places are those of `kept`, in order, and its shaders only theirs. */
function sceneOfKept(log: ScopeLogEntry[], kept: Node[], code: CodeLookup) {
  const logged = log.filter((entry) => 'shader' in entry)
  const used = [...new Set(kept.flatMap(({ place }) => place?.shaders ?? []))]
  const indices = new Map(used.map((loggedIndex, index) => [loggedIndex, index]))
  const places = kept.flatMap(({ place }) =>
    place ? { place: { ...place, shaders: place.shaders?.map((old) => indices.get(old)!) } } : [],
  )
  const general = log.filter((entry) => 'canvas' in entry || 'missingCalls' in entry)
  const scene = sceneOf([...general, ...used.map((index) => logged[index]), ...places], code)
  const shaderOf = ({ place }: Node) => scene.shaders[indices.get(place!.shaders?.[0] ?? -1) ?? -1]
  return { scene, shaderOf }
}

function madeUpsOf(log: ScopeLogEntry[]): Map<number, MadeUp> {
  return new Map(log.filter((entry) => 'madeUp' in entry).map(({ madeUp }) => [madeUp.id, madeUp]))
}

/** In the order in which they are first drawn. A mesh's name is a row for each pass. */
function rowsOf(log: ScopeLogEntry[], kept: Node[]): Row[] {
  const madeUps = madeUpsOf(log)
  const rows = new Map<number | Node, Row>()
  for (const node of kept) {
    const madeUp = madeUps.get(node.place?.madeUpId ?? -1)
    if (!madeUp) continue
    const key = isBorrowed(madeUp) ? node : madeUp.id
    if (!rows.has(key)) rows.set(key, { madeUp, nodes: [] })
    rows.get(key)!.nodes.push(node)
  }
  return [...rows.values()]
}

function isBorrowed(madeUp: MadeUp): boolean {
  return madeUp.kind === 'material' && madeUp.isBorrowed
}

function rename(
  rows: Row[],
  log: ScopeLogEntry[],
  code: CodeLookup,
  shaderOf: (node: Node) => Shader | undefined,
): void {
  const madeUps = madeUpsOf(log)
  const wordings = new Wordings(code)
  for (const { madeUp } of rows) {
    const material = madeUp.kind === 'pass' ? madeUps.get(madeUp.material as number) : madeUp
    if (material?.kind === 'material') wordings.add(material)
  }
  const groups = new Map<Node | null, Map<string, Row[]>>()
  for (const row of rows) {
    const within = isBorrowed(row.madeUp) ? row.nodes[0].parent : null
    const alike = groups.get(within) ?? new Map<string, Row[]>()
    const name = spell(wordings.of(row.madeUp))
    groups.set(within, alike.set(name, [...(alike.get(name) ?? []), row]))
  }
  const unsettled = new Set(rows.flatMap(({ nodes }) => nodes))
  const takenBeside = new Map<Node, Set<string>>()
  const namesBeside = ({ parent }: Node) => {
    const settled = () =>
      [...parent!.children.values()].filter((n) => n.isKept && !unsettled.has(n))
    if (!takenBeside.has(parent!))
      takenBeside.set(parent!, new Set(settled().map(({ name }) => name)))
    return takenBeside.get(parent!)!
  }
  for (const group of [...groups.values()].flatMap((alike) => [...alike.values()])) {
    const ordered = inOrderOfWriting(group, shaderOf)
    const given = new Set<string>()
    distinguish(ordered.map(({ madeUp }) => wordings.of(madeUp))).forEach((distinct, index) => {
      const { nodes } = ordered[index]
      const taken = [given, ...nodes.map(namesBeside)]
      const name = numbered(distinct, (candidate) => taken.some((names) => names.has(candidate)))
      for (const names of taken) names.add(name)
      for (const node of nodes) node.name = name
    })
  }
}

/** Engines sort their draws by depth, so the order in the user's files is the steadier one to number by. */
function inOrderOfWriting(rows: Row[], shaderOf: (node: Node) => Shader | undefined): Row[] {
  const lineOf = ({ nodes }: Row) => shaderOf(nodes[0])?.writtenAt
  if (!rows.every(lineOf)) return rows
  return [...rows].sort((a, b) => {
    const [first, second] = [lineOf(a)!, lineOf(b)!]
    return first.file.localeCompare(second.file, 'en') || first.line - second.line
  })
}
