// Says what a sampled function is called, where it is written, and whether it is the user's.

import {
  toStack,
  UNMAPPED_CODE,
  type Caller,
  type CodeFrame,
  type CodeLookup,
  type Stack,
} from '../../model/stack.js'
import { BROAD_JOBS, jobOf, type EngineJob } from '../../model/jobs.js'
import type { CallNode } from './samples.js'

export interface RunningJob {
  job: EngineJob
  /** The function with which it begins. */
  node: CallNode
}

export class FunctionFrames {
  readonly #code: CodeLookup
  readonly #frames = new Map<CallNode['caller'], CodeFrame>()
  readonly #jobs = new Map<CallNode, RunningJob | null>()

  constructor(code: CodeLookup) {
    this.#code = code
  }

  /** Undefined for a function of the browser's. */
  frameOf({ caller }: CallNode): CodeFrame | undefined {
    if (caller && !this.#frames.has(caller)) {
      // A map would give a bundle's first file, which says nothing of the rest.
      const frame = isTopLevel(caller)
        ? { ...UNMAPPED_CODE.frameOf(caller), isLibrary: true }
        : this.#code.frameOf(caller)
      this.#frames.set(caller, frame)
    }
    return this.#frames.get(caller)
  }

  isOwn(node: CallNode): boolean {
    const frame = this.frameOf(node)
    return frame?.isLibrary === false && !(frame.isWasm && !frame.function)
  }

  /** The engine's job that it runs in. A callback of the user's is in none. */
  jobAt(node: CallNode): RunningJob | null {
    for (const each of this.#jobs.has(node) ? [] : pathTo(node))
      if (!this.#jobs.has(each)) this.#jobs.set(each, this.#findJob(each))
    return this.#jobs.get(node)!
  }

  /** Null if a person gave it no name. */
  nameOf(node: CallNode): string | null {
    return node.caller ? this.frameOf(node)!.function : node.name || null
  }

  /** For a sentence. */
  wordsFor(node: CallNode): string {
    const file = this.frameOf(node)?.file ?? 'the browser'
    const unnamed = node.caller && isTopLevel(node.caller) ? 'the top level' : 'an unnamed function'
    return this.nameOf(node) ?? `${unnamed} of ${file}`
  }

  /** With `isOwnOnly`, it is empty if the user has no function in it. */
  stackOf(node: CallNode, isOwnOnly: boolean = false): Stack {
    const frames = pathTo(node)
      .reverse()
      .flatMap((each) => this.frameOf(each) ?? [])
    // A module with no map has no lines to edit.
    const written = frames.filter(({ isWasm, file }) => !isWasm || !/wasm\)?$/.test(file))
    return toStack(isOwnOnly ? written.filter(({ isLibrary }) => !isLibrary) : written)
  }

  #findJob(node: CallNode): RunningJob | null {
    const outer = node.parent && this.#jobs.get(node.parent)!
    const frame = this.frameOf(node)
    if (!frame) return outer
    if (this.isOwn(node) && (!frame.isInBundle || frame.isWasm)) return null
    if (outer && !BROAD_JOBS.includes(outer.job)) return outer
    const job = frame.isWasm
      ? 'WebAssembly'
      : jobOf(frame.function ?? node.name, frame.isLibrary ? frame.file : null)
    return job && !(outer && BROAD_JOBS.includes(job)) ? { job, node } : outer
  }
}

/** Outermost first. */
export function pathTo(node: CallNode | null): CallNode[] {
  const path: CallNode[] = []
  for (let at = node; at; at = at.parent) path.push(at)
  return path.reverse()
}

function isTopLevel({ line, column, functionName }: Caller): boolean {
  return line === 1 && column === 1 && !functionName
}
