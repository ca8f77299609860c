import { cleanText } from '../model/addresses.js'

/**
 * For an address that was read from a tab. The user didn't choose what it says, so its query goes whole.
 * A file on disk goes by `fileName`, or else by its own name.
 */
export function pageTitle(address: string, fileName?: () => string): string {
  if (!URL.canParse(address)) return ''
  const { protocol, host, pathname, search, hash } = new URL(address)
  const rest = search || hash ? `${(search || hash)[0]}…` : ''
  if (protocol === 'file:') return cleanText(fileName?.() ?? pathname.split('/').at(-1)!) + rest
  if (!host) return protocol === 'about:' ? protocol + pathname : `${protocol}…`
  return cleanText(`${protocol}//${host}${pathname.replace(/;[^/]*/g, '')}${rest}`)
}
