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
import type { CodeLine, CodeLookup } from '../model/stack.js'
import { functionCandidates, chooseFunction, passFunction } from './drawing-function.js'

const MAX_HINTS = 2
const NO_FUNCTION = 'shader'

/** Knows which functions draw more than one of the materials that it has been notified of. */
export class Wordings {
  readonly #code: CodeLookup
  readonly #materials = new Map<number, [MadeUpMaterial, candidates: string[]]>()
  readonly #files = new Map<number, string>()
  readonly #materialsByFunction = new Map<string, number>()

  constructor(code: CodeLookup) {
    this.#code = code
  }

  /** `writtenAt` is where its shader is. */
  add(material: MadeUpMaterial, writtenAt?: CodeLine): void {
    const file = writtenAt?.file.split('/').at(-1)
    if (file && SHADER_FILE.test(file)) this.#files.set(material.id, file)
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
    const named = base ?? chooseFunction(candidates, isShared)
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
