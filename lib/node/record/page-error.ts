// An error that the page threw and did not catch, with its place in the user's code.

import type { Protocol } from 'puppeteer-core'
import { formatCodeLine } from '../../views/scope-info-text.js'
import { cleanPageText } from '../../model/addresses.js'
import { toStack, UNMAPPED_CODE, type Caller, type Stack } from '../../model/stack.js'
import { readPageCode } from '../../session/sources/page-code.js'
import type { Realm } from '../../session/driver.js'
import type { RunError } from '../../model/recording.js'
import { firstLine } from '../../session/messages.js'

export class PageError extends Error {
  /** Through no source map, until `mapStack` is done. */
  pageStack: Stack = []
  #callers: Caller[] = []
  #workerUrl: string | undefined

  constructor(thrown: unknown) {
    super(`the page threw an error: ${cleanPageText(firstLine(thrown))}`)
  }

  locate(details: Protocol.Runtime.ExceptionDetails, workerUrl?: string): void {
    this.#callers = callersOf(details)
    this.#workerUrl = workerUrl
    this.pageStack = toStack(this.#callers.map((caller) => UNMAPPED_CODE.frameOf(caller)))
  }

  asRunError(): RunError {
    return { message: `T${this.message.slice(1)}`, stack: this.pageStack }
  }

  /** For a warning, which has no room for the stack. */
  withPlace(): string {
    const [top] = this.pageStack
    return top ? `${this.message} (at ${formatCodeLine(top)})` : this.message
  }

  /** It never rejects. */
  async mapStack(realms: Realm[]): Promise<void> {
    const realm = realms.find((each) =>
      this.#workerUrl ? each.url() === this.#workerUrl : each.kind === 'page',
    )
    if (!realm || this.#callers.length === 0) return
    const code = await readPageCode(realm, this.#callers)
    this.pageStack = toStack(this.#callers.map((caller) => code.frameOf(caller)))
  }
}

/** A syntax error has a place, and no stack. */
function callersOf({ stackTrace, ...place }: Protocol.Runtime.ExceptionDetails): Caller[] {
  const frames = stackTrace?.callFrames.length
    ? stackTrace.callFrames
    : place.url
      ? [{ ...place, functionName: '' }]
      : []
  return frames.map(({ url, lineNumber, columnNumber, functionName }) => ({
    script: url ? { url } : { scriptHash: '' },
    line: lineNumber + 1,
    column: columnNumber + 1,
    isWasm: /^wasm:|\.wasm$/.test(url ?? ''),
    functionName: functionName || null,
  }))
}

/** The page's own error behind this one, if that is what it comes from. */
export function pageErrorIn(error: unknown): PageError | undefined {
  if (error instanceof PageError) return error
  return error instanceof Error ? pageErrorIn(error.cause) : undefined
}
