// Takes a fresh clone to a built project with a browser. It may import only Node's own modules
// until the dependencies are installed.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { fingerprint, readStamp } from './fingerprint.mjs'
import { admits } from './node-version.mjs'

export const ROOT = fileURLToPath(new URL('..', import.meta.url))
const INSTALL_STAMP = `${ROOT}node_modules/.installed-lock`
const BUILD_STAMP = `${ROOT}.cache/built`
/** What the build reads and writes, so that a changed or missing output is made again too. */
const BUILD_PATHS = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'scripts',
  'lib',
  'examples',
  'dist',
  '.cache/capture.mjs',
]

/** Runs a command with its output on stderr, and says whether it succeeded. */
export function succeeds(command, args, options) {
  return spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], ...options }).status === 0
}

export function fail(message) {
  console.error(message)
  process.exit(2)
}

export function installDependencies() {
  const { engines } = JSON.parse(readFileSync(`${ROOT}package.json`, 'utf8'))
  if (!admits(engines.node, process.versions.node))
    fail(`Node ${engines.node} is needed, not ${process.version}.`)
  const lock = createHash('sha256')
    .update(readFileSync(`${ROOT}package-lock.json`))
    .digest('hex')
  if (readStamp(INSTALL_STAMP) === lock) return
  console.error('Installing dependencies…')
  const args = ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']
  if (!succeeds('npm', args, { shell: process.platform === 'win32' }))
    fail('npm ci failed; see above.')
  writeFileSync(INSTALL_STAMP, lock)
}

/** A build empties dist/, so one that isn't needed would break the tests that run beside it. */
export function buildIfChanged() {
  if (readStamp(BUILD_STAMP) === fingerprint(ROOT, BUILD_PATHS)) return
  if (!succeeds(process.execPath, ['scripts/build.mjs'])) fail('The build failed; see above.')
  writeFileSync(BUILD_STAMP, fingerprint(ROOT, BUILD_PATHS))
}

export function installDebianPackages(packages) {
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return false
  console.error(`Installing Debian's ${packages.join(', ')}…`)
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' }
  succeeds('apt-get', ['update', '-qq'], { env })
  return succeeds('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], {
    env,
  })
}

/** `browser` is 'chrome' or 'firefox'. */
export async function downloadBrowser(browser, cacheDir) {
  console.error(`Downloading ${browser} to ${cacheDir}…`)
  const { detectBrowserPlatform, install, resolveBuildId } = await import('@puppeteer/browsers')
  const buildId = await resolveBuildId(browser, detectBrowserPlatform(), 'stable')
  await install({ browser, buildId, cacheDir })
}

/** Finds a browser, or gets one. Each way of getting one is tried until a browser turns up. */
export async function ensureBrowser(findBrowser, ways) {
  let path = await findBrowser()
  if (!path) console.error('Found no Chrome or Chromium, so getting one.')
  for (const way of ways) {
    if (path) break
    try {
      await way()
    } catch (error) {
      console.error(`That failed: ${error.message}`)
    }
    path = await findBrowser()
  }
  if (path) return path
  const command =
    { darwin: 'brew install --cask google-chrome', win32: 'winget install Google.Chrome' }[
      process.platform
    ] ?? 'sudo apt-get install chromium'
  throw new Error(
    `Couldn't get a browser. Run this, or set CHROME_PATH, and try again:\n  ${command}`,
  )
}

/** Sets CHROME_PATH, or rejects with the remedy. Needs the build. */
export async function ensureChrome() {
  const { DOWNLOAD_FOLDER, findBrowser } = await import('../.cache/capture.mjs')
  process.env.CHROME_PATH = await ensureBrowser(findBrowser, [
    () => installDebianPackages(['chromium', 'fonts-dejavu-core']),
    () => downloadBrowser('chrome', DOWNLOAD_FOLDER),
  ])
}

/** Returns the project's browser helpers, which exist only after the build. */
export async function setUp() {
  installDependencies()
  buildIfChanged()
  await ensureChrome().catch((error) => fail(error.message))
  return import('../.cache/capture.mjs')
}
