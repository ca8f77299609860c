import { NoWebGL, type Diagnosis } from '../../session/timer-check.js'
import { examineBrowser } from './diagnose-webgl.js'
import { examineWebGPU, type WebGPUDiagnosis } from './diagnose-webgpu.js'
import { closeBrowser, launchForTiming, type BrowserChoice } from './launch.js'

export interface BrowserDiagnosis {
  browser: string
  /** Each is null if the browser lacks that API. */
  webgl: Diagnosis | null
  webgpu: WebGPUDiagnosis | null
}

/** Checks the timers of both APIs in the local browser. */
export async function diagnose(choice: BrowserChoice): Promise<BrowserDiagnosis> {
  const { browser } = await launchForTiming({ ...choice, webgpu: true })
  try {
    const webgl = await examineBrowser(browser).catch((error: Error) => {
      if (error instanceof NoWebGL) return null
      throw error
    })
    return { browser: await browser.version(), webgl, webgpu: await examineWebGPU(browser) }
  } finally {
    await closeBrowser(browser)
  }
}
