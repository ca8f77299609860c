// All that one context has sent from the page, as it came. Nothing here is chosen, named or judged.

import { resolveSettings } from '../core/recorder/settings.js'
import { History } from '../model/history.js'
import { appendStep, type MemoryLog } from '../model/memory-tally.js'
import type { ScopeLogEntry } from '../model/scope-log.js'
import { readUnitBatch } from '../model/unit-batch.js'
import type { CheckFrame, ContextStatus, ContextUpdate } from '../page/agent/protocol.js'
import { CapturedStalls } from './captured-stalls.js'

export class RawCapture {
  status: ContextStatus
  /** The times and counts of its frames, those of the warm-up included. */
  readonly history = new History(Infinity, resolveSettings({}).keepSlowest)
  /** The history was full, and has let go of its oldest frames. */
  wasCut = false
  /** Undefined until its recording has started. */
  account: ContextUpdate['account']
  readonly checkFrames: CheckFrame[] = []
  readonly earlyFrameEnds: number[] = []
  readonly scopeLog: ScopeLogEntry[]
  readonly stalls = new CapturedStalls()
  memory: MemoryLog = { isPartial: false, steps: [] }
  /** Engines that are loaded beside it, where none was found on any context. */
  unfoundEngines: string[] = []
  /** How many frames it had drawn when the debugger last slowed WebAssembly beside it. */
  framesWithSlowWasm = 0
  /** When the user's script was done, since 1970 on the browser's clock. */
  actionsEndMs = NaN

  /** The page sends each part of its scopes' log only once, so a later capture goes on with the earlier's. */
  constructor(status: ContextStatus, scopeLog: ScopeLogEntry[] = []) {
    this.status = status
    this.scopeLog = scopeLog
  }

  add(update: ContextUpdate): void {
    const { status, account, units, memory } = update
    this.status = status
    this.account = account ?? this.account
    this.scopeLog.push(...(update.scopeLogEntries ?? []))
    this.earlyFrameEnds.push(...(update.earlyFrameEnds ?? []))
    this.checkFrames.push(...(update.checkFrames ?? []))
    this.stalls.receive(update.frameEntries ?? [])
    for (const step of memory?.steps ?? []) appendStep(this.memory.steps, step)
    this.memory = { ...this.memory, ...memory, steps: this.memory.steps }
    if (units && !readUnitBatch(units, this.history)) this.wasCut = true
  }
}
