// Finds an installed Chrome, Chromium or Edge.
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import which from 'which'

/** Where the project's own set-up downloads a browser, when the machine has none. */
export const DOWNLOAD_FOLDER = join(homedir(), '.cache', 'webgl-profiler')

const COMMANDS = [
  'google-chrome-stable',
  'google-chrome',
  'chromium',
  'chromium-browser',
  'chrome',
  'microsoft-edge',
]

/** Looks in CHROME_PATH, PATH, the usual places and then the downloads. Null if there is no browser. */
export async function findBrowser(env: NodeJS.ProcessEnv = process.env): Promise<string | null> {
  if (env.CHROME_PATH) {
    if (isProgram(env.CHROME_PATH)) return env.CHROME_PATH
    throw new Error(`CHROME_PATH is ${env.CHROME_PATH}, but there is no program there`)
  }
  for (const candidate of [...COMMANDS, ...usualPlaces(env)]) {
    // On Windows, PATHEXT would let a project's own chrome.js pass for the browser.
    const found = await which(candidate, { path: env.PATH, pathExt: '.exe', nothrow: true })
    if (found) return found
  }
  const { getInstalledBrowsers } = await import('@puppeteer/browsers')
  const downloads = await getInstalledBrowsers({ cacheDir: DOWNLOAD_FOLDER })
  return downloads.map(({ executablePath }) => executablePath).find(isProgram) ?? null
}

/** The finders in chrome-launcher and @puppeteer/browsers know only Google's own builds here. */
function usualPlaces(env: NodeJS.ProcessEnv): string[] {
  if (process.platform === 'darwin') {
    return ['Google Chrome', 'Chromium', 'Google Chrome Canary', 'Microsoft Edge'].flatMap((app) =>
      ['/', homedir()].map((top) =>
        join(top, 'Applications', `${app}.app`, 'Contents', 'MacOS', app),
      ),
    )
  }
  if (process.platform === 'win32') {
    const tops = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].filter(
      (top) => top !== undefined,
    )
    return [
      'Google/Chrome/Application/chrome.exe',
      'Chromium/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
    ].flatMap((program) => tops.map((top) => join(top, program)))
  }
  return [
    '/opt/google/chrome/chrome',
    '/usr/bin/chromium',
    '/usr/bin/chromium-browser',
    '/snap/bin/chromium',
  ]
}

export function isProgram(path: string): boolean {
  return which.sync(resolve(path), { nothrow: true }) !== null
}
