// Runs the self-check of WebGL's timers in a browser that is running.

import type { Browser } from 'puppeteer-core'
import type { Realm } from '../../session/driver.js'
import {
  type Diagnosis,
  diagnosisOf,
  type Examined,
  examineTimers,
} from '../../session/timer-check.js'
import { readBuilt } from '../package-files.js'

/** Uses a page of its own, so that no app's drawing disturbs the check. */
export async function examineBrowser(browser: Browser): Promise<Diagnosis> {
  const page = await browser.newPage()
  try {
    return await examine(page, await browser.version())
  } finally {
    await page.close()
  }
}

/** `page` is a blank one. */
export async function examine(page: Pick<Realm, 'evaluate'>, browser: string): Promise<Diagnosis> {
  await page.evaluate(`${readBuilt('webgl-profiler.js')}\n;0`)
  const examined = await page.evaluate(`(${examineTimers})(WebGLProfiler)`)
  return diagnosisOf(examined as Examined, browser)
}
