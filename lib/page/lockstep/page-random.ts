// Gives the page the same random numbers in every load, and in a build that draws a few more of them.

import { readStack } from '../hooks/stack-sites.js'
import { Wraps } from '../hooks/wraps.js'

/** Each costs some microseconds. The rest of the loading shares one sequence. */
const MAX_STACKS = 50_000
/** Our own three, and then the caller's. */
const STACK_DEPTH = 4
const GOLDEN_RATIO = 0x9e3779b9

interface Sequence {
  state: number
}

/**
 * While the page loads, each calling line has a sequence of its own: three.js draws numbers for every
 * object's id, and one more object would otherwise move all that is placed at random. From then on,
 * each frame has one.
 */
export class PageRandom {
  readonly #wraps = new Wraps()
  readonly #byCaller = new Map<string, Sequence>()
  #shared: Sequence = { state: 0 }
  #stacksLeft = MAX_STACKS
  #frames = 0

  constructor() {
    this.#wraps.add(Math, 'random', () => () => next(this.#sequence()))
  }

  afterFrame(): void {
    this.#stacksLeft = 0
    this.#shared = { state: mixed(-++this.#frames) }
  }

  /** If two builds differ in this, their sequences may have gone to other lines. */
  callerCount(): number {
    return this.#byCaller.size
  }

  undo(): void {
    this.#wraps.undo()
  }

  #sequence(): Sequence {
    if (this.#stacksLeft === 0) return this.#shared
    this.#stacksLeft--
    const { url, line, column } = readStack(STACK_DEPTH).at(-1) ?? {}
    const caller = `${url} ${line} ${column}`
    // By the order in which they first call, since lines move from one build to the next.
    if (!this.#byCaller.has(caller))
      this.#byCaller.set(caller, { state: mixed(this.#byCaller.size + 1) })
    return this.#byCaller.get(caller)!
  }
}

function next(sequence: Sequence): number {
  sequence.state = (sequence.state + GOLDEN_RATIO) | 0
  return mixed(sequence.state) / 2 ** 32
}

/** Spreads every bit of a 32-bit number over all the others, with MurmurHash3's constants. */
function mixed(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b)
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35)
  return (twice ^ (twice >>> 16)) >>> 0
}
