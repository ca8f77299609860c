// Finds the engines of a context. Most can't be reached from any global, but an engine is on the call
// stack when it draws. So the agent says which functions those are, and the debugger has each of
// them offer its `this` when it next runs. That never pauses the page, which would lose it input.

import type { WorkKind } from '../instrument/work.js'
import { findCallers } from '../intercept/callers.js'
import type { Caller } from '../model/stack.js'
import type { ContextStatus } from './protocol.js'

const MAX_STACK_DEPTH = 60
/** Compiled code reaches WebGL through fewer functions than this. */
const BINDING_DEPTH = 3
/** A look at the stack takes about 0.1 ms. A program's first draw gets one even beyond this. */
const LOOKS_PER_FRAME = 32
const MAX_PROGRAMS = 1000
const MAX_CALLERS = 300
/** A page whose callers keep changing is left alone after this many frames under the debugger. */
const MAX_LISTENED_FRAMES = 12
/** A breakpoint costs time whenever it is passed, so with more draws than this they are kept few. */
const MANY_DRAWS = 100

/** Stands in for the program, where there is none. */
const CLEARING = {}

/**
 * Looks at the callers of each way of drawing: a frame's first clear, and its first draw with each
 * program. The search is over once the debugger has listened to them all for a whole frame. A new
 * program that is drawn from a new place opens it again.
 */
export class EngineSearch {
  readonly #status: ContextStatus
  /** The places that the debugger has been told of. */
  readonly #known = new Set<string>()
  /** For each program, the frame in which it was last looked at. */
  readonly #lookedIn = new WeakMap<object, number>()
  #programs = 0
  #attempts = 1
  #frame = 0
  #listenedFrames = 0
  /** The attempt that was being listened to as the running frame began. */
  #listenedAttempt: number | undefined
  /** In the running frame. */
  #works = 0
  #looks = 0
  #stacks: { callers: Caller[]; isDraw: boolean }[] = []
  #isGivenUp = false

  constructor(status: ContextStatus) {
    this.#status = status
  }

  /** `listenedAttempt` is the one whose callers the debugger is listening to, if any. */
  beforeWork(kind: WorkKind, program: object | null, listenedAttempt: number | undefined): void {
    if (kind === 'transfer' || this.#isGivenUp) return
    if (this.#works++ === 0) this.#listenedAttempt = listenedAttempt
    if (!this.#isWorthLooking(kind === 'clear' ? CLEARING : program)) return
    this.#looks++
    const callers = findCallers(MAX_STACK_DEPTH)
    // No adapter is for an engine in WebAssembly, which a debugger would slow fivefold.
    if (callers.slice(0, BINDING_DEPTH).some(({ isWasm }) => isWasm)) return this.#giveUp()
    const scripted = callers.filter(({ isWasm }) => !isWasm)
    this.#stacks.push({ callers: scripted, isDraw: kind === 'draw' })
  }

  /** Call after a frame, or a burst of work, that drew. */
  afterFrame(): void {
    for (const { callers, isDraw } of this.#stacks.splice(0)) {
      // An engine's loop over its draws is in the inner half of the stack, and its entrance in the outer.
      const isHot = isDraw && this.#works > MANY_DRAWS
      this.#add(isHot ? callers.slice(Math.floor(callers.length / 2)) : callers)
    }
    const { search } = this.#status
    if (search && (search.attempt === this.#listenedAttempt || search.callers.length === 0)) {
      this.#status.search = null
    }
    if (this.#listenedAttempt && ++this.#listenedFrames >= MAX_LISTENED_FRAMES) this.#giveUp()
    this.#frame++
    this.#works = 0
    this.#looks = 0
    this.#listenedAttempt = undefined
  }

  #giveUp(): void {
    this.#isGivenUp = true
    this.#stacks = []
    this.#status.search = null
  }

  /** WebGPU has no program at this point, so each of a frame's first passes is looked at. */
  #isWorthLooking(way: object | null): boolean {
    // The first frames may be drawn by code that never runs again, so each frame is looked at afresh.
    const hasRoom = this.#status.search !== null && this.#looks < LOOKS_PER_FRAME
    if (!way) return hasRoom
    const lookedIn = this.#lookedIn.get(way)
    if (lookedIn === undefined ? ++this.#programs > MAX_PROGRAMS : !hasRoom) return false
    this.#lookedIn.set(way, this.#frame)
    return lookedIn !== this.#frame
  }

  /** All of a stack that has anything new: a second renderer shares its inner part with the first. */
  #add(callers: Caller[]): void {
    const isKnown = (caller: Caller) => this.#known.has(placeOf(caller))
    if (callers.every(isKnown) || this.#known.size >= MAX_CALLERS) return
    const listed = this.#status.search?.callers ?? []
    const byPlace = new Map([...listed, ...callers].map((caller) => [placeOf(caller), caller]))
    for (const place of byPlace.keys()) this.#known.add(place)
    this.#status.search = { attempt: ++this.#attempts, callers: [...byPlace.values()] }
  }
}

function placeOf({ script, line, column }: Caller): string {
  return `${line}:${column}:${Object.values(script)}`
}
