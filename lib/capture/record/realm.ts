import type { CDPSession, Frame, JSHandle, Page, WebWorker } from 'puppeteer-core'
import { AGENT, type Agent, type AgentSettings } from '../../agent/protocol.js'
import { readBuilt } from '../package-files.js'

/** A frame or a worker, with an agent in it. */
export class Realm {
  constructor(
    readonly host: Frame | WebWorker,
    /** Empty for the page itself. The same in every run. */
    readonly name: () => string,
  ) {}

  async call<Name extends Exclude<keyof Agent, 'findEngine'>>(
    method: Name,
    ...args: Parameters<Agent[Name]>
  ): Promise<Awaited<ReturnType<Agent[Name]>> | undefined> {
    return this.host.evaluate(`globalThis.${AGENT}?.${method}(...${JSON.stringify(args)})`) as never
  }

  /** Most engines can't be reached from any global, so this searches the heap. */
  async findEngine(index: number): Promise<string | null> {
    const prototype: JSHandle = await this.host.evaluateHandle('Object.prototype')
    const { client } = this.host as unknown as { client: CDPSession }
    const objectGroup = 'webgl-profiler'
    try {
      const prototypeObjectId = prototype.remoteObject().objectId!
      const { objects } = await client.send('Runtime.queryObjects', {
        prototypeObjectId,
        objectGroup,
      })
      const { result } = await client.send('Runtime.callFunctionOn', {
        objectId: objects.objectId,
        functionDeclaration: `function () { return ${AGENT}.findEngine(${index}, this) }`,
        returnByValue: true,
      })
      return result.value ?? null
    } finally {
      await client.send('Runtime.releaseObjectGroup', { objectGroup })
      await prototype.dispose()
    }
  }
}

/** Puts the agent in every frame and worker that the page will have. Returns how to list them. */
export async function injectAgent(page: Page, settings: AgentSettings): Promise<() => Realm[]> {
  const source = `{ const settings = ${JSON.stringify(settings)};\n${readBuilt('agent.js')}\n}`
  await page.evaluateOnNewDocument(source)
  page.on('workercreated', (worker) => {
    // With any await before it, the worker's own code would run first.
    worker.client.send('Runtime.evaluate', { expression: source }).catch(() => {})
  })
  const realms = new WeakMap<Frame | WebWorker, Realm>()
  const realmOf = (host: Frame | WebWorker, kind: string) => {
    const name = () => (kind ? `${kind} ${fileNameOf(host.url())}`.trim() : '')
    if (!realms.has(host)) realms.set(host, new Realm(host, name))
    return realms.get(host)!
  }
  return () => [
    // A frame that has not loaded yet, such as a lazy one, would never answer.
    ...page
      .frames()
      .filter((frame) => frame.url())
      .map((frame) => realmOf(frame, frame.parentFrame() ? 'iframe' : '')),
    ...page.workers().map((worker) => realmOf(worker, 'worker')),
  ]
}

function fileNameOf(url: string): string {
  return /^https?:/.test(url) ? (new URL(url).pathname.split('/').findLast(Boolean) ?? '') : ''
}
