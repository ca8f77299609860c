// Picks one of a running browser's tabs by a part of its address or title.

import type { Browser, Target } from 'puppeteer-core'
import { shortened } from '../../views/terminal-text.js'
import { cleanText } from '../../model/addresses.js'
import { shareableAddress } from '../shareable-name.js'

const MAX_LISTED_TABS = 30
const MAX_SHOWN_CHARACTERS = 100

export interface TabLabel {
  url: string
  title: string
}

/** No tab matched, or several did. */
export class TabNotChosen extends Error {
  /** `tabLines` has one for each tab that the message is about. */
  constructor(
    message: string,
    readonly tabLines: string[],
  ) {
    super(message)
  }
}

/** It asks only the browser, so a tab that is asleep or hung neither wakes nor holds it up. */
export async function listTabs(browser: Browser): Promise<(TabLabel & { target: Target })[]> {
  const targets = browser.targets().filter((target) => target.type() === 'page')
  const asked = await Promise.allSettled(
    targets.map(async (target) => {
      const session = await target.createCDPSession()
      const { targetInfo } = await session.send('Target.getTargetInfo')
      await session.detach()
      return { target, url: targetInfo.url, title: targetInfo.title }
    }),
  )
  // One may be closed meanwhile. A DevTools window has its tab's address in its title.
  return asked
    .flatMap((each) => (each.status === 'fulfilled' ? each.value : []))
    .filter(({ url }) => !url.startsWith('devtools:'))
}

/** Case is ignored. A whole address or title wins, or a site's top page could never be chosen. */
export function chooseTab<Tab extends TabLabel>(tabs: Tab[], text: string): Tab {
  const textsOf = ({ url, title }: Tab) => [url, decoded(url), title].map((t) => t.toLowerCase())
  const wanted = text.toLowerCase()
  const matches = tabs.filter((tab) => textsOf(tab).some((each) => each.includes(wanted)))
  const whole = matches.filter((tab) => textsOf(tab).some((each) => bare(each) === bare(wanted)))
  const best = whole.length > 0 ? whole : matches
  if (best.length === 1) return best[0]
  if (tabs.length === 0) throw new TabNotChosen('the browser has no open tab', [])
  if (best.length === 0) {
    const message = `no open tab has "${text}" in its address or title. The tabs are:`
    throw new TabNotChosen(message, linesOf(tabs))
  }
  const message = `${best.length} tabs have "${text}" in their address or title. Give more of it, or close the others:`
  throw new TabNotChosen(message, linesOf(best))
}

function linesOf(tabs: TabLabel[]): string[] {
  const lines = tabs.slice(0, MAX_LISTED_TABS).map(({ url, title }) => {
    const address = shortened(shareableAddress(url), MAX_SHOWN_CHARACTERS)
    // The browser titles a page that has no title by its address, secrets and all.
    const isOwn = title !== '' && !decoded(url).includes(decoded(title)) && !/\?\S*=/.test(title)
    return isOwn || /^[\p{L} ]+$/u.test(title)
      ? `${address}  "${shortened(cleanText(title), MAX_SHOWN_CHARACTERS)}"`
      : address
  })
  const more = tabs.length - lines.length
  return more > 0 ? [...lines, `and ${more} more`] : lines
}

function bare(address: string): string {
  return address.replace(/^https?:\/\//, '').replace(/\/$/, '')
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}
