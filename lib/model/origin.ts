// Where the app made a thing that its engine draws, and which of its lines that comes to.

import { EVALUATED } from './code-files.js'
import { type Caller, type CodeLookup, type Snippet, type Stack, toStack } from './stack.js'

/** As it is noted in the page. It may turn out to have no line of the app's. */
export interface Origin {
  callers?: Caller[]
  /** For code that was on no stack, innermost first. */
  snippets?: Snippet[]
  /** A loader's file and the node in it, as in `car.glb > Wheel`. */
  loadedFrom?: string
}

/** A GL call, and the things that it was made for, the most telling first. */
export interface LoggedCall {
  callers: Caller[]
  origins?: Origin[]
}

export interface Made {
  madeAt?: Stack
  loadedFrom?: string
}

/** By the first origin that has a line of the app's. */
export function madeOf({ callers, origins = [] }: LoggedCall, code: CodeLookup): Made {
  const [callLine] = toStack(callers.map((caller) => code.frameOf(caller, true)))
  for (const { callers: makers = [], snippets = [], loadedFrom } of origins) {
    const frames = makers.map((caller) => code.frameOf(caller, true))
    const found = snippets.flatMap((snippet) => code.findSnippet(snippet) ?? [])
    const own = [...frames, ...found].filter(
      ({ file, isLibrary, isInBundle }) => !isLibrary && !isInBundle && file !== EVALUATED,
    )
    const madeAt = toStack(own)
    // What an engine makes for itself as it draws has only the line of that call.
    if (own.length > 0 && JSON.stringify(madeAt[0]) !== JSON.stringify(callLine))
      return { madeAt, ...(loadedFrom && { loadedFrom }) }
  }
  return {}
}

/** Where the app made the thing, or else the call's own lines. With `isUnnoted`, it adds to no note. */
export function editableStack(call: LoggedCall, code: CodeLookup, isUnnoted?: boolean): Stack {
  return (
    madeOf(call, code).madeAt ??
    toStack(call.callers.map((caller) => code.frameOf(caller, isUnnoted)))
  )
}

/** Whether `editableStack` is the app's own. */
export function isEditable(call: LoggedCall, code: CodeLookup): boolean {
  const isOwn = (caller: Caller) => !code.frameOf(caller, true).isLibrary
  return call.callers.some(isOwn) || madeOf(call, code).madeAt !== undefined
}
