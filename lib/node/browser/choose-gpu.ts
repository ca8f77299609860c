// Tries the sets of flags in order, and keeps the browser that gets the most from the hardware.
import { isSoftwareRenderer } from '../../model/renderer.js'
import type { Candidate, FlagPlan } from './flags.js'

export interface WebGLProbe {
  renderer: string
  hasTimer: boolean
}

/** The probes give null or false, and never reject, if the browser fails or hangs. */
export interface Launcher<Browser> {
  start(flags: string[]): Promise<Browser>
  close(browser: Browser): Promise<void>
  probeWebGL(browser: Browser): Promise<WebGLProbe | null>
  /** The adapter's name. */
  probeWebGPU(browser: Browser): Promise<string | null>
  drawsFrames(browser: Browser): Promise<boolean>
}

/** Each outweighs those after it, so that WebGPU is never gained at WebGL's cost. */
const POINTS = { webgl: 4, webglTimer: 2, webgpu: 1 }
const FULL_SCORE = POINTS.webgl + POINTS.webglTimer + POINTS.webgpu

/** One browser runs at a time, as a profile admits no more. */
export async function chooseGpu<Browser>(
  { candidates, lastResort }: FlagPlan,
  wantsWebGPU: boolean,
  launcher: Launcher<Browser>,
): Promise<{ browser: Browser; isFallback: boolean }> {
  const comparesWebGPU = wantsWebGPU && candidates.length > 1
  let best = { flags: lastResort, score: 0 }
  for (const candidate of candidates) {
    const browser = await launcher.start(candidate.flags).catch((error: Error) => {
      if (candidate.isDefault && best.score === 0) throw error
      return null
    })
    if (browser === null) continue
    const score = await scoreOf(browser, candidate, comparesWebGPU, launcher)
    const isLast = candidate === candidates.at(-1)
    if (score === FULL_SCORE || (isLast && score > best.score))
      return { browser, isFallback: false }
    if (score > best.score) best = { flags: candidate.flags, score }
    await launcher.close(browser)
  }
  const isFallback = candidates.length > 0 && best.score === 0
  return { browser: await launcher.start(best.flags), isFallback }
}

async function scoreOf<Browser>(
  browser: Browser,
  { isDefault }: Candidate,
  comparesWebGPU: boolean,
  launcher: Launcher<Browser>,
): Promise<number> {
  const webgl = await launcher.probeWebGL(browser)
  if (!webgl || !isHardware(webgl.renderer)) return 0
  // A back end that we forced may name the GPU and still be unable to show a frame.
  if (!isDefault && !(await launcher.drawsFrames(browser))) return 0
  const suitsWebGPU = !comparesWebGPU || isHardware(await launcher.probeWebGPU(browser))
  return POINTS.webgl + (webgl.hasTimer ? POINTS.webglTimer : 0) + (suitsWebGPU ? POINTS.webgpu : 0)
}

function isHardware(renderer: string | null): boolean {
  return Boolean(renderer) && !isSoftwareRenderer(renderer!)
}
