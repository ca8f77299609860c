// Notes down each scope the first time that it is drawn: its stack, its shaders and its target.

import { findCallers } from '../hooks/callers.js'
import type { Origin } from '../../model/origin.js'
import type { LoggedPlace, ScopeLogEntry } from '../../model/scope-log.js'
import {
  MAX_ALL_SHADER_CHARACTERS,
  MAX_PLACES,
  MAX_SHADER_CHARACTERS,
  type CanvasSize,
  type Shader,
} from '../../model/scope-info.js'
import type { Caller } from '../../model/stack.js'
import type { Recorder } from '../../core/recorder/recorder.js'

/** Deep enough to get from an engine's draw out to the app's own code. */
export const STACK_DEPTH = 40
const TOO_MANY_PLACES = 'Only the first 4,000 scopes have a stack.'
const TOO_MUCH_SOURCE =
  'Shader source was cut, at 200,000 characters for a stage or 4,000,000 in all.'

export type PlaceDetails = Omit<LoggedPlace, 'path' | 'callers'>

const enum Noted {
  Not,
  /** By a clear or the like. A draw says more, and takes its place. */
  ByOtherWork,
  ByDraw,
}

interface PathNode {
  noted: Noted
  /** How many engines had been found when it was noted. */
  engines: number
  children: Map<string, PathNode>
}

export class Places {
  readonly #recorder: Recorder
  readonly #log: ScopeLogEntry[]
  readonly #top: PathNode = { noted: Noted.ByDraw, engines: 0, children: new Map() }
  #nodes = 0
  #engines = 0
  #shaders = 0
  #shaderCharacters = 0
  #canvas = ''

  constructor(recorder: Recorder, log: ScopeLogEntry[]) {
    this.#recorder = recorder
    this.#log = log
  }

  /**
   * Notes those of the scopes along `path` that are new, with the running call's stack.
   * `detailsOf` is asked about each, by its own path.
   */
  note(path: string[], isDraw: boolean, detailsOf: (path: string[]) => PlaceDetails): void {
    const noted = isDraw ? Noted.ByDraw : Noted.ByOtherWork
    let callers: Caller[] | undefined
    let node: PathNode | undefined = this.#top
    for (let depth = 0; depth < path.length; depth++) {
      node = node.children.get(path[depth]) ?? this.#addChild(node, path[depth])
      if (!node) return
      const isNew = node.noted < noted
      if (!isNew && (node.engines === this.#engines || node.noted > noted)) continue
      node.noted = noted
      node.engines = this.#engines
      const own = path.slice(0, depth + 1)
      const details = detailsOf(own)
      if (!isNew && !details.origins) continue
      callers ??= findCallers(STACK_DEPTH)
      this.#log.push({ place: { ...details, path: own, callers } })
    }
  }

  /** Call after the frame in which an engine was found. It may know who made what was noted before. */
  askAgain(): void {
    this.#engines++
  }

  /** Returns its index. Call once for each. */
  addShader(whole: Shader['stages']): number {
    const stages = whole.map(({ stage, source }) => {
      const room = MAX_ALL_SHADER_CHARACTERS - this.#shaderCharacters
      const kept = source.slice(0, Math.min(MAX_SHADER_CHARACTERS, room))
      this.#shaderCharacters += kept.length
      return { stage, source: kept }
    })
    const isCut = stages.some(({ source }, index) => source.length < whole[index].source.length)
    if (isCut) this.#recorder.session!.omissions.noteLimit(TOO_MUCH_SOURCE)
    this.#log.push({ shader: { stages, ...(isCut && { isCut }) } })
    return this.#shaders++
  }

  noteContext(origins: Origin[] | undefined): void {
    if (origins) this.#log.push({ context: { callers: [], origins } })
  }

  noteCanvas(canvas: CanvasSize): void {
    const text = JSON.stringify(canvas)
    if (text !== this.#canvas) this.#log.push({ canvas })
    this.#canvas = text
  }

  #addChild(parent: PathNode, name: string): PathNode | undefined {
    if (this.#nodes >= MAX_PLACES) {
      this.#recorder.session!.omissions.noteLimit(TOO_MANY_PLACES)
      return undefined
    }
    this.#nodes++
    const child = { noted: Noted.Not, engines: 0, children: new Map() }
    parent.children.set(name, child)
    return child
  }
}
