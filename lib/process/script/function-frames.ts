// Says what a sampled function is called, where it is written, and whether it is the user's.

import {
  toStack,
  UNMAPPED_CODE,
  type Caller,
  type CodeFrame,
  type CodeLookup,
  type Stack,
} from '../../model/stack.js'
import type { CallNode } from './samples.js'

export class FunctionFrames {
  readonly #code: CodeLookup
  readonly #frames = new Map<CallNode['caller'], CodeFrame>()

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
    return this.frameOf(node)?.isLibrary === false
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

function isTopLevel({ line, column, functionName }: Caller): boolean {
  return line === 1 && column === 1 && !functionName
}
