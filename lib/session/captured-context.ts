// A context that has drawn, as seen from outside the page. What it has recorded is kept here, and so
// survives whatever happens to the page.

import type { ScriptProfile } from '../files/speedscope/script-track.js'
import type { Recording } from '../model/recording.js'
import { callersIn } from '../model/scope-log.js'
import { UNMAPPED_CODE } from '../model/stack.js'
import type { ContextStatus, ContextUpdate, Plan } from '../page/agent/protocol.js'
import { RawCapture } from '../process/raw-capture.js'
import type { Samples } from '../process/script/samples.js'
import { toRecording } from '../process/to-recording.js'
import type { Realm } from './driver.js'
import type { Progress } from './progress.js'
import { readPageCode } from './sources/page-code.js'

export class CapturedContext implements Progress {
  raw: RawCapture
  isGone = false
  isTakenAsWarm = false
  idleMs = 0
  lastDrawnRound: number
  /** When the GPU's times of a frame last came. */
  resultAtMs = 0
  /** By the JSON of a path in what `toRecording` gave: the same path as the page knows it. */
  pagePaths = new Map<string, string[]>()
  #code = UNMAPPED_CODE

  constructor(
    status: ContextStatus,
    readonly realm: Realm,
    /** Empty for the page itself. The same in every run. */
    readonly realmName: string,
    readonly firstRound: number,
  ) {
    this.raw = new RawCapture(status)
    this.lastDrawnRound = firstRound
  }

  get status(): ContextStatus {
    return this.raw.status
  }

  receive(update: ContextUpdate, round: number): void {
    const { status, units, checkFrames } = update
    if (status.drawnFrames !== this.status.drawnFrames) this.lastDrawnRound = round
    if (units || checkFrames) this.resultAtMs = performance.now()
    this.isGone ||= status.isCollected
    this.raw.add(update)
  }

  /** Ahead of another recording. */
  forgetFrames(): void {
    const { status, scopeLog, framesWithSlowWasm } = this.raw
    this.raw = Object.assign(new RawCapture(status, scopeLog), { framesWithSlowWasm })
  }

  /** Without this, its stacks go through no source map. */
  async readCode(samples: Samples | undefined): Promise<void> {
    this.raw.stalls.samples = samples
    const callers = [...callersIn(this.raw.scopeLog), ...(samples?.callers ?? [])]
    if (callers.length > 0) this.#code = await readPageCode(this.realm, callers)
  }

  /** Throws, saying why, if it holds nothing valid. Null if it was never started. */
  toRecording(loadingPlan?: Plan, isFromLoad?: boolean): Recording | null {
    const processed = toRecording(this.raw, { code: this.#code, loadingPlan, isFromLoad })
    if (processed) this.pagePaths = processed.pagePaths
    return processed?.recording ?? null
  }

  /** As of the latest frame that was recorded. 0 if it has no canvas. */
  canvasPixels(): number {
    const canvas = this.raw.scopeLog.findLast((entry) => 'canvas' in entry)?.canvas
    return canvas ? canvas.width * canvas.height : 0
  }

  /** The sampled JavaScript of what `toRecording` gave. */
  scriptOf(recording: Recording): ScriptProfile | undefined {
    return this.raw.stalls.scriptOf(recording, this.#code)
  }
}
