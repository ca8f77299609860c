// Has chosen functions of the page offer their `this` to the agent, through breakpoints whose
// condition is never true. The debugger is on only while it has any, since WebAssembly runs
// unoptimised under it.

import { AGENT } from '../agent/protocol.js'
import type { Caller } from '../model/stack.js'
import type { ProtocolSession } from './driver.js'

const CONDITION = `globalThis.${AGENT}?.offerEngine(this), false`

export class EngineDebugger {
  /** The places that have a breakpoint, in each session where the debugger is on. */
  readonly #places = new Map<ProtocolSession, Set<string>>()

  /** Listens to these callers, and turns the debugger off in all other sessions. */
  async listenTo(callersBySession: Map<ProtocolSession, Caller[]>): Promise<void> {
    for (const session of this.#places.keys()) {
      if (callersBySession.has(session)) continue
      this.#places.delete(session)
      session.send('Debugger.disable').catch(ignore)
    }
    const listening = [...callersBySession].map((entry) => this.#listen(...entry))
    await Promise.allSettled(listening)
  }

  async #listen(session: ProtocolSession, callers: Caller[]): Promise<void> {
    let places = this.#places.get(session)
    if (!places) {
      places = new Set()
      this.#places.set(session, places)
      // First, so that no `debugger` statement of the page's can stop it.
      session.send('Debugger.setSkipAllPauses', { skip: true }).catch(ignore)
      // Awaited, since the browser lets commands about breakpoints jump the queue.
      await session.send('Debugger.enable')
    }
    const breakpoints: Promise<unknown>[] = []
    for (const { script, line, column } of callers) {
      const place = `${line}:${column}:${Object.values(script)}`
      if (places.has(place)) continue
      places.add(place)
      const position = { ...script, lineNumber: line - 1, columnNumber: column - 1 }
      breakpoints.push(
        session.send('Debugger.setBreakpointByUrl', { ...position, condition: CONDITION }),
      )
    }
    await Promise.allSettled(breakpoints)
  }
}

/** A frame or worker may go away at any moment. */
function ignore(): void {}
