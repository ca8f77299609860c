// What puppeteer offers a page session.

import type { CDPSession, Frame, HTTPResponse, Page, Target, WebWorker } from 'puppeteer-core'
import type { Connection, Driver, Host } from '../session/driver.js'
import { sessionDriver } from '../session/session-driver.js'
import { NODE_HOST } from './host.js'

/** `session` is on `page`, and for this alone. */
export function puppeteerConnection(page: Page, session: CDPSession): Connection {
  return {
    session,
    flatSession: (sessionId) => session.connection()!.session(sessionId)!,
    onNewWorker(listener) {
      const onWorker = ({ client }: WebWorker) => listener(client)
      page.on('workercreated', onWorker)
      return () => void page.off('workercreated', onWorker)
    },
  }
}

/** For a page that we have opened and will close, whose shared workers are recorded too. */
export async function driveOwnPage(page: Page): Promise<Driver> {
  const connection = puppeteerConnection(page, await page.createCDPSession())
  return sessionDriver(
    { ...connection, onSharedWorker: (listener) => followSharedWorkers(page, listener) },
    { ...NODE_HOST, documentText: followDocuments(page) },
  )
}

/** Puppeteer's session follows the network already, and a second one would cost the page as much again. */
function followDocuments(page: Page): Host['documentText'] {
  const responses = new WeakMap<Frame, HTTPResponse>()
  page.on('response', (response) => {
    const frame = response.frame()
    if (frame && response.request().isNavigationRequest()) responses.set(frame, response)
  })
  return (url) =>
    page
      .frames()
      .map((frame) => responses.get(frame))
      .find((response) => response?.url().split('#')[0] === url)
      ?.text()
}

/** Only those of the page's origins: any other belongs to the user's other tabs. */
function followSharedWorkers(
  page: Page,
  listener: (session: CDPSession, url: string) => () => void,
): void {
  const context = page.browserContext()
  const closers = new Map<Target, () => void>()
  const originOf = (url: string) => (URL.canParse(url) ? new URL(url).origin : null)
  const onTarget = async (target: Target) => {
    if (target.type() !== 'shared_worker') return
    if (!page.frames().some((frame) => originOf(frame.url()) === originOf(target.url()))) return
    const session = await target.createCDPSession().catch(() => null)
    if (session) closers.set(target, listener(session, target.url()))
  }
  const onGone = (target: Target) => closers.get(target)?.()
  context.on('targetcreated', onTarget).on('targetdestroyed', onGone)
  page.once(
    'close',
    () => void context.off('targetcreated', onTarget).off('targetdestroyed', onGone),
  )
}
