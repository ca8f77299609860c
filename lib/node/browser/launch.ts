// Starts a browser with the flags that its GPU timers need.
import puppeteer, { type Browser, type LaunchOptions } from 'puppeteer-core'
import { chooseGpu } from './choose-gpu.js'
import { collectErrorOutput } from './error-output.js'
import { findBrowser, isProgram } from './find-browser.js'
import { mergeFlags, planFlags, type FlagChoice } from './flags.js'
import { describeMachine } from './machine.js'
import { drawsFrames, probeWebGL, probeWebGPU } from './probe-gpu.js'
import { explainStartFailure } from './start-failure.js'
import { closeRestoredTabs, KEEP_SESSION_FLAG, openProfile } from './user-profile.js'
import { waitAtMost } from '../../session/wait-at-most.js'

/** Chrome draws parts of its own window as web pages, even headless, on the GPU that we time. */
const OWN_PAGES = ['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'PreloadTopChromeWebUI']
const QUIET_FLAGS = [
  '--disable-component-update',
  '--disable-quic',
  `--disable-features=${OWN_PAGES.join(',')}`,
]
const MAX_QUOTED_CHARACTERS = 2000
const START_LIMIT_MS = 30_000
const CLOSE_LIMIT_MS = 15_000

export interface BrowserChoice extends FlagChoice {
  /** The browser's program. By default, the first one found. */
  browser?: string
  headed?: boolean
  /** A profile to use and keep. By default, a temporary one. */
  userDataDir?: string
}

/** Starts Chrome on the hardware GPU if there is one, and on SwiftShader if not. */
export async function launchForTiming(
  choice: BrowserChoice,
  options: LaunchOptions = {},
): Promise<{ browser: Browser; isFallback: boolean }> {
  const settings = {
    executablePath: await locate(choice.browser),
    headless: !choice.headed,
    ...(choice.userDataDir !== undefined && openProfile(choice.userDataDir)),
    ...options,
  }
  return chooseGpu(planFlags(choice, describeMachine()), choice.webgpu ?? false, {
    start: (flags) => (settings.userDataDir ? launchInProfile : launch)(flags, settings),
    close: closeBrowser,
    probeWebGL,
    probeWebGPU,
    drawsFrames,
  })
}

async function launchInProfile(flags: string[], options: LaunchOptions): Promise<Browser> {
  const browser = await launch([...flags, KEEP_SESSION_FLAG], options)
  await waitAtMost(START_LIMIT_MS, closeRestoredTabs(browser))
  return browser
}

/** Gives the browser time to save its profile, but a hung one may never close. */
export async function closeBrowser(browser: Browser, limitMs = CLOSE_LIMIT_MS): Promise<void> {
  await waitAtMost(limitMs, browser.close())
  browser.process()?.kill('SIGKILL')
}

/**
 * The browser is driven over a pipe, and exits when that closes, so it can't outlive this process
 * even after SIGKILL. `pipe: false` gives up that, for a browser with a `wsEndpoint()`.
 */
export async function launch(flags: string[], options: LaunchOptions): Promise<Browser> {
  const { executablePath, timeout: limitMs = START_LIMIT_MS } = options
  // Chromium refuses to start as root with its sandbox on. Everyone else keeps the protection.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  // Puppeteer leaves the pipe out if a user's flag asks for a debugging port as well.
  const pipe = options.pipe === false ? [] : ['--remote-debugging-pipe']
  const args = mergeFlags([...sandbox, ...pipe, ...QUIET_FLAGS], flags)
  // Over a pipe, puppeteer sets no limit on the start, and says only "Target closed" if it fails.
  const tooSlow = new AbortController()
  const timer = setTimeout(() => tooSlow.abort(), limitMs)
  const errorOutput = collectErrorOutput(executablePath)
  try {
    return await puppeteer.launch({ pipe: true, signal: tooSlow.signal, ...options, args })
  } catch (error) {
    const output = errorOutput.text()
    const { message } = error as Error
    const otherwise = tooSlow.signal.aborted
      ? `it didn't answer within ${limitMs / 1000} s`
      : output.slice(-MAX_QUOTED_CHARACTERS) || `it gave no reason (${message})`
    const reason = explainStartFailure(executablePath!, `${output} ${message}`) ?? otherwise
    throw new Error(`couldn't start ${executablePath}: ${reason}`, { cause: error })
  } finally {
    clearTimeout(timer)
    errorOutput.stop()
  }
}

async function locate(path: string | undefined): Promise<string> {
  if (path !== undefined && !isProgram(path)) throw new Error(`there is no browser at ${path}`)
  const found = path ?? (await findBrowser())
  if (found) return found
  throw new Error(
    'found no Chrome or Chromium. Install one, or give its path in --browser or CHROME_PATH',
  )
}
