// The questions that can be put to one frame, once its replay has been shown to equal it.

import { clockStepNs } from '../../core/timers/clock-step.js'
import type { FramePart, Edit, Timings, PictureDifference, Coverage } from '../../model/edits.js'
import { NS_PER_MS } from '../../model/recording.js'
import {
  type FrameLog,
  type Replay,
  type Playable,
  handled,
  reasonOf,
  CannotReplay,
} from './frame.js'
import { differenceOf, isOneColour } from './images/difference.js'
import type { Raster } from './images/raster.js'
import { type PictureOrder, type PictureOutcome, takePictures } from './pictures.js'
import { ReplayTimer } from './timing.js'

const BLANK = 'the frame is blank, so that any replay would look right'

export class FrozenFrame {
  readonly #log: FrameLog
  readonly #replay: Replay
  readonly #timer: ReplayTimer
  /** By the JSON of their edits. */
  readonly #prepared = new Map<string, Promise<Playable | null>>()
  #checking: Promise<void> | undefined

  constructor(log: FrameLog) {
    this.#log = log
    this.#replay = log.close()
    void handled(this.#replay.reference)
    this.#timer = new ReplayTimer(this.#replay, (clockStepNs() ?? 1e6) / NS_PER_MS, () =>
      performance.now(),
    )
  }

  /** Rejects, saying why, unless its replays can be trusted. */
  check(): Promise<void> {
    return (this.#checking ??= this.#check())
  }

  settle(): void {
    this.#replay.settle()
  }

  parts(): FramePart[] {
    return [...this.#log.parts.values()]
  }

  async time({ edits, forMs }: { edits: Edit[]; forMs: number }): Promise<Timings> {
    const prepared: (Playable | null | string)[] = []
    for (const edit of edits) prepared.push(await this.#prepare(edit).catch(reasonOf))
    // An edit that changes nothing takes the time of the unaltered frame.
    const played = prepared.map((each) => each ?? this.#replay.unaltered)
    const playables = [...new Set(played)].filter((each) => typeof each !== 'string')
    const { roundsMs, ...rest } = await this.#timer.time(playables, forMs)
    return {
      outcomes: prepared.map((each) => (typeof each === 'string' ? each : each !== null)),
      roundsMs: roundsMs.map((timesMs) =>
        played.map((each) => timesMs[playables.indexOf(each as Playable)] ?? null),
      ),
      ...rest,
    }
  }

  /** Null if it is unknown. */
  async compare(edit: Edit): Promise<PictureDifference | null> {
    const replay = this.#replay
    const edited = (await this.#prepare(edit)) ?? replay.unaltered
    const seen = differenceOf(await replay.reference, (await edited.picture())!)
    if (!replay.showsChangesTo(edit.keys)) return seen.error > 0 ? seen : null
    // A target that is not cleared still holds the last frame's work, which hides what is missing.
    const [without, including] = [
      await edited.picture(edit.keys),
      await replay.unaltered.picture(edit.keys),
    ]
    if (!without || !including) return seen.error > 0 ? seen : null
    const wiped = differenceOf(including, without)
    return wiped.error > seen.error ? wiped : seen
  }

  count(keys: string[]): Promise<Coverage | undefined> {
    return this.#replay.count(keys)
  }

  pictures(order: PictureOrder): Promise<PictureOutcome[]> {
    return takePictures(this.#replay, order)
  }

  #prepare(edit: Edit): Promise<Playable | null> {
    const key = JSON.stringify(edit)
    if (!this.#prepared.has(key)) this.#prepared.set(key, this.#replay.prepare(edit))
    return this.#prepared.get(key)!
  }

  async #check(): Promise<void> {
    const replay = this.#replay
    let reason = ''
    const isEqual = async (picture: Raster) => {
      const { changedShare } = differenceOf(await replay.reference, picture)
      if (changedShare === 0) return true
      const isSteady = differenceOf(picture, (await replay.unaltered.picture())!).changedShare === 0
      const cause = isSteady
        ? "it needs something from before it that can't be saved"
        : "the GPU doesn't draw it the same way twice"
      const percent = Number((changedShare * 100).toPrecision(2))
      reason = `its replay differs from the page's frame in ${percent}% of the pixels: ${cause}`
      return false
    }
    if (!(await replay.check(isEqual))) throw new CannotReplay(reason)
    if (await this.#isBlank()) throw new CannotReplay(BLANK)
  }

  /** One colour all over is a picture, if its draws made that. */
  async #isBlank(): Promise<boolean> {
    if (!isOneColour(await this.#replay.reference)) return false
    const keys = this.parts().flatMap(({ key, draws }) => (draws > 0 ? key : []))
    return (await this.compare({ variant: 'leftOut', keys }))?.changedShare === 0
  }
}
