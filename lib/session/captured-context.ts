// A context that has drawn, as seen from outside the page. What it has recorded is kept here, and so
// survives whatever happens to the page.

import { editableStack, isEditable } from '../model/origin.js'
import type { WeightedStacks } from '../files/speedscope/viewer-tracks.js'
import { runToEnd } from '../model/job.js'
import type { Recording } from '../model/recording.js'
import { callersIn } from '../model/scope-log.js'
import { type Caller, type Stack, toStack, UNMAPPED_CODE } from '../model/stack.js'
import type { ContextStatus, ContextUpdate } from '../page/agent/protocol.js'
import { scriptOf } from '../process/attach-stalls.js'
import type { RawCapture } from '../process/raw-capture.js'
import { stageOf, type Stage } from '../process/stage.js'
import { toRecording, type Reading, type ScopePaths } from '../process/to-recording.js'
import { callersOfThread, withThread } from '../process/with-thread.js'
import type { Realm } from './driver.js'
import { warmUpEnd, type Plan } from './plan.js'
import { isQuiet, type Progress } from './progress.js'
import { countsOf, Received, type OutsideFacts, type Profiles } from './received.js'
import { readPageCode } from './sources/page-code.js'

const NOT_WARM = { endFrame: null, recoveryFrames: null, frameLimit: null }

export class CapturedContext implements Progress {
  readonly facts: OutsideFacts = {
    warmUp: { ...NOT_WARM },
    unfoundEngines: [],
    framesWithSlowWasm: 0,
    pausesMs: [],
  }
  isGone = false
  idleMs = 0
  lastDrawnRound: number
  /** The zero of its clock. */
  originMs = NaN
  /** When the user's script was done, since 1970 on the browser's clock. */
  actionsEndMs = NaN
  /** When the GPU's times of a frame last came. */
  resultAtMs = 0
  /** Without `readCode`, its stacks go through no source map. */
  code = UNMAPPED_CODE
  /** Of what `toRecording` gave. */
  paths: ScopePaths | undefined

  #received: Received
  #heldFrames = 0

  constructor(
    status: ContextStatus,
    readonly realm: Realm,
    /** Empty for the page itself. The same in every run. */
    readonly realmName: string,
    readonly firstRound: number,
  ) {
    this.#received = new Received(status)
    this.lastDrawnRound = firstRound
  }

  get status(): ContextStatus {
    return this.#received.status
  }

  get stage(): Stage {
    return stageOf(countsOf(this.status), this.facts.warmUp)
  }

  receive(update: ContextUpdate, round: number): void {
    const { status, trees, checkFrames } = update
    if (status.drawnFrames !== this.status.drawnFrames) this.lastDrawnRound = round
    if (trees || checkFrames) this.resultAtMs = performance.now()
    this.isGone ||= status.isCollected
    this.#received.add(update)
  }

  /** Call after each round. `isNew` says that this one brought the plan, which holds from now on. */
  followPlan(plan: Plan | null, isNew: boolean): void {
    const { warmUp } = this.facts
    const { drawnFrames } = this.status
    // It was only resting while the page loaded.
    if (plan?.isHeld && warmUp.endFrame === drawnFrames) Object.assign(warmUp, NOT_WARM)
    if (warmUp.endFrame !== null) return
    if (!plan || plan.isHeld || isNew) this.#heldFrames = drawnFrames
    const drawn = {
      drawnFrames,
      heldFrames: this.#heldFrames,
      isQuiet: !this.isGone && isQuiet(this),
    }
    Object.assign(warmUp, plan && warmUpEnd(plan, drawn))
  }

  /** Whether it drew all through its warm-up, rather than coming to rest. */
  isLooping(): boolean {
    return this.facts.warmUp.recoveryFrames !== null
  }

  /** Ahead of another recording. */
  forgetFrames(): void {
    this.#received = new Received(this.status, this.#received.scopeLog)
    Object.assign(this.facts, { warmUp: { ...NOT_WARM }, samples: undefined, heap: undefined })
    this.actionsEndMs = NaN
  }

  async readCode(profiles: Profiles): Promise<void> {
    Object.assign(this.facts, profiles)
    const callers = [
      ...callersIn(this.#received.scopeLog),
      ...(profiles.samples?.callers ?? []),
      ...callersOfThread(this.facts),
    ]
    if (callers.length > 0) this.code = await readPageCode(this.realm, callers)
  }

  /** The name and the line of a group of resources. */
  groupOf(id: number | undefined): { name: string; stack: Stack; isOwn: boolean } | undefined {
    const entry = this.#received.scopeLog.findLast(
      (each) => 'group' in each && each.group.id === id,
    )
    if (!entry || !('group' in entry)) return undefined
    const { group } = entry
    const stack = editableStack(group, this.code, true)
    return { name: group.name, stack, isOwn: isEditable(group, this.code) }
  }

  /** The app's own lines, of a call that came after the recording, and so may be in a script that has not been read. */
  async stackOf(callers: Caller[]): Promise<Stack> {
    const code = callers.length > 0 ? await readPageCode(this.realm, callers) : this.code
    const frames = callers.map((caller) => code.frameOf(caller, true))
    return toStack(frames.filter(({ isLibrary }) => !isLibrary))
  }

  /** Null if it was never started. */
  capture(): RawCapture | null {
    return this.#received.capture({
      ...this.facts,
      actionsEndNumber: this.frameAt(this.actionsEndMs),
    })
  }

  /** Throws, saying why, if it holds nothing valid. Null if it was never started. */
  toRecording(reading?: Omit<Reading, 'code'>): Recording | null {
    const raw = this.capture()
    if (!raw) return null
    const { code } = this
    const complete = (recording: Recording) => withThread(recording, raw, code)
    const { recording, paths } = runToEnd(toRecording(raw, { ...reading, code, complete }))
    this.paths = paths
    return recording
  }

  /** The sampled JavaScript of what `toRecording` gave. */
  scriptOf(recording: Recording): WeightedStacks | undefined {
    return scriptOf(recording, this.capture()!, this.code)
  }

  /** The number of the last frame to have begun by a time since 1970, on the browser's clock. */
  frameAt(epochMs: number): number | undefined {
    return this.#received.frameEntries.findLast(({ startMs }) => this.originMs + startMs <= epochMs)
      ?.frame
  }

  /** As of the latest frame that was recorded. 0 if it has no canvas. */
  canvasPixels(): number {
    const canvas = this.#received.scopeLog.findLast((entry) => 'canvas' in entry)?.canvas
    return canvas ? canvas.width * canvas.height : 0
  }
}
