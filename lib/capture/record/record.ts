import type { Browser } from 'puppeteer-core'
import type { AgentSettings } from '../../agent/protocol.js'
import { examineBrowser, type Diagnosis } from '../diagnose.js'
import { closeBrowser, launchForTiming } from '../launch.js'
import { waitAtMost } from '../wait-at-most.js'
import { recordAndExperiment } from '../why/why.js'
import { connectTo, explainRefusedTab } from './connect.js'
import { checkWarnings } from './check-warnings.js'
import { Guard } from './guard.js'
import type { Interrupts, Listener, RecordOptions } from './options.js'
import { PageRecording } from './record-page.js'
import { CLOSE_WAIT_MS, openTab } from './tab.js'
import type { ContextResult } from './results.js'
import { softwareWarnings } from './software-warnings.js'

export interface Outcome {
  /** The contexts of each run that captured something. */
  runs: ContextResult[][]
  diagnosis?: Diagnosis
  error?: Error
}

/** Records a page. Whatever goes wrong, it returns what was captured and leaves no browser behind. */
export async function record(
  options: RecordOptions,
  listener: Listener,
  interrupts: Interrupts,
): Promise<Outcome> {
  listener.progress('Starting the browser')
  const opening = openBrowser(options)
  const browser = await (options.connect
    ? new Guard(interrupts.stop, options.timeoutMs).wait(
        opening,
        `${options.connect} didn't answer`,
      )
    : opening)
  const outcome: Outcome = { runs: [] }
  const hasOwnProfile = options.userDataDir !== undefined
  try {
    listener.progress('Checking the GPU timer')
    const guard = new Guard(interrupts.stop, Math.max(options.timeoutMs, 30_000))
    const diagnosis = (outcome.diagnosis = await guard.wait(
      examineBrowser(browser),
      "the timer self-check didn't finish",
    ))
    const settings = agentSettings(options, diagnosis, listener)
    for (let run = 1; run <= options.runs && !outcome.error; run++) {
      const prefix = options.runs > 1 ? `Run ${run} of ${options.runs}. ` : ''
      const ofRun = { ...listener, progress: (text: string) => listener.progress(prefix + text) }
      const { page, close } = await openTab(browser, options)
      const recording = new PageRecording(page, options, ofRun, interrupts)
      const isAskingWhy = options.why && run === options.runs
      const { contexts, error } = await (isAskingWhy
        ? recordAndExperiment(recording, settings)
        : recording.run(settings))
      if (contexts.length > 0) outcome.runs.push(contexts)
      outcome.error = error
      await close()
    }
  } catch (error) {
    outcome.error = explainRefusedTab(error as Error)
  } finally {
    if (options.connect) await waitAtMost(CLOSE_WAIT_MS, browser.disconnect())
    else await closeBrowser(browser, hasOwnProfile ? undefined : CLOSE_WAIT_MS)
  }
  for (const warning of softwareWarnings(outcome.runs)) listener.warn(warning)
  return outcome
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
