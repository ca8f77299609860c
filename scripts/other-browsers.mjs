// Beside Chromium's honest timer, tests need a browser without one (Firefox) and, on Linux, a
// driver whose timer lies (Mesa's llvmpipe).
import { existsSync, readdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { installDebianPackages } from './set-up.mjs'

const LINUX_PACKAGES = [
  'firefox-esr',
  'xvfb',
  'libgl1',
  'libegl1',
  'libegl-mesa0',
  'libgles2',
  'libgl1-mesa-dri',
]
const FIREFOX_PLACES = [
  '/Applications/Firefox.app/Contents/MacOS/firefox',
  'C:\\Program Files\\Mozilla Firefox\\firefox.exe',
]

function onPath(command) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, command))
    .find(existsSync)
}

function findFirefox() {
  return (
    process.env.FIREFOX_PATH ??
    onPath('firefox-esr') ??
    onPath('firefox') ??
    FIREFOX_PLACES.find(existsSync)
  )
}

function hasLibrary(name) {
  const folders = [
    '/usr/lib',
    '/usr/lib64',
    ...readdirSync('/usr/lib').map((folder) => `/usr/lib/${folder}`),
  ]
  return folders.some((folder) => existsSync(join(folder, name)))
}

export function ensureOtherBrowsers() {
  const isLinux = process.platform === 'linux'
  const isReady = () =>
    findFirefox() &&
    (!isLinux ||
      (onPath('Xvfb') &&
        ['libGL.so.1', 'libEGL.so.1', 'libEGL_mesa.so.0', 'libGLESv2.so.2'].every(hasLibrary)))
  if (!isReady()) installDebianPackages(LINUX_PACKAGES)
  if (!isReady()) {
    const remedy = isLinux
      ? `sudo apt-get install ${LINUX_PACKAGES.join(' ')}`
      : 'install Firefox, or set FIREFOX_PATH'
    console.error(`The Firefox and llvmpipe tests will fail. To mend that: ${remedy}`)
  }
  if (findFirefox()) process.env.FIREFOX_PATH = findFirefox()
}
