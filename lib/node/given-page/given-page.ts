// All that depends on whose page we were given. Both libraries are known by their methods alone.

import type { CDPSession, Page } from 'puppeteer-core'
import type { Connection, ProtocolSession } from '../../session/driver.js'
import type { AttachablePage } from './types.js'
import { puppeteerConnection } from '../puppeteer-connection.js'

type OwnSession = ProtocolSession & { detach(): Promise<void> }

export type OwnConnection = Connection & { session: OwnSession }

interface Emitter {
  on(event: string, listener: () => void): unknown
  off(event: string, listener: () => void): unknown
}

interface PuppeteerPage extends AttachablePage, Emitter {
  createCDPSession(): Promise<OwnSession>
  browser(): Emitter
}

interface PlaywrightPage extends AttachablePage, Emitter {
  context(): { newCDPSession(page: unknown): Promise<OwnSession>; browser(): Emitter | null }
}

export interface GivenPage {
  /** The same for all pages that share a GPU. */
  browser: object
  connect(): Promise<OwnConnection>
  /** Notifies of its end, in words. Returns the undo. */
  onLost(listener: (what: string) => void): () => void
}

const CLOSED = 'the page was closed'
const CRASHED = 'the page crashed'

/** Throws if it is no page, or a closed one. */
export function givenPage(page: AttachablePage): GivenPage {
  if (!hasMethods(page, 'url', 'isClosed', 'mainFrame')) throw notAPage(page)
  if (page.isClosed()) throw new Error(`attach(): ${CLOSED}`)
  if (hasMethods(page, 'createCDPSession', 'browser')) return ofPuppeteer(page as PuppeteerPage)
  if (hasMethods(page, 'context')) return ofPlaywright(page as PlaywrightPage)
  throw notAPage(page)
}

function ofPuppeteer(page: PuppeteerPage): GivenPage {
  const browser = page.browser()
  return {
    browser,
    async connect() {
      const session = await opened(page, () => page.createCDPSession())
      return { ...puppeteerConnection(page as unknown as Page, session as CDPSession), session }
    },
    onLost: (listener) =>
      listen(listener, [
        [page, 'close', CLOSED],
        [page, 'error', CRASHED],
        [browser, 'disconnected', 'the browser was closed or disconnected'],
      ]),
  }
}

function ofPlaywright(page: PlaywrightPage): GivenPage {
  const context = page.context()
  return {
    // A persistent context may have none.
    browser: context.browser() ?? context,
    connect: async () => ({ session: await opened(page, () => context.newCDPSession(page)) }),
    onLost: (listener) =>
      listen(listener, [
        [page, 'close', CLOSED],
        [page, 'crash', CRASHED],
      ]),
  }
}

async function opened(page: AttachablePage, open: () => Promise<OwnSession>): Promise<OwnSession> {
  try {
    return await open()
  } catch (error) {
    const reason = page.isClosed()
      ? CLOSED
      : `it needs the DevTools protocol of Chrome, Chromium or Edge, and this page gave none. In Firefox and WebKit, skip the test, or use instrument() in the page`
    throw new Error(`attach(): ${reason}`, { cause: error })
  }
}

function listen(
  listener: (what: string) => void,
  events: [Emitter, event: string, what: string][],
): () => void {
  const undos = events.map(([emitter, event, what]) => {
    const notify = () => listener(what)
    emitter.on(event, notify)
    return () => emitter.off(event, notify)
  })
  return () => undos.forEach((undo) => undo())
}

function hasMethods(value: unknown, ...names: string[]): boolean {
  return names.every((name) => typeof Object(value)[name] === 'function')
}

function notAPage(value: unknown): TypeError {
  const isObject = typeof value === 'object' && value !== null
  const given = hasMethods(value, 'then')
    ? 'a promise. Await it first'
    : isObject
      ? `an object of the class ${value.constructor?.name.replace(/^_/, '') ?? 'Object'}`
      : (value ?? null) === null
        ? String(value)
        : `a ${typeof value}`
  return new TypeError(`attach() needs a puppeteer or Playwright page, not ${given}`)
}
