// Notices what can go wrong with a page during a run.

import type { Page } from 'puppeteer-core'
import { PageLost } from './guard.js'
import { firstLine } from './load-page.js'

export class PageWatch {
  /** The first that the page threw. */
  error: Error | undefined
  isLost = false
  readonly #page: Page
  readonly #onLost: (lost: PageLost) => void

  constructor(page: Page, onLost: (lost: PageLost) => void) {
    this.#page = page
    this.#onLost = onLost
    page.on('error', () => this.#lose('the page crashed'))
    page.on('close', () => this.#lose('the page was closed'))
    page.browser().once('disconnected', () => this.#lose('the browser crashed or was closed'))
    page.on('pageerror', (error) => {
      this.error ??= new Error(`the page threw an error: ${firstLine(error)}`)
    })
  }

  /** From now on, a page that loads another document is lost. */
  async forbidNavigation(): Promise<void> {
    const client = await this.#page.createCDPSession()
    // Unlike puppeteer's event of that name, this one leaves out changes of the hash and the history.
    client.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return
      this.#lose(`the page navigated to ${frame.url} while it was being recorded`)
    })
    await client.send('Page.enable')
  }

  #lose(message: string): void {
    this.isLost = true
    this.#onLost(new PageLost(message))
  }
}
