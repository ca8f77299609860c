// A profile is made to be shared, and messages end up in CI logs. Neither may hold a password, or
// say where on its owner's disk a page lies.

import { basename, isAbsolute, relative, sep } from 'node:path'
import { fileURLToPath } from 'node:url'

const CREDENTIALS = /\b(https?|wss?):\/\/[^/?#\s]*@/gi
const PARAMETER = /([?&#;])([\w.-]+)=[^&#\s]+/g
const SECRET_WORD =
  /^(pw|pwd|pass|pin|key|auth|authorization|sig|session|sid|jwt|code|otp)$|passw|secret|token|apikey|signature|credential|sessionid/
const PATH_PARAMETERS = /;[^/]*/g
const TOKEN = /(?=[\w-]*\d)[\w-]{20,}/g

/** Takes the user, the password and the values of parameters named like secrets out of any address. */
export function withoutSecrets(text: string): string {
  return text.replace(CREDENTIALS, '$1://').replace(PARAMETER, (whole, mark, name: string) => {
    const words = name.split(/[_.-]|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase())
    return words.some((word) => SECRET_WORD.test(word)) ? `${mark}${name}=…` : whole
  })
}

/** From the working folder if the file lies within it, and otherwise only its name. */
export function shareablePath(path: string): string {
  const inside = relative('.', path)
  const isOutside = isAbsolute(inside) || inside.split(sep)[0] === '..'
  // From the root folder, that would be the whole path again.
  const isWhole = relative('.', sep) === ''
  return isOutside || isWhole ? basename(path) : inside.replaceAll(sep, '/')
}

/**
 * For an address that was read from a tab. The user didn't choose what it says, so its query and
 * fragment go whole, and so does whatever in its path looks like a token.
 */
export function shareableAddress(address: string): string {
  if (!URL.canParse(address)) return ''
  const { protocol, host, pathname, search, hash } = new URL(address)
  const rest = search || hash ? `${(search || hash)[0]}…` : ''
  if (protocol === 'file:') return shareablePath(localPath(address)) + rest
  if (!host) return protocol === 'about:' ? protocol + pathname : `${protocol}…`
  return `${protocol}//${host}${pathname.replace(PATH_PARAMETERS, '').replace(TOKEN, '…')}${rest}`
}

/** That of another system, such as a phone, may be none on this one. */
function localPath(address: string): string {
  try {
    return fileURLToPath(address)
  } catch {
    return new URL(address).pathname
  }
}
