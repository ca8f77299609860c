// A tab from when the debugger is attached to it until it is let go.

import { WebGLProfiler } from '../../api/webgl-profiler.js'
import { checkTimer } from '../../core/timers/self-check/check-timer.js'
import { timerWarnings } from '../../session/check-warnings.js'
import type { Driver } from '../../session/driver.js'
import { asSentence } from '../../session/messages.js'
import { sessionDriver } from '../../session/session-driver.js'
import {
  checkedOf,
  type Diagnosis,
  diagnosisOf,
  examineTimers,
  examineWhileHeld,
} from '../../session/timer-check.js'
import { UsedPage } from '../../session/used-page.js'
import { unlessAborted, waitAtMost } from '../../session/wait-at-most.js'
import { TabConnection } from './tab-connection.js'

/** The build puts it in. */
declare const AGENT_SOURCE: string

const REMEDIES = {
  stretch: 'meanwhile',
  earlier: 'use Reload and record',
  lines: 'Use Reload and record',
}

const OPENING_END_MS = 3000

/** Of this browser. */
let diagnosis: Diagnosis | null = null

export class AttachedTab {
  /** Aborted, with an `Error` that says why, once nothing more may be asked of the tab. */
  readonly over = new AbortController()
  readonly #tabId: number
  #connecting: Promise<TabConnection> | undefined
  #opening: Promise<UsedPage> | undefined
  #page: UsedPage | undefined
  /** Set while a navigation is ours. */
  #onReloaded: (() => void) | undefined

  constructor(tabId: number) {
    this.#tabId = tabId
  }

  open(progress: (text: string) => void): Promise<UsedPage> {
    return unlessAborted(this.over.signal, (this.#opening ??= this.#open(progress)))
  }

  /** Resolves once the new document has begun. */
  async reload(): Promise<void> {
    const { session } = await this.#connecting!
    this.over.signal.throwIfAborted()
    const reloading = new Promise<void>((resolve, reject) => {
      this.#onReloaded = resolve
      session.send('Page.reload').catch(reject)
    })
    await unlessAborted(this.over.signal, reloading)
  }

  end(reason: string): void {
    this.over.abort(new Error(reason))
  }

  /** Leaves the page as it was. Never rejects. */
  async close(): Promise<void> {
    this.end('the tab was let go')
    const connection = await this.#connecting?.catch(() => undefined)
    // The check of the timer must first let the page's animation go.
    await waitAtMost(OPENING_END_MS, this.#opening!)
    await this.#page?.leave()
    await connection?.close()
  }

  async #open(progress: (text: string) => void): Promise<UsedPage> {
    const over = this.over.signal
    progress('Attaching. If this lasts, the page is paused in DevTools, shows a dialog or hangs')
    const connection = await (this.#connecting = TabConnection.open(this.#tabId, (reason) =>
      this.end(reason),
    ))
    connection.session.on('Inspector.targetCrashed', () => this.end('the page crashed'))
    connection.session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return
      if (this.#onReloaded) this.#onReloaded()
      // An app may pass through a sign-in page as it loads.
      else if (!this.#page?.isLoading()) this.end('the tab went to another page')
      this.#onReloaded = undefined
    })
    const driver = await sessionDriver(connection, { agentSource: () => AGENT_SOURCE })
    progress('Checking the GPU timer')
    diagnosis ??= await examine(driver, over)
    over.throwIfAborted()
    const notes = timerWarnings(diagnosis, 'auto', (kind = '') =>
      `record --timer ${kind}`.trim(),
    ).map(asSentence)
    const checked = diagnosis && checkedOf(diagnosis)
    return (this.#page = new UsedPage(driver, {
      owner: 'extension',
      checked,
      notes,
      remedies: REMEDIES,
      over,
      progress,
    }))
  }
}

function examine(driver: Driver, signal: AbortSignal): Promise<Diagnosis | null> {
  const library = { isSupported: WebGLProfiler.isSupported, checkTimer }
  return examineWhileHeld(driver, signal, async () =>
    diagnosisOf(await examineTimers(library), navigator.userAgent),
  )
}
