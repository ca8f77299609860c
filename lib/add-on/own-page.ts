// Drives the page that this script is in. There is no debugger, so no samples, source maps or workers.

import type { Driver, Host, ProtocolSession, Realm } from '../session/driver.js'
import { sleep } from '../session/wait-at-most.js'

const NO_DEBUGGER = {
  send: () => Promise.reject(new Error('a page has no debugger of its own')),
  on() {},
  off() {},
} as unknown as ProtocolSession

/** Throws, saying why, if the page's policy forbids it. */
export function ownPageDriver(host: Host): Driver {
  const run = globalThis.eval
  try {
    run('0')
  } catch {
    throw new Error("Find fixes needs 'unsafe-eval' in this page's Content-Security-Policy.")
  }
  const realm: Realm = {
    kind: 'page',
    host,
    url: () => location.href,
    session: () => NO_DEBUGGER,
    // In a task of its own, and by value, as over a connection.
    async evaluate(expression) {
      await sleep(0)
      const json = JSON.stringify(await run(expression))
      return json && JSON.parse(json)
    },
  }
  return { host, realms: () => [realm], runInNewRealms: async () => async () => {} }
}
