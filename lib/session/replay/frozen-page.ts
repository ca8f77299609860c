// What is asked of a page once its recordings are made, while it is still open.

import type { Realm } from '../driver.js'
import type { Nudge } from '../extra-frames.js'
import { checkDraws } from '../failed-draws/check-draws.js'
import {
  type Recorded,
  type Frozen,
  takePagePicture,
  takeScopePictures,
} from '../pictures/take-pictures.js'
import { traceBrowser } from '../trace-browser.js'
import { waitAtMost } from '../wait-at-most.js'
import { RemoteFrame, keepAlive } from './remote-frame.js'

export interface AfterOptions {
  nudge?: Nudge
  /** The longest wait for the page's answer. */
  timeoutMs: number
}

/** Of the time that the page has to answer. The rest is for the replays. */
const FRAMES_TIME_SHARE = 1 / 3

/** The frames of a page's contexts. Each is frozen when it is first asked about. */
export class FrozenPage<Each extends Recorded = Recorded> {
  readonly contexts: (Each & Frozen)[]
  readonly #page: { realms(): Realm[] }
  readonly #options: AfterOptions
  readonly #stopHeartbeat: () => void

  constructor(
    recorded: Each[],
    page: { realms(): Realm[] },
    options: AfterOptions & { isExperiment: boolean },
  ) {
    const { nudge, timeoutMs, isExperiment } = options
    this.#page = page
    this.#options = options
    const freezing = { nudge, isExperiment, limitMs: timeoutMs * FRAMES_TIME_SHARE }
    this.contexts = recorded.map((each) => ({
      ...each,
      frame: new RemoteFrame(each.context, freezing),
    }))
    this.#stopHeartbeat = keepAlive(page)
  }

  /** Call it ahead of all else, while the page still runs as it did. */
  traceBrowser(): Promise<void> {
    return traceBrowser(this.contexts, this.#page)
  }

  /** Call it before any replay, as the console doesn't distinguish the errors of a replay from the page's. */
  checkDraws(): Promise<void> {
    return checkDraws(this.contexts, this.#options)
  }

  /** The page's own comes first, or a frame meter in it would show what the others cost. */
  async takePictures(): Promise<void> {
    const { timeoutMs } = this.#options
    if (this.contexts.length === 0) return
    await takePagePicture(this.contexts, this.#page.realms(), timeoutMs)
    await takeScopePictures(this.contexts, timeoutMs)
  }

  /** Never rejects. A page that doesn't answer goes on by itself. */
  async thaw(): Promise<void> {
    this.#stopHeartbeat()
    await waitAtMost(THAW_WAIT_MS, Promise.all(this.contexts.map(({ frame }) => frame.thaw())))
  }
}

const THAW_WAIT_MS = 2000
