// Records or freezes a page that someone is using, at the press of a button. Nothing here has a time
// limit, as they can see what it waits for. Whatever ends it early, they get what had been recorded.

import type { SpeedscopeFile } from '../files/speedscope/file.js'
import { AGENT, type AgentSettings } from '../page/agent/protocol.js'
import { NO_FRAME } from '../model/edits.js'
import type { RecordingFacts } from '../model/recording.js'
import { afterRecording } from './after-recording.js'
import { topOf, type Driver } from './driver.js'
import { hasAgent, inEachRealm } from './injection.js'
import { asSentence } from './messages.js'
import { pageTitle } from './page-title.js'
import { Recordings, type Remedies } from './recordings.js'
import type { FrozenPage } from './replay/frozen-page.js'
import type { ContextResult } from './results.js'
import { toFile } from './to-file.js'
import { unlessAborted, waitAtMost } from './wait-at-most.js'
import { FrozenScene } from './why/frozen-scene.js'
import type { Wait } from './why/study-scopes.js'

/** For a frame of a page that is at rest, and for a picture. */
const TIMEOUT_MS = 30_000
/** If we are killed, the agent takes itself out after so long. */
const LEASE_SECONDS = 20
/** The first are slowed by being logged, so the verdict needs many more. */
const FRAMES_BEFORE_FREEZING = 50
const LEAVE_MS = 3000
const FRAME_COUNT_MS = 250
/** A long recording earns no longer search for waste than one of this length. */
const LONGEST_COUNTED_MS = 8000
const AT_REST = 'Waiting for a frame. If the page draws only on demand, move its scene'

export interface UsedPageOptions {
  owner: string
  checked: AgentSettings['checked']
  /** For the reports of WebGL. */
  notes: string[]
  remedies: Remedies
  /** Aborted, with an `Error`, once nothing more may be asked of the page. */
  over: AbortSignal
  progress(text: string): void
}

export class UsedPage {
  readonly wait: Wait
  readonly #driver: Driver
  readonly #options: UsedPageOptions
  #attaching: Promise<Recordings> | undefined
  #frozen: FrozenPage | undefined
  #recordings: Recordings | undefined
  #title = ''

  constructor(driver: Driver, options: UsedPageOptions) {
    this.#driver = driver
    this.#options = options
    this.wait = (work) => unlessAborted(options.over, work)
  }

  /**
   * `untilStopped` is called as it begins. With `reload`, that is at the page's first call.
   * Throws, saying why, if nothing was recorded.
   */
  async record(
    untilStopped: () => Promise<void>,
    reload?: () => Promise<void>,
  ): Promise<SpeedscopeFile> {
    const { wait } = this
    const { over, progress, notes, remedies } = this.#options
    progress(reload ? 'Reloading' : 'Looking for the engine')
    const recordings = (this.#recordings = await wait(this.#attach(reload)))
    if (!reload) await wait(recordings.start(true))
    const startMs = performance.now()
    const count = () => progress(`${recordings.frames()} frames`)
    const counting = setInterval(count, FRAME_COUNT_MS)
    try {
      count()
      await wait(untilStopped()).finally(() => clearInterval(counting))
      progress('Reading the last frames and the source maps')
      await wait(recordings.stop())
    } catch (error) {
      if (!over.aborted) throw error
      recordings.abandon()
    }
    const { results, whyNone } = recordings.collect(notes, remedies)
    if (results.length === 0) {
      await this.resume()
      throw over.reason ?? whyNone
    }
    for (const { recording } of over.aborted ? [] : results) noteUnseen(recording.facts!)
    const steps = {
      tracesBrowser: true,
      checksDraws: true,
      takesPictures: true,
      replays: true,
      isTimerChosen: false,
      wasteSinceMs: Math.max(startMs, performance.now() - LONGEST_COUNTED_MS),
    }
    const waits = { wait, waitForReplay: wait, hasFailed: () => over.aborted, progress }
    await afterRecording((this.#frozen = recordings.frozen(results)), steps, waits)
    await this.resume()
    return this.fileOf(results)
  }

  isLoading(): boolean {
    return this.#recordings?.isLoading ?? false
  }

  /** The page waits until `resume`, unless this throws. */
  async freeze(): Promise<FrozenScene> {
    const { wait } = this
    const { progress, notes, remedies } = this.#options
    progress('Looking for the engine')
    const recordings = await wait(this.#attach())
    try {
      await wait(recordings.warmUp())
      progress(AT_REST)
      await wait(recordings.recordForFreezing(FRAMES_BEFORE_FREEZING))
      const { results, whyNone } = recordings.collect(notes, remedies, true)
      if (results.length === 0) throw whyNone
      progress('Freezing the frame')
      const page = (this.#frozen = recordings.frozen(results, true))
      for (;;) {
        // The scene may have come to rest again just after its last frame was let go.
        const scene = await wait(FrozenScene.of(page)).catch((error: Error) => {
          if (!error.message.endsWith(NO_FRAME)) throw error
        })
        if (scene) return scene
        progress(AT_REST)
      }
    } catch (error) {
      await this.resume()
      throw error
    }
  }

  /** Never rejects. */
  async resume(): Promise<void> {
    const frozen = this.#frozen
    this.#frozen = undefined
    await frozen?.thaw()
    if (this.#options.over.aborted) return
    await this.wait(this.#attaching!.then((recordings) => recordings.rewind())).catch(() => {})
  }

  fileOf(results: ContextResult[]): SpeedscopeFile {
    const { over } = this.#options
    const notes = over.aborted ? [asSentence(`it ended early, as ${over.reason.message}`)] : []
    const noted = results.map(({ recording: { facts, ...recording }, ...rest }) => ({
      ...rest,
      recording: { ...recording, facts: { ...facts!, notes: [...notes, ...facts!.notes] } },
    }))
    return toFile({ runs: [noted] }, this.#title)
  }

  /** Takes out all that was put in. Never rejects. */
  async leave(): Promise<void> {
    const leaving = async () => {
      await this.#frozen?.thaw()
      await (await this.#attaching)?.detach()
    }
    await waitAtMost(LEAVE_MS, leaving())
  }

  async #attach(reload?: () => Promise<void>): Promise<Recordings> {
    const [driver, { owner, checked, over }] = [this.#driver, this.#options]
    this.#title = pageTitle(topOf(driver).url())
    if (this.#attaching && !reload) return this.#attaching
    await this.leave()
    this.#attaching = undefined
    // As in a page that has come back from the browser's history.
    await inEachRealm(driver, `globalThis.${AGENT}?.owner === '${owner}' && ${AGENT}.uninstall()`)
    if (await hasAgent(driver))
      throw new Error('a command or a test is already recording this page')
    over.throwIfAborted()
    const settings = {
      detail: 'material',
      timer: 'auto',
      owner,
      checked,
      leaseSeconds: LEASE_SECONDS,
    } as const
    return (this.#attaching = reload
      ? Recordings.fromLoad(driver, settings, TIMEOUT_MS, reload)
      : Recordings.attach(driver, settings, TIMEOUT_MS))
  }
}

/** Or a report with no such findings would look like a clean bill. */
function noteUnseen({ isSampled, heap, notes }: RecordingFacts): void {
  if (!isSampled)
    notes.push('JavaScript was not sampled. That needs a trace, and only one can run at a time.')
  if (!heap) notes.push('The JavaScript heap was not followed, which only the command line can do.')
}
