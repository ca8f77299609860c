import type { Browser, Page } from 'puppeteer-core'
import { waitAtMost } from '../../session/wait-at-most.js'
import type { RecordOptions } from './options.js'

export const CLOSE_WAIT_MS = 3000
const NO_DOWNLOADS = { downloadBehavior: { policy: 'deny' } } as const

/** `isBesideOthers` gives it a window of its own, since a tab behind another gets no frames. */
export async function openTab(
  browser: Browser,
  { connect, userDataDir, deniesDownloads }: RecordOptions,
  isBesideOthers: boolean = false,
): Promise<{ page: Page; close(): Promise<unknown> }> {
  // A running browser or a profile is used for its logins. Otherwise a run has no cookies or cache.
  const context =
    connect || userDataDir !== undefined
      ? null
      : await browser.createBrowserContext(deniesDownloads ? NO_DOWNLOADS : {})
  const page = await (context?.newPage() ??
    browser.newPage(isBesideOthers ? { type: 'window' } : undefined))
  return { page, close: () => waitAtMost(CLOSE_WAIT_MS, (context ?? page).close()) }
}
