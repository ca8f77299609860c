import type { CDPSession, Frame, Page, Target, WebWorker } from 'puppeteer-core'
import type { Driver, Realm } from '../session/driver.js'
import { NODE_HOST } from './host.js'

export function puppeteerDriver(page: Page): Driver {
  const realms = new WeakMap<Frame | WebWorker, Realm>()
  const sharedWorkers = new Map<Target, WebWorker>()

  function realmOf(host: Frame | WebWorker, kind: Realm['kind']): Realm {
    const realm = realms.get(host) ?? {
      kind,
      host: NODE_HOST,
      url: () => host.url(),
      evaluate: (expression) => host.evaluate(expression),
      // A frame has one too, though its type doesn't say so.
      session: () => (host as { client: CDPSession }).client,
    }
    realms.set(host, realm)
    return realm
  }

  /** Only those that start from now on, and for this page: any other belongs to the user's other tabs. */
  function followSharedWorkers(lateSource: string): () => void {
    const context = page.browserContext()
    const originOf = (url: string) => (URL.canParse(url) ? new URL(url).origin : null)
    const onTarget = async (target: Target) => {
      if (target.type() !== 'shared_worker') return
      if (!page.frames().some((frame) => originOf(frame.url()) === originOf(target.url()))) return
      const worker = await target.worker().catch(() => null)
      if (!worker) return
      worker.client.send('Runtime.evaluate', { expression: lateSource }).catch(() => {})
      sharedWorkers.set(target, worker)
    }
    const onGone = (target: Target) => void sharedWorkers.delete(target)
    const stop = () => void context.off('targetcreated', onTarget).off('targetdestroyed', onGone)
    context.on('targetcreated', onTarget).on('targetdestroyed', onGone)
    page.once('close', stop)
    return stop
  }

  return {
    host: NODE_HOST,
    async runInNewRealms(source, lateSource) {
      const { identifier } = await page.evaluateOnNewDocument(source)
      // With any await before it, the worker's own code would run first.
      const onWorker = (worker: WebWorker) =>
        void worker.client.send('Runtime.evaluate', { expression: source }).catch(() => {})
      page.on('workercreated', onWorker)
      const stopFollowing = followSharedWorkers(lateSource)
      return () => {
        stopFollowing()
        page.off('workercreated', onWorker)
        return page.removeScriptToEvaluateOnNewDocument(identifier)
      }
    },
    realms: () => [
      // A frame that has not loaded yet, such as a lazy one, would never answer.
      ...page
        .frames()
        .filter((frame) => frame.url())
        .map((frame) => realmOf(frame, frame.parentFrame() ? 'iframe' : 'page')),
      ...[...page.workers(), ...sharedWorkers.values()].map((worker) => realmOf(worker, 'worker')),
    ],
  }
}
