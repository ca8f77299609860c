// Notes down one context's stalls, adding up those of one cause, and hands them on as each frame ends.

import { findCallers, stackKey } from '../hooks/callers.js'
import { knownTask } from '../frames/ticks.js'
import type { MemoryTally } from '../../model/memory-tally.js'
import type { Origin } from '../../model/origin.js'
import type { ScopeLogEntry } from '../../model/scope-log.js'
import type { Caller } from '../../model/stack.js'
import type { FrameEntry, LoggedCause, LoggedStall } from '../../model/stall-log.js'
import { MAX_CAUSES, MAX_STALLS_IN_FRAME } from '../../model/stalls.js'
import type { RecorderObserver } from '../../core/recorder/observer.js'
import type { Recorder } from '../../core/recorder/recorder.js'
import { STACK_DEPTH } from '../scopes/places.js'
import type { WorkObserver } from '../scopes/work.js'
import { Loading } from './loading.js'

/** After a wait this long, taking a stack costs nothing that could be noticed. */
export const NOTABLE_MS = 1
/** Frames of a stack that distinguish one place from another, where an engine lies between. */
const KEY_DEPTH = 16
const LEAST_KEPT_MS = 0.15
const LEAST_KEPT_BYTES = 65_536
const TOO_MANY =
  'Some stalls are left unexplained: 4,000 causes are kept in all, and 1,000 for a frame.'

export type CauseParts = Omit<LoggedCause, 'id' | 'callers'>

/** Where a context's notes go. */
export interface Logs {
  scopeLog: ScopeLogEntry[]
  memory: MemoryTally
  addFrame(entry: FrameEntry): void
}

export class StallWriter implements RecorderObserver, WorkObserver {
  readonly #recorder: Recorder
  readonly #logs: Logs
  readonly #byKey = new Map<string, LoggedCause>()
  /** By cause, and by whether they are in the frame or before it. */
  readonly #open = new Map<number, LoggedStall>()
  readonly #loading = new Loading()
  #causes = 0
  #lastFrame = -1
  #atFrameEnd: (() => void)[] = []
  /** Null until the frame's first work. */
  #dueMs: number | undefined | null = null

  constructor(recorder: Recorder, logs: Logs) {
    this.#recorder = recorder
    this.#logs = logs
  }

  isRecording(): boolean {
    return this.#recorder.writer !== null
  }

  /** A cause of its own. Undefined if there are too many. */
  newCause(
    parts: CauseParts,
    callers: Caller[] = findCallers(STACK_DEPTH),
  ): LoggedCause | undefined {
    if (this.#causes >= MAX_CAUSES) return this.#noteLimit()
    return this.revise({ ...parts, id: this.#causes++, callers })
  }

  /** The cause that has these parts and the running call's stack. */
  causeHere(parts: CauseParts, origins?: Origin[]): LoggedCause | undefined {
    const callers = findCallers(STACK_DEPTH)
    const key = `${Object.values(parts)} ${stackKey(callers.slice(0, KEY_DEPTH))}`
    const cause = this.#byKey.get(key) ?? this.newCause({ ...parts, origins }, callers)
    if (cause) this.#byKey.set(key, cause)
    return cause
  }

  revise(cause: LoggedCause): LoggedCause {
    this.#logs.scopeLog.push({ cause })
    return cause
  }

  /** What comes from its place from now on is another cause. */
  rename(cause: LoggedCause, subject: string): void {
    for (const [key, each] of this.#byKey) if (each === cause) this.#byKey.delete(key)
    this.revise({ ...cause, subject })
  }

  /** Returns the entry that it was added to, for any more that is known of it. */
  add(
    cause: LoggedCause | undefined,
    startMs: number,
    ms: number,
    bytes: number = 0,
  ): LoggedStall | undefined {
    if (!cause || !this.#recorder.writer) return undefined
    const key = cause.id * 2 + Number(this.#recorder.isInFrame())
    let stall = this.#open.get(key)
    if (!stall) {
      if (this.#open.size >= MAX_STALLS_IN_FRAME) return this.#noteLimit()
      this.#open.set(key, (stall = { causeId: cause.id, startMs, ms: 0, calls: 0 }))
    }
    stall.ms += ms
    stall.calls++
    if (bytes > 0) stall.bytes = (stall.bytes ?? 0) + bytes
    return stall
  }

  /** For what is known only once the page's script has gone on. */
  atFrameEnd(work: () => void): void {
    if (this.#atFrameEnd.length < MAX_STALLS_IN_FRAME) this.#atFrameEnd.push(work)
  }

  afterStart(): void {
    this.#open.clear()
    this.#lastFrame = -1
  }

  beforeWork(): void {
    if (this.#dueMs === null && this.#recorder.isInFrame()) this.#dueMs = knownTask()?.dueMs
  }

  afterFrame(): void {
    const dueMs = this.#dueMs ?? undefined
    this.#dueMs = null
    for (const work of this.#atFrameEnd.splice(0)) work()
    const { writer, session, frameNumber } = this.#recorder
    const frame = frameNumber - 1
    if (!writer || frame <= this.#lastFrame) return
    this.#lastFrame = frame
    const stalls = this.#open.size > 0 ? [...this.#open.values()].filter(isWorthKeeping) : []
    this.#open.clear()
    const { marks, timer } = session!
    const start = writer.lastTreeStart & marks.mask
    // A warm-up frame has no marks.
    if (marks.frameNumber[start] !== frame) return
    // The sync timer has taken its waits out of the marks.
    const isSync = timer.facts.timer === 'sync'
    const endMs = isSync ? performance.now() : marks.issuedMs[writer.lastTreeEnd & marks.mask]
    const entry: FrameEntry = { frame, startMs: marks.issuedMs[start], endMs, dueMs, stalls }
    if (this.#loading.afterFrame(stalls, endMs)) entry.isLoading = true
    this.#logs.addFrame(entry)
  }

  #noteLimit(): undefined {
    this.#recorder.session?.omissions.noteLimit(TOO_MANY)
    return undefined
  }
}

function isWorthKeeping({ ms, bytes = 0, isFirstDraw }: LoggedStall): boolean {
  return ms >= LEAST_KEPT_MS || bytes >= LEAST_KEPT_BYTES || isFirstDraw === true
}
