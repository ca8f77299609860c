// Finds where the user wrote a shader that was compiled. A text matches only if all of it that is
// fixed is there, and its `main` is the whole of the compiled one. A doubt gives no answer.

import type { CodeLine } from '../../model/stack.js'
import {
  globOf,
  hasGlob,
  MAIN,
  mainsOf,
  normalSource,
  patternOf,
  type Glob,
  type ShaderPattern,
} from './shader-pattern.js'
import { shaderTextsIn } from './shader-texts.js'
import type { SourceFile } from './source-file.js'

/** With less than this fixed, a text with gaps in it, or a few lines, could be in anybody's shader. */
const MIN_TELLING_CHARACTERS = 50
const MAX_TEXTS = 5000
/** The functions that a user writes for an engine's `main` to call, and WGSL's entry points. */
const OTHER_ENTRY =
  /\b(?:mainImage|mainUv|czm_getMaterial|fragmentMain)\s*\([^()]*\)\s*\{|@(?:fragment|compute|vertex)\b/
/** A user's shader made of the same includes would match these too. */
const THREE_BUILT_IN = /^#define SHADER_TYPE (?:Mesh|Line|Points|Sprite|Shadow)\w*Material\b/m

interface Written extends ShaderPattern {
  place: CodeLine
  /** A few lines have to be within the compiled `main`. Elsewhere they may be a shared helper. */
  isInjected: boolean
}

export class ShaderSearch {
  readonly #texts: Written[] = []
  /** Many shaders are compiled more than once. */
  readonly #answers = new Map<string, CodeLine | undefined>()

  constructor(files: SourceFile[]) {
    // A file may come twice, as from two bundles.
    const seen = new Set<string>()
    for (const { text, place } of files.flatMap(textsOrNone).slice(0, MAX_TEXTS)) {
      const key = JSON.stringify(place)
      const written = seen.has(key) ? undefined : toWritten(text, place)
      if (written) this.#texts.push(written)
      seen.add(key)
    }
  }

  /** `sources` are the stages of one shader. */
  find(sources: string[]): CodeLine | undefined {
    if (this.#texts.length === 0 || sources.length === 0) return undefined
    const isVertex = (source: string) =>
      /\bgl_Position\b|@vertex\b/.test(source) && !/@(fragment|compute)\b/.test(source)
    const fragment = sources.findLast((source) => !isVertex(source)) ?? sources.at(-1)!
    const found = this.#findStage(fragment)
    if (found) return found
    // A vertex stage is often shared, so it stands for the shader only if it does all the work.
    const vertex = sources.find((source) => source !== fragment)
    const work = (source: string) => mainsOf(normalSource(source)).join('')
    if (!vertex || !/^main\(\)\{(?:COLOR=vec4\([\d.,]*\);|discard;)?\}$/.test(work(fragment)))
      return undefined
    return work(vertex).length > 4 * MIN_TELLING_CHARACTERS ? this.#findStage(vertex) : undefined
  }

  #findStage(source: string): CodeLine | undefined {
    if (!this.#answers.has(source)) this.#answers.set(source, this.#search(source))
    return this.#answers.get(source)
  }

  #search(source: string): CodeLine | undefined {
    const normal = normalSource(source)
    const mains = mainsOf(normal)
    const isBuiltIn = THREE_BUILT_IN.test(source)
    const matches = this.#texts.filter(({ main, others, isInjected }) => {
      if (isInjected) return mains.some((compiled) => hasGlob(compiled, others[0]))
      if (main && (isBuiltIn || !mains.some((compiled) => isMain(compiled, main)))) return false
      return others.every((glob) => hasGlob(normal, glob))
    })
    const whole = matches.filter(({ isInjected }) => !isInjected)
    // What an engine calls says more than a `main` that the user wraps around many such.
    const entries = whole.filter(({ main }) => !main)
    return fullest([entries, whole, matches].find((some) => some.length > 0) ?? [])
  }
}

/** A string of many megabytes can be too much for a regular expression. */
function textsOrNone(file: SourceFile): ReturnType<typeof shaderTextsIn> {
  try {
    return shaderTextsIn(file)
  } catch {
    return []
  }
}

function toWritten(text: string, place: CodeLine): Written | undefined {
  const pattern = patternOf(text)
  const { main, characters } = pattern
  const isTelling = characters >= MIN_TELLING_CHARACTERS
  if (main) {
    const isFixed = main.length === 1 && main[0].endsWith('}')
    const isTellingMain = main.join('').length - MAIN.length >= MIN_TELLING_CHARACTERS / 2
    return isFixed || (isTelling && isTellingMain)
      ? { ...pattern, place, isInjected: false }
      : undefined
  }
  if (OTHER_ENTRY.test(text))
    return isTelling ? { ...pattern, place, isInjected: false } : undefined
  const lines = globOf(text)
  const fixed = lines.join('')
  if (fixed.length < MIN_TELLING_CHARACTERS || !fixed.includes(';')) return undefined
  return { main, others: [lines], characters: fixed.length, place, isInjected: true }
}

function isMain(compiled: string, main: Glob): boolean {
  return compiled.startsWith(main[0]) && hasGlob(compiled, main)
}

/** Of a text and a longer version of it, the shorter matches both. Equals can't be told apart. */
function fullest(matches: Written[]): CodeLine | undefined {
  const [first, second] = matches.toSorted((a, b) => b.characters - a.characters)
  return first && first.characters !== second?.characters ? first.place : undefined
}
