// Sees each object that an engine makes. Its base class assigns a field, and a setter of that name,
// put on Object.prototype ahead of the page's scripts, makes the field and takes the stack. Once the
// page has loaded, the setters stay only for the engines that it has.

import { warnOfOwnError } from '../../core/recorder/warnings.js'
import { interceptAssignment } from '../hooks/assignments.js'
import { type Undo, Wraps } from '../hooks/wraps.js'
import { Allowance } from './allowance.js'
import { BIRTHMARKS, NOUNS, type OnBirth, PLAIN_FIELDS } from './birthmarks.js'
import { noteHabit } from './habits.js'
import { originFinders, originHere, setOrigin } from './origins.js'

/** A page may have several copies of an engine, and a field may be in several base classes. */
const MAX_BASES = 100

interface Mark {
  field: string
  noun: string | undefined
  onBirth: OnBirth | null
  /** All of its engine's. */
  family: Mark[]
  /** By class. */
  allowances: WeakMap<object, Allowance>
  /** Of the setters on base classes. */
  undos: Map<object, Undo>
  /** Takes its setter off Object.prototype. */
  lift?: Undo
}

export class Births {
  readonly #wraps = new Wraps()
  readonly #marks = Object.values(BIRTHMARKS).flatMap((fields) => {
    const family: Mark[] = []
    for (const [field, onBirth] of Object.entries(fields))
      family.push({
        field,
        noun: NOUNS[field],
        onBirth,
        family,
        allowances: new WeakMap(),
        undos: new Map(),
      })
    return family
  })
  #hasLoaded = false

  constructor() {
    for (const mark of this.#marks)
      if (!PLAIN_FIELDS.has(mark.field)) mark.lift = this.#watch(Object.prototype, mark)
  }

  /** An engine that has shown itself may yet make its first filter or particles. */
  afterLoading(): void {
    this.#hasLoaded = true
    for (const mark of this.#marks)
      if (isSeen(mark) || !mark.family.some(isSeen) || PLAIN_FIELDS.has(mark.field)) mark.lift?.()
  }

  undo(): void {
    for (const { lift, undos } of this.#marks) {
      for (const undo of [lift, ...undos.values()]) undo?.()
      undos.clear()
    }
    this.#wraps.undo()
    originFinders.clear()
  }

  #watch(holder: object, mark: Mark): Undo {
    return interceptAssignment(holder, mark.field, (thing) => {
      try {
        const kind = Object.getPrototypeOf(thing)
        // Not a copy of an object, or options for one.
        if (kind !== Object.prototype) this.#afterBirth(thing, kind, mark)
      } catch (error) {
        warnOfOwnError(error)
      }
    })
  }

  #afterBirth(thing: object, kind: object, mark: Mark): void {
    const known = mark.allowances.get(kind)
    const allowance = known ?? this.#addClass(kind, mark)
    const origin = allowance.take() ? originHere() : undefined
    if (origin) setOrigin(thing, origin)
    if (mark.noun) noteHabit('made', mark.noun, origin)
    mark.onBirth?.(thing, !known, this.#wraps)
  }

  #addClass(kind: object, mark: Mark): Allowance {
    let base = kind
    while (Object.getPrototypeOf(base) !== Object.prototype) base = Object.getPrototypeOf(base)
    if (!mark.undos.has(base) && mark.undos.size < MAX_BASES)
      mark.undos.set(base, this.#watch(base, mark))
    if (this.#hasLoaded) mark.lift?.()
    else for (const each of mark.family) each.lift ??= this.#watch(Object.prototype, each)
    return mark.allowances.set(kind, new Allowance()).get(kind)!
  }
}

function isSeen({ undos }: Mark): boolean {
  return undos.size > 0
}
