// Distinguishes a page that is slow from one that hangs or has stopped, so that waits fit its pace.

import { setTimeout as sleep } from 'node:timers/promises'
import type { Browser } from 'puppeteer-core'
import type { PageSession } from '../../session/page-session.js'
import { MAX_TIMEOUTS } from '../../session/stop-rule.js'
import { waitAtMost } from '../../session/wait-at-most.js'

/** A page gets the timeout, and so many of the longest silences that it has come back from. */
const SILENCES = 3
/** The GPU process compiles shaders, and in software it draws too. Idle, it takes next to no CPU. */
const GPU_PROCESS = { sampleMs: 500, busyShare: 0.2, answerMs: 2000 }

export class Pace {
  session: PageSession | undefined
  readonly #browser: Browser
  readonly #timeoutMs: number

  constructor(browser: Browser, timeoutMs: number) {
    this.#browser = browser
    this.#timeoutMs = timeoutMs
  }

  /**
   * For a wait since `startMs` whose timeout has passed: how much longer to give it. With
   * `needsAnswer`, it is enough that the page has answered something else.
   */
  async extraMs(startMs: number, needsAnswer: boolean): Promise<number> {
    const { answeredAtMs = 0, longestRoundMs = 0, contexts = [] } = this.session ?? {}
    const patienceMs = this.#timeoutMs + SILENCES * longestRoundMs
    const progressMs = Math.max(startMs, ...contexts.map(({ resultAtMs }) => resultAtMs))
    const leftMs = progressMs + MAX_TIMEOUTS * patienceMs - performance.now()
    if (leftMs <= 0) return 0
    const owedMs =
      Math.max(progressMs, needsAnswer ? answeredAtMs : 0) + patienceMs - performance.now()
    if (owedMs > 0) return owedMs
    return (await this.isGpuBusy()) ? Math.min(leftMs, this.#timeoutMs) : 0
  }

  async isGpuBusy(): Promise<boolean> {
    const sampling = async () => {
      const client = await this.#browser.target().createCDPSession()
      const readMs = async () => {
        const { processInfo } = await client.send('SystemInfo.getProcessInfo')
        return (processInfo.find(({ type }) => type === 'GPU')?.cpuTime ?? 0) * 1000
      }
      const beforeMs = await readMs()
      await sleep(GPU_PROCESS.sampleMs, null, { ref: false })
      const usedMs = (await readMs()) - beforeMs
      await client.detach()
      return usedMs > GPU_PROCESS.sampleMs * GPU_PROCESS.busyShare
    }
    return (await waitAtMost(GPU_PROCESS.answerMs, sampling())) === true
  }
}
