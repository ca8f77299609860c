// Gets the agent into the frames and workers that a page has, and those to come, and out again.

import { setTimeout as sleep } from 'node:timers/promises'
import { AGENT, AGENT_URL, type AgentSettings } from '../agent/protocol.js'
import type { Driver } from './driver.js'
import { readBuilt } from './package-files.js'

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
    await this.#inEachRealm(this.#source(true))
  }

  /** For the frames and workers that come from now on. */
  async replaceFirstOrders(firstOrders: AgentSettings['firstOrders']): Promise<void> {
    this.#settings = { ...this.#settings, firstOrders }
    await this.#injectIntoNewRealms()
  }

  async remove(): Promise<void> {
    await this.#stop?.()
    await this.#inEachRealm(`globalThis.${AGENT}?.uninstall()`)
  }

  async #injectIntoNewRealms(): Promise<void> {
    const stopEarlier = this.#stop
    this.#stop = await this.#driver.runInNewRealms(this.#source(false), this.#source(true))
    await stopEarlier?.()
  }

  #source(isLate: boolean): string {
    const install = `agent.installAgent(${JSON.stringify(this.#settings)}, ${isLate})`
    return `(() => {${readBuilt('agent.js')}\n${install} })()\n//# sourceURL=${AGENT_URL}`
  }

  async #inEachRealm(expression: string): Promise<void> {
    await Promise.all(
      this.#driver.realms().map((realm) => {
        const running = realm.evaluate(expression).catch(() => {})
        return realm.kind === 'worker' ? Promise.race([running, sleep(WORKER_WAIT_MS)]) : running
      }),
    )
  }
}

/** Whether some other recording has its agent in the page. */
export async function hasAgent(driver: Driver): Promise<boolean> {
  const page = driver.realms().find(({ kind }) => kind === 'page')
  return (await page?.evaluate(`'${AGENT}' in globalThis`).catch(() => false)) === true
}
