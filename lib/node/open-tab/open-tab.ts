// The way into a tab that is someone's: nothing is loaded, clicked, resized or brought to the front.

import type { Page } from 'puppeteer-core'
import type { AgentSettings } from '../../page/agent/protocol.js'
import { openSession, type PageSession, type SessionOptions } from '../../session/page-session.js'
import { topOf, type Driver } from '../../session/driver.js'
import type { Entrance } from '../record/entrance.js'
import { HUNG, type Guard } from '../record/guard.js'
import { awaitElement, runSetup } from '../record/load-page.js'
import { type Listener, type RecordOptions } from '../record/options.js'
import { NothingCaptured, whyNotStarted } from '../../session/results.js'

/** Beyond `--timeout`, by when a run that has heard nothing from the page is over. */
const LEASE_MARGIN_SECONDS = 5

export class OpenTab implements Entrance {
  readonly stillNote =
    'The tab stopped drawing, so these are the few frames of the warm-up. To record more, keep it moving, by hand or with --script.'
  #attaching: Promise<PageSession> | undefined
  #wasHidden = false

  constructor(
    readonly page: Page,

    readonly driver: Driver,
    readonly options: RecordOptions,
    readonly listener: Listener,
  ) {}

  /** It can't be known from a page that may be too slow to keep up with the display. */
  async measureRefreshNs(): Promise<undefined> {}

  /** The debugger never pauses the page, as whoever is using it would lose input. */
  attach(settings: AgentSettings, options: SessionOptions): Promise<PageSession> {
    const { timeoutMs } = this.options
    const leaseSeconds = timeoutMs / 1000 + LEASE_MARGIN_SECONDS
    this.#attaching = openSession(this.driver, { ...settings, leaseSeconds }, options)
    return this.#attaching
  }

  async prepare(_: PageSession, guard: Guard): Promise<void> {
    const { page, options, listener } = this
    if (options.setup) await runSetup(page, options.setup, guard)
    await awaitElement(page, options, listener, guard)
    this.#wasHidden =
      (await guard.wait(topOf(this.driver).evaluate('document.hidden'), HUNG)) === true
    if (this.#wasHidden) listener.warn('the tab is hidden. Bring it to the front, so that it draws')
  }

  whyNothingDrew({ contexts }: PageSession): NothingCaptured {
    const failure = whyNotStarted(contexts)
    if (failure?.includes('timestamp-query')) {
      return new NothingCaptured(
        `${failure} Or leave out --tab, and they are asked for on the page's behalf`,
      )
    }
    const cause = this.#wasHidden
      ? 'It was hidden: bring it to the front, with its window in sight'
      : 'If it draws only on input, move it meanwhile, by hand or with --script'
    return new NothingCaptured(failure ?? `the tab drew nothing with WebGL or WebGPU. ${cause}`)
  }

  /** Takes out all that was put in, even if the run gave up while that was under way. */
  async leave(): Promise<void> {
    const session = await this.#attaching?.catch(() => undefined)
    await session?.detach()
  }
}
