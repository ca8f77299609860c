// What a page is called in a profile, which may not say where on its owner's disk the page lies.

import { basename, isAbsolute, relative, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { pageTitle } from '../session/page-title.js'

/** From the working folder if the file lies within it, and otherwise only its name. */
export function shareablePath(path: string): string {
  const inside = relative('.', path)
  const isOutside = isAbsolute(inside) || inside.split(sep)[0] === '..'
  // From the root folder, that would be the whole path again.
  const isWhole = relative('.', sep) === ''
  return isOutside || isWhole ? basename(path) : inside.replaceAll(sep, '/')
}

export function shareableAddress(address: string): string {
  return pageTitle(address, () => shareablePath(localPath(address)))
}

/** That of another system, such as a phone, may be none on this one. */
function localPath(address: string): string {
  try {
    return fileURLToPath(address)
  } catch {
    return new URL(address).pathname
  }
}
