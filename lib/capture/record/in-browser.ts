// Starts or reaches a browser and checks its timer, for whatever is to be recorded in it.

import type { Browser } from 'puppeteer-core'
import type { AgentSettings } from '../../agent/protocol.js'
import { examineBrowser, type Diagnosis } from '../diagnose.js'
import { closeBrowser, launchForTiming } from '../launch.js'
import { waitAtMost } from '../wait-at-most.js'
import { checkWarnings } from './check-warnings.js'
import { connectTo, explainRefusedTab } from './connect.js'
import { Guard } from './guard.js'
import type { Interrupts, Listener, RecordOptions } from './options.js'
import { CLOSE_WAIT_MS } from './tab.js'

/** Returns what went wrong, and leaves no browser behind. */
export async function inBrowser(
  options: RecordOptions,
  listener: Listener,
  interrupts: Interrupts,
  work: (browser: Browser, settings: AgentSettings) => Promise<void>,
): Promise<Error | undefined> {
  const { connect, timeoutMs, userDataDir } = options
  listener.progress('Starting the browser')
  let browser: Browser | undefined
  try {
    const opening = openBrowser(options)
    browser = await (connect
      ? new Guard(interrupts.stop, timeoutMs).wait(opening, `${connect} didn't answer`)
      : opening)
    listener.progress('Checking the GPU timer')
    const guard = new Guard(interrupts.stop, Math.max(timeoutMs, 30_000))
    const diagnosis = await guard.wait(
      examineBrowser(browser),
      "the timer self-check didn't finish",
    )
    await work(browser, agentSettings(options, diagnosis, listener))
    return undefined
  } catch (error) {
    return explainRefusedTab(error as Error)
  } finally {
    if (browser && connect) await waitAtMost(CLOSE_WAIT_MS, browser.disconnect())
    else if (browser)
      await closeBrowser(browser, userDataDir === undefined ? CLOSE_WAIT_MS : undefined)
  }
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

function agentSettings(
  { detail, timer }: RecordOptions,
  diagnosis: Diagnosis,
  listener: Listener,
): AgentSettings {
  const { renderer, verdict, check } = diagnosis
  if (diagnosis.use === 'sync' && timer !== 'sync') {
    const problem =
      verdict === 'unreliable'
        ? `its timer queries failed the self-check (${check.reasons[0]})`
        : 'it has no usable timer queries'
    listener.warn(
      timer === 'auto'
        ? `using the sync timer for WebGL in this browser, as ${problem}. Times are serialized wall-clock times`
        : `--timer query was asked for in this browser, but ${problem}`,
    )
  }
  for (const warning of checkWarnings(diagnosis, timer)) listener.warn(warning)
  const checked = {
    renderer,
    verdict: verdict === 'unavailable' ? null : verdict,
    syncVerdict: check.syncVerdict === 'unavailable' ? undefined : check.syncVerdict,
    resolutionNs: check.resolutionNs,
  }
  return { detail, timer, checked }
}
