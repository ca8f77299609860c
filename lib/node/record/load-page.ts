// Loads the page that is to be recorded, and gets it ready with --setup and --wait-for.

import type { Page } from 'puppeteer-core'
import { PATIENCE_MS } from '../../session/stop-rule.js'
import { waitAtMost } from '../../session/wait-at-most.js'
import { HUNG, UNLOADED, type Guard } from './guard.js'
import type { Listener, PageScript, RecordOptions } from './options.js'
import { isMissingScript } from './page-watch.js'
import { firstLine } from '../../session/messages.js'

export async function loadPage(
  page: Page,
  options: RecordOptions,
  listener: Listener,
  guard: Guard,
  /** Runs work that may give the page input. */
  withInput: (work: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const { url, viewport, setup, connect, insecure } = options
  page.on('response', (response) => {
    if (!isMissingScript(response)) return
    const root = options.rootFor?.(response.url())
    const remedy = root ? `--root ${root}` : '--root to serve one above it'
    listener.warn(
      `the page's script ${response.url()} was not found (a local page is served only its own folder: give ${remedy})`,
    )
  })
  page.on('dialog', (dialog) => {
    // A user's module may have a listener of its own.
    if (page.listenerCount('dialog') === 1) dialog.dismiss().catch(() => {})
  })

  if (insecure && connect) await guard.wait(acceptAnyCertificate(page), HUNG)
  listener.progress(`Loading ${url}`)
  if (viewport) await page.setViewport(viewport)
  const response = await guard.wait(open(page, url), UNLOADED)
  await guard.wait(awaitLoadEvent(page, Math.min(PATIENCE_MS, guard.timeoutMs / 2)), HUNG)
  if (setup) {
    await withInput(() => runSetup(page, setup, guard))
  } else if (response && response.status() >= 400) {
    throw new Error(
      `couldn't load ${url}: HTTP ${response.status()} ${response.statusText()}`.trim(),
    )
  }
  await awaitElement(page, options, listener, guard)
}

export function runSetup(page: Page, setup: PageScript, guard: Guard): Promise<void> {
  return guard.wait(runUserScript(setup, page, '--setup'), "the --setup module didn't finish")
}

export async function awaitElement(
  page: Page,
  { waitFor }: RecordOptions,
  listener: Listener,
  guard: Guard,
): Promise<void> {
  if (!waitFor) return
  listener.progress(`Waiting for ${waitFor}`)
  const waiting = page.waitForSelector(waitFor, { timeout: 0 })
  await guard.wait(waiting, `nothing matched --wait-for "${waitFor}"`)
}

export async function runUserScript(script: PageScript, page: Page, option: string): Promise<void> {
  try {
    await script(page)
  } catch (error) {
    throw new Error(`the ${option} module failed: ${firstLine(error)}`, { cause: error })
  }
}

function open(page: Page, url: string): ReturnType<Page['goto']> {
  return page.goto(url, { timeout: 0, waitUntil: 'domcontentloaded' }).catch((error: Error) => {
    const cause = /net::ERR_(\w+)/.exec(error.message)?.[1].toLowerCase().replaceAll('_', ' ')
    throw new Error(`couldn't load ${url}: ${cause ? cause + remedyFor(cause) : error.message}`)
  })
}

function remedyFor(cause: string): string {
  if (cause === 'connection refused') return '. Is the server running?'
  if (cause.startsWith('cert ')) {
    return ". The browser doesn't trust the server's certificate. If the server is your own, add --insecure"
  }
  if (cause === 'ssl protocol error') return '. If the server has no TLS, use http://'
  return ''
}

/** For this tab alone: the other tabs of a running browser keep their checks. */
async function acceptAnyCertificate(page: Page): Promise<void> {
  const client = await page.createCDPSession()
  await client.send('Security.setIgnoreCertificateErrors', { ignore: true })
}

/** Iframes are worth waiting for, but one stalled image is no reason to give up. */
async function awaitLoadEvent(page: Page, limitMs: number): Promise<void> {
  const loaded = () =>
    document.readyState === 'complete' ||
    new Promise<void>((done) => addEventListener('load', () => done()))
  // A timer in the page would be taken for one that the page is waiting for.
  await waitAtMost(limitMs, page.evaluate(loaded))
}
