// What a page is called in a profile, which may not say where on its owner's disk the page lies.

import { basename, isAbsolute, relative, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { cleanText } from '../model/addresses.js'

/** From the working folder if the file lies within it, and otherwise only its name. */
export function shareablePath(path: string): string {
  const inside = relative('.', path)
  const isOutside = isAbsolute(inside) || inside.split(sep)[0] === '..'
  // From the root folder, that would be the whole path again.
  const isWhole = relative('.', sep) === ''
  return isOutside || isWhole ? basename(path) : inside.replaceAll(sep, '/')
}

/** For an address that was read from a tab. The user didn't choose what it says, so its query goes whole. */
export function shareableAddress(address: string): string {
  if (!URL.canParse(address)) return ''
  const { protocol, host, pathname, search, hash } = new URL(address)
  const rest = search || hash ? `${(search || hash)[0]}…` : ''
  if (protocol === 'file:') return cleanText(shareablePath(localPath(address))) + rest
  if (!host) return protocol === 'about:' ? protocol + pathname : `${protocol}…`
  return cleanText(`${protocol}//${host}${pathname.replace(/;[^/]*/g, '')}${rest}`)
}

/** That of another system, such as a phone, may be none on this one. */
function localPath(address: string): string {
  try {
    return fileURLToPath(address)
  } catch {
    return new URL(address).pathname
  }
}
