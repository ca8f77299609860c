// Turns what a browser said as it failed to start into a cause and a remedy.
import { readFileSync, realpathSync } from 'node:fs'

const APPARMOR_SWITCH = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns'
const APPARMOR_PROFILE = 'webgl-profiler-browser'
const INSTALL_CHROME = "install Google Chrome's own package (https://www.google.com/chrome)"

export const PROFILE_IN_USE =
  'another browser is using that profile. Close it, or give --user-data-dir another folder'

/** `said` is the browser's stderr and puppeteer's error. Null if the cause is not one that we know. */
export function explainStartFailure(program: string, said: string): string | null {
  if (/No usable sandbox|SUID sandbox helper|Failed to move to new namespace/.test(said)) {
    return sandboxRemedy(realpathSync(program), isRestrictedByAppArmor())
  }
  if (/ProcessSingleton|profile appears to be in use|is already running for/.test(said)) {
    return PROFILE_IN_USE
  }
  if (/requires a non-default data directory/.test(said)) {
    return 'Chrome 136 and later let no program drive their everyday profile. Give --user-data-dir another folder'
  }
  if (/Missing X server/.test(said)) {
    return 'there is no display for its window. Leave out --headed, or run under xvfb-run'
  }
  const library = /error while loading shared libraries: ([^:]+)/.exec(said)?.[1]
  if (library) {
    return `the system lacks ${library}. Install the package that has it, or ${INSTALL_CHROME}, which brings all that it needs`
  }
  return null
}

export function sandboxRemedy(program: string, isAppArmor: boolean): string {
  const unsandboxed = 'For a page that you trust, add --browser-arg=--no-sandbox'
  if (!isAppArmor) {
    return (
      'it has no usable sandbox, as this user may not create user namespaces. ' +
      `On Debian, run "sudo apt-get install chromium-sandbox"; elsewhere, ${INSTALL_CHROME}. ` +
      `A container may allow no sandbox at all. ${unsandboxed}`
    )
  }
  const file = `/etc/apparmor.d/${APPARMOR_PROFILE}`
  const profile = `abi <abi/4.0>, profile ${APPARMOR_PROFILE} "${program}" flags=(unconfined) { userns, }`
  // The command comes last, so that it is easy to copy.
  return (
    'it has no usable sandbox, as AppArmor denies it user namespaces (Ubuntu 23.10 and later). ' +
    `${unsandboxed}. To keep the sandbox, ${INSTALL_CHROME}, or allow this browser with: ` +
    `echo '${profile.replaceAll("'", "'\\''")}' | sudo tee ${file} && sudo apparmor_parser -r ${file}`
  )
}

function isRestrictedByAppArmor(): boolean {
  try {
    return readFileSync(APPARMOR_SWITCH, 'utf8').trim() === '1'
  } catch {
    return false
  }
}
