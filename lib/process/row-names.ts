// Turns the ids of made-up rows into names. Each is worded knowing the others that are settled with
// it, so that two which would read alike get what distinguishes them.

import {
  isRowId,
  numbered,
  rowId,
  spell,
  type MadeUp,
  type Wording,
} from '../model/made-up-names.js'
import type { LoggedPlace, ScopeLogEntry } from '../model/scope-log.js'
import type { CodeLine, CodeLookup } from '../model/stack.js'
import { distinguish, Wordings } from './wordings.js'

/** A late name is distinguished from so many earlier ones, and past them only numbered. */
const MAX_RIVALS = 50

/** A scope that has a place, or lies above one. */
export interface ScopeNode {
  /** What the page calls it. */
  id: string
  /** Undefined until it is settled. */
  name?: string
  parent: ScopeNode | null
  children: Map<string, ScopeNode>
  place?: LoggedPlace
}

/** A made-up name, with the scopes that have it. */
interface Row {
  madeUp: MadeUp
  nodes: ScopeNode[]
}

type LineOf = (node: ScopeNode) => CodeLine | undefined

export class RowNames {
  readonly top: ScopeNode = { id: '', parent: null, children: new Map() }

  readonly #log: ScopeLogEntry[]
  readonly #wordings: Wordings
  /** Both by the row's id. */
  readonly #madeUps = new Map<string, MadeUp>()
  readonly #given = new Map<string, string>()
  readonly #taken = new Set<string | undefined>()
  readonly #bySpelling = new Map<string, Wording[]>()
  #readEntries = 0

  constructor(log: ScopeLogEntry[], code: CodeLookup) {
    this.#log = log
    this.#wordings = new Wordings(code)
  }

  /** Takes in what has been logged since the last call. Returns the scopes that are new, parents first. */
  readLog(): ScopeNode[] {
    const added: ScopeNode[] = []
    while (this.#readEntries < this.#log.length) {
      const entry = this.#log[this.#readEntries++]
      if ('madeUp' in entry) this.#madeUps.set(rowId(entry.madeUp), entry.madeUp)
      if (!('place' in entry)) continue
      let parent = this.top
      for (const id of entry.place.path) {
        if (!parent.children.has(id)) {
          added.push({ id, parent, children: new Map() })
          parent.children.set(id, added.at(-1)!)
        }
        parent = parent.children.get(id)!
      }
      parent.place = entry.place
    }
    return added
  }

  /** Names those of these scopes that have no name, for good. They come in the order of their first draws; `lineOf` gives their shaders'. */
  settle(nodes: ScopeNode[], lineOf: LineOf = () => undefined): void {
    const rows = new Map<string | ScopeNode, Row>()
    const unsettled = nodes.filter(({ name }) => name === undefined)
    // Which function names a material depends on what else it draws.
    for (const node of unsettled) {
      const madeUp = this.#madeUps.get(node.id)
      if (madeUp) this.#addMaterialOf(madeUp, lineOf(node))
    }
    for (const node of unsettled) {
      const madeUp = this.#madeUpAt(node)
      node.name = madeUp ? this.#sharedName(madeUp) : node.id
      if (node.name !== undefined) continue
      // A mesh's name is a row for each pass.
      const key = isBorrowed(madeUp!) ? node : rowId(madeUp!)
      if (!rows.has(key)) rows.set(key, { madeUp: madeUp!, nodes: [] })
      rows.get(key)!.nodes.push(node)
    }
    const takenUnder = new Map<ScopeNode | null, Set<string | undefined>>()
    for (const { parent } of [...rows.values()].flatMap((row) => row.nodes)) {
      if (takenUnder.has(parent)) continue
      takenUnder.set(parent, new Set([...parent!.children.values()].map(({ name }) => name)))
    }
    for (const alike of this.#groupAlike([...rows.values()])) {
      const ordered = inOrderOfWriting(alike, lineOf)
      this.#word(ordered.map(({ madeUp }) => madeUp)).forEach((wording, index) => {
        const { madeUp, nodes } = ordered[index]
        const taken = nodes.map(({ parent }) => takenUnder.get(parent)!)
        const name = this.#give(
          madeUp,
          wording,
          isBorrowed(madeUp) ? taken : [this.#taken, ...taken],
        )
        for (const node of nodes) node.name = name
      })
    }
  }

  /** Of a path as the page knows it. */
  pathOf(ids: string[]): string[] {
    let node: ScopeNode | undefined = this.top
    return ids.map((id) => (node = node?.children.get(id))?.name ?? this.nameOf(id))
  }

  /** For a scope that has not been settled, such as one that is drawn only in frames that were left out. */
  nameOf(id: string): string {
    if (!isRowId(id)) return id
    const madeUp = this.#madeUps.get(id)
    // A page that went away may not have sent all of its log.
    if (!madeUp) return 'unnamed'
    this.#addMaterialOf(madeUp)
    return this.#given.get(id) ?? this.#give(madeUp, this.#word([madeUp])[0], [this.#taken])
  }

  #madeUpAt({ id, place }: ScopeNode): MadeUp | undefined {
    const madeUp = this.#madeUps.get(id)
    // One with a plain base is a WebGPU pass, which is named where it ends, and not at its place.
    if (madeUp?.kind !== 'material' || madeUp.base !== null || madeUp.plainBase) return madeUp
    return this.#wordings.asDrawnBy(madeUp.id, place?.callers ?? [])
  }

  /** For names that are spelt alike. They differ from the earlier ones too, which stay as they are. */
  #word(alike: MadeUp[]): string[] {
    const wordings = alike.map((madeUp) => this.#wordings.of(madeUp))
    if (isBorrowed(alike[0])) return distinguish(wordings)
    const spelling = spell(wordings[0])
    const all = [...(this.#bySpelling.get(spelling) ?? []).slice(-MAX_RIVALS), ...wordings]
    this.#bySpelling.set(spelling, all)
    return distinguish(all).slice(-alike.length)
  }

  #give(madeUp: MadeUp, wording: string, taken: Set<string | undefined>[]): string {
    const name = numbered(wording, (candidate) => taken.some((names) => names.has(candidate)))
    for (const names of taken) names.add(name)
    this.#given.set(rowId(madeUp), name)
    return name
  }

  #sharedName(madeUp: MadeUp): string | undefined {
    return isBorrowed(madeUp) ? undefined : this.#given.get(rowId(madeUp))
  }

  #addMaterialOf(madeUp: MadeUp, writtenAt?: CodeLine): void {
    const isOfMaterial = madeUp.kind === 'pass' && typeof madeUp.material === 'number'
    const material = isOfMaterial
      ? this.#madeUps.get(rowId({ id: madeUp.material as number }))
      : madeUp
    if (material?.kind === 'material')
      this.#wordings.add(material, isOfMaterial ? undefined : writtenAt)
  }

  #groupAlike(rows: Row[]): Row[][] {
    const groups = new Map<ScopeNode | null, Map<string, Row[]>>()
    for (const row of rows) {
      const within = isBorrowed(row.madeUp) ? row.nodes[0].parent : null
      const alike = groups.get(within) ?? new Map<string, Row[]>()
      const name = spell(this.#wordings.of(row.madeUp))
      groups.set(within, alike.set(name, [...(alike.get(name) ?? []), row]))
    }
    return [...groups.values()].flatMap((alike) => [...alike.values()])
  }
}

function isBorrowed(madeUp: MadeUp): boolean {
  return madeUp.kind === 'material' && madeUp.isBorrowed
}

/** Engines sort their draws by depth, so the order in the user's files is the steadier one to number by. */
function inOrderOfWriting(rows: Row[], lineOf: LineOf): Row[] {
  if (!rows.every(({ nodes }) => lineOf(nodes[0]))) return rows
  return [...rows].sort((a, b) => {
    const [first, second] = [lineOf(a.nodes[0])!, lineOf(b.nodes[0])!]
    return first.file.localeCompare(second.file, 'en') || first.line - second.line
  })
}
