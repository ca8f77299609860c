// Finds the engines of a context. Most can't be reached from any global, but an engine is on the call
// stack when it draws. While the page loads, the agent pauses there for the debugger to read the stack.
// Later it says which functions those are, and each is made to offer its `this` when it next runs.

import type { Engine } from '../scopes/engine-names.js'
import type { WorkKind } from '../scopes/work.js'
import { findCallers } from '../hooks/callers.js'
import type { Caller } from '../../model/stack.js'
import { EngineHooks, type UseEngine } from '../discover/engine-hooks.js'
import type { Pauses } from './pauses.js'
import type { ContextStatus, Orders } from './protocol.js'

const MAX_STACK_DEPTH = 60
/** Compiled code reaches WebGL through fewer functions than this. */
const BINDING_DEPTH = 3
/** A look at the stack takes about 0.1 ms. A program's first draw gets one even beyond this. */
const LOOKS_PER_FRAME = 32
const MAX_PROGRAMS = 1000
const MAX_CALLERS = 300
const MAX_PAUSES = 16
/** A page whose callers keep changing is left alone after this many frames under the debugger. */
const MAX_LISTENED_FRAMES = 12
/** A breakpoint costs time whenever it is passed, so with more draws than this they are kept few. */
const MANY_DRAWS = 100

/** Stands in for the program, where there is none. */
const CLEARING = {}

/** What the search needs of a context's instruments. */
export interface Drawing {
  /** WebGL's current one. */
  program(): object | null
  /** Whether an engine has named the draw that is being made. */
  isNamed(): boolean
  useEngine: UseEngine
}

/**
 * Looks at the callers of each way of drawing: a frame's first clear, and its first draw with each
 * program. The search is over once the debugger has read them all in a pause, or listened to them for
 * a whole frame. A new program that is drawn from a new place opens it again.
 */
export class EngineSearch {
  readonly #status: ContextStatus
  readonly #pauses: Pauses
  readonly #drawing: Drawing
  readonly #hooks: EngineHooks
  /** The places that the debugger has read, or been notified of. */
  readonly #known = new Set<string>()
  /** For each program, the frame in which it was last looked at. */
  readonly #lookedIn = new WeakMap<object, number>()
  #programs = 0
  #pauseCount = 0
  #attempts = 1
  #frame = 0
  #listenedFrames = 0
  /** The attempt that was being listened to as the running frame began. */
  #listenedAttempt: number | undefined
  /** In the running frame. */
  #kind: WorkKind = 'transfer'
  #works = 0
  #looks = 0
  #stacks: { callers: Caller[]; isDraw: boolean }[] = []
  #isGivenUp = false

  constructor(status: ContextStatus, pauses: Pauses, drawing: Drawing) {
    this.#status = status
    this.#pauses = pauses
    this.#drawing = drawing
    this.#hooks = new EngineHooks(status, drawing.useEngine)
  }

  beforeWork(kind: WorkKind, { breakpoints, wanted, listenedAttempts }: Orders): void {
    const status = this.#status
    const mayPause = this.#pauseCount < MAX_PAUSES && this.#pauses.arePossible()
    // Breakpoints would spoil the frames that are being kept.
    const mayListen = breakpoints !== 'none' && (!wanted[status.id] || status.search !== null)
    if (this.#isGivenUp || !(mayPause || mayListen)) return
    const lastKind = this.#kind
    this.#kind = kind
    if (kind === 'transfer') {
      // An engine that takes over from another may begin by uploading.
      const mayBeNew = lastKind !== 'transfer' && mayPause && this.#hasRoom()
      if (mayBeNew) this.#pauseIfNew(this.#look(), false)
      return
    }
    if (this.#works++ === 0) this.#listenedAttempt = listenedAttempts[status.id]
    const way = kind === 'draw' ? this.#drawing.program() : mayPause ? null : CLEARING
    const isNewWay = way !== null && !this.#lookedIn.has(way)
    // A program that was compiled in the background shows only now.
    if (isNewWay && kind === 'draw' && status.drawnFrames > 0) status.lateCompiles++
    if (!this.#isWorthLooking(way)) return
    const callers = this.#look()
    // A second renderer of one kind may be called from the same place as the first.
    const isStranger = isNewWay && status.engines.length > 0 && !this.#drawing.isNamed()
    if (mayPause) this.#pauseIfNew(callers, isStranger)
    if (mayListen) this.#stacks.push({ callers, isDraw: kind === 'draw' })
  }

  /** `likely` are the engines that would have the context where `candidate` has it. */
  offer(candidate: object, likely: Engine[]): void {
    if (!this.#hooks.offer(candidate, likely)) return
    // A hook that is made inside a draw, or the upload for one, is too late for that draw.
    const isInTime = this.#pauses.isPaused && this.#kind === 'clear'
    const isWebGPU = this.#status.api === 'webgpu'
    this.#status.framesBeforeEngine = this.#status.drawnFrames + (isInTime || isWebGPU ? 0 : 1)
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
    if (search) this.#hooks.tryAgain()
    this.#frame++
    this.#kind = 'transfer'
    this.#works = 0
    this.#looks = 0
    this.#listenedAttempt = undefined
  }

  #look(): Caller[] {
    this.#looks++
    const callers = findCallers(MAX_STACK_DEPTH)
    // No adapter is for an engine in WebAssembly, which a debugger would slow fivefold.
    if (callers.slice(0, BINDING_DEPTH).some(({ isWasm }) => isWasm)) this.#giveUp()
    return this.#isGivenUp ? [] : callers.filter(({ isWasm }) => !isWasm)
  }

  #pauseIfNew(callers: Caller[], isStranger: boolean): void {
    const places = callers.map(placeOf)
    if (!isStranger && places.every((place) => this.#known.has(place))) return
    this.#pauseCount++
    this.#hooks.tryAgain()
    if (this.#pauses.pause()) for (const place of places) this.#known.add(place)
  }

  #giveUp(): void {
    this.#isGivenUp = true
    this.#stacks = []
    this.#status.search = null
  }

  /** The first frames may be drawn by code that never runs again, so a search looks at each afresh. */
  #hasRoom(): boolean {
    return this.#status.search !== null && this.#looks < LOOKS_PER_FRAME
  }

  /** WebGPU has no program at this point, so each of a frame's first passes is looked at. */
  #isWorthLooking(way: object | null): boolean {
    const hasRoom = this.#hasRoom()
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
