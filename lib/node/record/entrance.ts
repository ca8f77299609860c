// How a run gets into its page. This is the usual way, in which it loads the page itself.

import type { Page } from 'puppeteer-core'
import type { AgentSettings } from '../../page/agent/protocol.js'
import { openSession, type PageSession, type SessionOptions } from '../../session/page-session.js'
import { HUNG, type Guard } from './guard.js'
import { loadPage } from './load-page.js'
import { type Listener, type RecordOptions } from './options.js'
import { measureRefreshNs } from '../../session/refresh-rate.js'
import { NothingCaptured, whyNotStarted } from '../../session/results.js'
import { driveOwnPage } from '../puppeteer-connection.js'

export interface Entrance {
  /** What is said of the warm-up's frames, if the page draws too few others. */
  readonly stillNote: string
  /** The display's period, if it can be known. It is asked for first. */
  measureRefreshNs(): Promise<number | undefined>
  attach(settings: AgentSettings, options: SessionOptions): Promise<PageSession>
  /** All that comes between attaching and the warm-up. */
  prepare(session: PageSession, guard: Guard): Promise<void>
  whyNothingDrew(session: PageSession): NothingCaptured
}

export class FreshPage implements Entrance {
  readonly stillNote =
    'The page stopped drawing, so these are its loading frames, which include compiling shaders and first uploads. To record it in use, give it input with --script.'

  /** `page` is still blank. */
  constructor(
    readonly page: Page,
    readonly options: RecordOptions,
    readonly listener: Listener,
  ) {}

  measureRefreshNs(): Promise<number | undefined> {
    return measureRefreshNs(this.page)
  }

  async attach(settings: AgentSettings, options: SessionOptions): Promise<PageSession> {
    const driver = await driveOwnPage(this.page)
    return openSession(
      driver,
      { ...settings, watchesLoading: true },
      { ...options, mayPause: true },
    )
  }

  async prepare(session: PageSession, guard: Guard): Promise<void> {
    // The debugger is on after it, ahead of the page's first draw.
    await guard.wait(session.nextRound(), HUNG)
    await loadPage(this.page, this.options, this.listener, guard, async (giveInput) => {
      await guard.wait(session.allowPauses(false), HUNG)
      await giveInput()
      await guard.wait(session.allowPauses(true), HUNG)
    })
  }

  whyNothingDrew(session: PageSession): NothingCaptured {
    return new NothingCaptured(whyNotStarted(session.contexts) ?? whyNoFrames(session))
  }
}

function whyNoFrames({ contexts, hasCreatedContext, wasRefused }: PageSession): string {
  if (contexts.length > 0) {
    return 'the page drew nothing while it was being recorded. If it draws only on input, give it some with --script'
  }
  if (hasCreatedContext) {
    return 'the page has a context, but drew nothing. If it needs a click or a login first, use --setup'
  }
  return wasRefused
    ? 'the browser gave the page no WebGL context'
    : 'the page uses no WebGL or WebGPU: it created no context'
}
