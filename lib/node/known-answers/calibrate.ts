// Sizes the page with known answers for this GPU.

import { type BrowserChoice, launchForTiming, closeBrowser } from '../browser/launch.js'
import { HEAVY_TIMES } from './answers.js'
import { KNOWN_PAGE, type Amounts } from './page.js'
/** For each scope. Software needs more, to dwarf what any draw costs it. */
const WANTED_MS = { hardware: 1, software: 3 }

export async function calibrate(choice: BrowserChoice, isSoftware: boolean): Promise<Amounts> {
  const { browser } = await launchForTiming({ ...choice, webgpu: true })
  try {
    const page = await browser.newPage()
    await page.setContent(KNOWN_PAGE)
    const amounts = await page.evaluate(
      `calibrate(${WANTED_MS[isSoftware ? 'software' : 'hardware']})`,
    )
    return { ...(amounts as Amounts), heavyTimes: HEAVY_TIMES }
  } finally {
    await closeBrowser(browser)
  }
}
