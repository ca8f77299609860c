// The self-check of WebGL's timers, wherever it runs, and what follows from it.

import type { checkTimer, TimerCheck } from '../core/timers/self-check/check-timer.js'
import type { GL } from '../core/timers/gl-context.js'
import { isSoftwareRenderer } from '../model/renderer.js'
import { RELEASE } from '../page/agent/hold.js'
import type { AgentSettings } from '../page/agent/protocol.js'
import type { Driver } from './driver.js'
import { agentScript, inEachRealm } from './injection.js'
import { sleep } from './wait-at-most.js'

export const MAX_CHECK_MS = 15_000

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

interface Library {
  isSupported(gl: GL | null): boolean
  checkTimer: typeof checkTimer
}

export type Examined = Pick<Diagnosis, 'renderer' | 'timers' | 'check'> | null

/** Needs a document, and nothing from around it, so that its text can be run in one. Null with no WebGL. */
export async function examineTimers(library: Library): Promise<Examined> {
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

export function diagnosisOf(examined: Examined, browser: string): Diagnosis {
  if (!examined) throw new NoWebGL()
  const { renderer, timers, check } = examined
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

/**
 * Holds the page's animation meanwhile: beside a page that fills the GPU, the check takes a minute
 * and fails an honest timer. Null if it takes too long. Aborting `signal` ends it early.
 */
export async function examineWhileHeld(
  driver: Driver,
  signal: AbortSignal,
  examine: () => Promise<Diagnosis>,
): Promise<Diagnosis | null> {
  const done = new AbortController()
  try {
    await inEachRealm(driver, agentScript(driver, `holdTicks(${MAX_CHECK_MS})`))
    signal.throwIfAborted()
    const timeUp = sleep(MAX_CHECK_MS, AbortSignal.any([signal, done.signal])).then(() => null)
    return await Promise.race([examine(), timeUp])
  } finally {
    done.abort()
    await inEachRealm(driver, `globalThis.${RELEASE}?.()`)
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
