// Runs the self-check of WebGL's timers in a browser that is running.

import type { Browser } from 'puppeteer-core'
import type { AgentSettings } from '../../page/agent/protocol.js'
import type { classExport } from '../../class-export.js'
import { isSoftwareRenderer } from '../../model/renderer.js'
import type { TimerCheck } from '../../core/timers/self-check/check-timer.js'
import type { Realm } from '../../session/driver.js'
import { readBuilt } from '../package-files.js'

export interface Diagnosis {
  browser: string
  renderer: string
  software: boolean
  timers: { webgl2: boolean; webgl1: boolean }
  verdict: TimerCheck['verdict']
  check: TimerCheck
  /** The `timer` option to use. */
  use: 'query' | 'sync'
}

export class NoWebGL extends Error {
  constructor() {
    super('this browser has no WebGL; see chrome://gpu in it')
  }
}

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
  const found = (await page.evaluate(`(${examinePage})()`)) as Awaited<
    ReturnType<typeof examinePage>
  >
  if (!found) throw new NoWebGL()
  const { renderer, timers, check } = found
  return {
    browser,
    renderer,
    software: isSoftwareRenderer(renderer),
    timers,
    verdict: check.verdict,
    check,
    use: prefersQueries(check) && (timers.webgl2 || timers.webgl1) ? 'query' : 'sync',
  }
}

/** What an agent is notified of it. */
export function checkedOf({ renderer, verdict, check }: Diagnosis): AgentSettings['checked'] {
  return {
    renderer,
    verdict: verdict === 'unavailable' ? null : verdict,
    syncVerdict: check.syncVerdict === 'unavailable' ? undefined : check.syncVerdict,
    resolutionNs: check.resolutionNs,
  }
}

/** As `timer: 'auto'` does. */
function prefersQueries({ verdict, syncVerdict }: TimerCheck): boolean {
  return verdict === 'reliable' || (verdict === 'unreliable' && syncVerdict === 'unreliable')
}

/** Runs in the page. */
async function examinePage() {
  const library = (globalThis as unknown as { WebGLProfiler: typeof classExport }).WebGLProfiler
  const webgl2 = document.createElement('canvas').getContext('webgl2')
  const webgl1 = document.createElement('canvas').getContext('webgl')
  const gl = webgl2 ?? webgl1
  if (!gl) return null
  const info = gl.getExtension('WEBGL_debug_renderer_info')
  return {
    renderer: String(gl.getParameter(info?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER)),
    timers: { webgl2: library.isSupported(webgl2), webgl1: library.isSupported(webgl1) },
    check: await library.checkTimer(gl),
  }
}
