// Sees each object that an engine makes. Its base class assigns a field, and a setter of that name,
// put on Object.prototype ahead of the page's scripts, takes the stack and then makes the field. Once
// the page has loaded, the setters stay only on the classes that they have seen.

import { warnOfOwnError } from '../../core/recorder/warnings.js'
import { interceptAssignment } from '../hooks/assignments.js'
import { type Undo, Wraps } from '../hooks/wraps.js'
import { BIRTHMARKS, type OnBirth } from './birthmarks.js'
import { originFinders, originHere, setOrigin } from './origins.js'

/** For each class. A stack takes about 10 µs, so a page that makes objects without end loses 2%. */
const STACKS = { reserve: 500, perMs: 2 }
/** The clock costs as much as all else that is done for an object with no stack. */
const BIRTHS_PER_CLOCK_READING = 16

/** After so many with no stack, a class is let be until the task ends. Each time takes that many more. */
const FLOOD = { births: 1000, growth: 8 }

class Allowance {
  #unnoted = 0
  #floodBirths = FLOOD.births
  #left = STACKS.reserve
  #refused = 0
  #filledMs = performance.now()

  take(): boolean {
    if (this.#left < 1 && this.#refused++ % BIRTHS_PER_CLOCK_READING === 0) {
      const nowMs = performance.now()
      this.#left = Math.min(this.#left + (nowMs - this.#filledMs) * STACKS.perMs, STACKS.reserve)
      this.#filledMs = nowMs
    }
    if (this.#left < 1) return false
    this.#left--
    this.#refused = 0
    return true
  }

  /** Call for each that got no stack. */
  isFlooded(): boolean {
    if (++this.#unnoted < this.#floodBirths) return false
    this.#floodBirths *= FLOOD.growth
    return true
  }
}

export class Births {
  readonly #wraps = new Wraps()
  /** By class. */
  readonly #allowances = new Map<string, WeakMap<object, Allowance>>()
  /** By field, for the setters that are still on Object.prototype. */
  readonly #shared = new Map<string, Undo>()
  readonly #undos: Undo[] = []
  readonly #seenFields = new Set<string>()
  #hasLoaded = false

  constructor() {
    for (const fields of Object.values(BIRTHMARKS)) {
      for (const [field, onBirth] of Object.entries(fields)) {
        this.#allowances.set(field, new WeakMap())
        this.#shared.set(field, this.#watch(Object.prototype, field, onBirth))
      }
    }
  }

  /** An engine that has shown itself may yet make its first filter or pass. */
  afterLoading(): void {
    if (this.#hasLoaded) return
    this.#hasLoaded = true
    for (const fields of Object.values(BIRTHMARKS).map(Object.keys)) {
      const isUsed = fields.some((field) => this.#seenFields.has(field))
      for (const field of fields) if (!isUsed || this.#seenFields.has(field)) this.#lift(field)
    }
  }

  undo(): void {
    for (const undo of [...this.#shared.values(), ...this.#undos]) undo()
    this.#wraps.undo()
    originFinders.clear()
  }

  #watch(holder: object, field: string, onBirth: OnBirth | null): Undo {
    const allowances = this.#allowances.get(field)!
    return interceptAssignment(holder, field, (thing) => {
      try {
        const kind = Object.getPrototypeOf(thing)
        // A copy of an object, or options for one.
        if (kind === Object.prototype) return
        let allowance = allowances.get(kind)
        const isNewKind = !allowance
        if (!allowance) {
          allowances.set(kind, (allowance = new Allowance()))
          this.#moveToClass(kind, field, onBirth)
        }
        if (allowance.take()) setOrigin(thing, originHere(true))
        else if (!onBirth && allowance.isFlooded()) letBe(kind, field)
        onBirth?.(thing, isNewKind, this.#wraps)
      } catch (error) {
        warnOfOwnError(error)
      }
    })
  }

  #moveToClass(kind: object, field: string, onBirth: OnBirth | null): void {
    let base = kind
    while (Object.getPrototypeOf(base) !== Object.prototype) base = Object.getPrototypeOf(base)
    if (!Object.hasOwn(base, field)) this.#undos.push(this.#watch(base, field, onBirth))
    this.#seenFields.add(field)
    if (this.#hasLoaded) this.#lift(field)
  }

  #lift(field: string): void {
    this.#shared.get(field)?.()
    this.#shared.delete(field)
  }
}

/** A setter makes an object several times as slow to build. A plain field in its way turns it off. */
function letBe(kind: object, field: string): void {
  const held = Object.getOwnPropertyDescriptor(kind, field)
  Reflect.defineProperty(kind, field, { value: undefined, writable: true, configurable: true })
  setTimeout(() =>
    held ? Reflect.defineProperty(kind, field, held) : Reflect.deleteProperty(kind, field),
  )
}
