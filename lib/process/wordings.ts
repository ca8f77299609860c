// Words a made-up name from its parts, and keeps it apart from those that would read alike.

import {
  type MadeUpMaterial,
  type MadeUp,
  type Wording,
  type MadeUpPass,
  spell,
  MAX_TRAITS,
} from '../model/made-up-names.js'
import { SHADER_FILE } from '../model/code-files.js'
import { madeOf } from '../model/origin.js'
import type { Caller, CodeFrame, CodeLine, CodeLookup } from '../model/stack.js'
import { functionCandidates, chooseFunction, passFunction } from './drawing-function.js'

const MAX_HINTS = 2
const NO_FUNCTION = 'shader'

/** Knows which functions draw more than one of the materials that it has been notified of. */
export class Wordings {
  readonly #code: CodeLookup
  readonly #materials = new Map<number, [MadeUpMaterial, candidates: string[]]>()
  readonly #files = new Map<number, string>()
  readonly #materialsByFunction = new Map<string, number>()
  /** By a material's id, and the other function that draws it. */
  readonly #elsewhere = new Map<string, MadeUpMaterial>()

  constructor(code: CodeLookup) {
    this.#code = code
  }

  /** `writtenAt` is where its shader is. */
  add(material: MadeUpMaterial, writtenAt?: CodeLine): void {
    const file = writtenAt?.file.split('/').at(-1)
    if (file && SHADER_FILE.test(file)) this.#files.set(material.id, file)
    if (this.#materials.has(material.id)) return
    const candidates = functionCandidates(this.#framesOf(material.callers))
    this.#materials.set(material.id, [material, candidates])
    for (const name of new Set(candidates)) {
      this.#materialsByFunction.set(name, (this.#materialsByFunction.get(name) ?? 0) + 1)
    }
  }

  /** Its material must have been added. */
  of(madeUp: MadeUp): Wording {
    return madeUp.kind === 'pass' ? this.#ofPass(madeUp) : this.#ofMaterial(madeUp.id)
  }

  /**
   * A material is named for the function of its first draw. Where `callers` don't include that one, this gives
   * a row of its own, with a name that is true there. It must have been added.
   */
  asDrawnBy(id: number, callers: Caller[]): MadeUpMaterial {
    const [material, candidates] = this.#materials.get(id)!
    const first = this.#choose(candidates)
    const frames = first ? this.#framesOf(callers) : []
    if (frames.length === 0 || frames.some((frame) => frame.function === first)) return material
    const base = this.#choose(functionCandidates(frames)) ?? null
    const key = `${id} ${base}`
    if (!this.#elsewhere.has(key)) {
      // The page's ids count up from 0.
      const other = { ...material, id: -1 - this.#elsewhere.size, base, callers: [] }
      this.#elsewhere.set(key, other)
      this.add(other)
      if (this.#files.has(id)) this.#files.set(other.id, this.#files.get(id)!)
    }
    return this.#elsewhere.get(key)!
  }

  #framesOf(callers: Caller[]): CodeFrame[] {
    return callers.map((caller) => this.#code.frameOf(caller))
  }

  #choose(candidates: string[]): string | undefined {
    return chooseFunction(candidates, (name) => this.#materialsByFunction.get(name)! > 1)
  }

  #ofMaterial(id: number): Wording {
    const [{ base, plainBase = NO_FUNCTION, traits, hints }, candidates] = this.#materials.get(id)!
    const named = base ?? this.#choose(candidates)
    const file = named ? undefined : this.#files.get(id)
    if (file) return { base: file, traits: [], hints: [...traits, ...hints] }
    return { base: named ?? plainBase, traits, hints }
  }

  #ofPass(pass: MadeUpPass): Wording {
    const { material, hasColour, hasDepth, formats, callers, step, plainName } = pass
    const [line] = madeOf(pass, this.#code).madeAt ?? []
    const owner = (line && this.#code.makingAt(line)) ?? plainName
    if (owner) return { base: step ? `${owner}, ${step}` : owner, traits: [], hints: [] }
    if (material === null || !hasColour) {
      const drawer = passFunction(this.#framesOf(callers))
      const kind = !hasColour ? 'depth' : hasDepth ? 'scene' : 'offscreen'
      return { base: drawer ? `target of ${drawer}` : `${kind} target`, traits: [], hints: formats }
    }
    const { base, traits } =
      typeof material === 'string'
        ? { base: material, traits: [] }
        : this.#ofMaterial(this.asDrawnBy(material, callers).id)
    return base === NO_FUNCTION
      ? { base: `target of ${base}`, traits, hints: formats }
      : { base: `target of ${base}`, traits: [], hints: [...traits, ...formats] }
  }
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
