// Starts or reaches a browser and checks its timer, for whatever is to be recorded in it.

import type { Browser } from 'puppeteer-core'
import type { AgentSettings } from '../../page/agent/protocol.js'
import { checkedOf, type Diagnosis } from '../../session/timer-check.js'
import { examineBrowser } from '../browser/diagnose-webgl.js'
import { closeBrowser, launchForTiming } from '../browser/launch.js'
import { waitAtMost } from '../../session/wait-at-most.js'
import { AS_FLAGS, timerWarnings } from '../../session/check-warnings.js'
import { connectTo, explainRefusedTab } from './connect.js'
import { Guard } from './guard.js'
import type { Interrupts, Listener, RecordOptions } from './options.js'
import { CLOSE_WAIT_MS } from './tab.js'

/** Returns what went wrong, and leaves no browser behind. */
export function inBrowser(
  options: RecordOptions,
  listener: Listener,
  interrupts: Interrupts,
  work: (browser: Browser, settings: AgentSettings) => Promise<void>,
): Promise<Error | undefined> {
  return inUncheckedBrowser(options, listener, interrupts, async (browser) =>
    work(browser, await checkedSettings(examineBrowser(browser), options, listener, interrupts)),
  )
}

/** The same, for work that sees to the timer's check itself. */
export async function inUncheckedBrowser(
  options: RecordOptions,
  listener: Listener,
  interrupts: Interrupts,
  work: (browser: Browser) => Promise<void>,
): Promise<Error | undefined> {
  const { connect, timeoutMs, userDataDir } = options
  listener.progress('Starting the browser')
  let browser: Browser | undefined
  try {
    const opening = openBrowser(options)
    browser = await (connect
      ? new Guard(interrupts.stop, timeoutMs).wait(opening, `${connect} didn't answer`)
      : opening)
    await work(browser)
    return undefined
  } catch (error) {
    return explainRefusedTab(error as Error)
  } finally {
    if (browser && connect) await waitAtMost(CLOSE_WAIT_MS, browser.disconnect())
    else if (browser)
      await closeBrowser(browser, userDataDir === undefined ? CLOSE_WAIT_MS : undefined)
  }
}

/** Waits for the self-check, and warns of what it found. */
export async function checkedSettings(
  examining: Promise<Diagnosis | null>,
  { detail, timer, timeoutMs }: RecordOptions,
  listener: Listener,
  interrupts: Interrupts,
): Promise<AgentSettings> {
  listener.progress('Checking the GPU timer')
  const guard = new Guard(interrupts.stop, Math.max(timeoutMs, 30_000))
  const diagnosis = await guard.wait(examining, "the timer self-check didn't finish")
  for (const warning of timerWarnings(diagnosis, timer, AS_FLAGS)) listener.warn(warning)
  return { detail, timer, checked: diagnosis && checkedOf(diagnosis) }
}

async function openBrowser(options: RecordOptions): Promise<Browser> {
  const { connect, headed, insecure } = options
  if (connect !== undefined) return connectTo(connect)
  // Signals are ours to handle, so that frames are saved before the browser goes.
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false }
  const defaultViewport = headed ? null : { width: 1280, height: 720 }
  const { browser } = await launchForTiming(
    { ...options, webgpu: true },
    { ...signals, defaultViewport, protocolTimeout: 0, acceptInsecureCerts: insecure },
  )
  return browser
}
