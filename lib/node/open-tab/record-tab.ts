// `record --tab`: records a tab that is open already, and leaves it open and as it was.

import type { Browser } from 'puppeteer-core'
import { examineBeside } from '../browser/diagnose-beside.js'
import { hasAgent } from '../../session/injection.js'
import { Guard, HUNG } from '../record/guard.js'
import { checkedSettings, inUncheckedBrowser } from '../record/in-browser.js'
import type { Interrupts, Listener, RecordOptions } from '../record/options.js'
import { PageRecording } from '../record/record-page.js'
import type { Outcome } from '../record/record.js'
import { noteSoftwareFallback, softwareWarnings } from '../record/software-warnings.js'
import { sessionDriver } from '../../session/session-driver.js'
import { shareableAddress } from '../shareable-name.js'
import { waitAtMost } from '../../session/wait-at-most.js'
import { chooseTab, listTabs } from './find-tab.js'
import { OpenTab } from './open-tab.js'
import { NODE_HOST } from '../host.js'
import { puppeteerConnection } from '../puppeteer-connection.js'
import { afterRun } from '../record/after-run.js'

const LEAVE_WAIT_MS = 10_000

/** `options.url` is a part of the tab's address or title. `title` names the tab, with no secrets. */
export async function recordTab(
  options: RecordOptions,
  listener: Listener,
  interrupts: Interrupts,
): Promise<Outcome & { title: string }> {
  const runs: Outcome['runs'] = []
  let title = ''
  const error = await inUncheckedBrowser(options, listener, interrupts, async (browser) => {
    const { page, connection, driver, url } = await reachTab(browser, options, interrupts)
    title = shareableAddress(url)
    const { detail, timer } = options
    const checking = timer === 'auto' && examineBeside(driver, connection, interrupts.stop)
    const tab = new OpenTab(page, driver, options, listener)
    try {
      const settings = checking
        ? await checkedSettings(checking, options, listener, interrupts)
        : { detail, timer, checked: null }
      const recording = new PageRecording(page, options, listener, interrupts, tab)
      const { contexts, error } = await recording.run(settings, afterRun(recording, settings))
      if (contexts.length > 0) runs.push(contexts)
      await noteSoftwareFallback(contexts, browser, options)
      if (error) throw error
    } finally {
      await waitAtMost(LEAVE_WAIT_MS, Promise.allSettled([checking, tab.leave()]))
    }
  })
  for (const warning of softwareWarnings(runs)) listener.warn(warning)
  return { runs, error, title }
}

async function reachTab(browser: Browser, options: RecordOptions, { stop }: Interrupts) {
  const guard = new Guard(stop, options.timeoutMs)
  const tabs = await guard.wait(listTabs(browser), `${options.connect} didn't list its tabs`)
  const { target, url } = chooseTab(tabs, options.url)
  const page = await guard.wait(
    target.asPage(),
    "the tab hangs, is asleep or shows a dialog: it didn't answer",
  )
  const connection = puppeteerConnection(page, await guard.wait(target.createCDPSession(), HUNG))
  const driver = await guard.wait(sessionDriver(connection, NODE_HOST), HUNG)
  if (await guard.wait(hasAgent(driver), HUNG)) {
    throw new Error(
      'the tab is already being recorded. A run that was killed lets go of it a few seconds after its --timeout, or when the tab is reloaded',
    )
  }
  return { page, connection, driver, url }
}
