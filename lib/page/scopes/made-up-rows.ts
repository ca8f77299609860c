// Gives each made-up row of one context a name that no other has, and logs what it was made from.

import { findCallers } from '../hooks/callers.js'
import {
  numbered,
  spell,
  distinguish,
  Wordings,
  type MadeUp,
  type MadeUpMaterial,
  type MadeUpPass,
  type Wording,
} from '../../model/made-up-names.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import { UNMAPPED_CODE } from '../../model/stack.js'
import { STACK_DEPTH } from './places.js'

const MAX_ROWS = 1000
const MAX_RIVALS = 20

type Parts<Kind> = Omit<Kind, 'id' | 'callers'>

/** Names that must differ from each other. */
export class Namespace {
  readonly taken = new Set<string>()
  readonly #alike = new Map<string, Wording[]>()

  claim(wording: Wording): string {
    const rivals = this.#alike.get(spell(wording)) ?? []
    const distinct = distinguish([...rivals, wording]).at(-1)!
    const name = numbered(distinct, (candidate) => this.taken.has(candidate))
    if (rivals.length < MAX_RIVALS) this.#alike.set(spell(wording), [...rivals, wording])
    this.taken.add(name)
    return name
  }
}

export class MadeUpRows {
  readonly shared = new Namespace()
  readonly #wordings = new Wordings(UNMAPPED_CODE)
  readonly #log: ScopeLogEntry[]
  #rows = 0

  constructor(log: ScopeLogEntry[]) {
    this.#log = log
  }

  isFull(): boolean {
    return this.#rows >= MAX_ROWS
  }

  /** Call inside the row's first draw. */
  addMaterial(parts: Parts<MadeUpMaterial>): MadeUpMaterial {
    const callers = parts.base === null ? findCallers(STACK_DEPTH) : []
    const madeUp = { ...parts, id: this.#rows++, callers }
    this.#wordings.add(madeUp)
    return this.revise(madeUp)
  }

  /** The same. */
  addPass(parts: Parts<MadeUpPass>): MadeUpPass {
    return this.revise({ ...parts, id: this.#rows++, callers: findCallers(STACK_DEPTH) })
  }

  /** Its name in the page stays as it is. `record` takes this one's. */
  revise<Kind extends MadeUp>(madeUp: Kind): Kind {
    this.#log.push({ madeUp })
    return madeUp
  }

  nameOf(madeUp: MadeUp, namespace: Namespace = this.shared): string {
    return namespace.claim(this.#wordings.of(madeUp))
  }
}
