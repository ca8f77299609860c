// Gives each made-up row of one context an id, and logs what its name is to be made from.

import { findCallers } from '../hooks/callers.js'
import { type MadeUp, type MadeUpMaterial, type MadeUpPass } from '../../model/made-up-names.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import { STACK_DEPTH } from './places.js'

const MAX_ROWS = 1000

type Parts<Kind> = Omit<Kind, 'id' | 'callers'>

export class MadeUpRows {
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
    return this.revise({ ...parts, id: this.#rows++, callers })
  }

  /** The same. */
  addPass(parts: Parts<MadeUpPass>): MadeUpPass {
    return this.revise({ ...parts, id: this.#rows++, callers: findCallers(STACK_DEPTH) })
  }

  /** It replaces the earlier one of its id. */
  revise<Kind extends MadeUp>(madeUp: Kind): Kind {
    this.#log.push({ madeUp })
    return madeUp
  }
}
