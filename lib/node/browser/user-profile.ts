// A browser profile that the user keeps, for its logins.
import { accessSync, constants, mkdirSync, readlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import { join, resolve } from 'node:path'
import type { Browser, LaunchOptions } from 'puppeteer-core'
import { PROFILE_IN_USE } from './start-failure.js'

/** With puppeteer's stand-ins for the keychain, cookies that Chrome itself saved can't be decrypted. */
const MOCK_KEYCHAIN_FLAGS = ['--password-store=basic', '--use-mock-keychain']

/** Otherwise Chrome forgets the cookies that have no expiry date, as many logins are. */
export const KEEP_SESSION_FLAG = '--restore-last-session'

/** Makes the folder if it is new, and throws if a browser couldn't use it. */
export function openProfile(folder: string): LaunchOptions {
  try {
    // It will hold logins.
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    accessSync(folder, constants.W_OK)
  } catch (error) {
    // Chrome would quietly take another profile instead.
    const { code } = error as NodeJS.ErrnoException
    const problem = `it must be a folder that you can write to (${code})`
    throw new Error(`--user-data-dir ${folder}: ${problem}`, { cause: error })
  }
  // A second browser would open a window in the first, and exit with no word of why.
  if (isLocked(folder)) throw new Error(`--user-data-dir ${folder}: ${PROFILE_IN_USE}`)
  return { userDataDir: resolve(folder), ignoreDefaultArgs: MOCK_KEYCHAIN_FLAGS }
}

/** The last session's tabs come back with its cookies, and would draw on the GPU that we time. */
export async function closeRestoredTabs(browser: Browser): Promise<void> {
  const restored = await browser.pages()
  // A browser exits with its last tab.
  await browser.newPage()
  await Promise.allSettled(restored.map((page) => page.close()))
}

/** Outside Windows, the lock is a link to "host-pid". One that a crash left behind doesn't count. */
function isLocked(folder: string): boolean {
  try {
    const [, host, pid] = /^(.*)-(\d+)$/.exec(readlinkSync(join(folder, 'SingletonLock'))) ?? []
    return host === hostname() && process.kill(Number(pid), 0)
  } catch {
    return false
  }
}
