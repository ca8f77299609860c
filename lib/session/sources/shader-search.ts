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
import { ShaderLines } from './shader-lines.js'
import { shaderTextsIn } from './shader-texts.js'
import type { SourceFile } from './source-file.js'

/** With less than this fixed, a text with gaps in it, or a few lines, could be in anybody's shader. */
const MIN_INFORMATIVE_CHARACTERS = 50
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

/** The user's texts that one compiled stage holds. */
interface Matches {
  whole: Written[]
  /** They stand for the shader only if they are all that the user wrote of it, and are in no other. */
  snippets: Written[]
  /** The `main` around the snippets is the user's too, though no text matches it whole. */
  isUsersMain: boolean
  /** The same for variants of one material. */
  family: string
}

export class ShaderSearch {
  readonly lines: ShaderLines
  readonly #texts: Written[]
  /** Many shaders are compiled more than once. */
  readonly #matches = new Map<string, Matches>()

  constructor(files: SourceFile[]) {
    // A file may come twice, as from two bundles.
    const texts = files.flatMap(textsOrNone).slice(0, MAX_TEXTS)
    const distinct = [...new Map(texts.map((each) => [JSON.stringify(each.place), each])).values()]
    this.#texts = distinct.flatMap(({ text, place }) => toWritten(text, place) ?? [])
    this.lines = new ShaderLines(distinct)
  }

  /** `sources` are the stages of one shader, and `all` those of each of the page's. */
  find(sources: string[], all: string[][] = [sources]): CodeLine | undefined {
    if (this.#texts.length === 0 || sources.length === 0) return undefined
    const fragment = fragmentOf(sources)
    const found = this.#findStage(fragment, all)
    if (found) return found
    // A vertex stage is often shared, so it stands for the shader only if it does all the work.
    const vertex = sources.find((source) => source !== fragment)
    const work = (source: string) => mainsOf(normalSource(source)).join('')
    if (!vertex || !/^main\(\)\{(?:COLOR=vec4\([\d.,]*\);|discard;)?\}$/.test(work(fragment)))
      return undefined
    return work(vertex).length > 4 * MIN_INFORMATIVE_CHARACTERS
      ? this.#findStage(vertex, all)
      : undefined
  }

  #findStage(source: string, all: string[][]): CodeLine | undefined {
    const { whole, snippets, family, isUsersMain } = this.#matchesOf(source)
    if (whole.length > 0 || snippets.length === 0 || isUsersMain) return fullest(whole)
    const others = all
      .filter(({ length }) => length > 0)
      .map((sources) => this.#matchesOf(fragmentOf(sources)))
      .filter((other) => other.family !== family)
    const isShared = (snippet: Written) => others.some((other) => other.snippets.includes(snippet))
    return fullest(snippets.filter((each) => !isShared(each)))
  }

  #matchesOf(source: string): Matches {
    if (!this.#matches.has(source)) this.#matches.set(source, this.#search(source))
    return this.#matches.get(source)!
  }

  #search(source: string): Matches {
    const normal = normalSource(source)
    const mains = mainsOf(normal)
    const builtIn = THREE_BUILT_IN.exec(source)?.[0]
    const snippets = this.#texts.filter(
      ({ others, isInjected }) => isInjected && mains.some((main) => hasGlob(main, others[0])),
    )
    const wholeIn = (compiledMains: string[]) =>
      this.#texts.filter(({ main, others, isInjected }) => {
        if (isInjected) return false
        if (main && (builtIn || !compiledMains.some((each) => isMain(each, main)))) return false
        return others.every((glob) => hasGlob(normal, glob))
      })
    // The user may have spliced them in, where the text has only a comment.
    const bareMains = mains.map((main) =>
      snippets
        .flatMap(({ others }) => others[0])
        .reduce((rest, piece) => rest.replace(piece, ''), main),
    )
    let whole = wholeIn(mains)
    if (whole.length === 0 && snippets.length > 0) whole = wholeIn(bareMains)
    // What an engine calls says more than a `main` that the user wraps around many such.
    const entries = whole.filter(({ main }) => !main)
    const isUsersMain =
      !builtIn &&
      snippets.length > 0 &&
      this.#texts.some(({ main }) => main && bareMains.some((bare) => isMostlyIn(bare, main)))
    return {
      whole: entries.length > 0 ? entries : whole,
      snippets,
      isUsersMain,
      family: builtIn
        ? builtIn + JSON.stringify(snippets.map(({ place }) => place))
        : mains.join(''),
    }
  }
}

function fragmentOf(sources: string[]): string {
  const isVertex = (source: string) =>
    /\bgl_Position\b|@vertex\b/.test(source) && !/@(fragment|compute)\b/.test(source)
  return sources.findLast((source) => !isVertex(source)) ?? sources.at(-1)!
}

/** Whether most statements of a compiled `main` are in a written one, whatever marks that has among them. */
function isMostlyIn(compiled: string, main: Glob): boolean {
  const written = main.join('')
  const statements = compiled.slice(MAIN.length).split(/[;{}]/)
  const found = statements.filter((statement) => written.includes(statement))
  return found.join('').length > statements.join('').length / 2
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
  const isInformative = characters >= MIN_INFORMATIVE_CHARACTERS
  if (main) {
    const isFixed = main.length === 1 && main[0].endsWith('}')
    const isInformativeMain = main.join('').length - MAIN.length >= MIN_INFORMATIVE_CHARACTERS / 2
    return isFixed || (isInformative && isInformativeMain)
      ? { ...pattern, place, isInjected: false }
      : undefined
  }
  if (OTHER_ENTRY.test(text))
    return isInformative ? { ...pattern, place, isInjected: false } : undefined
  const lines = globOf(text)
  const fixed = lines.join('')
  if (fixed.length < MIN_INFORMATIVE_CHARACTERS || !fixed.includes(';')) return undefined
  return { main, others: [lines], characters: fixed.length, place, isInjected: true }
}

function isMain(compiled: string, main: Glob): boolean {
  return compiled.startsWith(main[0]) && hasGlob(compiled, main)
}

/** Of a text and a longer version of it, the shorter matches both. Equals can't be distinguished. */
function fullest(matches: Written[]): CodeLine | undefined {
  const [first, second] = matches.toSorted((a, b) => b.characters - a.characters)
  return first && first.characters !== second?.characters ? first.place : undefined
}
