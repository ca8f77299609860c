// One of the two pages, as seen from outside: gives it its turns, and keeps what each one held.

import type { Page } from 'puppeteer-core'
import { AGENT, type TurnResult } from '../../page/agent/protocol.js'
import type { FrameRange } from '../../analysis/diff/turns.js'
import type { Image } from '../../model/pictures.js'
import { sum } from '../../model/statistics.js'
import type { PageSession } from '../../session/page-session.js'
import type { CapturedContext } from '../../session/captured-context.js'
import type { Realm } from '../../session/driver.js'
import { ScreenshotUnanswered } from '../../session/pictures/capture.js'
import { HtmlNotHidden, shootCanvases, takeScreenshot } from '../../session/pictures/screenshot.js'
import { HUNG } from '../record/guard.js'
import type { PageRecording } from '../record/record-page.js'
import { waitAtMost } from '../../session/wait-at-most.js'
import { checkDraws } from '../../session/failed-draws/check-draws.js'
import type { Recorded } from '../../session/pictures/take-pictures.js'
import { repeating } from '../../session/extra-frames.js'
import { takeTrafficAlone } from '../../session/fixes/take-traffic.js'
import { FrozenPage } from '../../session/replay/frozen-page.js'
import { cutOutCanvases, type CanvasPixels } from './canvas-pixels.js'
import { pansOver } from './canvas-tiles.js'

/** The turns that it is given while its draws are checked. */
const CHECK = { frames: 30, patienceMs: 200 }

export type SideName = 'base' | 'head'

/** By frame or worker. */
export type Turn = Map<Realm, TurnResult>

export class Side {
  /** Since it was loaded, in the frame or worker that has drawn most. */
  frames = 0
  /** What the clock read there, in the latest frame. Null if the page has its own. */
  clockMs: number | null = null
  /** Those that it drew while it should have rested. */
  strayFrames = 0
  randomCallers = 0
  /** In its latest turn, the browser gave it no animation frame, as when the GPU is busy. */
  wasStarved = false
  /** It shows one that its pixels lack. */
  hasCanvasOutOfSight = false
  readonly page: Page
  /** A worker that is blocked would only pile up calls. */
  readonly #unanswered = new Set<Realm>()
  #isPlaying = false
  #awaitingTurn: (() => void)[] = []

  constructor(
    readonly name: SideName,
    readonly recording: PageRecording,
  ) {
    this.page = recording.page
  }

  /** Lets it draw so many frames, or for `patienceMs`, and waits until the GPU is idle again. */
  async takeTurn(frames: number, patienceMs: number, isLoading: boolean): Promise<Turn> {
    const session = this.recording.session!
    const realms = session.realms().filter((realm) => !this.#unanswered.has(realm))
    this.#isPlaying = true
    // An iframe's turn must have begun by the time that its parent ticks it.
    const plays = realms
      .toReversed()
      .map((realm) => this.#call(realm, `play(${frames}, ${isLoading}).then(() => true)`))
    for (const go of this.#awaitingTurn.splice(0)) go()
    // One that is going away, or has no agent yet, answers at once with nothing.
    const played = plays.map(async (play) => (await play) ?? new Promise(() => {}))
    await waitAtMost(patienceMs, Promise.race(played))
    this.#isPlaying = false

    const turn: Turn = new Map()
    const rests = realms.map((realm) => {
      this.#unanswered.add(realm)
      const resting = this.#call(realm, 'rest()').then((result) => {
        this.#unanswered.delete(realm)
        if (result) turn.set(realm, result as TurnResult)
      })
      return mayBeBlocked(realm, session) ? null : resting
    })
    await this.recording.guard.wait(Promise.all(rests), HUNG)
    const most = (figure: 'frames' | 'strayFrames' | 'randomCallers') =>
      Math.max(0, ...[...turn.values()].map((result) => result[figure]))
    this.frames = most('frames')
    this.clockMs = [...turn.values()].find(({ frames }) => frames === this.frames)?.clockMs ?? null
    this.randomCallers = most('randomCallers')
    this.strayFrames += most('strayFrames')
    this.wasStarved = [...turn.values()].some(({ wasStarved }) => wasStarved)
    return turn
  }

  /** Moves the clocks of all its frames and workers ahead. */
  async skip(ms: number): Promise<void> {
    const { session, guard } = this.recording
    const skips = session!.realms().map((realm) => {
      const skipping = this.#call(realm, `skip(${ms})`)
      return mayBeBlocked(realm, session!) ? null : skipping
    })
    await guard.wait(Promise.all(skips), HUNG)
  }

  /** Null if no canvas is in sight, the rest of the page can't be hidden, or the browser gives no screenshot. */
  async pixels(): Promise<CanvasPixels[] | null> {
    const { session, guard, options } = this.recording
    const shooting = shootCanvases(session!.realms(), options.timeoutMs, pansOver).catch((error) =>
      this.#noScreenshot(error),
    )
    const shot = await guard.wait(shooting, HUNG)
    if (shot === undefined || shot?.wasHidden === false) return null
    const pixels = shot && cutOutCanvases(shot)
    const seenCount = shot?.which === 'gpu' && pixels ? pixels.length : 0
    this.hasCanvasOutOfSight = (await this.#sumOverFrames('countShown')) > seenCount
    return pixels
  }

  /** There is no image if none of its canvases is in sight, or the browser gives no screenshot. */
  async canvases(): Promise<{ image?: Image; isBlank: boolean }> {
    const { session, guard, options } = this.recording
    const taking = takeScreenshot(session!.realms(), options.timeoutMs).catch((error) =>
      // A picture that may not be kept still says whether the scene is blank.
      error instanceof HtmlNotHidden
        ? { image: undefined, flat: error.flat }
        : this.#noScreenshot(error),
    )
    const screenshot = await guard.wait(taking, HUNG)
    if (!screenshot) return { isBlank: (await this.#sumOverFrames('countHidden')) > 0 }
    // With no clear there is no background, so a colour must have been drawn.
    const hasBackground = session!.contexts.some(({ status }) => status.hasCleared)
    const { image, flat } = screenshot
    return { image, isBlank: flat === 'grey' || (flat === 'coloured' && hasBackground) }
  }

  /** Once it has stopped recording: gives the recordings their failed draws, and any traffic that is wanted. */
  async examine(results: Recorded[]): Promise<void> {
    const { guard, options, session } = this.recording
    const { timeoutMs } = options
    const nudge = repeating(() => this.takeTurn(CHECK.frames, CHECK.patienceMs, false))
    await guard.wait(checkDraws(results, { nudge, isHeld: true, timeoutMs }))
    if (!options.countsTraffic) return
    const page = new FrozenPage(results, session!, { nudge, timeoutMs, isExperiment: false })
    try {
      for (const frozen of page.contexts)
        await takeTrafficAlone(frozen, (work) => guard.wait(work, HUNG))
    } finally {
      await page.thaw()
    }
  }

  /** Resolves while it may draw. */
  async ownTurn(): Promise<void> {
    if (!this.#isPlaying) await new Promise<void>((go) => this.#awaitingTurn.push(go))
  }

  /** Only the picture is lost, unless the browser is silent with an idle GPU: it may then give no frames either. */
  async #noScreenshot(error: unknown): Promise<undefined> {
    if (!(error instanceof ScreenshotUnanswered) || (await this.recording.guard.pace!.isGpuBusy()))
      return undefined
    error.message = `${this.name}: ${error.message}`
    throw error
  }

  /** Asks those that have a context. A worker's canvas is taken to lie in the page itself. */
  async #sumOverFrames(question: 'countHidden' | 'countShown'): Promise<number> {
    const { session, guard } = this.recording
    const hasContext = (realm: Realm) =>
      session!.contexts.some((context) => context.realm === realm && !context.isGone)
    const call = `globalThis.${AGENT}?.canvases.${question}()`
    const answers = session!
      .realms()
      .filter((realm) => realm.kind === 'page' || (realm.kind === 'iframe' && hasContext(realm)))
      .map((realm) => realm.evaluate(call).catch(() => 0))
    return sum((await guard.wait(Promise.all(answers), HUNG)).map((count) => Number(count ?? 0)))
  }

  #call(realm: Realm, method: string): Promise<unknown> {
    return realm.evaluate(`globalThis.${AGENT}?.turns?.${method}`).catch(() => undefined)
  }
}

/** Such as a WebAssembly thread. */
function mayBeBlocked(realm: Realm, { contexts }: PageSession): boolean {
  return realm.kind === 'worker' && !contexts.some((context) => context.realm === realm)
}

/** The frames that a context drew in each of these turns. */
export function rangesOf({ realm, status }: CapturedContext, turns: Turn[]): FrameRange[] {
  let end = 0
  return turns.map((turn) => {
    const range = turn.get(realm)?.ranges[status.id] ?? [end, end]
    end = range[1]
    return range
  })
}
