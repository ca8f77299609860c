// Says what a sampled function is called, where it is written, and whether it is the user's.

import { toStack, type CodeFrame, type CodeLookup, type Stack } from '../../model/stack.js'
import type { CallNode } from './samples.js'

export class FunctionFrames {
  readonly #code: CodeLookup
  readonly #frames = new Map<CallNode['caller'], CodeFrame>()

  constructor(code: CodeLookup) {
    this.#code = code
  }

  /** Undefined for a function of the browser's. */
  frameOf({ caller }: CallNode): CodeFrame | undefined {
    if (caller && !this.#frames.has(caller)) this.#frames.set(caller, this.#code.frameOf(caller))
    return this.#frames.get(caller)
  }

  isOwn(node: CallNode): boolean {
    return this.frameOf(node)?.isLibrary === false
  }

  /** Null if a person gave it no name. */
  nameOf(node: CallNode): string | null {
    return node.caller ? this.frameOf(node)!.function : node.name || null
  }

  stackOf(node: CallNode): Stack {
    return toStack(
      pathTo(node)
        .reverse()
        .flatMap((each) => this.frameOf(each) ?? []),
    )
  }
}

/** Outermost first. */
export function pathTo(node: CallNode | null): CallNode[] {
  const path: CallNode[] = []
  for (let at = node; at; at = at.parent) path.push(at)
  return path.reverse()
}
