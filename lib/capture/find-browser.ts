import { accessSync, constants, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'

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

/** Looks in CHROME_PATH, then PATH, then the usual places. Null if there is no browser. */
export async function findBrowser(env: NodeJS.ProcessEnv = process.env): Promise<string | null> {
  if (env.CHROME_PATH) {
    if (isProgram(env.CHROME_PATH)) return env.CHROME_PATH
    throw new Error(`CHROME_PATH is ${env.CHROME_PATH}, but there is no program there`)
  }
  const suffix = process.platform === 'win32' ? '.exe' : ''
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean)
  const onPath = COMMANDS.flatMap((command) =>
    folders.map((folder) => join(folder, command + suffix)),
  )
  const installed = [...onPath, ...usualPlaces(env)].find(isProgram)
  if (installed) return installed
  const { getInstalledBrowsers } = await import('@puppeteer/browsers')
  const downloads = await getInstalledBrowsers({ cacheDir: DOWNLOAD_FOLDER })
  return downloads.map(({ executablePath }) => executablePath).find(isProgram) ?? null
}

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
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}
