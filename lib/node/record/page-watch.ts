// Notices what can go wrong with a page during a run.

import type { CDPSession, HTTPResponse, Page, WebWorker } from 'puppeteer-core'
import { PageLost } from './guard.js'
import type { RecordOptions } from './options.js'
import { PageError } from './page-error.js'

export class PageWatch {
  /** The first that the page threw. */
  error: PageError | undefined
  isLost = false
  /** It asked for a script that lies above the folder that is served. */
  lacksScript = false
  #isLocated = false
  readonly #page: Page
  readonly #onLost: (lost: PageLost) => void

  constructor(page: Page, onLost: (lost: PageLost) => void, rootFor?: RecordOptions['rootFor']) {
    page.on('response', (response) => {
      if (isMissingScript(response)) this.lacksScript ||= rootFor?.(response.url()) !== undefined
    })
    this.#page = page
    this.#onLost = onLost
    page.on('error', () => this.#lose('the page crashed'))
    page.on('close', () => this.#lose('the page was closed'))
    page.browser().once('disconnected', () => this.#lose('the browser crashed or was closed'))
    page.on('pageerror', (error) => (this.error ??= new PageError(error)))
    // Puppeteer makes that event of this one, and leaves out the place of a syntax error.
    const locateIn = (client: CDPSession, workerUrl?: string) =>
      client.on('Runtime.exceptionThrown', ({ exceptionDetails }) => {
        if (!this.#isLocated) this.error?.locate(exceptionDetails, workerUrl)
        this.#isLocated = this.error !== undefined
      })
    const onWorker = (worker: WebWorker) => void locateIn(worker.client, worker.url())
    // A frame has a client too, though its type doesn't say so.
    locateIn((page.mainFrame() as unknown as { client: CDPSession }).client)
    page.on('workercreated', onWorker).workers().forEach(onWorker)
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

export function isMissingScript(response: HTTPResponse): boolean {
  return response.status() === 404 && response.request().resourceType() === 'script'
}
