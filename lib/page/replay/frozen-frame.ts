// The questions that can be put to one frame, once its replay has been shown to equal it.

import { clockStepNs } from '../../core/timers/clock-step.js'
import {
  type CountingShader,
  type FramePart,
  type FrameShader,
  type Edit,
  type Timings,
  type Coverage,
  type FixStep,
  type Reordering,
  fixedBy,
  UNFAITHFUL,
} from '../../model/edits.js'
import type { ChangePictures } from '../../model/pictures.js'
import type { PictureChange } from '../../model/why.js'
import { NS_PER_MS } from '../../model/recording.js'
import {
  type FrameLog,
  type Replay,
  type Playable,
  handled,
  reasonOf,
  CannotReplay,
} from './frame.js'
import { changePictures } from './images/change-pictures.js'
import { changedShareOf, changeOf, haveOneOutline, isOneColour } from './images/difference.js'
import { type Raster, scaled } from './images/raster.js'
import { type MappedShading, Shadings } from './shading.js'
import { type PictureOrder, type PictureOutcome, takePictures } from './pictures.js'
import { type MappedRuns, RunCounts } from './run-counts.js'
import { ReplayTimer } from './timing.js'

const BLANK = 'the frame is blank, so that any replay would look right'

export interface FixOrder {
  steps: FixStep[]
  /** The canvas is shown with so many of the screen's pixels for each of its own, if that is under 1. */
  shownScale?: number
  isPictured?: boolean
}

export interface FixOutcome {
  picture: PictureChange
  pictures?: ChangePictures
}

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

  /** What the page's frame showed. */
  async canvas(): Promise<Raster | undefined> {
    return this.#replay.isOnCanvas ? this.#replay.reference : undefined
  }

  /** Null if it is unknown. */
  async compare(edit: Edit): Promise<PictureChange | null> {
    const replay = this.#replay
    const edited = (await this.#prepare(edit)) ?? replay.unaltered
    const seen = changeOf(await replay.reference, (await edited.picture())!)
    const ifSeen = seen.verdict === 'same' ? null : seen
    if (!replay.showsChangesTo(edit.keys)) return ifSeen
    // A target that is not cleared still holds the last frame's work, which hides what is missing.
    const [without, including] = [
      await edited.picture(edit.keys),
      await replay.unaltered.picture(edit.keys),
    ]
    if (!without || !including) return ifSeen
    const wiped = changeOf(including, without)
    return wiped.error > seen.error || !ifSeen ? wiped : seen
  }

  /** For each fix, whether the picture is still the page's in every bit. One that can't be made isn't. */
  async keepsPicture(fixes: FixStep[][]): Promise<boolean[]> {
    const verdicts: boolean[] = []
    for (const steps of fixes) {
      const picture = await this.#pictureWith(steps).catch(() => null)
      verdicts.push(picture !== null && changedShareOf(await this.#replay.reference, picture) === 0)
    }
    return verdicts
  }

  async tryFix({ steps, shownScale = 1, isPictured }: FixOrder): Promise<FixOutcome> {
    const [before, after] = [await this.#replay.reference, await this.#pictureWith(steps)]
    // The page runs while the browser encodes.
    this.settle()
    if (after.width !== before.width && !haveOneOutline(before, after))
      throw new CannotReplay(UNFAITHFUL)
    const size = scaled(before, shownScale)
    const picture = changeOf(before, after, size)
    const isShown = isPictured && picture.verdict !== 'same'
    return { picture, pictures: isShown ? await changePictures(before, after, size) : undefined }
  }

  async count({
    keys,
    order,
  }: {
    keys: string[]
    order?: Reordering
  }): Promise<Coverage | undefined> {
    const shadings = new Shadings(false)
    await this.#replay.count(keys, shadings.add, order)
    return shadings.total()
  }

  async shading(isMapped: boolean): Promise<MappedShading[]> {
    const shadings = new Shadings(isMapped)
    await this.#replay.count([...this.#log.parts.keys()], shadings.add)
    this.settle()
    return shadings.byPass()
  }

  shaders(keys: string[]): FrameShader[] {
    return this.#replay.shaders(keys)
  }

  async countRuns(order: CountingShader & { isMapped: boolean }): Promise<MappedRuns[]> {
    const counts = new RunCounts(order.counters)
    await this.#replay.countRuns(order, counts.add)
    this.settle()
    return counts.results(order.isMapped)
  }

  blindDraws(): Promise<string[] | null> {
    return this.#replay.blindDraws()
  }

  pictures(order: PictureOrder): Promise<PictureOutcome[]> {
    return takePictures(this.#replay, order)
  }

  async #pictureWith(steps: FixStep[]): Promise<Raster> {
    const edited = (await this.#prepare(fixedBy(steps))) ?? this.#replay.unaltered
    return (await edited.picture())!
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
      const changedShare = changedShareOf(await replay.reference, picture)
      if (changedShare === 0) return true
      const isSteady = changedShareOf(picture, (await replay.unaltered.picture())!) === 0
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
