// Has functions of the page offer their `this` to the agent: all those on the stack when the agent
// pauses, and chosen ones through breakpoints whose condition is never true. The debugger is on only
// while it is needed for either, since WebAssembly runs unoptimised under it.

import type { Protocol } from 'puppeteer-core'
import { AGENT } from '../page/agent/protocol.js'
import type { Caller } from '../model/stack.js'
import type { ProtocolSession } from './driver.js'

const OFFER = `globalThis.${AGENT}?.offerEngine(this), false`
const ANSWER = `globalThis.${AGENT}?.answerPause()`
/** A module of this size is the app itself. A smaller one may be a decoder that an engine uses. */
const LARGE_WASM_BYTES = 2_000_000

/** What is wanted of one session's debugger. */
export interface DebuggerRequest {
  callers: Caller[]
  mayPause: boolean
  /** Whether a context of the session has finished a frame. */
  hasDrawn: boolean
}

const NO_REQUEST: DebuggerRequest = { callers: [], mayPause: false, hasDrawn: false }

export class EngineDebugger {
  readonly #sessions = new Map<ProtocolSession, SessionDebugger>()

  /** Turns the debugger off in all other sessions. */
  async grant(requests: Map<ProtocolSession, DebuggerRequest>): Promise<void> {
    for (const [session, each] of this.#sessions) {
      if (requests.has(session)) continue
      void each.grant(NO_REQUEST)
      this.#sessions.delete(session)
    }
    const granting = [...requests].map(([session, request]) => {
      if (!this.#sessions.has(session)) this.#sessions.set(session, new SessionDebugger(session))
      return this.#sessions.get(session)!.grant(request)
    })
    await Promise.allSettled(granting)
  }

  /** Unlike turning the debugger off, this doesn't wait behind the calls that a busy page has yet to answer. */
  removeBreakpoints(session: ProtocolSession): void {
    void this.#sessions.get(session)?.setBreakpoints([])
  }

  takesPauses(session: ProtocolSession): boolean {
    return this.#sessions.get(session)?.takesPauses === true
  }

  isSlowingWasm(session: ProtocolSession): boolean {
    return this.takesPauses(session) && this.#sessions.get(session)!.hasSlowedWasm
  }
}

class SessionDebugger {
  takesPauses = false
  hasSlowedWasm = false
  readonly #session: ProtocolSession
  /** The id of each place's breakpoint. */
  readonly #breakpoints = new Map<string, Promise<string | void>>()
  #request = NO_REQUEST
  #isOn = false
  #arePausesOver = false

  constructor(session: ProtocolSession) {
    this.#session = session
  }

  async grant(request: DebuggerRequest): Promise<void> {
    const session = this.#session
    const { callers, mayPause, hasDrawn } = (this.#request = request)
    this.#arePausesOver ||= this.hasSlowedWasm && hasDrawn
    const tookPauses = this.takesPauses
    this.takesPauses = mayPause && !this.#arePausesOver
    if (!this.takesPauses && callers.length === 0) return this.#turnOff()
    if (!this.#isOn || tookPauses !== this.takesPauses) {
      // First, so that no `debugger` statement of the page's can stop it.
      session.send('Debugger.setSkipAllPauses', { skip: !this.takesPauses }).catch(ignore)
    }
    // Awaited, since the browser lets commands about breakpoints jump the queue.
    if (!this.#isOn) await this.#turnOn()
    if (this.#isOn) await this.setBreakpoints(callers)
  }

  async #turnOn(): Promise<void> {
    this.#isOn = true
    this.#session.on('Debugger.paused', this.#onPause)
    this.#session.on('Debugger.scriptParsed', this.#onScript)
    await this.#session.send('Debugger.enable').catch(ignore)
  }

  /** That also resumes the page, if it has just paused. */
  #turnOff(): void {
    if (!this.#isOn) return
    this.#isOn = false
    this.#breakpoints.clear()
    this.#session.off('Debugger.paused', this.#onPause)
    this.#session.off('Debugger.scriptParsed', this.#onScript)
    this.#session.send('Debugger.disable').catch(ignore)
  }

  async setBreakpoints(callers: Caller[]): Promise<void> {
    const session = this.#session
    const unwanted = new Map(this.#breakpoints)
    for (const { script, line, column } of callers) {
      const place = `${line}:${column}:${Object.values(script)}`
      unwanted.delete(place)
      if (this.#breakpoints.has(place)) continue
      const position = { ...script, lineNumber: line - 1, columnNumber: column - 1 }
      const setting = session.send('Debugger.setBreakpointByUrl', { ...position, condition: OFFER })
      this.#breakpoints.set(
        place,
        setting.then(({ breakpointId }) => breakpointId, ignore),
      )
    }
    for (const [place, setting] of unwanted) {
      this.#breakpoints.delete(place)
      const breakpointId = await setting
      if (breakpointId) session.send('Debugger.removeBreakpoint', { breakpointId }).catch(ignore)
    }
    await Promise.all(this.#breakpoints.values())
  }

  #endPauses(): void {
    this.#arePausesOver = true
    void this.grant(this.#request)
  }

  #onScript = ({ scriptLanguage, endColumn }: Protocol.Debugger.ScriptParsedEvent): void => {
    if (scriptLanguage !== 'WebAssembly' || !this.takesPauses) return
    // A module is one line, with a column for each byte.
    if (endColumn > LARGE_WASM_BYTES) this.#endPauses()
    else this.hasSlowedWasm = true
  }

  #onPause = async ({ callFrames }: Protocol.Debugger.PausedEvent): Promise<void> => {
    const evaluate = ({ callFrameId }: Protocol.Debugger.CallFrame, expression: string) =>
      this.#session
        .send('Debugger.evaluateOnCallFrame', { callFrameId, expression, silent: true })
        .then(({ result }) => result.value, ignore)
    const [agentFrame] = callFrames
    const isOurs = agentFrame && (await evaluate(agentFrame, ANSWER)) === true
    const withObjects = (isOurs ? callFrames : []).filter(
      (frame) => frame.this.objectId && frame.location.scriptId !== agentFrame.location.scriptId,
    )
    await Promise.all(withObjects.map((frame) => evaluate(frame, OFFER)))
    // A page with a `debugger` statement in its loop would stop in every frame.
    if (!isOurs) this.#endPauses()
    this.#session.send('Debugger.resume').catch(ignore)
  }
}

/** A frame or worker may go away at any moment. */
function ignore(): void {}
