// Names for materials and passes that nobody named. They rest on declarations and function names,
// never on sizes, values or the order of creation, so that `diff` can follow them across edits.
// The page words each as it meets it. `record` words them again, knowing them all and the source maps.

import { chooseFunction, functionCandidates, passFunction } from './drawing-function.js'
import type { Caller, CodeLookup } from './stack.js'

const MAX_TRAITS = 3
const MAX_HINTS = 2
const NO_FUNCTION = 'shader'

export interface Wording {
  base: string
  /** Given in brackets. */
  traits: string[]
  /** Given only to distinguish it from another. */
  hints: string[]
}

export interface MadeUpMaterial extends Omit<Wording, 'base'> {
  kind: 'material'
  id: number
  /** Null to take the function that draws it. */
  base: string | null
  /** Stands in for a function that says nothing. */
  plainBase?: string
  /** The base is a mesh's name, which may stand as it is in each pass that draws the mesh. */
  isBorrowed: boolean
  callers: Caller[]
}

export interface MadeUpPass {
  kind: 'pass'
  id: number
  /** What it draws: a name, or the id of a made-up one. Null if it draws several things. */
  material: string | number | null
  hasColour: boolean
  hasDepth: boolean
  formats: string[]
  callers: Caller[]
}

export type MadeUp = MadeUpMaterial | MadeUpPass

/** Knows which functions draw more than one of the materials that it has been notified of. */
export class Wordings {
  readonly #code: CodeLookup
  readonly #materials = new Map<number, [MadeUpMaterial, candidates: string[]]>()
  readonly #materialsByFunction = new Map<string, number>()

  constructor(code: CodeLookup) {
    this.#code = code
  }

  add(material: MadeUpMaterial): void {
    if (this.#materials.has(material.id)) return
    const frames = material.callers.map((caller) => this.#code.frameOf(caller))
    const candidates = functionCandidates(frames)
    this.#materials.set(material.id, [material, candidates])
    for (const name of new Set(candidates)) {
      this.#materialsByFunction.set(name, (this.#materialsByFunction.get(name) ?? 0) + 1)
    }
  }

  /** Its material must have been added. */
  of(madeUp: MadeUp): Wording {
    return madeUp.kind === 'pass' ? this.#ofPass(madeUp) : this.#ofMaterial(madeUp.id)
  }

  #ofMaterial(id: number): Wording {
    const [{ base, plainBase = NO_FUNCTION, traits, hints }, candidates] = this.#materials.get(id)!
    const isShared = (name: string) => this.#materialsByFunction.get(name)! > 1
    return { base: base ?? chooseFunction(candidates, isShared) ?? plainBase, traits, hints }
  }

  #ofPass({ material, hasColour, hasDepth, formats, callers }: MadeUpPass): Wording {
    if (material === null || !hasColour) {
      const drawer = passFunction(callers.map((caller) => this.#code.frameOf(caller)))
      const kind = !hasColour ? 'depth' : hasDepth ? 'scene' : 'offscreen'
      return { base: drawer ? `target of ${drawer}` : `${kind} target`, traits: [], hints: formats }
    }
    const { base, traits } =
      typeof material === 'string' ? { base: material, traits: [] } : this.#ofMaterial(material)
    return base === NO_FUNCTION
      ? { base: `target of ${base}`, traits, hints: formats }
      : { base: `target of ${base}`, traits: [], hints: [...traits, ...formats] }
  }
}

export function spell({ base, traits }: Pick<Wording, 'base' | 'traits'>): string {
  return traits.length > 0 ? `${base} (${traits.slice(0, MAX_TRAITS).join(', ')})` : base
}

/** For wordings that are spelt alike: a name for each, with what is rarest about it. Some may still be alike. */
export function distinguish(alike: Wording[]): string[] {
  const words = alike.map(({ traits, hints }) => [...new Set([...traits, ...hints])])
  const holders = new Map<string, number>()
  for (const word of words.flat()) holders.set(word, (holders.get(word) ?? 0) + 1)
  return alike.map(({ base, traits }, index) => {
    const rare = words[index]
      .filter((word) => holders.get(word)! < alike.length)
      .sort((a, b) => holders.get(a)! - holders.get(b)!)
      .slice(0, MAX_HINTS)
    const common = traits.filter((trait) => !rare.includes(trait))
    return spell({ base, traits: [...common.slice(0, MAX_TRAITS - rare.length), ...rare] })
  })
}

/** `name`, or the first of `name #2`, `name #3`… that is free. */
export function numbered(name: string, isTaken: (name: string) => boolean): string {
  let free = name
  for (let number = 2; isTaken(free); number++) free = `${name} #${number}`
  return free
}
