// The frozen frame of one context, as seen from outside the page.

import {
  type CountingShader,
  type FramePart,
  type FrameShader,
  NO_FRAME,
  NOT_DRAWN,
  type Edit,
  type Timings,
  type FixStep,
  type Reordering,
  type Coverage,
  type FreezeOrder,
  type Answer,
  isWithin,
} from '../../model/edits.js'
import type { Look, Unused } from '../../model/flow.js'
import type { PictureChange } from '../../model/why.js'
import { AGENT } from '../../page/agent/protocol.js'
import type { Question } from '../../page/replay/freezer.js'
import type { FixOrder, FixOutcome } from '../../page/replay/frozen-frame.js'
import type { PictureOrder, PictureOutcome } from '../../page/replay/pictures.js'
import type { MappedRuns } from '../../page/replay/run-counts.js'
import type { MappedShading } from '../../page/replay/shading.js'
import type { CapturedContext } from '../captured-context.js'
import type { Realm } from '../driver.js'
import { type Nudge, patienceMs } from '../extra-frames.js'
import { isQuiet } from '../progress.js'
import { sleep } from '../wait-at-most.js'

const HEARTBEAT_MS = 1000
const MAX_FRAMES = 12
const BLIND_POLLS = { most: 5, everyMs: 25 }
export const RESUMED = 'the page has been resumed'

/** Its message ends the sentence "There is no result, as …". */
export class NoReplay extends Error {}

export interface FreezeOptions {
  /** Makes a resting page draw, until the signal says that it has. */
  nudge?: Nudge
  /** The user asked for replays, and not only for a recording. */
  isExperiment: boolean
  /** The longest wait for a frame. */
  limitMs: number
}

export class RemoteFrame {
  readonly #context: CapturedContext
  readonly #options: FreezeOptions
  #paths: string[][] = []
  #isThawed = false

  constructor(context: CapturedContext, options: FreezeOptions) {
    this.#context = context
    this.#options = options
  }

  /** Freezes a frame that has any of these paths of the page's, unless it has one. Later questions are about such a frame. */
  async freeze(paths: string[][] = []): Promise<FramePart[]> {
    const { nudge } = this.#options
    this.#paths = paths
    const isResting = isQuiet(this.#context)
    const parts = await this.#ask<FramePart[]>(
      'parts',
      undefined,
      nudge && isResting ? 0 : undefined,
    ).catch((error: Error) => {
      if (nudge && (error.message === NO_FRAME || error.message === NOT_DRAWN)) return null
      throw error
    })
    if (parts) return parts
    const done = new AbortController()
    const asking = this.#ask<FramePart[]>(
      'parts',
      undefined,
      patienceMs(this.#context.status, true),
    )
    void nudge!(done.signal).catch(() => {})
    return asking.finally(() => done.abort())
  }

  time(edits: Edit[], forMs: number): Promise<Timings> {
    return this.#ask('time', { edits, forMs })
  }

  /** Null if it is unknown. */
  compare(edit: Edit): Promise<PictureChange | null> {
    return this.#ask('compare', edit)
  }

  count(keys: string[], order?: Reordering): Promise<Coverage | undefined> {
    return this.#ask('count', { keys, order })
  }

  pictures(order: PictureOrder): Promise<PictureOutcome[]> {
    return this.#ask('pictures', order)
  }

  /** At the frozen frame, or with `isNext`, at one that follows it, which is then the frozen one. */
  look(isNext: boolean): Promise<Look> {
    this.#paths = []
    return this.#ask('look', undefined, undefined, isNext)
  }

  unused(): Promise<Unused[]> {
    return this.#ask('unused')
  }

  keepsPicture(fixes: FixStep[][]): Promise<boolean[]> {
    return fixes.length > 0 ? this.#ask('keepsPicture', fixes) : Promise.resolve([])
  }

  tryFix(order: FixOrder): Promise<FixOutcome> {
    return this.#ask('tryFix', order)
  }

  shading(isMapped: boolean): Promise<MappedShading[]> {
    return this.#ask('shading', isMapped)
  }

  shaders(keys: string[]): Promise<FrameShader[]> {
    return this.#ask('shaders', keys)
  }

  /** For each counter. Empty if the shader draws no pixel. */
  countRuns(shader: CountingShader, isMapped: boolean): Promise<MappedRuns[]> {
    return this.#ask('countRuns', { ...shader, isMapped })
  }

  /** The key of each draw that touches no pixel. Null if the GPU doesn't tell. */
  async blindDraws(): Promise<string[] | null> {
    for (let polls = 0; polls < BLIND_POLLS.most; polls++) {
      const keys = await this.#ask<string[] | null>('blindDraws')
      if (keys) return keys
      await sleep(BLIND_POLLS.everyMs)
    }
    return null
  }

  /** For good. Never rejects. */
  async thaw(): Promise<void> {
    this.#isThawed = true
    const { realm, status } = this.#context
    await realm.evaluate(`globalThis.${AGENT}?.thaw(${status.id})`).catch(() => {})
  }

  async #ask<Value>(
    question: Question,
    detail?: unknown,
    waitMs?: number,
    isNext?: boolean,
  ): Promise<Value> {
    if (this.#isThawed) throw new NoReplay(RESUMED)
    const { realm, status } = this.#context
    const { limitMs, isExperiment } = this.#options
    const order: FreezeOrder = {
      paths: this.#paths,
      isNext,
      maxFrames: MAX_FRAMES,
      isExperiment,
      patienceMs: waitMs ?? patienceMs(status, false),
      limitMs: waitMs === 0 ? 0 : limitMs,
    }
    const args = JSON.stringify([status.id, order, question, detail])
    const answer = (await realm
      .evaluate(`globalThis.${AGENT}?.askFrame(...${args})`)
      .catch(() => null)) as Answer<Value> | null
    if (!answer) throw new NoReplay('its context has gone')
    if ('fault' in answer) throw new NoReplay(answer.fault)
    return answer.value
  }
}

/** Keeps frozen frames frozen, and the agents in, until the undo. If we are killed, the page goes on by itself. */
export function keepAlive(page: { realms(): Realm[] }): () => void {
  const renew = () => {
    for (const realm of page.realms())
      realm.evaluate(`globalThis.${AGENT}?.renew()`).catch(() => {})
  }
  const timer = setInterval(renew, HEARTBEAT_MS)
  return () => clearInterval(timer)
}

/** For `catch`: gives the reason why there is no result, and lets any other error by. */
export function faultOf(error: unknown): string {
  if (error instanceof NoReplay) return error.message
  throw error
}

/** Those within a path of the page's. */
export function keysWithin(parts: FramePart[], path: string[]): string[] {
  return parts.flatMap((part) => (isWithin(part.path, path) ? part.key : []))
}
