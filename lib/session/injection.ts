// Gets the agent into the frames and workers that a page has, and those to come, and out again.

import { AGENT_URL } from '../model/code-files.js'
import { AGENT, type AgentSettings } from '../page/agent/protocol.js'
import { topOf, type Driver } from './driver.js'
import { waitAtMost } from './wait-at-most.js'

/** A worker that is blocked answers only once it is free, and is not waited for. */
const WORKER_WAIT_MS = 1000

export class Injection {
  readonly #driver: Driver
  #settings: AgentSettings
  #stop: (() => Promise<void>) | undefined

  constructor(driver: Driver, settings: AgentSettings) {
    this.#driver = driver
    this.#settings = settings
  }

  async install(): Promise<void> {
    await this.#injectIntoNewRealms()
    await inEachRealm(this.#driver, this.#source(true))
  }

  /** For the frames and workers that come from now on. */
  async replaceFirstOrders(firstOrders: AgentSettings['firstOrders']): Promise<void> {
    this.#settings = { ...this.#settings, firstOrders }
    await this.#injectIntoNewRealms()
  }

  async remove(): Promise<void> {
    await this.#stop?.()
    await inEachRealm(this.#driver, `globalThis.${AGENT}?.uninstall()`)
  }

  async #injectIntoNewRealms(): Promise<void> {
    const stopEarlier = this.#stop
    this.#stop = await this.#driver.runInNewRealms(this.#source(false), this.#source(true))
    await stopEarlier?.()
  }

  #source(isLate: boolean): string {
    return agentScript(this.#driver, `installAgent(${JSON.stringify(this.#settings)}, ${isLate})`)
  }
}

/** A script that makes one call of a function that page/agent/install.ts exports. */
export function agentScript({ host }: Driver, call: string): string {
  return `(() => {${host.agentSource()}\nagent.${call} })()\n//# sourceURL=${AGENT_URL}`
}

export async function inEachRealm(driver: Driver, expression: string): Promise<void> {
  await Promise.all(
    driver.realms().map((realm) => {
      const running = realm.evaluate(expression).catch(() => {})
      return realm.kind === 'worker' ? waitAtMost(WORKER_WAIT_MS, running) : running
    }),
  )
}

/** Whether some other recording has its agent in the page. */
export async function hasAgent(driver: Driver): Promise<boolean> {
  return (
    (await topOf(driver)
      .evaluate(`'${AGENT}' in globalThis`)
      .catch(() => false)) === true
  )
}
