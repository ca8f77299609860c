// How a run gets into its page. This is the usual way, in which it loads the page itself.

import type { Page } from 'puppeteer-core'
import type { AgentSettings } from '../../page/agent/protocol.js'
import { attach, type Attachment } from '../../session/attach.js'
import { puppeteerDriver } from '../puppeteer-driver.js'
import { HUNG, type Guard } from './guard.js'
import { loadPage } from './load-page.js'
import { NothingCaptured, type Listener, type RecordOptions } from './options.js'
import { measureRefreshNs } from './refresh-rate.js'
import { whyNotStarted } from './results.js'

export interface Entrance {
  /** What is said of the warm-up's frames, if the page draws too few others. */
  readonly stillNote: string
  /** The display's period, if it can be known. It is asked for first. */
  measureRefreshNs(): Promise<number | undefined>
  attach(settings: AgentSettings, firstOrders: AgentSettings['firstOrders']): Promise<Attachment>
  /** All that comes between attaching and the warm-up. */
  prepare(attachment: Attachment, guard: Guard): Promise<void>
  whyNothingDrew(attachment: Attachment): NothingCaptured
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

  attach(settings: AgentSettings, orders: AgentSettings['firstOrders']): Promise<Attachment> {
    const firstOrders = { ...orders, mayPause: true }
    return attach(
      puppeteerDriver(this.page),
      { ...settings, firstOrders, watchesLoading: true },
      this.options.sampling,
    )
  }

  async prepare(attachment: Attachment, guard: Guard): Promise<void> {
    // The debugger is on after it, ahead of the page's first draw.
    await guard.wait(attachment.nextRound(), HUNG)
    await loadPage(this.page, this.options, this.listener, guard, async (giveInput) => {
      await guard.wait(attachment.allowPauses(false), HUNG)
      await giveInput()
      await guard.wait(attachment.allowPauses(true), HUNG)
    })
  }

  whyNothingDrew(attachment: Attachment): NothingCaptured {
    return new NothingCaptured(whyNotStarted(attachment.contexts) ?? whyNoFrames(attachment))
  }
}

function whyNoFrames({ contexts, hasCreatedContext, wasRefused }: Attachment): string {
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
